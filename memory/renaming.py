"""Changing a name everywhere that the story has it."""

import json
import re
from collections.abc import Callable
from sqlite3 import Connection
from string import capwords

from memory import recaps, treatment_copy, words
from rules_core.errors import CuecardError

LONGEST_NEW_NAME = 60

# "Neil's" is Neil; "O'Neil", "Mary-Ann", "Ann-Marie", "Don't" and a treatment's "{lead}" are other words.
_BEFORE = r"(?<!\w)(?<!\b\w['’])(?<!\w-)"
_AFTER = r"(?!\w|['’][tT]\b|-[A-Z])(?!(?<=\{lead)\})"


def rename(sql: Connection, old: str, new: str) -> tuple[int, set[int]]:
    """Returns how many texts changed, and the lines that now read differently."""
    change = changer(*(" ".join(words.plain(name).split()) for name in (old, new)))
    count = 0

    def counted(text: str) -> str:
        nonlocal count
        count += (changed := change(text)) != text
        return changed

    names = set()
    for name, text in sql.execute("SELECT id, text FROM names").fetchall():
        if (changed := counted(text)) != text:
            sql.execute("UPDATE names SET text = ? WHERE id = ?", (changed, name))
            names.add(name)
    lines = set()
    for line, speaker, text, live in sql.execute("SELECT id, speaker, text, live FROM lines").fetchall():
        said = change(speaker), change(text)
        if said != (speaker, text):
            sql.execute("UPDATE lines SET speaker = ?, text = ? WHERE id = ?", (*said, line))
            count += live
        if said != (speaker, text) or words.names_in(speaker) & names:
            lines.add(line)
    treatment_copy.rewrite(sql, counted)
    recaps.rename(sql, change)
    for row, logged in sql.execute("SELECT id, exchange FROM exchanges").fetchall():
        exchange = json.loads(logged)
        if (renamed := words.rewrite(exchange, change, keys=False)) != exchange:
            sql.execute("UPDATE exchanges SET exchange = ? WHERE id = ?", (json.dumps(renamed), row))
    return count, lines


def changer(old: str, new: str) -> Callable[[str], str]:
    """A name also matches with more capitals, never with fewer: renaming Will leaves "will" alone."""
    if not all(any(map(str.isalpha, name)) for name in (old, new)):
        raise CuecardError("A name needs a letter in it. Give the old name and the new one.")
    if len(new) > LONGEST_NEW_NAME:
        raise CuecardError(f"The new name is too long. Cut it to {LONGEST_NEW_NAME} characters or fewer.")
    spellings = {
        old.upper(): new.upper(),
        capwords(old): capwords(new) if new.islower() else new,
        old[0].upper() + old[1:]: new[0].upper() + new[1:],
        old: new,
    }
    if len(new) > len(old):
        # Ida becomes Ida Marsh, and Ida Marsh must not become Ida Marsh Marsh.
        spellings = {name: name for name in spellings.values()} | spellings
    choices = (re.escape(name).replace(r"\ ", r"\s+") for name in sorted(spellings, key=len, reverse=True))
    pattern = re.compile(f"{_BEFORE}(?:{'|'.join(choices)}){_AFTER}")
    return lambda text: pattern.sub(lambda match: spellings[" ".join(match[0].split())], text)
