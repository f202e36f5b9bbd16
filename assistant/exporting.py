"""The part of the Story API that takes a story elsewhere, and brings one back."""

from pathlib import Path
from typing import Self

from assistant.models.loaded import Models
from assistant.progress import Step
from assistant.record import Record
from assistant.scribe.exports import SUFFIXES
from assistant.shelf import story_path
from rules_core.errors import CuecardError

_SCRIPTS = ("fountain", "pdf", "markdown")
_MOST_NAMED = 5


class Exporting(Record):
    def export(self, format: str, path: Path, *, players: bool = False, source: str | None = None) -> Path:
        """Write the story in one of `SUFFIXES`' formats. No model is started, and the story does not change.

        With `players`, and always in a solo story, the Director's secrets are left out of everything but JSON.
        `source` limits a script to one session, or "play". A vault is a folder, or a zip if `path` ends in .zip.
        Whatever could not be written as it stands is told to the models' `progress`.
        """
        from assistant.scribe.exports.saving import save_file

        if format not in SUFFIXES:
            raise CuecardError(f"There is no such format. Choose from: {', '.join(SUFFIXES)}.")
        if source is not None and format not in _SCRIPTS:
            raise CuecardError(f"Only a script can be of one session. Choose from: {', '.join(_SCRIPTS)}.")
        path = Path(path)
        if format == "obsidian":
            self._export_vault(path, players)
        else:
            save_file(path, self._dumped(players) if format == "json" else self._document(format, players, source))
        return path

    @classmethod
    def restore(cls, path: Path, name: str | None = None, models: Models | None = None) -> Self:
        """A new story from a JSON export, under the name that it had unless it is given another."""
        from assistant.scribe.exports.soundness import read_through
        from memory.dump import read_dump, restore

        dumped = read_dump(path := Path(path))
        name = dumped.name if name is None else name
        if cls.exists(name):
            raise CuecardError(f"There is already a story called {name}. Give a new name: cuecard import FILE STORY")
        restore(dumped, path, story_path(name), read_through)
        return cls.open(name, models)

    def _dumped(self, players: bool) -> bytes:
        from memory.dump import LARGEST_DUMP, dump

        if players:
            raise CuecardError("JSON is the whole story, secrets and all. Choose another format for the players.")
        content = dump(self._file, self.name).encode()
        if len(content) > LARGEST_DUMP:
            self._warn(f"This is too large to import again. To keep the story, copy {self._file.path}.")
        return content

    def _document(self, format: str, players: bool, source: str | None) -> bytes:
        from assistant.scribe.exports.contents import Contents
        from assistant.scribe.exports.fountain import fountain
        from assistant.scribe.exports.markdown import markdown
        from assistant.scribe.exports.screenplay import screenplay_of

        contents = Contents(self._desk, self.name, players=players, source=source)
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

    def _export_vault(self, path: Path, players: bool) -> None:
        from assistant.scribe.exports.contents import Contents
        from assistant.scribe.exports.saving import save_file, save_vault, zipped
        from assistant.scribe.exports.vault import Vault

        notes = Vault(Contents(self._desk, self.name, players=players, source=None)).notes()
        if path.suffix.casefold() == SUFFIXES["obsidian"]:
            save_file(path, zipped(self.name, notes))
        elif kept := save_vault(path, self.name, notes):
            named = ", ".join(kept[:_MOST_NAMED]) + (" and more" if len(kept) > _MOST_NAMED else "")
            self._warn(f"Left as you wrote or edited them: {named}. Move a note away to have it written afresh.")

    def _warn(self, text: str) -> None:
        self._desk.models.progress(Step(text))
