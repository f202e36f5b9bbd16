// Choosing, dropping and sending a Director's notes: files, or a whole folder.

import { attempt, formDialog, toast } from "./dialogs.js";
import { button, counted, h, ticked } from "./dom.js";

/** @typedef {{ file: File, within: string }} Note A file, and the folders that it is in. */

const NOTES = /\.(md|markdown|txt|text|docx)$/i;
const MOST_NOTES = 2000;

/** @param {Note} note */
const isNote = ({ file, within }) => NOTES.test(file.name) && !`/${within}/${file.name}`.includes("/.");

/**
 * @param {FileSystemEntry} entry
 * @param {Note[]} found
 */
async function collect(entry, found) {
  if (found.length > MOST_NOTES || entry.name.startsWith(".")) return;
  if (entry.isFile) {
    if (!NOTES.test(entry.name)) return;
    const file = await new Promise((done, fail) => /** @type {FileSystemFileEntry} */ (entry).file(done, fail));
    found.push({ file, within: entry.fullPath.split("/").slice(1, -1).join("/") });
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (!some.length) return;
    for (const each of some) await collect(each, found);
  }
}

/** @param {DataTransfer} drop */
export const hasFolder = (drop) => [...drop.items].some((item) => item.webkitGetAsEntry()?.isDirectory);

/**
 * Call it while the drop event lasts.
 * @param {DataTransfer} drop
 */
export async function droppedNotes(drop) {
  /** @type {Note[]} */
  const found = hasFolder(drop) ? [] : [...drop.files].map((file) => ({ file, within: "" })).filter(isNote);
  for (const entry of hasFolder(drop) ? [...drop.items].map((item) => item.webkitGetAsEntry()) : []) if (entry) await collect(entry, found);
  if (!found.length) throw new Error("There are no notes in that. Drop Markdown, text or Word files, or a folder of them.");
  return found;
}

/**
 * @param {Note[]} notes
 * @returns {Promise<string>} The batch that they are in.
 */
export async function uploadAll(notes) {
  if (!notes.length) throw new Error("Choose your notes first: Markdown, text or Word files, or a folder of them.");
  if (notes.length > MOST_NOTES) throw new Error(`That is over ${MOST_NOTES} notes. Choose a smaller folder.`);
  const batch = crypto.randomUUID();
  for (const { file, within } of notes) {
    const query = new URLSearchParams({ name: file.name, within: within || (notes.length > 1 ? "Notes" : "") });
    const response = await fetch(`/api/uploads/${batch}?${query}`, { method: "PUT", body: file });
    if (!response.ok) throw new Error((await response.json()).error);
  }
  return batch;
}

/** @param {Note[]} notes */
const described = (notes) => (notes.length > 3 ? counted(notes.length, "note") : notes.map(({ file }) => file.name).join(", "));

/** @param {Note[]} notes Those that are chosen already. */
export function notesChooser(notes) {
  const shown = h("p.written", described(notes));
  /** @param {Note[]} chosen */
  const take = (chosen) => {
    notes = chosen;
    shown.textContent = described(notes);
  };
  /** @param {object} kind */
  const input = (kind) => h("input", { type: "file", hidden: true, ...kind, onchange: (/** @type {{ target: { files: FileList } }} */ { target }) =>
    take([...target.files].map((file) => ({ file, within: file.webkitRelativePath.split("/").slice(0, -1).join("/") })).filter(isNote)) });
  const files = input({ multiple: true, accept: ".md,.markdown,.txt,.docx" });
  const folder = input({ webkitdirectory: true });
  const ondrop = attempt(async (/** @type {{ dataTransfer: DataTransfer }} */ { dataTransfer }) => take(await droppedNotes(dataTransfer)));
  return {
    chosen: () => notes,
    element: h("div.stack.notes-chooser", { ondrop },
      h("div.row", button("plain", "Choose files", () => files.click()), button("plain", "Choose a folder", () => folder.click()), files, folder),
      shown,
      h("p.hint", "Or drop them here: Markdown, text, Word or an Obsidian vault. The players see none of it until it is revealed.")),
  };
}

/**
 * Add a dropped folder to a story's notes.
 * @param {import("./table.js").Table} table
 * @param {DataTransfer} drop
 */
export async function addFolderDialog(table, drop) {
  const notes = await droppedNotes(drop);
  formDialog("Add a folder of notes", [
    h("p.written", described(notes)),
    table.story.directed && ticked("Only the Director may see them", h("input", { type: "checkbox", name: "secret" })),
  ], "Add", async (/** @type {{ secret?: string }} */ { secret }) => {
    const added = await table.api.post("/notes", { batch: await uploadAll(notes), secret: Boolean(secret) });
    toast(`Added ${counted(added, "note")}.`);
  });
}
