"""Twenty minutes of unbroken speech through Chromium's microphone, in real time, while the Director asks for help."""

import shutil
import time
from pathlib import Path
from statistics import median

from playwright.sync_api import Page, sync_playwright

from assistant import Models, Story
from assistant.recordings.live import LiveSession
from assistant.recordings.speech.audio import SAMPLE_RATE
from assistant.recordings.speech.passages import find_utterances
from evals.speech_recordings import FOLDER, librispeech, save, word_error_rate
from evals.table_say import defaults
from evals.table_server import STORY, served

MINUTES = 20
_ASKS_EVERY_SECONDS = 120
_BASELINE_SECONDS = 60


def report(data: Path) -> None:
    samples, said = librispeech(data)
    once = len(samples) / SAMPLE_RATE
    microphone = save(samples, FOLDER / "listening.wav", MINUTES * 60).resolve()
    flags = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream", "--disable-background-networking"]
    with served() as table, sync_playwright() as playwright:
        table.begin("human")
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=[*flags, f"--use-file-for-fake-audio-capture={microphone}%noloop"],
        )
        page = browser.new_page()
        page.goto(f"{table.url}?token={table.token}#/story/{STORY}/direct")
        page.get_by_role("button", name="Listen").click()
        table.until(lambda held: held["now"]["recording"])
        with Story.open(STORY, Models("none")) as story:
            lags, waits = _watch(page, story)
            session = LiveSession.unfinished(story._context)
            assert session is not None
            lines, seconds = story.lines(session.name), session.seconds
    (FOLDER / "listening.txt").write_text("\n".join(f"{line.start} {line.text}" for line in lines), encoding="utf-8")
    print("| Minutes | Lines | Median wait from a line's end | Longest |\n" + "| --- " * 4 + "|")
    for first in range(0, MINUTES, 5):
        within = [lag for end, lag in lags if first <= end / 60 < first + 5]
        print(f"| {first}-{first + 5} | {len(within)} | {median(within):.1f} s | {max(within):.1f} s |")
    rounds = int(MINUTES * 60 // once)
    heard = " ".join(line.text for line in lines if (line.start or 0) < rounds * once - 1)
    print(f"\n{seconds:.0f} s were recorded. WER {word_error_rate(' '.join([said] * rounds), heard):.1%}.")
    print(f"{len(waits)} sets of three suggestions took a median {median(waits):.1f} s, at most {max(waits):.1f} s.")
    system = defaults("float32")
    system(samples[:SAMPLE_RATE])
    began = time.perf_counter()
    for utterance in find_utterances([samples[: _BASELINE_SECONDS * SAMPLE_RATE]]):
        system(utterance.samples)
    pace = (time.perf_counter() - began) / _BASELINE_SECONDS
    print(f"faster-whisper's defaults, an utterance at a time with nothing else running: {pace:.2f} s for each second.")


def _watch(page: Page, story: Story) -> tuple[list[tuple[float, float]], list[float]]:
    """Each line's end and how long after that it was written, and how long each set of suggestions took."""
    session, began = LiveSession.unfinished(story._context), time.monotonic()
    assert session is not None
    lags: dict[int, tuple[float, float]] = {}
    waits: list[float] = []
    page.on("requestfinished", lambda asked: waits.extend([asked.timing["responseEnd"] / 1000] * ("sugg" in asked.url)))
    due = _ASKS_EVERY_SECONDS / 2
    while (now := time.monotonic() - began) < MINUTES * 60 + 15:
        for line in story.lines(session.name, last=20):
            lags.setdefault(line.id, (line.end or 0, session.seconds - (line.end or 0)))
        if now > due:
            due += _ASKS_EVERY_SECONDS
            page.get_by_label("What happens?").fill("Ida swings the boathook at the night guard")
            page.get_by_role("button", name="Suggest three").click()
        page.wait_for_timeout(250)
    return list(lags.values()), waits
