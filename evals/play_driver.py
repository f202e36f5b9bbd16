"""Play scenes on the Cuecard that this Python imports, and save each one's record as JSON.

It is run as a script with a job on standard input, and imports only the public API, so it drives a release too.
"""

import inspect
import json
import os
import secrets
import sys
import tempfile
import threading
import time
import traceback
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any

import psutil

from assistant import CuecardError, Decision, Happening, Models, Story

Json = dict[str, Any]

BACKGROUND = ("note", "warm")  # the purposes of calls that nobody waits for
MOST_DECISIONS = 200  # between one description and the next
EVERY_EXCHANGE = 1_000_000
MEMORY_SAMPLE_SECONDS = 0.5
UNCACHED_TOKENS = 100


def next_description(story: Story) -> Decision | None:
    return next((each for each in story.pending()[:1] if each.purpose == "describe"), None)


def to_description(story: Story) -> Iterator[Happening]:
    """Take defaults until a lead is to describe something, or nobody can. A proposed cut is declined."""
    for _ in range(MOST_DECISIONS):
        if not story.pending() or next_description(story):
            return
        decision = story.pending()[0]
        if decision.purpose == "wrap" and any(field.name == "cut" for field in decision.fields):
            yield from story.play(decision.answer(cut="no"))
        elif decision.purpose != "enrol":
            yield from story.delegate(decision)
        elif leads := story.ready_leads():
            yield from story.play(decision.answer(sheet=story.lead_sheet(leads[0])))
        else:
            return
    raise RuntimeError(f"The story never came back to a description: {story.pending()[0].prompt}")


def skip_to_scene(story: Story, lead: int, scene: int) -> None:
    """Cut the earlier scenes, and stop before this one is opened."""
    list(story.resume())
    happenings = story.play(story.pending()[0].answer(sheet=story.lead_sheet(story.ready_leads()[lead - 1])))
    for _ in range(MOST_DECISIONS):
        if any(story.view().scenes_played == scene - 1 for _ in happenings):
            return
        cut = next((each for each in story.actions() if each.purpose == "cut"), None)
        happenings = story.play(cut.answer()) if cut else story.delegate(story.pending()[0])
    raise RuntimeError(f"The story never reached scene {scene}.")


def type_line(story: Story, decision: Decision, move: Json) -> Iterator[Happening]:
    """Asked whether the line is an attack, the player answers as the case says."""
    describe: Any = story.describe
    can_confirm = {"confirm": True} if "confirm" in inspect.signature(describe).parameters else {}
    doubted = False
    for happening in describe(decision, move["text"], **can_confirm):
        doubted |= happening.type == "doubt"
        yield happening
    if doubted:
        yield from describe(decision, move["text"], attack=move["attack"])


def refusal_as_happening(story: Story, happenings: Iterable[Happening]) -> Iterator[Happening]:
    try:
        yield from happenings
    except CuecardError as error:
        yield Happening(type="error", text=str(error))
        yield from story.resume()


def play_step(story: Story, happenings: Iterable[Happening], job: Json) -> Json:
    """Everything up to the next description, with the seconds at which it was shown."""
    view, calls_before = story.view(), len(story.exchanges(EVERY_EXCHANGE))
    decision = next_description(story)
    actor = decision.actor if decision else None
    others = [each for each in view.characters if each.present and each.id != actor]
    shown, started = [], time.perf_counter()
    for each in chain(refusal_as_happening(story, happenings), to_description(story)):
        seconds = round(time.perf_counter() - started, 3)
        shown.append({**each.model_dump(mode="json", exclude_defaults=True), "seconds": seconds})
    time.sleep(job["pause"])
    if job["settle"]:
        settle(story)
    return {
        "scene": view.scene.number if view.scene else None,
        "actor": actor,
        "lead": view.character(actor).name if actor else "",
        "present": [each.name for each in others if each.status in ("active", "helpless")],
        "fell": bool(actor) and has_fallen(story, actor, shown),
        "happenings": shown,
        "calls": story.exchanges(EVERY_EXCHANGE)[calls_before:],
    }


def has_fallen(story: Story, actor: str | None, shown: list[Json]) -> bool:
    """By the events too, because a lead who was out is back on their feet when the next scene opens."""
    events = [each.get("data", {}) for each in shown if each["type"] in ("fell", "fate_decided")]
    down = any(each.id == actor and each.status != "active" for each in story.view().characters)
    return down or any(actor in (each.get("who"), each.get("actor")) for each in events)


def settle(story: Story) -> None:
    if hasattr(story, "settle"):
        story.settle()


def seconds_uncached(models: Models, step: Json) -> float | None:
    """The wait for as much text as a move's first sentence, when the server has none of its prompt cached."""
    sentence = next((each["text"] for each in step["happenings"] if each["type"] == "sentence"), "")
    calls = [each for each in step["calls"] if each["purpose"] not in BACKGROUND]
    if not sentence or not calls or models.chat is None:
        return None
    call = max(calls, key=lambda each: (sentence.strip('"“”.') in each["reply"], each["reply_tokens"]))
    (role, first), *rest = map(tuple, call["messages"])
    # The server reuses only a common prefix, so a new first word leaves it nothing.
    messages = [(role, f"{secrets.token_hex(2)}\n{first}"), *rest]
    text, started = "", time.perf_counter()
    with closing(models.chat.stream("uncached", messages, max_tokens=UNCACHED_TOKENS)) as pieces:
        for piece in pieces:
            if len(text := text + piece) >= len(sentence):
                break
    return time.perf_counter() - started


def model_name(spec: str) -> str:
    """Without a connected model's address, which may hold a key."""
    return spec.partition("@")[0]


def secrets_of(story: Story) -> list[str]:
    clues = [clue.fact for scene in story.treatment.scenes for clue in scene.finds]
    return [*clues, *(said for member in story.treatment.cast for said in member.says)]


def play_scene(case: Json, models: Models, job: Json) -> Json:
    with Models("none") as none, Story.create("eval", none, treatment=case["treatment"], seed=case["seed"]) as story:
        skip_to_scene(story, case["lead"], case["scene"])
    with Story.open("eval", models) as story:
        earlier = [each.text for each in story.script() if each.line]
        opening, moves = play_step(story, story.resume(), job), []
        for move in case["moves"]:
            if decision := next_description(story):
                moves.append(move | play_step(story, type_line(story, decision, move), job))
            else:
                moves.append(move | {"played": False})
        settle(story)
        for number in job["uncached"]:
            moves[number - 1]["seconds_uncached"] = seconds_uncached(models, moves[number - 1])
        return case | {
            "model": model_name(job["model"]),
            "premise": story.treatment.premise,
            "secrets": secrets_of(story),
            "earlier": earlier,
            "opening": opening,
            "moves": moves,
            "facts": [{"text": fact.text, "line": fact.line} for card in story.cards() for fact in card.facts],
        }


@contextmanager
def memory_samples() -> Iterator[list[int]]:
    """The resident bytes of this process and its children. A server that another command started is not among them."""
    samples: list[int] = []
    done, this = threading.Event(), psutil.Process()

    def sample() -> None:
        while not samples or not done.wait(MEMORY_SAMPLE_SECONDS):
            with suppress(psutil.NoSuchProcess):
                samples.append(sum(each.memory_info().rss for each in (this, *this.children(recursive=True))))

    thread = threading.Thread(target=sample, daemon=True)
    thread.start()
    try:
        yield samples
    finally:
        done.set()
        thread.join()


def play_job(job: Json) -> int:
    """A scene that fails is reported and not saved, so the next run tries it again."""
    failed = False
    with Models(job["model"]) as models:
        setattr(models, "show_rejected", True)  # noqa: B010 (an older release has no such attribute)
        for case in job["scenes"]:
            started = time.monotonic()
            try:
                with tempfile.TemporaryDirectory() as home, memory_samples() as samples:
                    os.environ["CUECARD_HOME"] = home
                    record = play_scene(case, models, job)
            except Exception:
                print(f"{case['id']} failed:\n{traceback.format_exc()}", file=sys.stderr, flush=True)
                failed = True
                continue
            draft = Path(job["folder"]) / f"{case['id']}.partial"
            draft.write_text(json.dumps(record | {"peak_bytes": max(samples)}), encoding="utf-8")
            draft.replace(draft.with_suffix(".json"))
            calls = [call for step in (record["opening"], *record["moves"]) for call in step.get("calls", ())]
            errors = f"{sum(bool(call['error']) for call in calls)} of {len(calls)} model calls failed"
            print(f"{case['id']}: {time.monotonic() - started:.0f} s, {errors}", file=sys.stderr, flush=True)
    return int(failed)


if __name__ == "__main__":
    sys.exit(play_job(json.load(sys.stdin)))
