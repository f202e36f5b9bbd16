"""Noticing what a player's line introduces, so that it gets an index card with their name on it."""

import re
from collections.abc import Iterator

from assistant.director.desk import Desk
from assistant.director.wording import sentences, stems
from assistant.happenings import Happening
from rules_core.decisions import Command
from rules_core.frozen import LONGEST_NAME
from rules_core.table import DIRECTOR

MOST_NEW_CARDS = 3

_PROPER_NAME = re.compile(r"(?<=[\w,] )[A-Z][^\W\d_]+(?: [A-Z][^\W\d_]+)*")
_PLACE_WORD = re.compile(r"\b(in|at|from|to|near|inside|under)( the)? $")


def new_cards(desk: Desk, said: Happening) -> Iterator[Command]:
    assert said.seat is not None
    view = desk.view(DIRECTOR)
    known = [stems(each.name) for each in view.characters] + [stems(card.name) for card in desk.file.cards(said.seat)]
    speaker = view.character(said.actor).name if said.actor else None
    found = 0
    for sentence in sentences(said.text):
        for name in _PROPER_NAME.finditer(sentence):
            words = stems(name[0])
            if not words or any(words <= other for other in known) or found == MOST_NEW_CARDS:
                continue
            known.append(words)
            found += 1
            kind = "place" if _PLACE_WORD.search(sentence[: name.start()]) else "person"
            fact = f"{speaker}: {sentence}" if speaker else sentence
            values = {"name": name[0][:LONGEST_NAME], "kind": kind, "fact": fact[:LONGEST_NAME], "line": said.line}
            yield Command(seat=said.seat, move="add_card", values=values)
