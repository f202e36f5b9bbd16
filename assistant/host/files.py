"""Where a shell may keep a private file of its own."""

from assistant.folders import stories_folder
from assistant.private_files import make_private_folder, write_private

__all__ = ["make_private_folder", "stories_folder", "write_private"]
