"""Play with nothing else going on, and then beside a transcription and its recap. The whole table's peak memory."""

import threading
import time
from contextlib import suppress
from itertools import cycle
from pathlib import Path
from statistics import median
from uuid import uuid4

import psutil

from evals.speech_recordings import FOLDER, librispeech, save
from evals.table_say import spoken_lines
from evals.table_server import STORY, Served, served

_TURNS = 6
_LINES = (
    "I swing the boathook at the nearest smuggler.",
    "I search the crates for any sign of the missing keeper.",
    "I warn them that the night watch is already on its way.",
)


class _Peak(threading.Thread):
    """The largest sum of resident memory over a process and all of its descendants."""

    def __init__(self, pid: int) -> None:
        super().__init__(daemon=True)
        self._root = psutil.Process(pid)
        self.sizes: list[int] = []
        self.start()

    def run(self) -> None:
        while self._root.is_running():
            with suppress(psutil.Error):
                sizes = [each.memory_info().rss for each in (self._root, *self._root.children(recursive=True))]
                self.sizes = max(self.sizes, sizes, key=sum)
            time.sleep(0.1)


def report(data: Path) -> None:
    samples, _ = librispeech(data)
    recording, line = save(samples, FOLDER / "load.wav", 15 * 60), spoken_lines(data)[0][0]
    with served() as table:
        peak = _Peak(table.pid)
        table.begin("assistant")
        table.turn(_LINES[1])
        table.say(line)
        table.post(f"/{STORY}/ask", json={"question": "What happened to the Marigold?"})
        print("| While | Slowest move of a turn, median | Longest | A spoken line, median |\n" + "| --- " * 4 + "|")
        for name in ("Nothing else runs", "A recording is transcribed"):
            if name != "Nothing else runs":
                at_rest = peak.sizes
                _add(table, recording)
            turns, spoken = [], []
            for text, _ in zip(cycle(_LINES), range(_TURNS)):
                began = time.perf_counter()
                table.say(line)
                spoken.append(time.perf_counter() - began)
                turns.append(table.turn(text))
                time.sleep(5)
            print(f"| {name} | {median(turns):.1f} s | {max(turns):.1f} s | {median(spoken):.1f} s |", flush=True)
        job = table.until(lambda held: True)["now"]["jobs"][0]
        assert job["step"]["label"] == "Transcribing", "the transcription ended before the turns did"
        job = table.until(lambda held: held["now"]["jobs"][0]["state"] != "running")["now"]["jobs"][0]
        assert job["state"] == "done", job["error"]
    for name, sizes in (("in play", at_rest), ("with the transcription and its recap", peak.sizes)):
        each = ", ".join(f"{size / 1e9:.2f}" for size in sizes if size > 10**8)
        print(f"\nPeak memory {name}: {sum(sizes) / 1e9:.2f} GB (by process: {each}).")


def _add(table: Served, recording: Path) -> None:
    batch = uuid4().hex
    table.http.put(f"{table.url}api/uploads/{batch}", params={"name": recording.name}, content=recording.read_bytes())
    table.post(f"/{STORY}/files", json={"batch": batch, "files": [recording.name], "speakers": 5})
    table.until(lambda held: ((held["now"]["jobs"][0]["step"] or {}).get("done") or 0) > 0)
