// Sharing a session or notes with the players, and attaching sound that has moved.

import { upload } from "./api.js";
import { attempt, formDialog } from "./dialogs.js";
import { button, counted, h, labelled, ticked } from "./dom.js";

/**
 * @param {{ kind: string, secret: boolean, secretLines: number, previewing: boolean }} source
 * @param {{ share: (shared: boolean) => Promise<void>, preview: (asPlayers: boolean) => void }} actions
 */
export function sharingCard({ kind, secret, secretLines, previewing }, { share, preview }) {
  const except = secretLines ? `, except ${counted(secretLines, "secret line")}` : "";
  return h("div.card.pools", h("h3", secret ? "Only you see this" : "Shared"),
    h("p", { role: "status" }, secret
      ? `Read the lines, and tick any that are secret. Sharing shows the players the rest, with their cards${secretLines ? `: ${counted(secretLines, "line")} ticked` : ""}.`
      : `The players see it and its cards${except}.`),
    !secret && secretLines > 0 && kind === "session"
      && ticked("Show the players’ recap", h("input", { type: "checkbox", checked: previewing, onchange: () => preview(!previewing) })),
    h("div.row", button(secret ? "primary" : "plain", secret ? "Share with the players" : "Hide from the players", attempt(() => share(secret)))));
}

/**
 * @param {ReturnType<typeof import("./api.js").routes>} api
 * @param {string[]} names
 */
export function attachDialog(api, names) {
  const chooser = /** @type {HTMLInputElement} */ (h("input", { type: "file", multiple: true, required: true }));
  formDialog("Attach the sound again", labelled("The recording", chooser, `An unchanged copy of ${names.join(", ")}.`), "Attach", async () => {
    const batch = crypto.randomUUID();
    const files = [];
    for (const file of chooser.files ?? []) files.push((await upload(file, { batch })).file);
    await api.post("/attach", { batch, files });
  });
}
