// What can be done besides answering the cue card: optional moves, the oracle, the rules and the table's limits.

import { dialog, formDialog, report } from "./dialogs.js";
import { button, commas, h, labelled, radios, select, ticked } from "./dom.js";
import { decisionForm, priceTag } from "./fields.js";

const offers = (table) => table.api.get("/moves");

function askMove(table, decision, { version, leads }) {
  const box = dialog([decision.prompt, table.characterName(decision.actor)].filter(Boolean).join(": "), decisionForm(decision, {
    leads: decision.seat === "director" ? [] : leads,
    async submit(values) {
      try {
        await table.move(decision, values, { version });
      } catch (error) {
        // The player has now been told if the story moved on, and can repeat the move without typing it all again.
        version = table.story.version;
        throw error;
      }
      box.close();
    },
  }), "wide");
}

export async function moveDialog(table, wanted) {
  const offered = await offers(table);
  const decision = offered.moves.find(wanted);
  if (!decision) throw new Error("That move is not open now.");
  askMove(table, decision, offered);
}

export async function movesDialog(table) {
  const offered = await offers(table);
  const choice = (decision) => button("option", [
    h("span.what", decision.prompt, priceTag(decision.price)),
    decision.actor && h("span.note", table.characterName(decision.actor)),
  ], () => {
    box.close();
    if (decision.fields.length) askMove(table, decision, offered);
    else table.move(decision, {}, { version: offered.version }).catch(report);
  });
  const seats = [...new Set(offered.moves.map((each) => each.seat))];
  const box = dialog("Other moves", h("div.stack", seats.map((seat) => [
    table.severalPeople && h("h3.label", table.seatName(seat)),
    h("div.options", offered.moves.filter((each) => each.seat === seat).map(choice)),
  ]), !seats.length && h("p", "There are none just now.")), "wide");
}

export function fixDialog(table) {
  const { reading, version } = table.story;
  const box = dialog("Correct the reading", [
    h("p.hint", "The move is played again as you set it here. The dice fall the same way, and whatever has been played since is taken back."),
    decisionForm(reading.decision, {
      given: reading.values,
      action: "Play it this way",
      submit(values) {
        box.close();
        return table.send("/fix", { values, version });
      },
    }),
  ], "wide");
}

export function againDialog(table) {
  const box = formDialog("Tell it again", labelled("What should change?", h("input", { name: "note", maxlength: 300, placeholder: "shorter, or: she refuses" }),
    "Leave it empty for new words alone. The dice stand."), "Tell it again", (given) => {
    box.close();
    return table.send("/again", given).catch(report);
  });
}

export function oracleDialog(table) {
  formDialog("Ask the oracle", [
    labelled("A yes-or-no question, about something that nobody owns", h("input", { name: "question", required: true, placeholder: "Is the door locked?" })),
    radios("A yes is", "odds", [["unlikely", "Unlikely"], ["even", "As likely as not"], ["likely", "Likely"]], "even"),
    table.story.directed && h("p.hint", "The question and its answer go on a card that the players can see."),
  ], "Ask", (asked) => table.send("/oracle", asked));
}

export async function ruleDialog(table, topic) {
  const rules = await table.api.get("/rules");
  const shown = h("div.stack");
  const show = (name) => {
    const rule = rules[name];
    shown.replaceChildren(h("p", rule.text), rule.ruling && h("p.hint", `Our ruling: ${rule.ruling}`));
  };
  const topics = Object.entries(rules).map(([name, rule]) => [name, rule.title + (rule.house ? " (house rule)" : "")]);
  show(topic);
  dialog("The rules", h("div.stack", labelled("Topic", select(topics, topic, { onchange: (event) => show(event.target.value) })), shown));
}

export async function settingsDialog(table) {
  const { rating, excluded, orders, style, usage } = await table.api.get("/settings");
  const tips = await table.api.get("/tips");
  formDialog("Settings", [
    labelled("Rating", select(["G", "PG", "PG-13", "R"].map((each) => [each, each]), rating, { name: "rating" })),
    labelled("Keep out of Cuecard’s words", h("input", { name: "excluded", value: excluded.join(", ") }), "Topics, with commas."),
    labelled("A standing note for the narrator", h("input", { name: "note", maxlength: 300, value: style.note, placeholder: "Dry humour, and plenty of weather" })),
    radios("Length of an outcome", "length", [["short", "Short"], ["normal", "Normal"], ["long", "Long"]], style.length),
    ticked("Explain each term and choice the first time", h("input", { type: "checkbox", name: "tips", checked: tips })),
    h("fieldset", h("legend.label", "Decide without asking. A death is always asked"),
      orders.map((order) => ticked([h("b", order.kind), `: ${order.default}`],
        h("input", { type: "checkbox", name: `order ${order.kind}`, checked: order.always })))),
    h("p.hint", `This story has used ${(usage.prompt_tokens + usage.reply_tokens).toLocaleString()} tokens in ${usage.calls.toLocaleString()} calls to a model.`),
  ], "Save", (given) => table.api.post("/tips", { on: "tips" in given }).then(() => table.api.post("/settings", {
    rating: given.rating,
    note: given.note,
    length: given.length,
    excluded: commas(given.excluded),
    orders: Object.fromEntries(orders.map(({ kind }) => [kind, `order ${kind}` in given])),
  })));
}
