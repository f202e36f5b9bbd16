"""Invented names in synthesised speech, with and without the story's list, and what the list does to other speech."""

import hashlib
import shutil
import tempfile
import wave
from collections.abc import Sequence
from pathlib import Path

from rapidfuzz.distance import Levenshtein

from assistant.models.fetch import ensure_model
from assistant.progress import quietly
from assistant.recordings.speech.names import Respeller
from evals.speech_recordings import FOLDER, joined, librispeech, save, transcribed, word_error_rate, words_of

VOICES = (
    "en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx",
    "en/en_US/john/medium/en_US-john-medium.onnx",
    "en/en_GB/cori/high/en_GB-cori-high.onnx",
)
# Each string is one story's names. The thresholds were set on TUNING alone.
TUNING = (
    "Kaelith Vorrin Thessaly Drumgar Ysolde Brannoch Quillon Marrowgate Zephrine Oskarn Tiberrow Nyssara Hollowmere "
    "Grizelka Fenwyck Aurelion Skarn Belisande Corvane Ulthar",
    "Jorvath Sylvaine Perrowin Dathmoor Ishkara Wrennick Malgorath Tavi Ondrelle Krezzik Lumivar Haldrith Ebonreach "
    "Pellam Xandrel Yorrow Caddoc Virelle Mosswick Ruzha",
)
REPORTED = (
    "Velmira Torvald Ashkelar Brixby Cindrel Dunmarrow Elowyn Faltheris Gorrim Hestrava Ilvane Jessamar Korvash "
    "Lirael Mordaine Nethrys Orlenna Pyrrhax Quenby Ravosh",
    "Saelwyn Thrandor Umberlin Vashti Wyndrake Yevara Zorrick Balthrim Crowmarsh Delphira Eskarion Fizzwick Galdrun "
    "Hrothmar Isenvale Kethra Lorquin Myrrowen Nazrek Obrenna",
)
SENTENCES = (
    "I ask {} where the boat has gone.",
    "{} draws a knife and steps back from the door.",
    "We should tell {} before the guards come.",
    "The letter is addressed to {}, and the seal is broken.",
    "Did anybody see {} leave the market?",
    "You have never trusted {}.",
    "By morning, {} is waiting on the bridge.",
)


def report(data: Path) -> None:
    right = {"With the story's names": 0, "Without": 0}
    total = extra = 0
    for number, story in enumerate(REPORTED):
        names = story.split()
        path = spoken(names)
        total += len(names) * len(VOICES)
        for system, given in zip(right, (names, ()), strict=True):
            heard = transcribed(path, given)
            (FOLDER / f"names-{number}-{'steered' if given else 'plain'}.txt").write_text(heard, encoding="utf-8")
            right[system] += names_right(names, heard)
            extra += sum(max(0, words_of(heard).count(name.casefold()) - len(VOICES)) for name in names)
    print("| Names | Spelt right |\n| --- | --- |")
    for system, count in right.items():
        print(f"| {system} | {count} of {total} ({count / total:.1%}) |")
    print(f"\nNames written more often than they were said: {extra}.", flush=True)
    _report_harm(data, REPORTED[0].split())


def names_right(names: Sequence[str], heard: str) -> int:
    """A name counts only if it is spelt exactly, and in its place among the words that were said."""
    said, wanted = words_of(" ".join(text for _, text in script(names))), {name.casefold() for name in names}
    blocks = Levenshtein.opcodes(said, words_of(heard))
    return sum(word in wanted for each in blocks if each.tag == "equal" for word in said[each.src_start : each.src_end])


def script(names: Sequence[str]) -> list[tuple[str, str]]:
    """Each voice says each name once. The order is not the list's, which Whisper could otherwise follow."""
    lines = [
        (voice, SENTENCES[(place + 2 * turn) % len(SENTENCES)].format(name))
        for turn, voice in enumerate(VOICES)
        for place, name in enumerate(names)
    ]
    return sorted(lines, key=lambda line: hashlib.sha256(repr(line).encode()).digest())


def spoken(names: Sequence[str]) -> Path:
    lines = script(names)
    path = FOLDER / f"names-{hashlib.sha256(repr(lines).encode()).hexdigest()[:12]}.wav"
    if path.exists():
        return path
    from piper import PiperVoice, SynthesisConfig

    voices = {voice: PiperVoice.load(_fetched(voice)) for voice in VOICES}
    with tempfile.TemporaryDirectory() as folder:
        clips = [Path(folder) / f"{number}.wav" for number in range(len(lines))]
        for clip, (voice, text) in zip(clips, lines, strict=True):
            with wave.open(str(clip), "wb") as file:
                # Without noise, every run makes the same sound.
                voices[voice].synthesize_wav(text, file, SynthesisConfig(noise_scale=0, noise_w_scale=0))
        return save(joined(clips), path)


def _fetched(voice: str) -> Path:
    def keep(downloaded: Path, output: Path) -> None:
        shutil.copytree(downloaded, output, dirs_exist_ok=True)

    name = f"piper-{Path(voice).stem}"
    return ensure_model(name, "rhasspy/piper-voices", (voice, f"{voice}.json"), keep, quietly) / voice


def _report_harm(data: Path, names: Sequence[str]) -> None:
    samples, said = librispeech(data)
    heard = transcribed(save(samples, FOLDER / "librispeech.wav"), names)
    intruding = sum(words_of(heard).count(name.casefold()) for name in names)
    print(f"On librispeech, with {len(names)} unrelated names: WER {word_error_rate(said, heard):.1%}, ", end="")
    print(f"and {intruding} of them written.")
    lines = [line for file in sorted(data.glob("crd3/*.txt")) for line in file.read_text("utf-8").splitlines()]
    respell = Respeller(names).respell
    changed = sum(respell(line) != line for line in lines)
    print(f"Respelling alone changed {changed} lines in {len(words_of(' '.join(lines))):,} words of crd3.")
