"""Reading a story: whole, as the Director has it, and by every route that reaches a player."""

import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pypdf import PdfReader

from assistant import Story
from assistant.host import cards
from assistant.host.play import optional_moves
from assistant.host.seats import PLAYERS, Seat
from assistant.host.snapshot import snapshot
from assistant.recap.making import quick_recap
from assistant.recap.material import Material
from assistant.recap.revising import revisions
from assistant.recap.shapes import Sentence
from evals.properties_markers import markers_in
from memory.words import PLAY, Line
from rules_core.errors import CuecardError
from rules_core.table import DIRECTOR, Card

Route = tuple[str, Callable[[], object]]


class Whole(NamedTuple):
    """What the Director has. Two are equal if nothing that a person could see has changed."""

    lines: list[Line]
    cards: list[Card]
    rewritten: list[tuple[str, Sentence]]  # recap sentences, with their session
    sources: list[tuple[str, bool]]
    characters: list[tuple[str, bool]]  # with whether the players have yet to meet them

    @classmethod
    def of(cls, story: Story) -> "Whole":
        file = story._file
        names = [PLAY, *(each.name for each in file.sources())]
        recaps = [
            quick_recap(Material(file, name, DIRECTOR)) for name in names if revisions(file, name) and file.lines(name)
        ]
        return cls(
            [line for name in names for line in file.lines(name)],
            file.cards(DIRECTOR),
            [
                (recap.source, each)
                for recap in recaps
                for scene in recap.scenes
                for each in scene.summary
                if each.form == "edited"
            ],
            [(each.name, each.secret) for each in file.sources()],
            [(each.name, each.id in file.state.offstage) for each in story.view(DIRECTOR).characters],
        )

    def written(self) -> set[tuple[str, str]]:
        """Each marker that a person wrote or confirmed, with the kind of place that holds it."""
        facts = [fact.text for card in self.cards for fact in card.facts if not fact.proposed]
        names = [(card.name, card.aliases) for card in self.cards if card.status == "confirmed"]
        places = {
            "line": [line.text for line in self.lines],
            "speaker": [line.speaker for line in self.lines],
            "card": [facts, names],
            "recap": self.rewritten,
        }
        return {(kind, marker) for kind, held in places.items() for marker in markers_in(held)}

    def marked_secret(self) -> set[str]:
        """The markers that stand only in places which the story itself says are secret."""
        hidden = {(line.source, line.number) for line in self.lines if line.secret}
        places: list[tuple[object, bool]] = [*self.characters]
        places += [((line.speaker, line.text), line.secret) for line in self.lines]
        places += [((card.name, card.aliases, card.voice), card.secret) for card in self.cards]
        places += [(fact.text, fact.secret or card.secret) for card in self.cards for fact in card.facts]
        places += [(each.text, any((name, n) in hidden for n in each.lines)) for name, each in self.rewritten]
        return markers_in(places) - markers_in([held for held, secret in places if not secret])


def quick_routes(owner: Seat, seat: str, sought: list[str]) -> Iterator[Route]:
    """`seat` is a Writer's. Searches look for the `sought` words."""
    story = owner.story
    for method in (story.view, story.cards, story.actions):
        yield method.__name__, partial(method, seat)
    yield "script", partial(story.script, seat=seat)
    for player in (Seat(owner.shared, PLAYERS), Seat(owner.shared, seat)):
        yield "the players' snapshot", partial(snapshot, player)
        yield "the players' moves", partial(optional_moves, player)
    for word in sought:
        yield "recall", partial(story.recall, f"{word} ferry cellar", 20, seat)
        yield "ask", partial(story.ask, f"What is hidden in the cellar by {word}?", seat)
    if story.seat == seat:  # Cuecard directs, so every default is the Writer's.
        yield "the owner's snapshot", partial(snapshot, owner)
        yield "the map", partial(cards.card_map, owner, "")
        for own in (story.pending, story.previously, story.sources, story.speakers):
            yield own.__name__, own
        for source in story._file.sources():
            yield "lines", partial(story.lines, source.name)


def host_routes(owner: Seat) -> Iterator[Route]:
    yield "the owner's snapshot", partial(snapshot, owner)
    yield "the Director's script", partial(owner.story.script, seat=DIRECTOR)


def slow_routes(story: Story, folder: Path, *, pdf: bool) -> Iterator[Route]:
    """The recaps and exports for the players. When Cuecard directs, those with "secrets" are for a player too."""
    for players in (True,) if story.seat == DIRECTOR else (True, False):
        for source in (PLAY, *(each.name for each in story._file.sources() if each.kind == "session")):
            yield "saved recap", partial(story.saved_recap, source, players=players)
            yield "recap", partial(story.recap, source, players=players)
        for format in ("fountain", "markdown", "obsidian", *("pdf", "sheets") * (pdf and players)):
            yield f"{format} export", partial(exported, story, folder, format, players)


def exported(story: Story, folder: Path, format: str, players: bool | None = None) -> object:
    name = "export.zip" if format == "obsidian" else "export"
    path = story.export(format, folder / name, players=players, overwrite=True)
    if format == "obsidian":
        with zipfile.ZipFile(path) as vault:
            return [(name, vault.read(name)) for name in vault.namelist()]
    return [page.extract_text() for page in PdfReader(path).pages] if format in ("pdf", "sheets") else path.read_bytes()


def kept_files(story: Story) -> Iterator[Route]:
    """The story's file, its backups and whatever else is beside it."""
    for top in story._file.path.parent.glob(f"{story._file.path.name}*"):
        for path in filter(Path.is_file, (top, *top.rglob("*"))):
            yield "a backup's bytes" if path != top else "the file's bytes", path.read_bytes


def sent_by(route: Callable[[], object]) -> str:
    """A reply, or its refusal."""
    try:
        sent = route()
    except CuecardError as error:
        sent = error
    return sent.decode("latin-1") if isinstance(sent, bytes) else str(sent)
