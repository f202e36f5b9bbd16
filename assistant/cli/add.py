"""The `add` command."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assistant.cli.options import (
    AsJson,
    Files,
    Language,
    Model,
    Names,
    NewStoryName,
    Parts,
    Speakers,
    Voices,
    Whisper,
    listening_from,
)
from assistant.cli.screen import Screen
from assistant.models.loaded import Models
from assistant.progress import Progress, Step
from assistant.scribe.readers import notes_in, read_file
from assistant.scribe.reporting import doubts, in_words
from assistant.shelf import story_path
from assistant.speech.lines import Gap
from assistant.speech.listening import Listening
from assistant.story import Story
from memory.secret_labels import is_label

if TYPE_CHECKING:
    from assistant.scribe.adding import Added


def add(
    name: NewStoryName,
    files: Files,
    notes: Annotated[bool, typer.Option("--notes", help="The files are lore, in Markdown, or folders of it.")] = False,
    secret: Annotated[bool, typer.Option("--secret", help="Only the Director may find them.")] = False,
    parts: Parts = False,
    names: Names = "",
    language: Language = "en",
    speakers: Speakers = None,
    voices: Voices = None,
    model: Model = None,
    whisper: Whisper = None,
    as_json: AsJson = False,
) -> None:
    """Remember each file as a session, or as lore."""
    screen = Screen(as_json)
    listening = listening_from(names, language, speakers, voices)
    with Models(model, whisper, screen.progress) as models:
        add_files(
            models, name, files, listening, parts=parts, notes=notes, secret=secret, report=lambda a: _report(screen, a)
        )


def add_files(
    models: Models,
    name: str,
    files: Sequence[Path],
    listening: Listening,
    *,
    parts: bool = False,
    notes: bool = False,
    secret: bool = False,
    report: "Callable[[Added], None] | None" = None,
) -> "list[Added]":
    """Add to a story, which is made if need be. Without `report`, each addition is told as progress."""
    hidden: set[Path] = set()
    if notes:
        files, hidden = _with_folders_opened(files)
    sessions = [files] if parts else [[path] for path in files]
    _check(sessions, listening, notes)
    made = not Story.exists(name)
    added: list[Added] = []
    story = Story.open_or_start(name, models)
    try:
        for paths in sessions:
            added.append(story.add(*paths, notes=notes, secret=secret or paths[0] in hidden, **vars(listening)))
            if report:
                report(added[-1])
            else:
                models.progress(Step(in_words(added[-1])))
            list_doubts(models.progress, added[-1].gaps, [(line.number, line.start) for line in added[-1].doubtful])
    finally:
        # A recording takes long enough for another command to have used the new story.
        unused = made and not added and not story.version and not story.sessions()
        story.close()
        if unused:
            story_path(name).unlink(missing_ok=True)
    if listening.language != "en":
        models.progress(Step("Search, cards and recaps are made for English, and will miss much in another language."))
    return added


def list_doubts(progress: Progress, gaps: Sequence[Gap], doubtful: Sequence[tuple[int, float | None]]) -> None:
    for doubt in doubts(gaps, doubtful):
        progress(Step(doubt))


def _with_folders_opened(given: Sequence[Path]) -> tuple[list[Path], set[Path]]:
    """The files, and those of them that are in a folder with a name such as "GM only"."""
    files, hidden = [], set()
    for each in given:
        found = notes_in(each) if each.is_dir() else []
        files += found or [each]
        for path in found:
            if any(map(is_label, (each.resolve().name, *path.relative_to(each).parts[:-1]))):
                hidden.add(path)
    return files, hidden


def _check(sessions: Sequence[Sequence[Path]], listening: Listening, notes: bool) -> None:
    """One bad file stops them all, before the story is touched."""
    from assistant.speech.session import Session

    listening.check()
    for paths in sessions:
        if notes:
            read_file(paths[0], "notes")
        else:
            Session(paths)


def _report(screen: Screen, added: "Added") -> None:
    source = added.source
    if screen.as_json:
        about = {"source": source.name, "kind": source.kind, "lines": source.count, "secret": source.secret}
        unsure = {"gaps": [asdict(gap) for gap in added.gaps], "doubtful": [line.number for line in added.doubtful]}
        screen.end_progress()
        merged = asdict(added.merged) if added.merged else None
        screen.json({**about, "new": added.new, "replaced": added.replaced, **unsure, "merged": merged})
    else:
        screen.say(in_words(added))
