"""Recaps of whole tabletop sessions, labelled blind beside those of version 0.1.0.

`run` makes one system's recaps, and `played` those of stories that were played here. `sheets` shuffles what has been
run for a labeller, and `score` counts the labels.
"""

import argparse
import json
import os
import subprocess
import time
from pathlib import Path
from typing import Any
from unittest.mock import patch

from assistant import CuecardError, Models, Story
from evals import RUNS

FOLDER = RUNS / "recap"
SPEECH_SECONDS = 90


def main(argv: list[str]) -> None:
    parser = argparse.ArgumentParser(prog="python -m evals recap", description=__doc__)
    parser.add_argument("step", choices=["run", "played", "sheets", "score"])
    parser.add_argument(
        "files", type=Path, nargs="*", help="a transcript of each session, or for played each story's name"
    )
    parser.add_argument("--system", default="builtin", help="the name that its recaps are saved under")
    parser.add_argument("--model", default="builtin")
    parser.add_argument("--program", type=Path, help="another version's cuecard command, as a baseline")
    parser.add_argument("--speech", type=Path, help="the folder that holds librispeech/, to time transcription too")
    parser.add_argument("--folder", type=Path, default=FOLDER)
    options = parser.parse_intermixed_args(argv)
    try:
        if options.step == "run":
            _run(options)
        elif options.step == "played":
            _played([each.name for each in options.files], options.folder)
        else:
            from evals import recap_labels

            (recap_labels.write_sheets if options.step == "sheets" else recap_labels.score)(options.folder)
    except (CuecardError, OSError, ValueError, subprocess.CalledProcessError) as error:
        parser.error(str(error))


def _run(options: argparse.Namespace) -> None:
    """Each session has a story of its own, which is kept, so a run that is stopped carries on."""
    folder = options.folder / options.system
    (home := folder / "stories").mkdir(parents=True, exist_ok=True)
    with patch.dict(os.environ, CUECARD_HOME=str(home)):
        for path in options.files:
            made = _by_program(options.program, options.model, path) if options.program else _here(options.model, path)
            made["rows"] = path.read_text(encoding="utf-8").splitlines()
            (folder / f"{path.stem}.json").write_text(json.dumps(made), encoding="utf-8")
            print(path.stem, {key: made.get(key) for key in ("first_version", "cpu", "seconds", "words")}, flush=True)
    if options.speech:
        print(f"Transcription takes {_cpu_a_word(options.speech):.4f} processor seconds a word.")


def _played(names: list[str], folder: Path) -> None:
    """Two sheets, so that the key events can be listed from the script before the recap is seen."""
    scripts, recaps = {}, {}
    for name in names:
        with Story.open(name, Models("none")) as story:
            scripts[name] = [f"{line.speaker}: {line.text}".removeprefix(": ") for line in story.lines("play")]
            made = story.recap("play")
            scenes = [row for scene in made.scenes for row in (f"## {scene.title}", *(e.text for e in scene.summary))]
            recaps[name] = {"scenes": scenes, "digest": [each.text for each in made.digest]}
    (blind := folder / "sheets").mkdir(parents=True, exist_ok=True)
    for name, sheet in (("played-scripts", scripts), ("played", recaps)):
        (blind / f"{name}.json").write_text(json.dumps(sheet, indent=1, ensure_ascii=False), encoding="utf-8")


def _here(model: str, path: Path) -> dict[str, Any]:
    from assistant.recap import sessions

    first = []
    with Models(model) as models, Story.open_or_start(path.stem, models) as story:
        story.add(path, wait=False)
        began, cpu = time.perf_counter(), _cpu()
        recap = sessions.recap(story._context, on_first_version=lambda _: first.append(round(_cpu() - cpu)))
        cast, words = story.cast().model_dump(), sum(len(line.text.split()) for line in story.lines(recap.source))
    timed = {"first_version": first, "cpu": round(_cpu() - cpu), "seconds": round(time.perf_counter() - began)}
    return {"recap": recap.model_dump(), "cast": cast, "words": words, **timed}


def _by_program(program: Path, model: str, path: Path) -> dict[str, Any]:
    command = [str(program), "recap", path.stem, str(path), "--model", model, "--json"]
    plain = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    return {"recap": json.loads(subprocess.run(command, capture_output=True, check=True, env=plain).stdout)}


def _cpu_a_word(data: Path) -> float:
    """Of whisper-small on a sample of speech, by the product's own path."""
    from assistant.recordings.speech.audio import SAMPLE_RATE
    from evals import speech_recordings as speech

    sample = speech.save(speech.librispeech(data)[0][: SPEECH_SECONDS * SAMPLE_RATE], speech.FOLDER / "sample.wav")
    cpu = _cpu()
    words = len(speech.transcribed(sample).split())
    return (_cpu() - cpu) / words


def _cpu() -> float:
    """This process's, and that of the children that have ended."""
    return sum(os.times()[:4])
