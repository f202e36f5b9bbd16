// Choosing and testing the chat model, and watching downloads.

import { server } from "./api.js";
import { attempt, dialog } from "./dialogs.js";
import { button, h, labelled, radios, select } from "./dom.js";

const NAMES = { builtin: "Built-in model", tiny: "Tiny model" };
const SERVERS = { openai: "OpenAI, or a compatible server", ollama: "Ollama", lmstudio: "LM Studio", llamacpp: "llama.cpp", vllm: "vLLM" };

const nameOf = ({ name, state }) => (name ? (NAMES[name] ?? name.split(/[\\/]/).pop()) : state === "failed" ? "No model" : "Oracle only");

export const modelButton = (table) =>
  button(`dark.model.${table.models.state}`, nameOf(table.models), attempt(() => modelDialog(table)), {
    "aria-label": `Model: ${nameOf(table.models)}, ${table.models.state}`,
  });

export function progressOf({ label, done, total, unit }) {
  const size = (bytes) => `${Math.round(bytes / 1e6).toLocaleString()}`;
  return h("span.progress",
    h("span", label),
    h("progress", { max: total || 1, value: total && done ? done : null, "aria-label": label }),
    unit === "bytes" && total && h("span", { "aria-hidden": true }, `${size(done)} of ${size(total)} MB`));
}

export function modelBanner({ state, error, step }) {
  if (error) return h("p.banner.bad", `${error} Until then, you get the ruling and an oracle’s prompt.`);
  return step && h("p.banner", step.total ? progressOf(step) : step.label,
    state === "loading" && h("span", "You can play now: until the model is ready, you get the ruling and an oracle’s prompt."));
}

async function modelDialog(table) {
  const { servers, chosen } = await server.get("models");
  const { name } = table.models;
  const kind = !name ? "none" : chosen ? "server" : name === "builtin" ? name : "file";
  const result = h("p.result", { role: "status" });
  const url = h("input", { name: "url", autocomplete: "off", value: chosen && chosen.url !== servers[chosen.server] ? chosen.url : "" });
  const parts = {
    server: h("div.stack",
      labelled("Server", select(Object.keys(servers).map((each) => [each, SERVERS[each] ?? each]), chosen?.server ?? "ollama", { name: "server" })),
      labelled("Model’s name", h("input", { name: "name", value: kind === "server" ? name : "" })),
      labelled("Address", url, "Leave it empty for the usual one. The story’s text is sent there."),
      labelled("Key", h("input", { name: "key", type: "password", autocomplete: "off" }), "If it needs one. It is kept in your config file, and sent to no other host.")),
    file: labelled("File", h("input", { name: "file", value: kind === "file" ? name : "" }), "A path on this machine, or hf:OWNER/REPO/FILE.gguf"),
  };
  let edited = false;
  const show = () => {
    for (const [each, part] of Object.entries(parts)) part.hidden = form.elements.kind.value !== each;
    url.placeholder = servers[form.elements.server.value];
  };
  const use = async () => {
    const { kind, file, ...connected } = Object.fromEntries(new FormData(form));
    box.querySelector(".problem").textContent = result.textContent = "";
    if (edited || table.models.state === "failed") await server.post("models", kind === "server" ? connected : { name: kind === "file" ? file : kind });
    // It is saved for this address, and must not follow the form to the next one.
    form.elements.key.value = "";
    edited = false;
  };
  const test = async () => {
    await use();
    result.textContent = "Waiting for the model…";
    try {
      do await new Promise((done) => setTimeout(done, 400));
      while (table.models.state === "loading" && box.open);
      if (!box.open) return;
      const { reply, seconds } = await server.post("models/test");
      result.textContent = `It answered in ${seconds} s: “${reply}”`;
    } catch (error) {
      result.textContent = "";
      throw error;
    }
  };
  const form = h("form.stack", {
    oninput: ({ target }) => {
      if (target.name === "server") form.elements.key.value = "";
      edited = true;
      show();
    },
    onsubmit: attempt(async () => {
      await use();
      box.close();
    }),
  },
    radios("Who writes the outcomes", "kind", [
      ["builtin", "The built-in model", "Private and free, but small. A 3.5 GB download, once."],
      ["server", "A model on a server", "Ollama, LM Studio or OpenAI. It plans and writes whole outcomes."],
      ["file", "A GGUF file", "Any chat model that fits this machine."],
      ["none", "No model", "The ruling, and an oracle’s prompt for you to interpret. Instant."],
    ], kind),
    Object.values(parts), result,
    h("div.row.end", button("plain", "Use and test", attempt(test)), h("button.primary", "Use this model")));
  show();
  const box = dialog("The model", form);
}
