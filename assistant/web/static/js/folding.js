// Folding the script's bookkeeping away, so that the story can be read.

import { counted, h } from "./dom.js";

/** @typedef {import("./snapshot").Row} Row */

/**
 * The bookkeeping between two lines of prose is gathered into one list, which stands before the second.
 * @param {Row[]} script
 * @returns {(Row | Row[])[]}
 */
export function withBookkeepingFolded(script) {
  /** @type {(Row | Row[])[]} */
  const rows = [];
  /** @type {Row[]} */
  let gathered = [];
  const fold = () => {
    if (gathered.length) rows.push(gathered);
    gathered = [];
  };
  for (const row of script) {
    if (row.line || row.setting) fold();
    if (row.bookkeeping) gathered.push(row);
    else rows.push(row);
  }
  fold();
  return rows;
}

/** @param {Row[]} rows */
export const foldOf = (rows) =>
  h("details.bookkeeping", h("summary", counted(rows.length, "rules note")), rows.map((row) => h("p.mechanics", row.text)));
