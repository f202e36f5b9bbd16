"""How soon a spoken line of about 5 s is text, beside faster-whisper's defaults. Every model is loaded already."""

import csv
import time
from collections.abc import Callable
from pathlib import Path
from statistics import fmean, median

from assistant.models.whisper import whisper_folder
from assistant.progress import quietly
from assistant.recordings.speech.audio import SAMPLE_RATE, Samples
from evals.speech_recordings import joined, word_error_rate
from evals.table_server import served


def defaults(compute_type: str) -> Callable[[Samples], str]:
    from faster_whisper import WhisperModel

    model = WhisperModel(str(whisper_folder("small", quietly)), compute_type=compute_type)
    return lambda samples: " ".join(segment.text for segment in model.transcribe(samples)[0])


def spoken_lines(data: Path) -> list[tuple[Samples, str]]:
    with (data / "librispeech" / "transcripts.tsv").open(encoding="utf-8") as file:
        clips = [
            (joined([data / "librispeech" / row["file"]]), row["text"]) for row in csv.DictReader(file, delimiter="\t")
        ]
    return [(samples, text) for samples, text in clips if 4 <= len(samples) / SAMPLE_RATE <= 6.5]


def report(data: Path) -> None:
    clips = spoken_lines(data)
    print(f"{len(clips)} lines of {fmean(len(samples) for samples, _ in clips) / SAMPLE_RATE:.1f} s on average.\n")
    print("| System | Median seconds | Slowest | WER | Cuecard's speed-up |\n" + "| --- " * 5 + "|")
    with served("none") as table:
        table.begin("assistant")
        table.turn("I look around.")
        systems = {
            "Cuecard, over HTTP, with the story's names": table.say,
            "faster-whisper's defaults, float32": defaults("float32"),
            "faster-whisper's defaults, int8": defaults("default"),
        }
        ours = 0.0
        for name, system in systems.items():
            system(clips[0][0])
            times, heard = [], []
            for samples, _ in clips:
                began = time.perf_counter()
                heard.append(system(samples))
                times.append(time.perf_counter() - began)
            ours = ours or median(times)
            errors = word_error_rate(" ".join(text for _, text in clips), " ".join(heard))
            print(f"| {name} | {median(times):.2f} | {max(times):.2f} | {errors:.1%} | {median(times) / ours:.1f} |")
