// Going back to a backup, and branching a story.

import { storyRoutes } from "./api.js";
import { attempt, dialog, formDialog, toast } from "./dialogs.js";
import { button, counted, h, labelled, radios, select } from "./dom.js";
import { address } from "./table.js";

/** @typedef {{ id: string, made: string, events: number | null, reason: string }} Backup */

/** @param {string} made */
const when = (made) => new Date(made).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

/**
 * @param {string} name
 * @param {() => unknown} [after]
 */
export async function backupsDialog(name, after) {
  const api = storyRoutes(name);
  /** @type {{ backups: Backup[] }} */
  const { backups } = await api.get("/backups");
  const sound = backups.filter((each) => each.events !== null);
  if (!sound.length) return dialog(`Backups of ${name}`, h("p", "There is no sound backup yet."));
  formDialog(`Backups of ${name}`, [
    h("p", "The story as it is now is kept as another backup, so you can come back to it."),
    radios("Go back to", "backup", sound.map((each) => [each.id, when(each.made), `Backup ${each.id} · ${counted(each.events, "event")} · ${each.reason}`]), sound[0].id),
  ], "Restore", async (/** @type {{ backup: string }} */ { backup }) => {
    toast((await api.post("/restore", { backup })).notice);
    await after?.();
  });
}

/**
 * @param {string} name
 * @param {number} scenes
 */
export function branchDialog(name, scenes) {
  const starts = Array.from({ length: scenes }, (_, at) => [String(scenes - at), `The start of scene ${scenes - at}`]);
  formDialog(`Branch ${name}`, [
    h("p", "A branch is a copy to play on. This story stays as it is."),
    labelled("Name", h("input", { name: "name", required: true, maxlength: 60 })),
    labelled("From", select([["", "Now"], ...starts], "", { name: "scene" })),
  ], "Branch", async (/** @type {{ name: string, scene: string }} */ given) => {
    const made = await storyRoutes(name).post("/branch", { name: given.name.trim(), scene: Number(given.scene) || null });
    location.hash = address(made.name);
  });
}

/**
 * A story's error, with a button if a backup is its remedy.
 * @param {import("./snapshot").Problem} problem
 * @param {string} name
 */
export const withRestore = ({ text, remedy }, name) => [
  `${text} `,
  remedy === "RESTORE_BACKUP" && button("link", "Restore…", attempt(() => backupsDialog(name)), { "aria-label": `Restore ${name}` }),
];
