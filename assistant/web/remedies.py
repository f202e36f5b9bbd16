"""How to fix an error, in the page's words. A remedy that is not here keeps its plain wording."""

from assistant.host.types import Remedy

WORDING = {
    Remedy.START_STORY: "Choose one from the list of stories.",
    Remedy.CHOOSE_STORY: "Choose one from the list of stories.",
    Remedy.CHOOSE_GAME: "Choose one under Play.",
    Remedy.MAKE_CHARACTER: "Make a character under Play.",
    Remedy.UNDO_AND_DESCRIBE: "Press Undo, and describe it again.",
    Remedy.EDIT_LINE: "To reword a line of your own, press the pen beside it.",
    Remedy.FIND_LINE: "It may have been erased.",
    Remedy.MERGE_CARDS: "Choose another, or merge the two under “Other names and cards”.",
    Remedy.ADD_SESSION: "Add one under Recordings.",
    Remedy.ADD_AS_NOTES: "For lore, add it again as “Notes or lore”.",
    Remedy.ADD_AS_SESSION: "For a session, add it again as one.",
    Remedy.ADD_AS_PARTS: "Name each after its speaker, or add them again as “One session in parts”.",
    Remedy.ADD_UNPACKED: "Unpack it, and add its files as “A track for each speaker”.",
    Remedy.ADD_RECORDING: "Record a shorter line, or add a whole recording under Recordings.",
    Remedy.SHARE_OR_SEE_SECRETS: "Untick “Leave out the Director’s secrets”, or share it under Recordings.",
    Remedy.IMPORT_UNDER_NEW_NAME: "Give this one another name.",
    Remedy.EXPORT_JSON: "Make one with Export, as “Everything”.",
    Remedy.RESTORE_BACKUP: "You can go back to it.",
    Remedy.USE_NO_MODEL: "You can also choose “No model”.",
}
