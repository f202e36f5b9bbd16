// Three outcomes, each applied with one click.

import { attempt } from "./dialogs.js";
import { button, h } from "./dom.js";
import { priceTag } from "./fields.js";

export function suggestionList(table, suggestions) {
  const differ = new Set(suggestions.map((each) => each.result)).size > 1;
  return h("div.stack.suggestions", { role: "group", "aria-label": "Suggestions" },
    suggestions.map(({ text, cost, result, mechanics, usable }) => button("option", [
      h("span.written", differ && h(`span.badge.${result}`, result), text),
      Object.keys(cost).length > 0 && h("span", priceTag(cost)),
      mechanics.map((line) => h("span.note", line)),
      !usable && h("span.note", "To read out. Somebody else has to answer before it can be applied."),
    ], attempt(() => table.send("/take", { text })), { disabled: !usable })));
}
