"""The part of the Story API that takes a story elsewhere, and brings one back."""

import zipfile
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from assistant.models.loaded import Models
from assistant.progress import Step
from assistant.reviewing import Reviewing
from assistant.scribe.exports import SUFFIXES
from assistant.shelf import story_path
from memory.database import Database
from memory.story_file import StoryFile
from rules_core.errors import CuecardError

_SCRIPTS = ("fountain", "pdf", "markdown")


class Exporting(Reviewing):
    def export(
        self,
        format: str,
        path: Path,
        *,
        players: bool | None = None,
        source: str | None = None,
        sound: bool = False,
        overwrite: bool = False,
    ) -> Path:
        """Write the story in one of `SUFFIXES`' formats. No model is started, and the story does not change.

        The Director's secrets are left out unless `players` is False and a person directs. JSON is always whole, and
        with `sound` it is a zip that also holds the recordings.
        `source` limits a script to one session, or "play". A vault is a folder, or a zip if `path` ends in .zip.
        Without `overwrite`, only this story's own unchanged export is replaced: anything else raises `WouldOverwrite`.
        Whatever could not be written as it stands is told to the models' `progress`.
        """
        from assistant.scribe.exports.saving import save_file

        if format not in SUFFIXES:
            raise CuecardError(f"There is no such format. Choose from: {', '.join(SUFFIXES)}.")
        if source is not None and format not in _SCRIPTS:
            raise CuecardError(f"Only a script can be of one session. Choose from: {', '.join(_SCRIPTS)}.")
        if sound and format != "json":
            raise CuecardError("Sound goes only with JSON, which is the whole story, secrets and all.")
        if players and format == "json":
            raise CuecardError("JSON is the whole story, secrets and all. Choose another format for the players.")
        path, players = Path(path), players is not False
        if format == "obsidian":
            self._export_vault(path, players, overwrite)
        elif sound:
            from assistant.scribe.exports.archive import write_archive

            archive = partial(write_archive, self._file, self._dumped(), self._warn)
            save_file(path, self.name, archive, overwrite=overwrite)
        else:
            content = self._dumped() if format == "json" else self._document(format, players, source)
            save_file(path, self.name, content, overwrite=overwrite)
        return path

    @classmethod
    def restore(cls, path: Path, name: str | None = None, models: Models | None = None) -> Self:
        """A new story from a JSON export or its zip, under the name that it had unless it is given another."""
        from assistant.scribe.exports.archive import read_json, unpack_sound
        from assistant.scribe.exports.soundness import read_through
        from memory.dump import read_dump, restore

        path = Path(path)
        has_sound = path.is_file() and zipfile.is_zipfile(path)
        with TemporaryDirectory() as folder:
            dumped = read_dump(read_json(path, Path(folder)) if has_sound else path)
        name = dumped.name if name is None else name
        if cls.exists(name):
            raise CuecardError(f"There is already a story called {name}. Give a new name: cuecard import FILE STORY")
        restore(dumped, path, story_path(name), read_through)
        if has_sound:
            try:
                # Not StoryFile.open, which would back up a story that may yet be refused.
                with StoryFile(Database.open(story_path(name))) as file:
                    unpack_sound(path, file)
            except BaseException:
                story_path(name).unlink()
                raise
        return cls.open(name, models)

    def _dumped(self) -> bytes:
        from memory.dump import LARGEST_DUMP, dump

        content = dump(self._file, self.name).encode()
        if len(content) > LARGEST_DUMP:
            self._warn(f"This is too large to import again. To keep the story, copy {self._file.path}.")
        return content

    def _document(self, format: str, players: bool, source: str | None) -> bytes:
        from assistant.scribe.exports.contents import Contents
        from assistant.scribe.exports.fountain import fountain
        from assistant.scribe.exports.markdown import markdown
        from assistant.scribe.exports.screenplay import screenplay_of

        contents = Contents(self._context, self.name, players=players, source=source)
        if format == "markdown":
            return markdown(contents).encode()
        if format != "sheets" and not contents.parts:
            raise CuecardError("There is no script to export yet. Play, or add a session.")
        if format == "fountain":
            return fountain(screenplay_of(contents)).encode()
        from assistant.scribe.exports.pdf import screenplay_pdf, sheets_pdf

        if format == "sheets":
            return sheets_pdf(contents, self._warn)
        return screenplay_pdf(screenplay_of(contents), self._warn)

    def _export_vault(self, path: Path, players: bool, overwrite: bool) -> None:
        from assistant.scribe.exports.contents import Contents
        from assistant.scribe.exports.saving import save_file
        from assistant.scribe.exports.vault import Vault
        from assistant.scribe.exports.vault_saving import save_vault, zipped

        def notes(players: bool) -> dict[str, str]:
            return Vault(Contents(self._context, self.name, players=players, source=None)).notes()

        if path.suffix.casefold() == SUFFIXES["obsidian"]:
            save_file(path, self.name, zipped(self.name, notes(players)), overwrite=overwrite)
        else:
            public = notes(True)
            full = public if players and not path.exists() else notes(False)
            save_vault(path, self.name, public, full, self._warn, players=players, overwrite=overwrite)

    def _warn(self, text: str) -> None:
        self._context.models.progress(Step(text))
