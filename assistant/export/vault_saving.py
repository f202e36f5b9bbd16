"""Writing a vault, or bringing one up to date around the notes that a person wrote or edited."""

import hashlib
import io
import json
import os
import shutil
import zipfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import count
from pathlib import Path

from assistant.export import WouldOverwrite
from assistant.export.saving import destination, draft_folder, put
from rules_core.errors import CuecardError

_MOST_NAMED = 5

Notes = Mapping[str, str]  # each note's text, by its path in the vault


def zipped(folder: str, notes: Notes) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in notes.items():
            archive.writestr(f"{folder}/{name}", text)
    return packed.getvalue()


def save_vault(
    path: Path, story: str, public: Notes, full: Notes, warn: Callable[[str], None], *, players: bool, overwrite: bool
) -> None:
    """Replace or remove only the notes that are still as an export left them.

    In a players' vault, an edited note that holds a secret is refused, or with `overwrite` moved to a folder beside it.
    """
    ledger, notes = f".cuecard-{story}.json", public if players else full
    with destination(path) as vault:
        if vault.exists() and not vault.is_dir():
            raise CuecardError(f"{path} is a file. Give a folder for the vault, or a name that ends in .zip.")
        earlier = _marks_in(vault / ledger)
        marks = {_mark(name, text.encode()) for name, text in notes.items()}
        held = {note.relative_to(vault).as_posix(): note for note in vault.rglob("*.md") if note.is_file()}
        known = marks | earlier
        ours = {name for name, note in held.items() if _mark(name, note.read_bytes()) in known}
        theirs = {name: note for name, note in held.items() if name not in ours}
        if players and (secret := _holding_secrets(theirs, earlier, public, full)):
            _move_out(vault, secret, warn, allowed=overwrite)
        elif not players:
            marks |= {_secret_mark(name) for name in full if full[name] != public.get(name)}
            marks |= earlier.intersection(map(_secret_mark, theirs))
        with draft_folder(vault if vault.exists() else vault.parent) as folder:
            draft = folder / "vault"
            for name, text in notes.items():
                put(draft / name, text.encode())
            put(draft / ledger, json.dumps(sorted(marks)).encode())
            if not vault.exists():
                draft.rename(vault)
                return
            # Both sets are on record until the end, so that an interrupted export disowns no note.
            put(folder / ledger, json.dumps(sorted(marks | earlier)).encode()).replace(vault / ledger)
            for parent in {(vault / name).parent for name in notes}:
                parent.mkdir(exist_ok=True)
            for name in ours - notes.keys():
                (vault / name).unlink()
            kept = [name for name in notes if name not in ours and os.path.lexists(vault / name)]
            for name in [*(name for name in notes if name not in kept), ledger]:
                (draft / name).replace(vault / name)
    if kept:
        warn(f"Left as you wrote or edited them: {_named(kept)}. Move a note away to have it written afresh.")


def _holding_secrets(notes: Mapping[str, Path], marks: set[str], public: Notes, full: Notes) -> list[str]:
    """Those that were written with a secret in them, or have a line that only the Director's vault has."""
    secret = {line for line in _lines(full.values()) - _lines(public.values()) if not line.startswith("##")}
    return [
        name
        for name, note in sorted(notes.items())
        if _secret_mark(name) in marks or secret & _lines([note.read_text(encoding="utf-8", errors="replace")])
    ]


def _move_out(vault: Path, names: Sequence[str], warn: Callable[[str], None], *, allowed: bool) -> None:
    folders = (vault.with_name(f"{vault.name}-secret-notes{f'-{n}' * (n > 1)}") for n in count(1))
    aside = next(folder for folder in folders if not os.path.lexists(folder))
    if not allowed:
        raise WouldOverwrite(
            f"These notes in {vault} were edited, and hold the Director's secrets: {_named(names)}. "
            f"For a players' vault they must move to {aside}.",
            "Move them?",
        )
    for name in names:
        (aside / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.move(vault / name, aside / name)
    warn(f"Moved to {aside}, because they hold secrets: {_named(names)}.")


def _lines(texts: Iterable[str]) -> set[str]:
    return {line.strip() for text in texts for line in text.splitlines()} - {"", "---", "aliases: []"}


def _named(names: Sequence[str]) -> str:
    return ", ".join(names[:_MOST_NAMED]) + (" and more" if len(names) > _MOST_NAMED else "")


def _mark(name: str, content: bytes) -> str:
    """A hash of the name too, because a list of names would give away secret cards."""
    return hashlib.sha256(os.fsencode(name) + b"\0" + content).hexdigest()


def _secret_mark(name: str) -> str:
    return _mark(name, b"\0secret")


def _marks_in(ledger: Path) -> set[str]:
    try:
        return set(map(str, json.loads(ledger.read_bytes())))
    except (FileNotFoundError, ValueError, TypeError):
        return set()
