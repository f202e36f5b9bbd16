"""What the table does not want to hear: its rating and its excluded topics."""

import re

from assistant.director.wording import stems
from prompts.lexicon import words
from prompts.treatment import Treatment

_KEPT_FROM = {"G": ("above_pg", "above_pg_13"), "PG": ("above_pg", "above_pg_13"), "PG-13": ("above_pg_13",), "R": ()}


class Limits:
    """It goes by words: "spiders" keeps out a spider, but not a web."""

    def __init__(self, treatment: Treatment) -> None:
        self._barred = {word for name in _KEPT_FROM[treatment.rating] for word in words(name)}
        self._topics = [topic for topic in map(stems, treatment.excluded) if topic]

    def allow(self, text: str) -> bool:
        if self._barred and not self._barred.isdisjoint(re.findall(r"\w+", text.casefold())):
            return False
        return not self._topics or not any(topic <= stems(text) for topic in self._topics)
