// The Director's prep at hand: this scene, who is in it and its clues; and their clocks, tables and loose dice.

import { attempt, dialog, formDialog } from "./dialogs.js";
import { button, h, labelled, region } from "./dom.js";

/** @import { Prep, PrepClock, PrepPerson, PrepScene, PrepSecret, PrepTable, Row, Snapshot } from "./snapshot" */
/** @typedef {{ story: Snapshot, send: (path: string, body: object) => Promise<unknown>, api: { post: (path: string, body: object) => Promise<unknown> } }} Table */

const MOST_SEGMENTS = 16;

/** @param {Table} table */
export function prepPanel(table) {
  const element = h("section.panel.prep", { "aria-label": "Prep", tabindex: 0 });
  /** @type {Set<string>} Which folds are open, so that a redraw does not close them. */
  const unfolded = new Set();

  /** @type {(key: string, title: string, content: unknown) => HTMLElement} */
  const fold = (key, title, content) => h("details", {
    open: unfolded.has(key),
    ontoggle: (/** @type {ToggleEvent} */ event) => (event.newState === "open" ? unfolded.add(key) : unfolded.delete(key)),
  }, h("summary", title), h("div", content));

  /** @param {PrepSecret} secret */
  const askToReveal = ({ id, fact }) => formDialog("Tell the players",
    labelled("In these words", h("textarea", { name: "words", rows: 4, required: true, value: fact[0].toUpperCase() + fact.slice(1) }), "They go into the script and onto a card."),
    "Reveal", (/** @type {{ words: string }} */ { words }) => table.send("/prep/reveal", { clue: id, words }));

  /** @param {PrepSecret[]} listed */
  const secrets = (listed) => listed.length > 0 && h("ul", listed.map((secret) => (secret.told
    ? h("li.told", `Told: ${secret.fact}`)
    : h("li.untold.with-action", h("span", secret.fact, secret.where && h("span.hint", ` (${secret.where})`)),
      button("link", "Reveal", () => askToReveal(secret), { "aria-label": `Reveal: ${secret.fact}` })))));

  /** @type {(person: PrepPerson, playing: boolean) => HTMLElement} */
  const person = ({ name, about, wants, knows = [], notes = [], prepared, present, gone }, playing) => h(`div.person${present ? ".present" : ""}`,
    h("div.with-action", h("b", name), gone && h("span.hint", "gone"), playing && !present && !gone
      && button("link", "Bring in", attempt(() => table.send("/prep/enter", { name })), { "aria-label": `Bring in ${name}` })),
    about && h("p", about),
    wants && h("p", h("i", "Wants: "), wants),
    secrets(knows),
    notes.length > 0 && (prepared ? fold(`person ${name}`, "Notes", h("p", notes.join(" "))) : notes.map((note) => h("p", note))));

  /** @type {(scene: PrepScene, mayStart: boolean) => HTMLElement} */
  const otherScene = ({ number, place, opening, cast, clues, notes, played }, mayStart) => h("div.plan",
    h("div.with-action", h("b", `${number}. ${place}`, played && h("span.hint", " played")),
      mayStart && button("link", "Start", attempt(() => table.send("/prep/scene", { number })), { "aria-label": `Start ${place}` })),
    fold(`scene ${number}`, [cast.join(", "), unfound(clues)].filter(Boolean).join(" · ") || "More",
      [opening && h("p.opening", opening), notes.length > 0 && h("p", notes.join(" ")), secrets(clues)]));

  const draw = region(element, (/** @type {Prep} */ prep, /** @type {string} */ place, /** @type {boolean} */ mayStart) => {
    const scene = prep.scenes[prep.scene - 1];
    const here = prep.cast.filter((each) => each.present || scene?.cast.includes(each.name));
    const [elsewhere, others] = [prep.cast.filter((each) => !here.includes(each)), prep.scenes.filter((each) => each !== scene)];
    const scenes = others.map((each) => otherScene(each, mayStart));
    return [
      h("h2", "Prep"),
      place && h("h3", place),
      scene?.opening && fold("opening", "To read out", h("p.opening", scene.opening)),
      scene?.notes.length > 0 && fold("notes", "Notes", h("p", scene.notes.join(" "))),
      scene?.clues.length > 0 && [h("h4.label", "Clues here"), secrets(scene.clues)],
      here.length > 0 && [h("h4.label", "Who is here"), here.map((each) => person(each, Boolean(place)))],
      prep.clues.length > 0 && fold("anywhere", `Clues for anywhere · ${unfound(prep.clues)}`, secrets(prep.clues)),
      others.length > 0 && (place ? fold("scenes", "Other scenes", [h("p.hint", "End this scene to start one."), scenes]) : scenes),
      elsewhere.length > 0 && fold("cast", here.length ? "Everyone else" : "The cast", elsewhere.map((each) => person(each, Boolean(place)))),
    ];
  });
  return {
    element,
    update() {
      const { prep, view, pending } = table.story;
      element.hidden = !prep || prep.scenes.length + prep.cast.length + prep.clues.length === 0;
      if (prep) draw({ ...prep, clocks: [], tables: [] }, view.scene?.place ?? "", pending.some((each) => each.purpose === "scene"));
    },
  };
}

/** @param {PrepSecret[]} clues */
const unfound = (clues) => (clues.length ? `${clues.filter((each) => !each.told).length} of ${clues.length} unfound` : "");

/** @param {Table} table */
export function clocksAndDice(table) {
  const [clocks, tables, rolled] = [h("ul.clocks"), h("div.stack"), h("div.rolled", { role: "status" })];
  const dice = h("input", { "aria-label": "Dice", placeholder: "2d6+1" });
  /** @param {number | string} what */
  const roll = (what) => table.api.post("/prep/roll", { what });
  const newClock = () => formDialog("A new clock", [
    labelled("What it counts down to", h("input", { name: "name", required: true, maxlength: 200, placeholder: "The tide turns" })),
    labelled("Segments", h("input", { name: "size", type: "number", min: 1, max: 100, value: 4, required: true })),
  ], "Start it", (/** @type {{ name: string, size: string }} */ { name, size }) => table.api.post("/prep/clock", { name, size: Number(size) }));

  /** @param {PrepClock} clock */
  function clockRow({ number, name, size, filled, about }) {
    /** @type {(by: number, sign: string, label: string, disabled: boolean) => HTMLElement} */
    const step = (by, sign, label, disabled) =>
      button("chip", sign, attempt(() => table.api.post("/prep/tick", { number, by })), { "aria-label": `${label} ${name}`, disabled });
    return h("li", h("b", name), filled === size && h("span.bad", " Full"),
      h("div.row",
        size <= MOST_SEGMENTS
          ? h("span.segments", { "aria-hidden": true }, Array.from({ length: size }, (_, at) => h(at < filled ? "i.full" : "i")))
          : h("progress", { max: size, value: filled, "aria-hidden": true }),
        h("span.count", `${filled}/${size}`), step(-1, "−", "Clear a segment of", filled === 0), step(1, "+", "Tick", filled === size)),
      about && h("p.hint", about));
  }

  /** @param {PrepTable} listed */
  const tableRow = (listed) => h("div.with-action",
    button("plain", `Roll on ${listed.name}`, attempt(() => roll(listed.number))),
    button("link", "Rows", () => rowsDialog(listed), { "aria-label": `The rows of ${listed.name}` }));

  const drawClocks = region(clocks, (/** @type {PrepClock[]} */ listed) => listed.map(clockRow));
  const drawTables = region(tables, (/** @type {PrepTable[]} */ listed) => listed.map(tableRow));
  const drawRolls = region(rolled, (/** @type {Row[]} */ rows) => rows.toReversed().map(({ text, dice: cast }) =>
    h("p", text, cast && cast.length > 1 && h("span.hint", ` (${cast.map((die) => die.face).join(", ")})`))));
  const element = h("section.panel", { "aria-label": "Clocks and dice" }, h("h2", "Clocks and dice"), clocks, tables,
    h("form.row.grow", { onsubmit: attempt(() => roll(dice.value || dice.placeholder)) },
      dice, h("button.plain", "Roll"), button("link", "New clock", newClock)),
    rolled);
  return {
    element,
    update() {
      const { prep, secret_rolls: rolls = [] } = table.story;
      element.hidden = !prep;
      drawClocks(prep?.clocks ?? []);
      drawTables(prep?.tables ?? []);
      drawRolls(rolls);
    },
  };
}

/**
 * With the faces that give each row, for a Director who rolls their own die.
 * @param {PrepTable} listed
 */
function rowsDialog({ name, rows, faces }) {
  let top = 0;
  const lines = rows.map((row, at) => {
    const first = top + 1;
    top += faces[at];
    return h("li", h("b", first === top ? `${top}. ` : `${first}–${top}. `), row);
  });
  dialog(`${name} (d${top})`, h("ul.stack", lines));
}
