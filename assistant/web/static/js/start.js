// The shelf of stories.

import { server, storyRoutes, upload } from "./api.js";
import { backupsDialog, branchDialog } from "./backups.js";
import { attempt, confirmFirst, formDialog, report } from "./dialogs.js";
import { button, counted, h, labelled, region } from "./dom.js";
import { reviewDraft } from "./draft.js";
import { droppedNotes } from "./notes.js";
import { setupDialog, unused } from "./setup.js";
import { address } from "./table.js";

export function startScreen() {
  const shelf = h("section.cork.shelf", { "aria-label": "Your stories" });
  const starters = h("div.starters");
  let catalogue;
  const refresh = async () => {
    catalogue = await server.get("stories");
    drawShelf(catalogue.stories);
    drawStarters(catalogue.treatments);
  };
  const drawStarters = region(starters, (treatments) => [
    h("h2.slug", "Start a story"),
    h("div.pitches", treatments.map((each) =>
      button("pitch", [h("span.title", each.title), h("span.note", `${each.genre} · ${catalogue.games[each.game]}`), h("span", each.premise)],
        () => setupDialog(catalogue, each.name)))),
    h("div.row",
      button("primary", "Start from your own idea", () => setupDialog(catalogue, "premise")),
      button("plain", "Start from your notes", () => setupDialog(catalogue, "notes")),
      button("plain", "Record or recap a session", recordingDialog),
      button("plain", "Import a story", importDialog)),
  ]);
  const drawShelf = region(shelf, (stories) => [
    h("h2.tape", "Your stories"),
    stories.length
      ? h("ul.pinned", stories.map((story) => storyCard(story, catalogue, refresh)))
      : h("div.card.sticky", h("p", "Nothing here yet. Every story that you start is saved on this machine, move by move, and pinned up here.")),
  ]);
  const reload = () => refresh().catch(report);
  addEventListener("focus", reload);
  reload();
  return {
    element: h("div.desk.start", { ondrop: attempt(async ({ dataTransfer }) => {
      if (dataTransfer.files.length) setupDialog(catalogue, "notes", undefined, await droppedNotes(dataTransfer));
    }) },
      h("section.paper", { "aria-label": "New stories" }, h("div.page",
        h("h1.title-page", "Cuecard"),
        h("p.byline", "A game master’s assistant for ScreenPlay and Keystone Project"),
        starters)),
      shelf),
    update() {},
    leave: () => removeEventListener("focus", reload),
  };
}

function storyCard(story, { games, stories }, refresh) {
  const api = storyRoutes(story.name);
  const rename = () => formDialog("Rename the story", nameField(story.name), "Rename", async ({ name }) => {
    await api.post("/name", { name: name.trim() });
    await refresh();
  });
  const remove = () => confirmFirst(`Delete ${story.name}?`,
    "The story, its cards, its backups and the recordings that it keeps will be erased from this machine. This cannot be undone.",
    "Delete for good", async () => {
      await api.delete("");
      await refresh();
    });
  const size = [story.scenes && counted(story.scenes, "scene"), story.sessions && counted(story.sessions, "recording")];
  return h("li.card",
    h("h3", h("a.cover", { href: address(story.name) }, story.name)),
    story.error ? h("p.bad", story.error.text) : [
      h("p", [story.title !== story.name && story.title, games[story.game]].filter(Boolean).join(" · ") || "No game chosen"),
      story.leads.length > 0 && h("p", `With ${story.leads.join(", ")}`),
      h("p", size.filter(Boolean).join(", ") || "Not begun"),
    ],
    h("footer",
      h("span", new Date(story.saved * 1000).toLocaleDateString(undefined, { dateStyle: "medium" })),
      button("link", story.error ? "Restore" : "Backups", attempt(() => backupsDialog(story.name, refresh)), { "aria-label": `Backups of ${story.name}` }),
      !story.error && button("link", "Branch", () => branchDialog(story.name, story.scenes), { "aria-label": `Branch ${story.name}` }),
      story.scenes > 0 && button("link", "Sequel", () => sequelDialog(story.name, unused(story.name, stories)), { "aria-label": `A sequel to ${story.name}` }),
      !story.error && button("link", "Rename", rename, { "aria-label": `Rename ${story.name}` }),
      button("link", "Delete", remove, { "aria-label": `Delete ${story.name}` })));
}

const nameField = (value = "") => labelled("Name", h("input", { name: "name", value, required: true, maxlength: 60 }));

function sequelDialog(earlier, suggested) {
  formDialog(`A sequel to ${earlier}`, [
    h("p", "It keeps your leads as they are now, the cards and the open threads."),
    labelled("What happens next, in a line", h("input", { name: "premise", maxlength: 300 }), "Leave it empty to follow up an open thread."),
    nameField(suggested),
  ], "Next", ({ name, premise }) => reviewDraft({ sequel_to: earlier, premise: premise.trim() || null }, {
    async begin(draft) {
      location.hash = address((await storyRoutes(earlier).post("/sequel", { name: name.trim(), draft })).name, "play");
    },
  }));
}

function recordingDialog() {
  const about = h("p", "For any game. Drop in recordings or transcripts, or have Cuecard listen while you play.");
  formDialog("A story for your group’s sessions", [about, nameField()], "Create", async ({ name }) => {
    location.hash = address((await server.post("stories", { name: name.trim() })).name, "recordings");
  });
}

function importDialog() {
  formDialog("Import a story", [
    labelled("A story exported as JSON", h("input", { type: "file", name: "file", accept: ".json,.zip", required: true })),
    labelled("Name", h("input", { name: "name", maxlength: 60 }), "Leave it empty to keep its own."),
  ], "Import", async ({ file, name }) => {
    location.hash = address((await server.post("imports", { upload: await upload(file), name: name.trim() })).name);
  });
}
