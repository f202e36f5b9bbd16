"""Files and folders that only their owner can use. The process's umask is never changed."""

import os
import stat
import tempfile
from contextlib import suppress
from pathlib import Path

_GROUP_AND_OTHERS = 0o077


def make_private_folder(folder: Path) -> None:
    """Create it, and any missing parent, for its owner alone. A folder that exists is left as it is."""
    for each in (*reversed(folder.parents), folder):
        if not each.is_dir():
            each.mkdir(mode=0o700, exist_ok=True)


def write_private(path: Path, content: bytes) -> None:
    """The file appears whole or not at all."""
    handle, draft = tempfile.mkstemp(dir=path.parent, prefix=".", suffix=".draft")
    try:
        with os.fdopen(handle, "wb") as file:
            file.write(content)
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)


def restrict(path: Path) -> bool:
    """Take other users' access away from one file or folder, and return whether they had any.

    A device, and whatever is missing, on a read-only disk or another user's, is left as it is.
    """
    with suppress(OSError):
        mode = path.stat().st_mode
        if os.name == "posix" and mode & _GROUP_AND_OTHERS and (stat.S_ISREG(mode) or stat.S_ISDIR(mode)):
            path.chmod(stat.S_IMODE(mode) & ~_GROUP_AND_OTHERS)
            return True
    return False


def restrict_tree(path: Path) -> None:
    """Also restrict what an open folder holds. Links are not followed, since they may lead to unrelated files."""
    with suppress(OSError):
        if not path.is_symlink() and restrict(path) and path.is_dir():
            for each in path.iterdir():
                restrict_tree(each)
