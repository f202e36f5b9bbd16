// Reviewing a story before it begins, and a lead from one sentence.

import { server } from "./api.js";
import { attempt, dialog, formDialog, report } from "./dialogs.js";
import { button, fill, h, iconButton, labelled } from "./dom.js";
import { progressOf } from "./models.js";

/**
 * @typedef {{ key: string, label: string, text: string, group: string, secret: boolean, can_edit: boolean, can_reroll: boolean }} Part
 * @typedef {{ label: string, done: number, total: number | null, unit: string }} Step
 * @typedef {{ parts: Part[], summary: string, step: Step | null, notices: string[] }} Status
 */

const POLL_MILLISECONDS = 600;
const STARTING = { label: "Working", done: 0, total: null, unit: "items" };

/**
 * Resolves once the story has begun. Closing the review rejects, so that the dialog under it keeps what was typed.
 * @param {object} source A premise, a batch of notes, or the story that this is a sequel to.
 * @param {{ directs?: boolean, begin: (key: string) => Promise<unknown> }} how Only somebody who `directs` is shown secrets unasked.
 */
export function reviewDraft(source, { directs = false, begin }) {
  const key = crypto.randomUUID();
  const path = `drafts/${key}`;
  const [list, about, working] = [h("div.draft-parts"), h("div.stack"), h("div", { role: "status" })];
  /** @type {Status} */
  let status = { parts: [], summary: "", step: null, notices: [] };
  let showsSecrets = directs;
  let slow = false;
  /** @type {Promise<unknown>} Each call waits for the last, so that an edit is saved before the story begins. */
  let queue = Promise.resolve();

  /** @param {Part} part */
  function row(part) {
    const onchange = attempt(() => {
      const text = words.value;
      return ask(() => server.post(`${path}/edit`, { part: part.key, text }));
    });
    const onkeydown = (/** @type {KeyboardEvent} */ event) => {
      if (event.key !== "Enter") return;
      event.preventDefault();
      words.blur();
    };
    const words = h("textarea", { rows: 1, value: part.text, "data-key": part.key, readonly: !part.can_edit, "aria-label": `${part.group} ${part.label}`.trim(), onchange, onkeydown });
    const reroll = attempt(() => ask(() => server.post(`${path}/reroll`, { part: part.key }), true));
    return h("div.draft-part", h("span.label", part.label), words, part.can_reroll && iconButton("again", `Write again: ${part.label}`, reroll));
  }

  function draw() {
    const parts = status.parts.filter((part) => showsSecrets || !part.secret);
    const rows = /** @type {HTMLTextAreaElement[]} */ ([...list.querySelectorAll("textarea")]);
    if (rows.map((each) => each.dataset.key).join() === parts.map((part) => part.key).join()) {
      for (const [at, each] of rows.entries()) if (each !== document.activeElement) each.value = parts[at].text;
    } else fill(list, parts.map((part, at) => [part.group && part.group !== parts[at - 1]?.group && h("h3", part.group), row(part)]));
    fill(about, status.summary && h("p", status.summary, showsSecrets && " Empty a box to leave that part out."), status.notices.map((notice) => h("p.bad", notice)));
    fill(working, slow && progressOf(status.step ?? STARTING));
    list.inert = slow;
    start.disabled = slow || !status.parts.length;
    again.hidden = slow || !status.parts.some((part) => part.can_reroll);
    reveal.hidden = parts.length === status.parts.length;
  }

  /**
   * @param {() => Promise<Status | void>} call
   * @param {boolean} isSlow Whether it waits for a model, so that progress is shown.
   */
  function ask(call, isSlow = false) {
    const asked = queue.then(async () => {
      slow = isSlow;
      draw();
      const poll = async () => {
        const now = await server.get(path).catch(() => null);
        if (now && slow) status = now;
        draw();
      };
      const timer = isSlow ? setInterval(poll, POLL_MILLISECONDS) : undefined;
      try {
        status = (await call()) ?? status;
      } finally {
        clearInterval(timer);
        slow = false;
        draw();
      }
    });
    queue = asked.catch(() => {});
    return asked;
  }

  let begun = false;
  const start = button("primary", "Begin", attempt(() => ask(async () => {
    await begin(key);
    begun = true;
    box.close();
  }, true)));
  const again = button("plain", "Write it all again", attempt(() => ask(() => server.post(`${path}/reroll`), true)));
  const reveal = button("plain", "Show the prep, secrets and all", () => {
    showsSecrets = true;
    draw();
  });
  const box = dialog("Before you begin", h("div.stack", about, list,
    h("div.row.end.draft-foot", working, reveal, again, button("plain", "Back", () => box.close()), start)), "wide");
  ask(() => server.post(path, source), true).catch(report);
  return new Promise((resolve, reject) => box.addEventListener("close", () => {
    server.delete(path).catch(() => {});
    if (begun) resolve(undefined);
    else reject(new Error(""));
  }));
}

/** @param {import("./table.js").Table} table */
export function leadDialog(table) {
  const sentence = h("input", { name: "sentence", required: true, maxlength: 300, placeholder: "Nell Okoro, a diver who wants her brother’s boat back" });
  const working = h("div", { role: "status" });
  formDialog("Your own lead", [
    labelled("Who they are and what they want, in a sentence", sentence, "They go first among the ready leads, for you to pick or to describe again."),
    working,
  ], "Write the sheet", async (/** @type {{ sentence: string }} */ given) => {
    fill(working, progressOf({ ...STARTING, label: "Writing your lead" }));
    await table.api.post("/lead", given).finally(() => fill(working));
  });
}
