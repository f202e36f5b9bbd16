// The Director's screen: what is being said, what it touches, and help on request.

import { reader } from "./aloud.js";
import { strip } from "./board.js";
import { indexCard } from "./card.js";
import { cueCard } from "./cue.js";
import { attempt, report } from "./dialogs.js";
import { button, clock, counted, fill, following, h, icon, labelled, region, select } from "./dom.js";
import { priceTag } from "./fields.js";
import { listener, markButton } from "./listening.js";
import { toolbar } from "./play.js";
import { clocksAndDice, prepPanel } from "./prep.js";
import { scriptPaper } from "./script.js";
import { suggestionList } from "./suggestions.js";
import { address } from "./table.js";

const RESULTS = [["", "Any result"], ["success", "Success"], ["mixed", "Mixed"], ["stalemate", "Stalemate"], ["failure", "Failure"]];
const ORDINALS = ["first", "second", "third"];
const BEHIND_SECONDS = 30;

export function directorScreen(table) {
  const happens = h("textarea", { rows: 2, name: "text", placeholder: "Ida picks the lock of the oil store" });
  const cue = table.story.view.game && cueCard(table, { withSuggestions: false });
  const [bar, paper, help, cork] = [recorder(table), transcript(table, happens), panels(table, happens), corkboard(table)];
  const [aloud, prep, script] = [reader(table), prepPanel(table), cue && scriptPaper(table)];
  const sheet = h("section.paper");
  // Until something has been heard, the paper has room for the script itself.
  const drawSheet = region(sheet, (heard) => {
    sheet.ariaLabel = heard ? "Transcript" : "Script";
    return (heard ? paper : script).element;
  });
  const game = cue ? [strip(table), cue, toolbar(table, cue)] : [];
  return {
    element: h("div.desk.direct",
      h("div.stage", bar.element, sheet, game.map((part) => part.element)),
      help.element, h("div.beside", prep.element, cork.element)),
    update() {
      drawSheet(!script || Boolean(table.now.listening));
      for (const part of [bar, paper, script, help, prep, cork, aloud, ...game]) part?.update?.();
    },
    leave: bar.leave,
  };
}

function recorder(table) {
  const [controls, time, level] = [h("div.row"), h("span.time"), h("meter", { "aria-hidden": true })];
  const state = h("span.state", { role: "status" });
  const element = h("div.recorder", controls, state, level, time);
  const ticking = setInterval(() => (level.value = listener.on ? Math.sqrt(listener.level) : 0), 100);
  const end = attempt(async () => {
    await listener.pause();
    location.hash = address(table.name, `recordings/${encodeURIComponent((await table.api.post("/listening/end")).session)}`);
  });
  const draw = region(controls, (here, begun, elsewhere) => [
    here
      ? button("plain", [icon("pause"), "Pause"], attempt(() => listener.pause()))
      : button("danger", [icon("mic"), elsewhere ? "Listen here instead" : begun ? "Listen again" : "Listen"], attempt(() => listener.start(table.name))),
    begun && markButton(table),
    begun && button("plain", "End and recap", end),
  ]);
  return {
    element,
    update() {
      const { listening } = table.now;
      const here = listener.on && listener.story === table.name;
      draw(here, Boolean(listening), Boolean(listening?.on));
      const on = here || Boolean(listening?.on);
      const words = listening?.error || (listening?.ending ? "Writing down the last words…" : on ? "Recording" : listening ? "Paused" : "Not listening. Tell everyone before you record them.");
      if (state.textContent !== words) state.textContent = words;
      state.classList.toggle("on-air", on);
      level.hidden = !here;
      time.textContent = listening ? clock(listening.seconds) + (listening.behind > BEHIND_SECONDS ? `, ${listening.behind} s behind` : "") : "";
    },
    leave: () => clearInterval(ticking),
  };
}

function transcript(table, happens) {
  const element = h("div.page.transcript", { tabindex: 0, role: "region", "aria-label": "What has been said" });
  const follow = following(element);
  const draw = region(element, (lines, written) => [
    lines.length
      ? lines.map((line) => h(`p.heard${line.doubtful ? ".doubtful" : ""}`, h("span.when", clock(line.start)),
        h("span", { onclick: () => (happens.value = line.text), title: "Click to ask for suggestions about this" }, line.text)))
      : h("p.byline", "Press Listen, and what is said at the table appears here. Tell everyone first that they are being recorded. The sound stays on this machine."),
    written.length > 0 && h("div.latest", h("h2.label", "Latest in the script"), written.map((row) => h(row.line ? "p" : "p.mechanics", row.text))),
  ]);
  return {
    element,
    update() {
      const { script, transcript } = table.story;
      draw(transcript, script.filter((row) => row.line || row.dice).slice(-3));
      follow();
    },
  };
}

function panels(table, happens) {
  const [offers, proposal, shares] = [h("div", { "aria-live": "polite" }), h("div", { "aria-live": "polite" }), h("div")];
  const result = select(RESULTS, "", { "aria-label": "Result" });
  // Not `attempt`: asking again while three are being written replaces them.
  const suggest = (event) => {
    event.preventDefault();
    table.api.post("/suggestions", { text: happens.value.trim(), result: result.value || null }).catch(report);
  };
  happens.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    happens.form.requestSubmit();
  });
  const who = h("input", { "aria-label": "Who they are", placeholder: "three dock thugs with hooks" });
  const propose = attempt(async () => {
    const { name, notes, sheet, enters, cost } = await table.api.post("/extra", { text: who.value });
    const entries = (each) => Object.entries(each).map(([heading, entry]) => h("p", h("b", `${heading}: `), entry));
    fill(proposal, h("div.proposal", h("h3", name), entries(notes), h("details", h("summary", "The sheet"), entries(sheet)),
      button("primary", [enters ? "Bring into the scene" : "Add to the cast", priceTag(cost)], attempt(async () => {
        await table.send("/extra/add", { name });
        const here = table.story.view.characters.some((each) => each.name === name && each.present);
        fill(proposal, h("p.hint", `${here ? "In the scene" : "Added to the cast"}: ${name}.`));
        who.value = "";
      }))));
    proposal.scrollIntoView({ block: "nearest" });
  });
  const drawOffers = region(offers, (suggestions, more) => [
    suggestions.length > 0 && [h("p.hint", "Click one to use it."), suggestionList(table, suggestions)],
    more && h("p.hint.coming", `Writing the ${ORDINALS[suggestions.length] ?? "last"}…`),
  ]);
  const secret = clocksAndDice(table);
  const drawShares = region(shares, (spotlight) => (spotlight.length
    ? h("ul.spotlight", spotlight.map(share))
    : h("p.hint", "Pin the card of each player’s character, and Cuecard shows who has been left out.")));
  return {
    element: h("div.panels",
      h("section.panel", h("h2", "Suggestions"), h("form.stack", { onsubmit: suggest },
        labelled("What happens?", happens, "Left empty: the open roll, or the last thing said."),
        h("div.row", result, h("button.primary", "Suggest three"))), offers),
      secret.element,
      table.story.view.game && h("section.panel", h("h2", "An extra"), h("form.row.grow", { onsubmit: propose }, who, h("button.plain", "Propose")), proposal),
      h("section.panel", h("h2", "Spotlight"), shares)),
    update() {
      drawOffers(table.story.suggestions, table.story.suggesting);
      secret.update();
      drawShares(table.story.spotlight);
    },
  };
}

function share({ character, player, turns, mentions, quiet_minutes: quiet, overlooked }) {
  const had = [turns && `${counted(turns, "turn")} this scene`, mentions && `named ${mentions > 1 ? `${mentions} times` : "once"} lately`];
  return h(overlooked ? "li.overlooked" : "li", h("span", h("b", character), player && player !== "You" && ` (${player})`),
    h("span.hint", overlooked ? (quiet === null ? "No spotlight yet" : `No spotlight for ${quiet} min`) : had.filter(Boolean).join(", ")));
}

function corkboard(table) {
  const [warned, cards] = [h("div.pinned", { role: "log", "aria-label": "Continuity warnings" }), h("div.found")];
  const drawWarnings = region(warned, (warnings) => warnings.map((text) => h("div.card.sticky.warning", h("h3", "Continuity"), h("p", text))));
  const drawCards = region(cards, (mentioned, others) => [
    h("h2.tape", "Being mentioned"),
    mentioned.length
      ? h("ul.pinned", { "aria-label": "Cards being mentioned" }, mentioned.map((card) => indexCard(table, card)))
      : h("div.card.sticky", h("p", "A card comes up here when somebody names it.")),
    others.length > 0 && [h("h2.tape", "At hand"), h("ul.pinned", others.map((card) => indexCard(table, card)))],
  ]);
  return {
    element: h("aside.cork", { "aria-label": "Cards", tabindex: 0 }, warned, cards),
    update() {
      const { warnings, mentioned, board } = table.story;
      drawWarnings(warnings);
      drawCards(mentioned, board.filter((card) => !mentioned.some((each) => each.id === card.id)));
    },
  };
}
