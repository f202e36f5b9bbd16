// Saying who is who in a session.

import { attempt, formDialog } from "./dialogs.js";
import { counted, h, iconButton, labelled, ticked } from "./dom.js";

export function speakersDialog({ speakers, cast, sound }, api, remake, hear) {
  const plays = new Map(cast.plays);
  const isPerson = ({ name }) => name === cast.director || plays.has(name);
  formDialog("Who spoke", [
    h("p.hint", "Give two speakers the same name to merge them. Later sessions follow these parts. Undo takes it all back."),
    speakers.map((speaker, at) => h("fieldset.speaker",
      h("legend.label", `${speaker.name}, ${counted(speaker.lines, "line")}`),
      h("p.written", sound && iconButton("play", `Hear ${speaker.name}`, attempt(() => hear(speaker.sample.number, speaker.sample.number))), `“${speaker.sample.text.slice(0, 140)}”`),
      h("div.row.grow",
        labelled("Name", h("input", { name: `name ${at}`, value: speaker.name, required: true })),
        isPerson(speaker) && [
          labelled("Plays", h("input", { name: `plays ${at}`, value: plays.get(speaker.name) ?? "" })),
          ticked("Directs", h("input", { type: "radio", name: "director", value: at, checked: speaker.name === cast.director })),
        ]))),
  ], "Save", async (given) => {
    const named = speakers.map((speaker, at) => ({ ...speaker, now: given[`name ${at}`].trim(), plays: given[`plays ${at}`]?.trim() }));
    const director = named[given.director]?.now ?? "";
    await api.post("/speakers", {
      names: Object.fromEntries(named.filter((each) => each.now !== each.name).map((each) => [each.name, each.now])),
      cast: { director, plays: named.filter((each) => isPerson(each) && each.now !== director).map((each) => [each.now, each.plays]) },
    });
    await remake();
  }, { classes: "wide" });
}

export function voicesDialog(remake) {
  formDialog("Tell the voices apart", labelled("How many people spoke?", h("input", { type: "number", name: "speakers", min: 1, max: 20, required: true })),
    "Go ahead", ({ speakers }) => remake({ speakers: Number(speakers) }));
}
