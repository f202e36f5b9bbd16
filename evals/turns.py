"""One turn, played by Cuecard and then told by the baseline: the same model with one plain game-master prompt."""

import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import chain

from assistant import Happening, Story
from assistant.director.beats import Beat
from assistant.director.briefing import briefing, wants
from assistant.director.oracle import Oracle
from assistant.director.scenes import current_plan, member_of
from assistant.director.wording import sentences
from rules_core.results import Result

GAME_MASTER = (
    "You are the game master of a story game. Narrate what happens next in two sentences. Follow the result. "
    "Never act, speak or feel for the player's character. Do not give away the secrets."
)
PLAIN_TOKENS = 60
MOST_DECISIONS = 60  # between one description and the next


@dataclass
class Turn:
    facts: str  # all that the baseline is told, and all that a judge needs
    outcome: str
    bare: bool  # no sentence of the model's passed the checks
    seconds_to_roll: float
    seconds_to_sentence: float


def to_description(story: Story) -> Iterator[Happening]:
    """Take every default until the lead is to describe something."""
    for _ in range(MOST_DECISIONS):
        if (decision := story.pending()[0]).purpose == "describe":
            return
        yield from story.delegate(decision)
    raise RuntimeError(f"The story never came back to a description: {story.pending()[0].prompt}")


def play_turn(story: Story, text: str) -> Turn | None:
    """Stops at the outcome of this description. None if it gets none, as when it was read as healing."""
    decision, desk = story.pending()[0], story._desk
    view, oracle = desk.view(desk.writer), Oracle(desk)
    members = [member for each in view.characters if each.present and (member := member_of(desk.treatment, each.name))]
    secrets: dict[object, str] = {clue: clue.fact for clue in oracle.unused(current_plan(desk.treatment, view).finds)}
    secrets |= {said: said for member in members for said in oracle.unused(member.says)}
    situation = briefing(desk, oracle, view, Beat("", Result(actor=decision.actor or ""), "works", ""), ())
    told: list[tuple[float, Happening]] = []
    recalled = []
    version, rolled, started = story.version, 0.0, time.perf_counter()
    for happening in chain(story.describe(decision, text), to_description(story)):
        seconds = time.perf_counter() - started
        if happening.type == "sentence":
            told.append((seconds, happening))
        elif happening.type == "recalled":
            recalled.append(f"Known: {happening.text}")
        elif happening.type == "outcome":
            break
        elif not told:
            rolled = seconds
    else:
        return None
    entry = next(each for each in story._file.script(after=version) if each.line == happening.line)
    results = [Result.model_validate(each) for each in entry.data["results"]]
    if not told or all(each.actor != decision.actor for each in results):
        return None
    hidden = [secrets[row] for row in Oracle(desk).unused([*secrets])]
    earned = [f"The player has earned this, so tell it: {text}" for text in secrets.values() if text not in hidden]
    actions = [
        line
        for result in results
        for line in briefing(desk, oracle, view, Beat("", result, "works", ""), ()).splitlines()[-2:]
    ]
    # What changes least comes first, so that the baseline too gains from the server's prompt cache.
    premise, _, lately = situation.rpartition("\nAction: ")[0].partition("\nSo far:")
    facts = [premise, wants(oracle, view), "Secrets:", *(f"  {each}" for each in hidden), f"So far:{lately}"]
    bare = all(each.data.get("oracle") for _, each in told)
    return Turn("\n".join([*facts, *recalled, *actions, *earned]), happening.text, bare, rolled, told[0][0])


def plain_outcome(story: Story, facts: str, most: int = 2) -> tuple[str, float]:
    """The baseline's first whole sentences, and the seconds that they took."""
    chat = story._desk.models.chat
    assert chat is not None
    text, started = "", time.perf_counter()
    with closing(chat.stream("plain", [("system", GAME_MASTER), ("user", facts)], max_tokens=PLAIN_TOKENS)) as pieces:
        for piece in pieces:
            if len(sentences(text := text + piece)) > most:
                break
    whole = sentences(text) if text.rstrip(' \n"').endswith((".", "!", "?")) else sentences(text)[:-1]
    return " ".join(whole[:most]) or text, time.perf_counter() - started
