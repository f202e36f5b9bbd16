"""Advice that was worded for the terminal, as the page should give it."""

IN_THE_PAGE = {
    "For lore, use `cuecard add --notes`.": "For lore, add it again as “Notes or lore”.",
    "For a session, leave out --notes.": "For a session, add it again as one.",
    "give the files in order with --parts.": "add them again as “One session in parts”.",
    "Unpack it, and give the folder.": "Unpack it, and add its files as “A track for each speaker”.",
    "DiscordChatExporter or `transcribe --json`.": "DiscordChatExporter or Cuecard.",
    ", which --json lists": "",
    "then run the same command to carry on.": "then add it again to carry on.",
    "use `cuecard transcribe` for a whole recording.": "add a whole recording under Recordings.",
    "Add one with: cuecard add STORY FILE": "Add one under Recordings.",
    "Add --secrets for the Director's, or share it with: cuecard do STORY share SESSION": (
        "Untick “Leave out the Director’s secrets”, or share it under Recordings."
    ),
    "Make a character with: cuecard play STORY": "Make a character under Play.",
    "Choose one with: cuecard play STORY --game GAME": "Choose one under Play.",
    "Choose one with cuecard play --game.": "Choose one under Play.",
    "Give a new name: cuecard import FILE STORY": "Give this one another name.",
    "Make one with: cuecard export STORY --format json": "Make one with Export, as “Everything”.",
    "or use --model none.": "or choose “No model”.",
    "Use /undo, and": "Press Undo, and",
    "use /edit.": "press the pen beside it.",
    "/recall gives the source and number of each line that it finds.": "It may have been erased.",
}


def for_the_page(message: str) -> str:
    for typed, pressed in IN_THE_PAGE.items():
        message = message.replace(typed, pressed)
    return message
