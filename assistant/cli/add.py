"""The `add` command."""

from pathlib import Path
from typing import Annotated

import typer

from assistant.cli.options import Model
from assistant.cli.screen import Screen
from assistant.models.loaded import Models
from assistant.scribe.adding import Added, stem_of
from assistant.scribe.readers import read_file
from assistant.shelf import story_path
from assistant.story import Story
from rules_core.errors import CuecardError


def add(
    name: Annotated[str, typer.Argument(metavar="STORY", help="The story's name. A new one is made if need be.")],
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="`Name: text` files, or Markdown notes.")],
    notes: Annotated[bool, typer.Option("--notes", help="The files are lore, in Markdown.")] = False,
    secret: Annotated[bool, typer.Option("--secret", help="Only the Director may find them.")] = False,
    model: Model = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
) -> None:
    """Remember each file as a session, or as lore."""
    screen = Screen(as_json)
    _check(files, notes)
    keep = Story.exists(name)
    try:
        with Models(model, progress=screen.progress) as models, Story.open_or_start(name, models) as story:
            for path in files:
                added = story.add(path, notes=notes, secret=secret)
                keep = True
                _report(screen, added)
    finally:
        if not keep:
            story_path(name).unlink(missing_ok=True)


def _check(files: list[Path], notes: bool) -> None:
    """One bad file stops them all, before the story is touched."""
    seen: dict[str, Path] = {}
    for path in files:
        read_file(path, "notes" if notes else "session")
        first = seen.setdefault(stem_of(path), path)
        if notes and not first.samefile(path):
            raise CuecardError(f"{path} would replace {first}, since notes go by their name. Rename one of them.")


def _report(screen: Screen, added: Added) -> None:
    source = added.source
    if screen.as_json:
        about = {"source": source.name, "kind": source.kind, "lines": source.count, "secret": source.secret}
        screen.json({**about, "new": added.new, "replaced": added.replaced})
        return
    verb = "Replaced" if added.replaced else "Added" if added.new else "The story already has"
    size = f"{source.count:,} line{'' if source.count == 1 else 's'}"
    screen.say(f"{verb} {source.name} ({'secret ' if source.secret else ''}{source.kind}, {size}).")
