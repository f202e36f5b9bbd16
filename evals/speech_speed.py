"""Speed and word error rate, beside faster-whisper's defaults on the same model file."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from assistant.models.whisper import cores, whisper_folder
from assistant.progress import quietly
from assistant.recordings.speech.audio import SAMPLE_RATE
from evals.speech_recordings import FOLDER, librispeech, save, transcribed, word_error_rate, words_of


def report(data: Path) -> None:
    samples, said = librispeech(data)
    path, seconds = save(samples, FOLDER / "librispeech.wav"), len(samples) / SAMPLE_RATE
    model = whisper_folder("small", quietly)
    systems: dict[str, Callable[[Path], str]] = {
        "Cuecard": transcribed,
        # The default is to compute as the file was saved, and faster-whisper's own files run as float32 on a CPU.
        "faster-whisper's defaults, float32": partial(_defaults, model, "float32"),
        "faster-whisper's defaults, int8": partial(_defaults, model, "default"),
    }
    print(f"whisper-small on {cores()} cores: {seconds:.0f} s, {len(words_of(said))} words. Loading is timed too.\n")
    print("| System | Seconds | CPU seconds | × real time | WER | Cuecard's speed-up |\n" + "| --- " * 6 + "|")
    ours = 0.0
    for number, (name, system) in enumerate(systems.items()):
        began, cpu = time.perf_counter(), time.process_time()
        heard = system(path)
        took, cpu = time.perf_counter() - began, time.process_time() - cpu
        ours = ours or took
        (FOLDER / f"speed-{number}.txt").write_text(f"# {name}\n{heard}\n", encoding="utf-8")
        errors = word_error_rate(said, heard)
        print(
            f"| {name} | {took:.1f} | {cpu:.1f} | {seconds / took:.1f} | {errors:.1%} | {took / ours:.2f} |", flush=True
        )


def _defaults(model: Path, compute_type: str, path: Path) -> str:
    from faster_whisper import WhisperModel

    segments, _ = WhisperModel(str(model), compute_type=compute_type).transcribe(str(path))
    return "\n".join(segment.text for segment in segments)
