"""A story as an Obsidian vault: a note for each card, character, recap and script, joined by links."""

import json
import re
import unicodedata
from collections.abc import Iterator
from itertools import count

from assistant.cards.mentions import Names, key_of
from assistant.export.contents import Contents
from assistant.export.markdown import (
    bullets,
    byline,
    card_blocks,
    escaped,
    page,
    recap_blocks,
    script_blocks,
    sheet_blocks,
    story_so_far_blocks,
)
from rules_core.table import Card, Fact

_LONGEST_NAME = 100  # bytes, which leaves room for the folders within Windows' limit on a path
_DEVICE = re.compile(r"(?i)^(con|prn|aux|nul|(com|lpt)[\d¹²³])(?= *(\.|$))")


def file_name(name: str) -> str:
    """Only what means nothing to Windows, macOS, a wikilink or YAML."""
    kept = (each if unicodedata.category(each)[0] in "LMN" or each in "-'’,.()" else " " for each in name)
    spaced = unicodedata.normalize("NFC", " ".join("".join(kept).split()))
    short = spaced.encode()[:_LONGEST_NAME].decode(errors="ignore").strip(". ")
    return _DEVICE.sub(r"\1 (note)", short) or "Unnamed"


class Vault:
    def __init__(self, contents: Contents) -> None:
        self._contents = contents
        self._taken: set[str] = set()
        cards, characters = contents.cards, contents.view.characters
        self._cards = {card.id: self._place("Cards/", card.name) for card in cards}
        self._sheets = {each.id: self._place("Characters/", each.name) for each in characters}
        self._recaps = {part.source: self._place("Recaps/", part.title) for part in contents.parts}
        self._scripts = {part.source: self._place("Scripts/", part.title) for part in contents.parts}
        self._sources = {line.id: part.source for part in contents.parts for line in part.lines}
        named = {self._cards[card.id]: (card.name, *card.aliases) for card in cards}
        carded = {key_of(name) for names in named.values() for name in names}
        uncarded = {self._sheets[each.id]: (each.name,) for each in characters if key_of(each.name) not in carded}
        people = [*uncarded, *(self._cards[card.id] for card in cards if card.kind == "person")]
        self._names = Names(named | uncarded, people)

    def notes(self) -> dict[str, str]:
        """Each note's text, by its path in the vault."""
        contents = self._contents
        notes = {file_name(contents.title): page(self._home())}
        for card in contents.cards:
            notes[self._cards[card.id]] = page(self._card(card))
        for each in contents.view.characters:
            cards = [_link(self._cards[card.id]) for card in contents.cards if key_of(card.name) == key_of(each.name)]
            blocks = [f"# {escaped(each.name)}", *sheet_blocks(each), *(f"*Card:* {card}" for card in cards)]
            notes[self._sheets[each.id]] = page(blocks)
        for part in contents.parts:
            recap, script, title = self._recaps[part.source], self._scripts[part.source], escaped(part.title)
            told = recap_blocks(contents.recap(part.source), "##", self._linked)
            notes[recap] = page([f"# Recap: {title}", _link(script, "The whole script"), *told])
            notes[script] = page([f"# Script: {title}", _link(recap, "The recap"), *script_blocks(part, "##")])
        return {f"{path}.md": text for path, text in notes.items()}

    def _home(self) -> Iterator[str]:
        contents = self._contents
        yield from (f"# {escaped(contents.title)}", self._linked(contents.premise), byline(contents))
        yield from story_so_far_blocks(contents, "##", self._linked)
        lists = {"Recaps": [*self._recaps.values()], "Characters": [*self._sheets.values()]}
        for kind, heading in {"person": "People", "place": "Places", "thing": "Things", "fact": "Facts"}.items():
            lists[heading] = [self._cards[card.id] for card in contents.cards if card.kind == kind]
        for heading, paths in lists.items():
            if paths:
                yield from (f"## {heading}", bullets(map(_link, paths)))

    def _card(self, card: Card) -> Iterator[str]:
        def tell(fact: Fact) -> str:
            source = self._sources.get(fact.line or 0)
            return self._linked(fact.text, self._cards[card.id]) + (
                f" ({_link(self._recaps[source])})" if source else ""
            )

        # Obsidian reads links in properties too, so these are as plain as a file's name.
        aliases = json.dumps([file_name(alias) for alias in card.aliases], ensure_ascii=False)
        yield f"---\ntags: [{card.kind}{', secret' * card.secret}]\naliases: {aliases}\n---"
        yield f"# {escaped(card.name)}"
        yield from card_blocks(self._contents, card, tell, self._linked)

    def _linked(self, text: str, here: str = "") -> str:
        """Text in which the first mention of each card or character is a link."""
        text = " ".join(text.split())
        seen, done, pieces = {here}, 0, []
        for mention in self._names.find(text):
            if mention.id not in seen:
                seen.add(mention.id)
                said = text[mention.start : mention.end]
                # Nothing can be escaped inside a link, and an exclamation mark before one would embed its note.
                if said == file_name(said) and not text.endswith("!", 0, mention.start):
                    pieces += [_piece(text[done : mention.start]), _link(mention.id, said)]
                else:
                    pieces += [_piece(text[done : mention.end]), f" ({_link(mention.id)})"]
                done = mention.end
        return "".join([*pieces, _piece(text[done:])])

    def _place(self, folder: str, name: str) -> str:
        paths = (f"{folder}{file_name(name)}{f' {number}' * (number > 1)}" for number in count(1))
        path = next(each for each in paths if _as_compared(each) not in self._taken)
        self._taken.add(_as_compared(path))
        return path


def _as_compared(path: str) -> str:
    """Windows compares names in upper case, and macOS folded and decomposed."""
    return unicodedata.normalize("NFD", path.upper().casefold())


def _link(path: str, label: str = "") -> str:
    return f"[[{path}|{label or path.rpartition('/')[2]}]]"


def _piece(text: str) -> str:
    """Part of a line, with the spaces at its ends."""
    inner = escaped(text)
    return " " * text.startswith(" ") + inner + " " * bool(inner and text.endswith(" "))
