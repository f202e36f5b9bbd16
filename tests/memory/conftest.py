import re
import zlib

import numpy as np
import pytest

from memory.story_file import StoryFile
from rules_core import engine
from rules_core.decisions import Command, Text
from rules_core.events import Said
from rules_core.game import Move


class Narrate(Move):
    """Prose with no game, so that these tests depend on neither game's rules."""

    rule = "seats"

    def offer(self, state):
        return [self.ask(seat, "Narrate", Text(name="text", label="Text", form="prose")) for seat in state.seats]

    def make(self, play, answer):
        play.emit(Said(kind="narration", seat=answer.seat, text=answer["text"]))


class WordEmbedder:
    """A bag of words that knows one pair of synonyms."""

    name = "words"

    def __init__(self):
        self.seen = []

    def embed(self, texts):
        self.seen += texts
        rows = np.full((len(texts), 512), 1e-4, np.float32)
        for row, text in zip(rows, texts, strict=True):
            for word in re.findall(r"\w{4,}", text.lower().replace("vessel", "boat")):
                row[zlib.crc32(word.encode()) % 512] += 1
        return rows / np.linalg.norm(rows, axis=1, keepdims=True)


@pytest.fixture
def embedder():
    return WordEmbedder()


@pytest.fixture
def story(tmp_path, monkeypatch):
    monkeypatch.setattr(engine, "_TABLE_MOVES", (*engine._TABLE_MOVES, Narrate()))
    seats = [Command(seat="director", move="add_writer", values={"name": name}) for name in ("Ann", "Bo")]
    with StoryFile.create(tmp_path / "tale #1.cuecard", 7, {"treatment": "harbour"}, seats) as story:
        yield story


@pytest.fixture
def play(story):
    def play(move, seat="w1", follows=False, **values):
        return story.apply(Command(seat=seat, move=move, values=values), story.version, follows=follows)

    return play
