"""Listing the stories on this machine, and starting one."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from assistant.host import play
from assistant.host.host import Host
from assistant.host.problems import Problem, Wording, problem
from assistant.host.seats import OWNER, Seat
from assistant.models.loaded import Models
from assistant.play.prep.drafts import Draft
from assistant.play.prep.premise import check_premise
from assistant.play.setup import check_free, new_draft
from assistant.story import Story
from assistant.story_files import story_names, story_path
from assistant.toml_files import find_treatment
from memory.story_file import StoryFile
from prompts.treatment import Rating, bundled_treatments
from rules_core.errors import CuecardError
from rules_core.frozen import Frozen
from rules_core.games import GAMES

GAME_TITLES = {game.name: game.title for game in GAMES.values()}


class Setup(Frozen):
    """The arguments of `Story.choose_game`."""

    game: str | None = None
    treatment: str | None = None
    premise: str | None = None
    director: Literal["assistant", "human"] = "assistant"
    dice: Literal["seeded", "table"] = "seeded"
    writers: tuple[str, ...] = ()

    def arguments(self, draft: Draft | None = None) -> dict[str, Any]:
        """A `draft` takes the place of the treatment or premise that it was made from."""
        given = self.model_dump(include=set(Setup.model_fields)) | {"writers": self.writers or ("You",)}
        return given | {"treatment": draft, "premise": None} if draft else given


class Listed(Frozen):
    name: str
    saved: float
    title: str = ""
    game: str | None = None
    scenes: int = 0
    sessions: int = 0
    leads: tuple[str, ...] = ()
    error: Problem | None = None


def listed(wording: Wording) -> list[Listed]:
    """The most recently played first."""
    found = []
    for name in story_names():
        with suppress(OSError, CuecardError):  # It has just gone, or has a name that no story can.
            file = story_path(name).stat()
            about = _about(story_path(name), file.st_ctime_ns)
            about = {"error": problem(about, wording)} if isinstance(about, CuecardError) else about
            found.append(Listed(name=name, saved=file.st_mtime, **about))
    return found


def treatments() -> list[dict[str, Any]]:
    shown = {"title", "premise", "game", "genre", "rating"}
    return [{"name": name, **each.model_dump(include=shown)} for name, each in bundled_treatments().items()]


def game_named(game: str) -> str:
    if game.casefold() not in GAMES:
        raise CuecardError(f"There is no such game. Choose {' or '.join(GAMES)}.")
    return game.casefold()


def odds(game: str, dice: str, difficulty: int | None, threshold: int | None) -> dict[str, Any]:
    """The exact chance of each result, as a fraction."""
    return GAMES[game_named(game)].odds(dice, difficulty, threshold)


def checked(setup: Setup) -> Setup:
    """With the game and premise as a story would hold them."""
    premise = None if setup.premise is None else check_premise(setup.premise, setup.treatment)
    return setup.but(game=setup.game and game_named(setup.game), premise=premise)


def create(
    host: Host,
    name: str,
    setup: Setup | None,
    *,
    seed: int | None = None,
    rating: Rating | None = None,
    excluded: Sequence[str] = (),
    draft: Draft | None = None,
) -> Seat:
    """With no `setup`, the story is for recordings and has no game yet. Returns the owner's seat."""
    check_free(name)
    if setup is None:
        Story.open_or_start(name, host.models).close()
    else:
        # A wrong treatment or a failed download must not leave a story behind.
        if not (draft or new_draft(host.models, setup.treatment, setup.premise, rating, excluded)):
            find_treatment(setup.treatment, setup.game)
        _ = host.models.chat
        Story.create(name, host.models, seed=seed, rating=rating, excluded=excluded, **setup.arguments(draft)).close()
    return host.seat(name, OWNER)


def choose_game(seat: Seat, setup: Setup, draft: Draft | None = None) -> None:
    with seat.open.lock():
        seat.story.choose_game(**setup.arguments(draft))


def start_game(seat: Seat, setup: Setup, draft: Draft | None = None) -> None:
    """Choose the game, and play as far as the first question."""
    choose_game(seat, setup, draft)
    play.resume_if_idle(seat)


def branch(seat: Seat, name: str, scene: int | None) -> tuple[str, int]:
    """Returns the copy's name and version."""
    with seat.open.lock(), seat.story.branch(name, scene, seat.context.models) as new:
        return new.name, new.version


@lru_cache(maxsize=1000)
def _about(path: Path, saved: int) -> dict[str, Any] | CuecardError:
    try:
        with Story(path.stem, StoryFile.open(path, back_up=False), Models("none")) as story:
            view = story.view()
            return {
                "title": story.treatment.title,
                "game": view.game,
                "scenes": view.scenes_played + bool(view.scene),
                "sessions": len(story.sessions()),
                "leads": [each.name for each in view.characters if each.rank == "lead"],
            }
    except CuecardError as error:
        return error.with_message(error.message)
