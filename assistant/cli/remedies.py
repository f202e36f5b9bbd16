"""How to fix an error, in the terminal's words. A remedy that is not here keeps its plain wording."""

from assistant.host.types import Remedy

WORDING = {
    Remedy.START_STORY: "Start it with: cuecard play STORY",
    Remedy.CHOOSE_STORY: "Your stories: {stories}.",
    Remedy.CHOOSE_GAME: "Choose one with: cuecard play STORY --game GAME",
    Remedy.MAKE_CHARACTER: "Make a character with: cuecard play STORY",
    Remedy.UNDO_AND_DESCRIBE: "Use /undo, and describe it again.",
    Remedy.EDIT_LINE: "To reword a line of your own, use /edit.",
    Remedy.FIND_LINE: "/recall gives the source and number of each line that it finds.",
    Remedy.MERGE_NAMES: "Choose another name, or merge them: /merge_names {old} = {new}",
    Remedy.ADD_SESSION: "Add one with: cuecard add STORY FILE",
    Remedy.ADD_AS_NOTES: "For lore, use `cuecard add --notes`.",
    Remedy.ADD_AS_SESSION: "For a session, leave out --notes.",
    Remedy.ADD_AS_PARTS: "Name each after its speaker, or give the files in order with --parts.",
    Remedy.ADD_UNPACKED: "Unpack it, and give the folder.",
    Remedy.ADD_AGAIN: "Then run the same command to carry on.",
    Remedy.ADD_RECORDING: "Record a shorter line, or use `cuecard transcribe` for a whole recording.",
    Remedy.SHARE_OR_SEE_SECRETS: "Add --secrets for the Director's, or share it with: cuecard do STORY share SESSION",
    Remedy.IMPORT_UNDER_NEW_NAME: "Give a new name: cuecard import FILE STORY",
    Remedy.EXPORT_JSON: "Make one with: cuecard export STORY --format json",
    Remedy.ALLOW_OVERWRITE: "Export to another place, or allow it with --overwrite.",
    Remedy.RESTORE_BACKUP: "Run: cuecard restore {story}",
    Remedy.USE_NO_MODEL: "To play without it, use --model none.",
    Remedy.USE_SMALLER_MODELS: "Try --whisper base, or --model none.",
}
