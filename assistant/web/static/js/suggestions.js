// Three outcomes, each applied with one click.

import { attempt } from "./dialogs.js";
import { button, h } from "./dom.js";
import { priceTag } from "./fields.js";

export function suggestionList(table, suggestions) {
  // The first is drawn before the others are known, so a result is shown wherever something was at stake.
  return h("div.stack.suggestions", { role: "group", "aria-label": "Suggestions" },
    suggestions.map(({ text, cost, result, mechanics, sources, reveals, usable }) => button("option", [
      h("span.written", result !== "unopposed" && h(`span.badge.${result}`, result), text),
      Object.keys(cost).length > 0 && h("span", priceTag(cost)),
      sources.map((source) => h("span.source", { title: source.text }, h("b", `${source.label}: `), source.text)),
      reveals && h("span.note", "This gives it away, and marks it as told."),
      mechanics.map((line) => h("span.note", line)),
      !usable && h("span.note", "To read out. Somebody else has to answer before it can be applied."),
    ], attempt(() => table.send("/take", { text })), { disabled: !usable })));
}
