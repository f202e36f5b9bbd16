"""What the table does not want to hear: its rating and its excluded topics."""

import re
from collections.abc import Iterable

from assistant.text import sentences, stems
from prompts.lexicon import words
from prompts.treatment import Treatment

_KEPT_FROM = {"G": ("above_pg", "above_pg_13"), "PG": ("above_pg", "above_pg_13"), "PG-13": ("above_pg_13",), "R": ()}
_BETWEEN_TOPICS = re.compile(r"[,;/&+\n]|\b(?:and|or|nor)\b", re.I)


def topics_in(typed: Iterable[str]) -> list[str]:
    """Each topic by itself and once: "doors and spiders" is two."""
    parts = (" ".join(part.split()).strip(".") for each in typed for part in _BETWEEN_TOPICS.split(each))
    return list({part.casefold(): part for part in parts if re.search(r"\w", part)}.values())


class Limits:
    """It goes by words: "spiders" keeps out a spider, but not a web. A model is also told the topics."""

    def __init__(self, treatment: Treatment) -> None:
        self.topics = topics_in(treatment.excluded)
        self._barred = {word for name in _KEPT_FROM[treatment.rating] for word in words(name)}

    def allow(self, text: str) -> bool:
        if self._barred and not self._barred.isdisjoint(re.findall(r"\w+", text.casefold())):
            return False
        return not self.excludes(text)

    def excludes(self, text: str) -> bool:
        """Whether a text touches an excluded topic."""
        said = stems(text) if self.topics else set()
        # A script that has no spaces has no words to compare.
        return any(
            (stems(topic) and stems(topic) <= said) or (not topic.isascii() and topic.casefold() in text.casefold())
            for topic in self.topics
        )

    def keep(self, text: str) -> str:
        """A text without the sentences that are past the limits."""
        return text if self.allow(text) else " ".join(filter(self.allow, sentences(text)))
