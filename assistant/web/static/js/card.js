// An index card, and changing one.

import { attempt, confirmFirst, formDialog } from "./dialogs.js";
import { button, h, iconButton, labelled, select, ticked } from "./dom.js";

export const KINDS = [["person", "Person"], ["place", "Place"], ["thing", "Thing"], ["fact", "Fact"]];

const change = (table, card, move, values = {}) => table.move({ seat: card.editor, move }, { card: card.id, ...values });

export const isProposed = (card) => card.status === "proposed" || card.facts.some((fact) => fact.proposed);

const strike = (table, card, after) => confirmFirst(`Strike out ${card.name}?`,
  "Its name and facts are erased for good. This cannot be undone, and neither can the edits made before it. The lines of the script stay.", "Strike it out", async () => {
    await change(table, card, "strike_card");
    after?.();
  });

const secretStamp = (card, fact) => fact.secret && !card.secret && [" ", h("span.stamp", "secret")];

export function indexCard(table, card, { tools = false } = {}) {
  const pin = attempt(() => change(table, card, "pin_card", { pinned: card.pinned ? "no" : "yes" }));
  return h(`li.card.${card.kind}${card.pinned ? ".favoured" : ""}`,
    h("h3", { dir: "auto" }, table.players ? card.name : button("cover", card.name, attempt(() => cardDialog(table, card.id)), { "aria-label": `Edit ${card.name}` })),
    h("div.facts",
      card.aliases.length > 0 && h("p", h("i", `Also ${card.aliases.join(", ")}`)),
      card.facts.filter((fact) => fact.current).map((fact) => h("p", { dir: "auto" }, fact.text, secretStamp(card, fact)))),
    h("footer",
      h("span", { title: "Its kind, and who has the final say" }, `${card.kind} · ${card.owner}`),
      card.secret && h("span.stamp", "secret"),
      card.key && h("span.stamp.key", "key"),
      !tools && card.status === "proposed" && h("span.stamp.proposed", "proposed"),
      tools && h("span.card-tools",
        isProposed(card) && button("link", "Keep", attempt(() => change(table, card, "confirm_card")), { "aria-label": `Keep ${card.name}` }),
        iconButton("pin", `Pin ${card.name}`, pin, { "aria-pressed": card.pinned }),
        iconButton("cross", `Strike out ${card.name}`, () => strike(table, card)))));
}

export async function cardDialog(table, id) {
  const { card, others } = await table.api.get(`/cards/${id}`);
  const facts = card.facts.filter((fact) => fact.current);
  const hidesFacts = table.story.directed && !card.secret;
  const pickOther = (label, name) => others.length > 0 && labelled(label, select([["", "No card"], ...others], "", { name }));
  const box = formDialog("Index card", [
    h("div.pair",
      labelled("Name", h("input", { name: "name", value: card.name, required: true })),
      labelled("Kind", select(KINDS, card.kind, { name: "kind" }))),
    facts.map((fact, at) => h("div",
      labelled([`Fact ${at + 1}`, secretStamp(card, fact)], h("textarea", { name: `fact ${fact.number}`, rows: 2, value: fact.text, readOnly: hidesFacts && fact.secret && card.editor !== "director" }),
        at === facts.length - 1 && "Empty a fact to retire it."),
      hidesFacts && ticked("Hide it from the players", h("input", { type: "checkbox", name: `hide ${fact.number}`, checked: fact.secret })))),
    labelled("A new fact", h("input", { name: "new" })),
    h("details", h("summary", "Other names and cards"), h("div.stack",
      labelled("Another name for it", h("input", { name: "alias" })),
      h("div.pair", pickOther("Link it to", "link"), pickOther("Merge it into", "merge")))),
    h("div.row",
      ticked("Pinned", h("input", { type: "checkbox", name: "pinned", checked: card.pinned })),
      table.story.directed && ticked("Secret", h("input", { type: "checkbox", name: "secret", checked: card.secret }))),
    h("p.hint", `Final say: ${card.owner}.`),
  ], isProposed(card) ? "Save and keep" : "Save", (given) => {
    const yes = (name) => (given[name] ? "yes" : "no");
    const [name, alias] = [given.name.trim(), given.alias.trim()];
    const edits = [
      // First, because a reworded fact takes the secrecy of the one that it replaces.
      ...facts.map(({ number, secret }) => hidesFacts && Boolean(given[`hide ${number}`]) !== secret && ["hide_fact", { number, secret: yes(`hide ${number}`) }]),
      ...facts.map(({ number, text }) => given[`fact ${number}`].trim() !== text && ["edit_fact", { number, fact: given[`fact ${number}`] }]),
      given.new.trim() && ["add_fact", { fact: given.new }],
      (name !== card.name || given.kind !== card.kind || alias)
        && ["edit_card", { name: name === card.name ? "" : name, kind: given.kind === card.kind ? "same" : given.kind, alias }],
      isProposed(card) && ["confirm_card", {}],
      Boolean(given.pinned) !== card.pinned && ["pin_card", { pinned: yes("pinned") }],
      table.story.directed && Boolean(given.secret) !== card.secret && ["hide_card", { secret: yes("secret") }],
      given.link && ["link_cards", { to: given.link }],
      given.merge && ["merge_cards", { into: given.merge }],
    ].filter(Boolean);
    return table.send(`/cards/${id}`, { was: card, edits });
  }, { extra: button("link.apart", "Strike it out", () => strike(table, card, () => box.close())) });
}

export function newCardDialog(table) {
  const people = table.story.view.seats.filter((seat) => !seat.assistant).map((seat) => [seat.id, seat.name]);
  formDialog("A new card", [
    h("div.pair", labelled("Name", h("input", { name: "name", required: true })), labelled("Kind", select(KINDS, "person", { name: "kind" }))),
    labelled("What is true of it", h("textarea", { name: "fact", rows: 2 })),
    people.length > 1 && labelled("Who has the final say", select(people, people[0][0], { name: "seat" })),
    table.story.directed && ticked("The Director’s secret", h("input", { type: "checkbox", name: "secret", value: "yes" })),
  ], "Pin it up", ({ seat = people[0][0], ...values }) => table.move({ seat: values.secret ? "director" : seat, move: "add_card" }, values));
}
