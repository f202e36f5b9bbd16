"""Putting an export on the disk: whole or not at all, and never over a story or somebody's own notes."""

import hashlib
import io
import json
import os
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from assistant.shelf import SUFFIX
from rules_core.errors import CuecardError

_SQLITE = b"SQLite format 3\0"


def save_file(path: Path, content: bytes) -> None:
    with _destination(path) as target:
        if target.exists():
            if not target.is_file():
                raise CuecardError(f"{path} is not a file. Give the name of a file to write.")
            with target.open("rb") as old:
                if old.read(len(_SQLITE)) == _SQLITE:
                    raise CuecardError(f"{path} is a story file or another database. Export to another name.")
        with _workroom(target.parent) as room:
            _put(room / "export", content).replace(target)


def zipped(folder: str, notes: Mapping[str, str]) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in notes.items():
            archive.writestr(f"{folder}/{name}", text)
    return packed.getvalue()


def save_vault(path: Path, story: str, notes: Mapping[str, str]) -> list[str]:
    """Replace or remove only the notes that are still as an export left them. Returns those that were in the way."""
    ledger = f".cuecard-{story}.json"
    with _destination(path) as vault:
        if vault.exists() and not vault.is_dir():
            raise CuecardError(f"{path} is a file. Give a folder for the vault, or a name that ends in .zip.")
        with _workroom(vault if vault.exists() else vault.parent) as room:
            draft = room / "vault"
            marks = {_mark(draft, _put(draft / name, text.encode())) for name, text in notes.items()}
            _put(draft / ledger, json.dumps(sorted(marks)).encode())
            if not vault.exists():
                draft.rename(vault)
                return []
            known = marks | _marks_in(vault / ledger)
            # Both sets are on record until the end, so that an interrupted export disowns no note.
            _put(room / ledger, json.dumps(sorted(known)).encode()).replace(vault / ledger)
            for folder in {(vault / name).parent for name in notes}:
                folder.mkdir(exist_ok=True)
            held = (note for note in (*vault.glob("*.md"), *vault.glob("*/*.md")) if note.is_file())
            ours = {note.relative_to(vault).as_posix() for note in held if _mark(vault, note) in known}
            for name in ours - notes.keys():
                (vault / name).unlink()
            kept = [name for name in notes if name not in ours and os.path.lexists(vault / name)]
            for name in [*(name for name in notes if name not in kept), ledger]:
                (draft / name).replace(vault / name)
            return kept


def _mark(vault: Path, note: Path) -> str:
    """A hash of the name too, because a list of names would give away secret cards."""
    return hashlib.sha256(os.fsencode(note.relative_to(vault).as_posix()) + b"\0" + note.read_bytes()).hexdigest()


def _marks_in(ledger: Path) -> set[str]:
    try:
        return set(map(str, json.loads(ledger.read_bytes())))
    except (FileNotFoundError, ValueError, TypeError):
        return set()


def _put(path: Path, content: bytes) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    return path


@contextmanager
def _workroom(folder: Path) -> Iterator[Path]:
    """Beside the export, since a rename is only whole within one disk."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".cuecard-draft-", dir=folder) as room:
        yield Path(room)


@contextmanager
def _destination(path: Path) -> Iterator[Path]:
    try:
        target = Path(os.path.realpath(path))
        if target.suffix.casefold() in (SUFFIX, f"{SUFFIX}-journal"):
            raise CuecardError(f"Names that end in {SUFFIX} are for story files. Export to another name.")
        yield target
    except OSError as error:
        raise CuecardError(f"Cannot write {str(path)[:200]}: {error.strerror}. Export to another place.") from error
