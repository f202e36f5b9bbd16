// The cards as a web of string.

import { cardDialog } from "./card.js";
import { attempt } from "./dialogs.js";
import { button, counted, h } from "./dom.js";

// Each card has a place of its own on a staggered grid, so that none can hide another.
const CELL = { width: 190, height: 104 };
const ROUNDS = 12;

function arrange(cards, links) {
  const columns = Math.max(2, Math.min(Math.floor((innerWidth - 130) / CELL.width), Math.ceil(Math.sqrt(cards.length * 1.6))));
  const rows = Math.ceil((cards.length * 1.25) / columns);
  const [width, height] = [(columns + 0.5) * CELL.width, rows * CELL.height];
  const places = Array.from({ length: columns * rows }, (_, at) => {
    const row = Math.floor(at / columns);
    return { x: ((at % columns) + 0.5 + (row % 2) / 2) * CELL.width, y: (row + 0.4) * CELL.height + ((at * 7) % 3) * 9 };
  });
  const apart = (one, other) => Math.hypot(one.x - other.x, one.y - other.y);
  const middle = { x: width / 2, y: height / 2 };
  places.sort((one, other) => apart(one, middle) - apart(other, middle));
  const index = new Map(cards.map((card, at) => [card.id, at]));
  const pairs = links.map((link) => [index.get(link.one), index.get(link.other)]);
  const string = () => pairs.reduce((sum, [one, other]) => sum + apart(places[one], places[other]) ** 2, 0);
  const swap = (one, other) => ([places[one], places[other]] = [places[other], places[one]]);
  let shortest = string();
  for (let round = 0; round < ROUNDS; round++) {
    for (let one = 0; one < cards.length; one++) {
      for (let other = one + 1; other < places.length; other++) {
        swap(one, other);
        if (string() < shortest - 1) shortest = string();
        else swap(one, other);
      }
    }
  }
  const used = places.slice(0, cards.length).map((place) => place.y);
  const top = Math.min(...used) - 14;
  const at = (id) => ({ x: places[index.get(id)].x, y: places[index.get(id)].y - top });
  return { width, height: Math.max(...used) - top + 56, at };
}

export function cardMap(table, { cards, links, count }) {
  const { width, height, at } = arrange(cards, links);
  const names = new Map(cards.map((card) => [card.id, card.name]));
  const strings = links.map((link) => {
    const [one, other] = [at(link.one), at(link.other)];
    return h(link.bond ? "line.bond" : "line", { x1: one.x, y1: one.y, x2: other.x, y2: other.y, "stroke-width": 2 + Math.min(link.bond, 4) });
  });
  const light = (id) => () => strings.forEach((line, index) => line.classList.toggle("dim", Boolean(id) && ![links[index].one, links[index].other].includes(id)));
  const node = (card) => {
    const joined = links.flatMap(({ one, other }) => (one === card.id ? [other] : other === card.id ? [one] : [])).map((id) => names.get(id));
    return button(`card.node.${card.kind}`, h("span", card.name), attempt(() => cardDialog(table, card.id)), {
      "aria-label": `${card.name}, linked to ${joined.join(", ") || "nothing"}`,
      style: { left: `${at(card.id).x}px`, top: `${at(card.id).y}px` },
      onpointerenter: light(card.id), onfocus: light(card.id), onpointerleave: light(), onblur: light(),
    });
  };
  return [
    h("div.map", { role: "group", "aria-label": "Map of the cards" },
      h("div", { style: { width: `${width}px`, height: `${height}px` } }, h("svg", { width, height, "aria-hidden": true }, strings), cards.map(node))),
    h("p.tape.key", "Red string is a bond. White string joins cards that are named together.",
      count > cards.length && ` These are the best connected of ${counted(count, "card")}: search to centre on another.`),
  ];
}
