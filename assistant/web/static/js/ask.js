// An answer with its passages, and the lines behind a citation.

import { attempt, dialog } from "./dialogs.js";
import { button, clock, h } from "./dom.js";

/**
 * @typedef {import("./table.js").Table} Table
 * @typedef {{ source: string, first_line: number, last_line: number, text: string, card_id?: string | null }} Hit
 * @typedef {{ answer: string | null, evidence: Hit[], quoted: boolean, marked: string[], indexing: boolean }} Reply
 * @typedef {{ number: number, speaker: string, text: string, start: number | null }} Line
 */

const SHOWN_AT_FIRST = 3;

/** @param {Hit} hit */
const placeOf = ({ source, first_line: first, last_line: last }) => `${source}, ${first === last ? `line ${first}` : `lines ${first}–${last}`}`;

/**
 * @param {Table} table
 * @param {Hit} hit
 */
async function citationDialog(table, hit) {
  const range = { source: hit.source, first: hit.first_line, last: hit.last_line };
  /** @type {{ lines: Line[], sound: boolean }} */
  const { lines, sound } = await table.api.get("/citation", range);
  const audio = new Audio();
  const hear = attempt(async () => {
    audio.src ||= URL.createObjectURL(await (await table.api.file("/session/sound", range)).blob());
    audio.currentTime = 0;
    if (box.open) await audio.play();
  });
  const rows = lines.map((line) => h(`div.heard${line.number >= range.first && line.number <= range.last ? ".cited" : ""}`,
    h("span.when", line.start === null ? line.number : clock(line.start)),
    h("p", { dir: "auto" }, line.speaker && h("b", `${line.speaker}: `), line.text)));
  const box = dialog(placeOf(hit), [
    h("div.citation", { tabindex: 0, role: "region", "aria-label": "Lines" }, rows),
    sound && button("plain", "Hear it", hear),
  ], "wide");
  box.addEventListener("close", () => {
    audio.pause();
    URL.revokeObjectURL(audio.src);
  });
  box.querySelector(".cited")?.scrollIntoView({ block: "center" });
}

/**
 * A passage, with a link to its lines.
 * @param {Table} table
 * @param {Hit} hit
 * @param {string[]} marked sentences to highlight
 */
export function passage(table, hit, marked = []) {
  const mark = marked.find((each) => hit.text.includes(each));
  const at = mark ? hit.text.indexOf(mark) : 0;
  return h("div.passage",
    h("p", { dir: "auto" }, mark ? [hit.text.slice(0, at), h("mark", mark), hit.text.slice(at + mark.length)] : hit.text),
    hit.first_line ? button("link", placeOf(hit), attempt(() => citationDialog(table, hit))) : h("span.hint", hit.source));
}

/**
 * @param {Table} table
 * @param {Reply} reply
 */
export function answerSlip(table, { answer, evidence, quoted, marked, indexing }) {
  const passages = evidence.map((hit, at) => passage(table, hit, marked.slice(at, at + 1)));
  const nothing = evidence.length ? "No answer was found. These are the nearest lines." : "No answer was found.";
  return h("section.slip", { "aria-label": "Answer" },
    answer === null || quoted ? h("h2.label", quoted ? "What the story says that comes closest" : nothing) : h("h2.answer", { dir: "auto" }, answer),
    indexing && h("p.hint", "The story is still being indexed, so this went by keywords alone. Ask again in a minute."),
    passages.slice(0, SHOWN_AT_FIRST),
    passages.length > SHOWN_AT_FIRST && h("details", h("summary", "More passages"), passages.slice(SHOWN_AT_FIRST)));
}
