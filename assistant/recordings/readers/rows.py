"""What the transcript readers share: tidy rows of text, and telling a speaker's name from other words."""

import re
import unicodedata

from memory.words import plain

LONGEST_TITLE = 300

ASIDE = re.compile(r" ?[(\[][^()\[\]]*[)\]]$")
_TOGETHER = re.compile(r",? and | ?[,&/] ?")
_NAME_WORD = re.compile(r"[\w'’#-]+(?:\.\w+)*|\w{1,4}\.|(?:\w\.)+")
_PARTICLES = frozenset(("of", "the", "de", "del", "da", "di", "la", "le", "van", "von", "der", "bin", "al"))
HEADINGS = re.compile(
    r"(?i)(?:session|episode|chapter|scene|part|step|rule)(?: \w+)?|notes?|n\.?b\.?|p\.?s\.?|warning|reminder|edit"
    r"|title|date|time|location|recorded|duration|transcript|players|speakers|attendees|participants|summary|recap"
)
SENTENCE_ENDS = tuple(".!?…\"'”’)]-—")
_BRACKETED = re.compile(r"^\[([^\W\d_][^\[\]:]{0,59})\](?=:)")
# Web pages and joined files leave these about. The joiners that some scripts and emoji need are not among them.
_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u2060\ufeff]")


def rows_of(text: str) -> list[str]:
    return [row.rstrip() for row in _visible(text).splitlines()]


def one_row(text: str) -> str:
    return " ".join(_visible(text).split())


def unbracketed(row: str) -> str:
    """WhisperX writes its speakers as `[SPEAKER_00]: text`."""
    return _BRACKETED.sub(r"\1", row)


def people_in(label: str) -> list[str]:
    return _TOGETHER.split(ASIDE.sub("", label))


def is_name(label: str) -> bool:
    people = [person.split() for person in people_in(label)]
    return any(map(str.isalpha, label)) and all(
        0 < len(person) <= 5
        and not person[0].islower()
        and not person[-1].islower()
        and all(_NAME_WORD.fullmatch(_unmarked(word)) and (not word.islower() or word in _PARTICLES) for word in person)
        for person in people
    )


def _unmarked(word: str) -> str:
    """Vowel signs and emoji are part of a name, but not of \\w."""
    return "".join(each for each in word if unicodedata.category(each) not in ("Mn", "Mc", "So")) or "_"


def _visible(text: str) -> str:
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", plain(text)))
