"""Reading an imported story as the table will, so that a bad one is refused at the door and not in mid-play."""

from pydantic import BaseModel, field_validator

import rules_core
from assistant.context import Context
from assistant.happenings import from_entries
from assistant.models.loaded import Models
from assistant.play.orders import standing
from assistant.recap.drafts import check_saved
from assistant.recap.revising import revisions
from assistant.recordings.cast import Cast
from assistant.recordings.speech.lines import Gap
from assistant.recordings.voices import known_voices
from memory import recaps, struck_names
from memory.story_file import StoryFile
from memory.words import PLAY


class _Track(BaseModel):
    path: str
    member: str

    @field_validator("path")
    @classmethod
    def _climbs_nowhere(cls, path: str) -> str:
        """A recording is also looked for by the end of its path, in the story's own folder."""
        if ".." in path.replace("\\", "/").split("/"):
            raise ValueError
        return path


class _Part(BaseModel):
    digest: str
    offset: float
    tracks: list[_Track]


class _Origin(BaseModel):
    parts: list[_Part] = []
    gaps: list[Gap] = []


def read_through(file: StoryFile) -> None:
    context = Context(file, Models("none"))
    _ = (
        context.treatment,
        context.view(context.seat),
        standing(context),
        known_voices(file),
        rules_core.pending(file.state),
    )
    from_entries(file.script())
    for each in file.sources():
        _Origin.model_validate(each.origin)
    with file.database.read_transaction() as sql:
        for source in (PLAY, *(each.name for each in file.sources())):
            revisions(file, source)
            Cast.model_validate(recaps.read(sql, source, "cast") or {})
            check_saved(sql, source)
        struck_names.finder(sql)
