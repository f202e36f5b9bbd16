// Changing a name everywhere, and asking about the places that may not be the name.

import { formDialog, toast } from "./dialogs.js";
import { button, counted, h, labelled, ticked } from "./dom.js";

/** @typedef {{ key: string, where: string, before: string, found: string, after: string, new: string }} Doubt */

/**
 * @param {import("./table.js").Table} table
 * @param {() => unknown} [after]
 */
export function spellingDialog(table, after) {
  /**
   * @param {{ old: string, new: string, merge?: boolean, accepted?: string[] }} asked
   * @returns {Promise<unknown>}
   */
  async function send(asked) {
    const { changed, taken, doubts } = await table.api.post("/spelling", asked);
    if (taken) return formDialog("That name is taken", h("p", taken), "Merge them", () => send({ ...asked, merge: true }));
    if (doubts) return doubtsDialog(asked.old, doubts, (accepted) => send({ ...asked, accepted }));
    if (!changed && !asked.accepted) throw new Error(`Nothing in the story says “${asked.old}”. Check its spelling.`);
    toast(`Changed in ${counted(changed, "place")}.`);
    await after?.();
  }

  formDialog("Fix a name everywhere", [
    h("div.pair", labelled("It is written", h("input", { name: "old", required: true })), labelled("It should be", h("input", { name: "new", required: true }))),
    h("p.hint", "It changes in the script, the recordings, the recaps and the cards, and in sessions that are added later. Undo takes it back."),
  ], "Fix it", send);
}

/**
 * @param {string} old
 * @param {Doubt[]} doubts
 * @param {(accepted: string[]) => unknown} send
 */
function doubtsDialog(old, doubts, send) {
  const ticks = doubts.map(({ key }) => /** @type {HTMLInputElement} */ (h("input", { type: "checkbox", name: key })));
  formDialog(`Which of these mean ${old}?`, [
    h("p.hint", "The sure places will change. Tick any of these that should change too."),
    h("div", doubts.map((doubt, at) => ticked([
      h("bdi", doubt.before, h("mark", doubt.found), doubt.after), " ", h("span.hint", h("bdi", doubt.where), " · becomes ", h("bdi", doubt.new)),
    ], ticks[at]))),
  ], "Change the name", (/** @type {object} */ given) => send(Object.keys(given)), {
    classes: "wide",
    extra: button("link.apart", "Tick all", () => ticks.forEach((tick) => { tick.checked = true; })),
  });
}
