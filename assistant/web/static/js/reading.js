// How a Director's line was read, shown before it is played.

import { dialog } from "./dialogs.js";
import { button, fill, h } from "./dom.js";
import { decisionForm } from "./fields.js";

/** @import { Form } from "./snapshot" */
/** @typedef {{ read_as: string, first: string[], decision: Form, values: Record<string, unknown> }} Read */

/**
 * Closing the dialog rejects, which leaves the line in its box, unplayed.
 * @param {{ send: (path: string, body: object) => Promise<any> }} table
 * @param {Form} asked
 * @param {string} text
 * @returns {Promise<void>}
 */
export async function playOnceRead(table, { seat, move, actor }, text) {
  /** @type {Read} */
  const read = await table.send("/reading", { whose: seat, move, actor, text });
  const changes = await new Promise((resolve, reject) => {
    /** @param {Record<string, unknown>} chosen */
    const settle = (chosen) => {
      resolve(chosen);
      box.close();
    };
    const fields = read.decision.fields?.filter((field) => field.role !== "prose");
    const correct = () => fill(below, decisionForm({ ...read.decision, fields }, /** @type {any} */ ({ given: read.values, action: "Play it this way", submit: settle })));
    const below = h("div", h("div.row.end",
      Boolean(fields?.length) && button("plain", "Correct", correct),
      button("primary", "Play it", () => settle({}), { autofocus: true })));
    const box = dialog("Before it is played", h("div.stack",
      h("p.written", text), h("p.read-as", "Read as ", h("b", read.read_as)), read.first.map((line) => h("p.hint", `First: ${line}`)), below), "wide");
    box.addEventListener("close", () => reject(new Error("Nothing was played. Send the line again, or reword it.")));
  });
  await table.send("/reading/play", { text, changes });
}
