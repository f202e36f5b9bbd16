"""Run one page of notes as its Director, on the Cuecard that this Python imports, and save what is suggested.

It is run as a script with a job on standard input, and imports only the public API, so it drives a release too.
The story is played with no model, which is started only for suggestions.
"""

import json
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any

import psutil

from assistant import CuecardError, Decision, Models, Story

Json = dict[str, Any]

NAME = "page"
READS_NOTES = hasattr(Story, "prep")
_MOST_DECISIONS = 60
_SAME_PLACE = 0.6


def as_toml(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {as_toml(each)}" for key, each in value.items()) + "}"
    return f"[{', '.join(map(as_toml, value))}]" if isinstance(value, list) else json.dumps(value, ensure_ascii=False)


def treatment_from_key(title: str, key: Json, moments: list[Json]) -> str:
    """For a release that cannot read notes: the scenes as they are visited, each with everyone whom it involves."""
    visits = [each["scene"] for at, each in enumerate(moments) if at == 0 or moments[at - 1]["scene"] != each["scene"]]
    scenes = []
    for place in visits:
        talk = " ".join(f"{each['said']} {each['bears']}" for each in moments if each["scene"] == place)
        names = [each["name"] for each in key["cast"]]
        cast = [name for name in names if any(len(word) > 3 and word in talk for word in name.split())]
        clues = [clue for each in key["scenes"] if each["place"] == place for clue in each["clues"]]
        finds = [{"name": " ".join(clue.split()[:6]), "fact": clue} for clue in [*clues, *key["loose_clues"]]]
        scenes.append({"place": place, "goal": "Play on", "opening": place, "cast": cast, "finds": finds})
    cast = [
        {"name": each["name"], "want": each["wants"], "peaceful": True, "says": [each["secret"]] * bool(each["secret"])}
        for each in key["cast"]
    ]
    whole = {"title": title, "premise": title, "cast": cast, "scenes": scenes}
    return "\n".join(f"{name} = {as_toml(value)}" for name, value in whole.items())


def until(story: Story, purpose: str) -> Decision:
    for _ in range(_MOST_DECISIONS):
        if (decision := story.pending()[0]).purpose == purpose:
            return decision
        list(story.play(decision.answer(text="…")) if decision.purpose == "outcome" else story.delegate(decision))
    raise RuntimeError(f"The story never came to a decision for {purpose}.")


def create(job: Json, folder: Path, models: Models) -> None:
    treatment = page = Path(job["page"])
    if not READS_NOTES:
        lines = page.read_text(encoding="utf-8").splitlines()
        title, treatment = next(each for each in lines if each.strip("#-= ")).strip("# "), folder / "key.toml"
        treatment.write_text(treatment_from_key(title, job["key"], job["moments"]), encoding="utf-8")
    seats = [f"Player {number}" for number, _ in enumerate(job["leads"], 1)]
    setup: Json = {"game": "keystone", "treatment": str(treatment), "director": "human", "writers": seats, "seed": 1}
    with Story.create(NAME, models, **setup) as story:
        from prompts.treatment import Lead

        if not READS_NOTES:
            story.add(page, notes=True)
        for name, pitch in job["leads"].items():
            sheet = story.lead_sheet(Lead(name=name, traits={pitch[:100]: ""}))
            list(story.play(until(story, "enrol").answer(sheet=sheet)))


def set_scene(story: Story, place: str) -> None:
    if story.view().scene:
        list(story.play(next(each for each in story.actions() if each.purpose == "cut").answer()))
    decision = until(story, "scene")
    if READS_NOTES:
        alike = {each.number: likeness(place, each.place) for each in story.prep().scenes}
        number = max(alike, key=alike.__getitem__, default=0)
        found = alike.get(number, 0) >= _SAME_PLACE
        list(story.start_scene(number) if found else story.play(decision.answer(place=place, goal="Play on")))
    else:
        list(story.delegate(decision))
    list(story.play(until(story, "opening").answer(text="…")))


def likeness(one: str, other: str) -> float:
    one, other = one.casefold(), other.casefold()
    return SequenceMatcher(None, one, other).ratio() + (one in other or other in one)


def say(story: Story, moment: Json) -> None:
    """The line goes into the script with no roll and no outcome, so that later moments can call back to it."""
    until(story, "describe")
    names = {each.id: each.name for each in story.view().characters}
    decision = next(each for each in story.pending() if names[each.actor or ""] == moment["lead"])
    list(story.play(decision.answer(text=moment["said"])))
    until(story, "describe")


def processor_seconds() -> float:
    """Of this program and the model's server."""
    total, own = 0.0, psutil.Process()
    for process in [own, *own.children(recursive=True)]:
        with suppress(psutil.Error):
            total += sum(process.cpu_times()[:2])
    return total


def suggested(story: Story, moment: Json) -> Json:
    text, shown = f"{moment['lead']}: {moment['said']}", []
    began = time.monotonic(), processor_seconds()
    stream: Iterator[Any] = story.stream_suggestions(text) if READS_NOTES else iter(story.suggest(text))
    for each in stream:
        waits = {"seconds": time.monotonic() - began[0], "processor_seconds": processor_seconds() - began[1]}
        shown.append({"text": each.text, "result": each.result, "sources": getattr(each, "sources", ()), **waits})
    return {"suggestions": shown}


def run(job: Json) -> None:
    """Moments that are already saved are not asked again."""
    saved = {number: Path(job["folder"]) / f"{number:02}.json" for number in job["wanted"]}
    wanted = [number for number, path in saved.items() if not path.exists()]
    with tempfile.TemporaryDirectory() as home, Models("none") as plain, Models(job["model"]) as models:
        os.environ["CUECARD_HOME"], place = home, ""
        if wanted:
            create(job, Path(home), plain)
            _ = models.chat, models.embedder  # Loading is not part of the wait.
        for moment in (each for each in job["moments"] if each["number"] <= max(wanted, default=0)):
            if moment["scene"] != place:
                with Story.open(NAME, plain) as story:
                    set_scene(story, place := moment["scene"])
            if moment["number"] in wanted:
                with Story.open(NAME, models) as story:
                    story.recall("anything")  # Nor is opening the index.
                    try:
                        record = suggested(story, moment)
                    except CuecardError as error:
                        record = {"suggestions": [], "error": str(error)}
                    if job["prompts"]:
                        record["exchanges"] = story.exchanges(3)
                saved[moment["number"]].write_text(json.dumps(record, default=dict), encoding="utf-8")
            with Story.open(NAME, plain) as story:
                say(story, moment)


if __name__ == "__main__":
    run(json.load(sys.stdin))
