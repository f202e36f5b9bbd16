// Sitting down to a new story, or choosing a game for one that began as recordings.

import { server, upload } from "./api.js";
import { formDialog } from "./dialogs.js";
import { commas, h, labelled, radios, select } from "./dom.js";
import { address } from "./table.js";

/** `chosen` is a bundled treatment's name, or "premise". With a `table`, the story exists already. */
export function setupDialog({ games, treatments, stories }, chosen, table) {
  const sources = [...treatments.map((each) => [each.name, each.title]), ["premise", "Your own idea"], ["file", "A treatment from a file"]];
  const pitch = h("p.hint");
  const premise = labelled("Your idea, in a line", h("input", { name: "premise", placeholder: "A disgraced cartographer hunts a city that moves" }),
    "Somebody, a verb, something. With the built-in model it is fitted to one of seven stock settings.");
  const file = labelled("Treatment", h("input", { type: "file", name: "file", accept: ".toml" }));
  const name = h("input", { name: "name", required: true, maxlength: 60 });
  const box = formDialog(table ? "Choose a game" : "A new story", [
    labelled("Story", select(sources, chosen, { name: "source", onchange: () => follow() })), pitch, premise, file,
    radios("Game", "game", Object.entries(games), Object.keys(games)[0]),
    radios("Who directs", "director", [
      ["assistant", "Cuecard", "It sets the scenes and plays the opposition."],
      ["human", "One of us", "Cuecard keeps the rules, listens and suggests."],
    ], table ? "human" : "assistant"),
    radios("Dice", "dice", [["seeded", "Cuecard rolls"], ["table", "We roll real dice"]], "seeded"),
    labelled("Players", h("input", { name: "writers", placeholder: "Just you" }), "For a group, their names with commas. Leave out the Director."),
    !table && h("div.pair",
      labelled("Save it as", name),
      labelled("Rating", select(["G", "PG", "PG-13", "R"].map((each) => [each, each]), "PG-13", { name: "rating" }))),
  ], "Begin", async (given) => {
    const setup = { game: given.game, director: given.director, dice: given.dice, writers: commas(given.writers) };
    if (given.source === "premise") setup.premise = given.premise;
    else if (given.source === "file") setup.own_treatment = await upload(given.file);
    else setup.treatment = given.source;
    if (table) return table.api.post("/game", { setup });
    const rating = given.source === "file" ? null : given.rating;
    location.hash = address((await server.post("stories", { name: given.name.trim(), rating, setup })).name, "play");
  });
  const { elements } = box.querySelector("form");
  let suggested = "";

  function follow() {
    const treatment = treatments.find((each) => each.name === elements.source.value);
    for (const [value, part] of Object.entries({ premise, file })) {
      part.hidden = elements.source.value !== value;
      elements[value].required = !part.hidden;
    }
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

function unused(title, stories) {
  for (let number = 1; ; number++) {
    const name = number > 1 ? `${title} ${number}` : title;
    if (!stories.some((story) => story.name.toLowerCase() === name.toLowerCase())) return name;
  }
}
