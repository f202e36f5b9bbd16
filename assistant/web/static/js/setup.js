// Sitting down to a new story, or choosing a game for one that began as recordings.

import { server, upload } from "./api.js";
import { formDialog } from "./dialogs.js";
import { commas, h, labelled, radios, select } from "./dom.js";
import { reviewDraft } from "./draft.js";
import { notesChooser, uploadAll } from "./notes.js";
import { address } from "./table.js";

/** `chosen` is a bundled treatment's name, "premise" or "notes". With a `table`, the story exists already. `files` were dropped. */
export function setupDialog({ games, treatments, stories }, chosen, table, files = []) {
  const sources = [...treatments.map((each) => [each.name, each.title]), ["premise", "Your own idea"], ["notes", "Your notes"], ["file", "A treatment in TOML"]];
  const pitch = h("p.hint");
  const premise = labelled("Your idea, in a line", h("input", { name: "premise", placeholder: "A disgraced cartographer hunts a city that moves" }),
    "Any kind of story. You will see what Cuecard makes of it before you begin.");
  const lead = labelled("Your lead, in a sentence", h("input", { name: "lead", maxlength: 300 }), "Leave it empty to have one made.");
  const notes = notesChooser(files);
  const file = labelled("Treatment", h("input", { type: "file", name: "file", accept: ".toml" }));
  const name = h("input", { name: "name", required: true, maxlength: 60 });
  const box = formDialog(table ? "Choose a game" : "A new story", [
    labelled("Story", select(sources, chosen, { name: "source", onchange: () => follow() })), pitch, premise, lead, notes.element, file,
    radios("Game", "game", Object.entries(games), Object.keys(games)[0]),
    radios("Who directs", "director", [
      ["assistant", "Cuecard", "It sets the scenes and plays the opposition."],
      ["human", "One of us", "Cuecard keeps the rules, listens and suggests."],
    ], table || chosen === "notes" ? "human" : "assistant"),
    radios("Dice", "dice", [["seeded", "Cuecard rolls"], ["table", "We roll real dice"]], "seeded"),
    labelled("Players", h("input", { name: "writers", placeholder: "Just you" }), "For a group, their names with commas. Leave out the Director."),
    !table && h("div.pair",
      labelled("Save it as", name),
      labelled("Rating", select(["G", "PG", "PG-13", "R"].map((each) => [each, each]), "PG-13", { name: "rating" }))),
  ], "Begin", async (given) => {
    const setup = { game: given.game, director: given.director, dice: given.dice, writers: commas(given.writers) };
    const rating = given.source === "file" ? null : given.rating;
    const begin = async (more) => {
      if (table) return table.api.post("/game", { setup: { ...setup, ...more } });
      location.hash = address((await server.post("stories", { name: given.name.trim(), rating, setup: { ...setup, ...more } })).name, "play");
    };
    if (given.source === "file") return begin({ own_treatment: await upload(given.file) });
    if (!["premise", "notes"].includes(given.source)) return begin({ treatment: given.source });
    if (!table && unused(given.name.trim(), stories) !== given.name.trim()) throw new Error(`There is already a story called ${given.name.trim()}. Choose another name.`);
    const source = given.source === "notes" ? { batch: await uploadAll(notes.chosen()) } : { premise: given.premise, lead: given.lead, rating };
    return reviewDraft(source, { directs: given.director === "human", begin: (draft) => begin({ draft }) });
  });
  const { elements } = box.querySelector("form");
  let suggested = "";

  function follow() {
    const treatment = treatments.find((each) => each.name === elements.source.value);
    for (const [value, part] of Object.entries({ premise, file })) {
      part.hidden = elements.source.value !== value;
      elements[value].required = !part.hidden;
    }
    lead.hidden = premise.hidden;
    notes.element.hidden = elements.source.value !== "notes";
    box.querySelector("button.primary").textContent = premise.hidden && notes.element.hidden ? "Begin" : "Next";
    pitch.textContent = treatment?.premise ?? "";
    pitch.hidden = !treatment;
    if (treatment) elements.game.value = treatment.game;
    if (table) return;
    elements.rating.value = treatment?.rating ?? "PG-13";
    elements.rating.parentElement.hidden = !file.hidden;
    if (name.value === suggested) name.value = suggested = unused(treatment?.title ?? "My story", stories);
  }
  follow();
  if (chosen === "premise") elements.premise.focus();
}

export function unused(title, stories) {
  for (let number = 1; ; number++) {
    const name = number > 1 ? `${title} ${number}` : title;
    if (!stories.some((story) => story.name.toLowerCase() === name.toLowerCase())) return name;
  }
}
