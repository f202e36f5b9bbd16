"""A small chat model's opinion of which sentences are events. It cannot be trusted to summarise, but it can sort."""

import re
from collections.abc import Sequence
from math import log
from zlib import crc32

from assistant.context import Context
from assistant.progress import Step
from assistant.recordings.sayings import Saying
from memory import recaps
from prompts.template import template

_LABELS = ("event", "scenery", "filler")
_NAME = re.compile(r"(?<=[\w,] )[A-Z][a-z]+(?: [A-Z][a-z]+)*")


class Judge:
    """Each sentence takes a second or more, so opinions are kept until their sentences change."""

    def __init__(self, context: Context, source: str) -> None:
        self._context, self._source = context, source
        self.failed = False

    def __call__(self, sayings: Sequence[Saying]) -> list[float]:
        """The log odds that each is an event. All 0 if the model fails."""
        from assistant.models.chat import ModelError

        database, progress, model = (
            self._context.file.database,
            self._context.models.progress,
            self._context.models.chosen,
        )
        with database.read_transaction() as sql:
            known: dict[str, float] = (recaps.read(sql, self._source, "opinions") or {}).get(model, {})
        places = list(map(_place, sayings))
        new = {place: each for place, each in zip(places, sayings, strict=True) if place not in known}
        for done, (place, saying) in enumerate(new.items(), 1):
            chat = self._context.chat
            assert chat is not None
            try:
                chance = chat.label_odds("judge", template("judge").messages(saying.text), _LABELS)["event"]
            except ModelError as error:
                self.failed = True
                progress(Step(f"{error} The sentences were chosen without it."))
                return [0.0] * len(sayings)
            known[place] = round(log((chance + 0.01) / (1.01 - chance)), 2)
            with database.write_transaction() as sql:
                recaps.write(sql, self._source, "opinions", {model: known})
            progress(Step("Finding the events", done, len(new)))
        return [known[place] for place in places]


def _place(saying: Saying) -> str:
    """A name makes no sentence an event, so a rename costs few opinions. The checksum is too short to hold words."""
    return f"{saying.lines[0].id}.{saying.part}.{crc32(_NAME.sub('', saying.text).encode()) & 0xFFFF:x}"
