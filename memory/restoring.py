"""Putting a backup in a story's place."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from memory import backups, copying, journals
from memory.backups import Backup
from memory.database import Damaged, Database, explained, is_damage
from memory.drafts import drafting, sync_folder
from memory.soundness import READING_ERRORS, check_whole
from rules_core.errors import CuecardError


class Restored(NamedTuple):
    backup: Backup
    events: int
    kept: Backup | None  # what it replaced, unless the story's file was missing
    secrets_checked: bool  # False if the story could not be read, to see what has been made secret since


def restore(path: Path, backup_id: str | None = None) -> Restored:
    """Go back to a backup, by default the newest sound one. What has since been hidden or excluded stays so."""
    from memory.chroma_index import discard  # Not at the top: it needs numpy, which is slow to load.

    with ExitStack() as stack, explained(path):
        present = _locked_copy(path, stack)
        backup, copy = stack.enter_context(_chosen(path, backup_id))
        for file in (path, *(each.path for each in backups.listed(path))):
            backups.raise_last_ids(copy, backups.last_ids(file))
        later = [present or stack.enter_context(_chosen(path, None))[1]]
        # An earlier restore may have taken away a secret that this backup has from before it was hidden.
        replaced = (each for each in backups.listed(path) if each.reason == "restore" and int(each.id) > int(backup.id))
        later += [stack.enter_context(closing(other)) for other in map(_loaded, replaced) if other]
        kept = _keep(path, sound=present is not None)
        # In the backups' folder, where an erasure clears away whatever a kill leaves.
        draft = stack.enter_context(drafting(backups.folder_of(path)))
        events = copying.write_story(copy, draft, path, later=later, vectors_of=path if present else None)
        if present is None:
            discard(path)  # The passages' ids start again, so the index would name the wrong ones.
        journals.journal_of(path).unlink(missing_ok=True)
        draft.replace(path)
        sync_folder(path.parent)
    return Restored(backup, events, kept, present is not None)


def _locked_copy(path: Path, stack: ExitStack) -> Connection | None:
    """The story as it is now, or None if it is damaged or missing. No program can write to it until `stack` ends."""
    if not path.exists():
        return None
    with suppress(Damaged), ExitStack() as opened:
        database = opened.enter_context(closing(Database.open(path)))
        opened.enter_context(database.locked())
        with explained(path):
            copy = opened.enter_context(closing(backups.essentials(path)))
            if _is_sound(copy):
                stack.enter_context(opened.pop_all())
                return copy
    return None


@contextmanager
def _chosen(path: Path, backup_id: str | None) -> Iterator[tuple[Backup, Connection]]:
    named = [each for each in backups.listed(path) if backup_id in (None, each.id)]
    for backup in named:
        if backup.reason != "damage" and (copy := _loaded(backup)):
            with closing(copy):
                yield backup, copy
            return
    if backup_id is None:
        raise CuecardError(f"{path.stem} has no sound backup. Copy one of your own to {path}.")
    trouble = f"Backup {backup_id} of {path.stem} is damaged." if named else f"{path.stem} has no such backup."
    raise CuecardError(f"{trouble} Choose another from its list of backups.")


def _loaded(backup: Backup) -> Connection | None:
    try:
        copy = backups.load(backup.path)
    except READING_ERRORS as error:
        if not is_damage(error):
            raise
        return None
    if _is_sound(copy):
        return copy
    copy.close()
    return None


def _is_sound(copy: Connection) -> bool:
    with suppress(*READING_ERRORS):
        check_whole(copy)
        return True
    return False


def _keep(path: Path, *, sound: bool) -> Backup | None:
    if sound:
        return backups.make(path, "restore")
    return backups.add(path, "damage", lambda draft: shutil.copyfile(path, draft)) if path.exists() else None
