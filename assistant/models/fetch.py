"""Fetching a model from the hub and converting it, so that it is either whole or absent."""

import errno
import hashlib
import os
import shutil
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from filelock import FileLock, Timeout

from assistant.folders import models_folder
from assistant.progress import Progress, Step
from rules_core.errors import CuecardError

_PATIENCE_SECONDS = 30
_SHA256_DIGITS = 64
# The pause before each new try. The count starts again whenever a try has brought more of the file.
RETRY_SECONDS: tuple[float, ...] = (1, 4, 15)
_REFUSED = (401, 403, 404, 410, 451)


class HubRefusalError(CuecardError):
    """The hub does not have this file or will not share it, so trying again would not help."""


@dataclass(frozen=True)
class _HubFile:
    name: str
    url: str
    size: int
    etag: str


def has_model(name: str) -> bool:
    """Whether the model is ready to use with no network."""
    return (models_folder() / name).is_dir()


def ensure_model(
    name: str,
    repo: str,
    files: Sequence[str],
    build: Callable[[Path, Path], None],
    progress: Progress,
    *,
    kept: int | Literal["download"] | None = None,
) -> Path:
    """The model's folder. On first use, `build(downloaded, output)` fills it from the repo's `files`.

    An interrupted download is continued next time. The download is deleted once the model is in place.
    `kept` is the built model's size in bytes if that is known, or "download" if `build` only moves the files.
    """
    return ensure_built(name, lambda folder: _download(name, repo, files, kept, folder, progress), build, progress)


def ensure_built(
    name: str, download: Callable[[Path], None], build: Callable[[Path, Path], None], progress: Progress
) -> Path:
    """The same for a model from anywhere: `download(downloaded)` makes and fills the folder that `build` reads."""
    folder = models_folder() / name
    if has_model(name):
        return folder
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder.with_name(f"{name}.lock"))
        try:
            lock.acquire(blocking=False)
        except Timeout:
            progress(Step(f"Waiting for another Cuecard that is fetching {name}."))
            lock.acquire()
        try:
            if not has_model(name):
                _install(folder, download, build)
        finally:
            lock.release()
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT):
            raise CuecardError(
                f"The disk filled up while preparing {name}: free some space in {folder.parent} and try again."
            ) from error
        raise CuecardError(
            f"Could not save {name} in {folder.parent} ({error.strerror or error}): "
            "set CUECARD_CACHE to a writable folder with free space."
        ) from error
    return folder


def _install(folder: Path, download: Callable[[Path], None], build: Callable[[Path, Path], None]) -> None:
    staging = folder.with_name(f"{folder.name}.partial")
    downloaded, output = staging / "downloaded", staging / "output"
    shutil.rmtree(output, ignore_errors=True)
    download(downloaded)
    output.mkdir()
    try:
        build(downloaded, output)
        for path in output.rglob("*"):
            if path.is_file():
                # Otherwise a power cut could keep the rename and lose the contents.
                with path.open("rb+") as written:
                    os.fsync(written.fileno())
        output.rename(folder)
    finally:
        shutil.rmtree(output, ignore_errors=True)
    shutil.rmtree(staging, ignore_errors=True)


def _download(
    name: str,
    repo: str,
    files: Sequence[str],
    kept: int | Literal["download"] | None,
    downloaded: Path,
    progress: Progress,
) -> None:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("HF_HUB_VERBOSITY", "error")
    import httpx2
    from huggingface_hub.errors import HfHubHTTPError, OfflineModeIsEnabled

    try:
        wanted = [_look_up(repo, file) for file in files]
        _discard_other_versions(downloaded, wanted)
        total = sum(file.size for file in wanted)
        done = sum(_size_on_disk(downloaded / file.name) for file in wanted)
        # No converted model is larger than its download.
        room_to_build = 0 if kept == "download" else kept or total
        _require_space(name, downloaded, total - done + room_to_build)
        sizes = f"{_in_words(total - done)} left of {_in_words(total)}" if done else _in_words(total)
        if kept:
            sizes += f"; {_in_words(total if kept == 'download' else kept)} is kept"
        progress(Step(f"Downloading {name} ({sizes}) from {repo}. This happens only once."))

        def advance(count: int) -> None:
            nonlocal done
            done += count
            progress(Step(f"Downloading {name}", done, total, "bytes"))

        for file in wanted:
            _download_with_retries(file, downloaded / file.name, advance, progress)
    except (HfHubHTTPError, httpx2.HTTPStatusError) as error:
        status = error.response.status_code
        problem = f"The model hub would not send {repo} (HTTP {status})"
        if status in _REFUSED:
            raise HubRefusalError(f"{problem}: check that the file exists and is public.") from error
        raise CuecardError(f"{problem}: try again later.") from error
    except (httpx2.HTTPError, OfflineModeIsEnabled) as error:
        raise CuecardError(
            f"Could not download {name}, which is needed once: check your internet connection and try again."
        ) from error


def _look_up(repo: str, file: str) -> _HubFile:
    from huggingface_hub import get_hf_file_metadata, hf_hub_url

    url = hf_hub_url(repo, file, endpoint=os.environ.get("HF_ENDPOINT"))
    found = get_hf_file_metadata(url, token=False, timeout=_PATIENCE_SECONDS)
    if found.size is None or found.etag is None:
        raise CuecardError(f"Something other than the model hub answered for {repo}: check your connection or proxy.")
    return _HubFile(file, url, found.size, found.etag)


def _discard_other_versions(downloaded: Path, wanted: Sequence[_HubFile]) -> None:
    """Keep a partial download only if the hub still has the same files."""
    stamp = downloaded.with_name("version")
    version = " ".join(file.etag for file in wanted).encode()
    if not stamp.exists() or stamp.read_bytes() != version:
        shutil.rmtree(downloaded, ignore_errors=True)
    downloaded.mkdir(parents=True, exist_ok=True)
    stamp.write_bytes(version)


def _require_space(name: str, folder: Path, needed: int) -> None:
    free = shutil.disk_usage(folder).free
    if free < needed:
        raise CuecardError(
            f"Preparing {name} needs {_in_words(needed)} free in {models_folder()}, which has {_in_words(free)}: "
            "free some space, or set CUECARD_CACHE to a folder on another disk."
        )


def _download_with_retries(file: _HubFile, path: Path, advance: Callable[[int], None], progress: Progress) -> None:
    import httpx2

    failures, most = 0, _size_on_disk(path)
    while True:
        try:
            _continue_download(file, path, advance)
            return
        except (httpx2.TransportError, httpx2.HTTPStatusError) as error:
            if isinstance(error, httpx2.HTTPStatusError) and not _is_temporary(error.response.status_code):
                raise
            if _size_on_disk(path) > most:
                failures, most = 0, _size_on_disk(path)
            if failures == len(RETRY_SECONDS):
                raise
        progress(Step("The download was interrupted. Trying again from where it stopped."))
        time.sleep(RETRY_SECONDS[failures])
        failures += 1


def _is_temporary(status: int) -> bool:
    return status in (408, 429) or status >= 500


def _continue_download(file: _HubFile, path: Path, advance: Callable[[int], None]) -> None:
    # hf_hub_download throws a partial file away, which would cost gigabytes at each Ctrl-C.
    from huggingface_hub import get_session

    path.parent.mkdir(parents=True, exist_ok=True)
    start = _size_on_disk(path)
    if start < file.size:
        headers = {"Range": f"bytes={start}-", "Accept-Encoding": "identity"} if start else {}
        request = get_session().stream(
            "GET", file.url, headers=headers, follow_redirects=True, timeout=_PATIENCE_SECONDS * 10
        )
        with request as response:
            response.raise_for_status()
            continued = response.status_code == 206
            if not continued:
                advance(-start)
            with path.open("ab" if continued else "wb") as target:
                for chunk in response.iter_bytes(1 << 20):
                    target.write(chunk)
                    advance(len(chunk))
    if not _is_intact(file, path):
        path.unlink(missing_ok=True)
        raise CuecardError(f"{file.name} was damaged on its way from the model hub: try again.")


def _is_intact(file: _HubFile, path: Path) -> bool:
    if _size_on_disk(path) != file.size:
        return False
    # The hub's tag is a SHA-256 only for large files.
    if len(file.etag) != _SHA256_DIGITS:
        return True
    with path.open("rb") as contents:
        return hashlib.file_digest(contents, "sha256").hexdigest() == file.etag


def _size_on_disk(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0


def _in_words(size: int) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:.0f} MB"
