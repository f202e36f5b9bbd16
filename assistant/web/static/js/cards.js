// Every card: searching them, asking the story, and the map.

import { answerSlip, passage } from "./ask.js";
import { indexCard, newCardDialog } from "./card.js";
import { attempt, report, toast } from "./dialogs.js";
import { button, counted, fill, h, icon, region, select } from "./dom.js";
import { cardMap } from "./map.js";
import { spellingDialog } from "./spelling.js";

const FILTERS = [["all", "All cards"], ["person", "People"], ["place", "Places"], ["thing", "Things"], ["fact", "Facts"], ["pinned", "Pinned"], ["proposed", "Proposed"]];
const A_PAGE = 60;

export function cardsScreen(table) {
  const query = h("input", { type: "search", "aria-label": "Search the cards and the story", placeholder: "Search, or ask a question…", oninput: () => load(200) });
  const only = select([...FILTERS, ...(table.story.directed ? [["secret", "Secret"]] : [])], "all", { "aria-label": "Show", onchange: () => load() });
  const views = ["Cards", "Map"].map((name) => button("chip", name, () => show(name === "Map")));
  const answer = h("div", { role: "status" });
  const found = h("div.found");
  let [mapped, most, seen, asked, timer] = [false, A_PAGE, null, 0, 0];

  const draw = region(found, (data, asMap) => {
    if (!data.count && !data.lines?.length) {
      const why = query.value || only.value !== "all" ? "No card matches that." : "No cards yet. Whatever is named in play or in a recording is pinned up here.";
      return h("div.card.sticky", h("p", why));
    }
    return asMap ? cardMap(table, data) : [
      h("ul.pinned", { "aria-label": "Cards" }, data.cards.map((card) => indexCard(table, card, { tools: true }))),
      data.count > data.cards.length && button("plain", `Show more of the ${counted(data.count, "card")}`, () => {
        most += A_PAGE;
        load();
      }),
      data.lines.length > 0 && h("section.slip", h("h2.label", "In the story"), data.lines.map((hit) => passage(table, hit))),
    ];
  });

  function load(delay = 0) {
    clearTimeout(timer);
    timer = setTimeout(async () => {
      const [mine, asMap] = [++asked, mapped];
      const data = await table.api.get(asMap ? "/map" : "/cards", { query: query.value, only: only.value, most }).catch(report);
      if (data && mine === asked) draw(data, asMap);
    }, delay);
    if (delay) fill(answer);
  }

  function show(asMap) {
    mapped = only.hidden = asMap;
    views.forEach((each, index) => each.setAttribute("aria-pressed", asMap === Boolean(index)));
    load();
  }

  const ask = attempt(async () => {
    const question = query.value;
    fill(answer, h("section.slip", h("p.hint", "Looking through the story…")));
    const reply = await table.api.post("/ask", { question }).finally(() => fill(answer));
    if (question === query.value) fill(answer, answerSlip(table, reply));
  });

  show(false);
  return {
    element: h("div.desk.whole", h("section.cork", { "aria-label": "Cards" },
      h("div.toolbar",
        h("form.row.grow", { role: "search", onsubmit: ask }, query, h("button.plain", "Ask")),
        only, h("div.turns", { role: "group", "aria-label": "View" }, views),
        button("plain", "Fix a name", () => spellingDialog(table)),
        undoButton(table),
        button("primary", "New card", () => newCardDialog(table))),
      answer, found)),
    update() {
      if (seen !== table.stamp) load();
      seen = table.stamp;
    },
    leave: () => clearTimeout(timer),
  };
}

export const undoButton = (table) =>
  button("plain", [icon("undo"), "Undo"], attempt(async () => toast(`Taken back: ${(await table.send("/undo")).text}`)));
