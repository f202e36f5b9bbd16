"""Keeping a story's vectors and their Chroma index up to date, at once or on a background thread."""

import threading
from contextlib import ExitStack, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from memory.chroma_index import ChromaIndex, index_folder
from memory.vectors import Progress, Vectors
from rules_core.errors import CuecardError

QUICKLY_EMBEDDED = 250  # passages, in a second or two

_LOCK = "embedding.lock"
_LOCK_WAIT_SECONDS = 0.2


class Indexer:
    """Hold `lock` to use `index`."""

    def __init__(self, story: Path, vectors: Vectors) -> None:
        self.vectors, self.index = vectors, ChromaIndex(story, vectors)
        self.lock = threading.RLock()
        self._folder = index_folder(story.resolve())
        self._thread: threading.Thread | None = None
        self._starting = threading.Lock()
        self._stop = threading.Event()

    @property
    def is_behind(self) -> bool:
        """Whether catching up would keep a search waiting."""
        return self.vectors.waiting() > QUICKLY_EMBEDDED

    def catch_up(self, progress: Progress | None) -> None:
        if self.is_behind:
            self.stop()
            self._embed_backlog(progress, threading.Event())
        with self.lock:
            self.vectors.catch_up(progress)
            self.index.catch_up(progress)

    def start(self) -> None:
        """Embed in the background. Each batch is saved, so stopping loses nothing."""
        with self._starting:
            if self._thread is None or not self._thread.is_alive():
                self._stop.clear()
                self._thread = threading.Thread(target=self._work, name="indexing", daemon=True)
                self._thread.start()

    def stop(self) -> None:
        with self._starting:
            self._stop.set()
            if self._thread:
                self._thread.join()

    def close(self) -> None:
        self.stop()
        with self.lock:
            self.index.close()

    def _work(self) -> None:
        with suppress(CuecardError):  # The next search meets the same fault in the story file, and reports it.
            self._embed_backlog(None, self._stop)

    def _embed_backlog(self, progress: Progress | None, stop: threading.Event) -> None:
        """One program at a time, or two would embed the same passages."""
        with ExitStack() as held:
            while not stop.is_set():
                try:
                    self._folder.mkdir(mode=0o700, exist_ok=True)
                    held.enter_context(FileLock(self._folder / _LOCK, timeout=_LOCK_WAIT_SECONDS))
                except Timeout:
                    continue
                except OSError:
                    pass  # The folder is read-only, and the lock only saves work.
                self.vectors.catch_up(progress, stop)
                return
