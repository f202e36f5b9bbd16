"""Slash commands for who spoke in a recorded session."""

import re
from typing import ClassVar

from assistant.cli.screen import Screen
from assistant.speech.lines import clock
from assistant.story import Story
from prompts.lexicon import words
from rules_core.errors import CuecardError

_LINES = re.compile(r"(?:lines? )?([0-9]{1,9})(?: ?[-–] ?([0-9]{1,9}))?", re.IGNORECASE)
_SAMPLE_CHARACTERS = 160
_USAGE = "Say who is who, as in /speakers Speaker 1 = Ann, Speaker 2 = Raj. For single lines: /speakers 12-15 = Ann."


class SpeakersSlash:
    SPEAKER_COMMANDS: ClassVar = ("rename", "speakers", "voices")

    _story: Story
    _screen: Screen

    def rename(self, rest: str) -> None:
        """OLD = NEW: correct a name everywhere."""
        old, _, new = (part.strip().strip('"') for part in rest.partition("="))
        if not (old and new):
            raise CuecardError("Give both names, as in /rename Thomas = Tomas.")
        count = self._story.rename(old, new)
        self._screen.say(f"Changed in {count:,} place{'s' * (count != 1)}.")
        for part, instead in _parts_left(old, new) if count else ():
            self._screen.say(f"“{part}” on its own is unchanged. To change that too: /rename {part} = {instead}")

    def speakers(self, rest: str) -> None:
        """[WHO = NAME]: list the last session's speakers, or relabel one, or lines. Or name a session first."""
        session, rest = self._session_in(rest)
        if rest:
            self._relabel(session, _pairs(rest))
        found = self._story.speakers(session)
        if self._screen.as_json:
            listed = [{"name": name, "lines": lines, "sample": sample.model_dump()} for name, lines, sample in found]
            self._screen.json({"type": "speakers", "speakers": listed})
            return
        for name, lines, sample in found:
            time = "" if sample.start is None else f", at {clock(sample.start)}"
            text = sample.text[:_SAMPLE_CHARACTERS] + "…" * (len(sample.text) > _SAMPLE_CHARACTERS)
            self._screen.say(f"{name}: {_lines(lines)}", "bold")
            self._screen.say(f"  {text}  [{sample.source}, line {sample.number}{time}]")

    def voices(self, rest: str) -> None:
        """[forget [NAME]]: list the voices that the story remembers, or erase them."""
        verb, _, name = rest.partition(" ")
        if verb.casefold() == "forget":
            gone = self._story.forget_voices(_bare(name) or None)
            self._screen.say(f"Forgotten: {', '.join(gone) or 'none'}. Their lines keep their names.")
        elif rest:
            raise CuecardError("Type /voices to list them, /voices forget NAME for one, or /voices forget for all.")
        elif self._screen.as_json:
            self._screen.json({"type": "voices", "voices": self._story.voices()})
        else:
            self._screen.say(f"Voices remembered: {', '.join(self._story.voices()) or 'none'}.")

    def _session_in(self, typed: str) -> tuple[str | None, str]:
        """The session that is named first, if one is, and the rest."""
        if "=" not in typed:
            return _bare(typed) or None, ""
        for name in sorted(self._story.sessions(), key=len, reverse=True):
            if found := re.match(rf'"?{re.escape(name)}"?[,:]? +(?=[^= ])', typed, re.IGNORECASE):
                return name, typed[found.end() :]
        return None, typed

    def _relabel(self, session: str | None, pairs: dict[str, str]) -> None:
        present = {speaker.name.casefold() for speaker in self._story.speakers(session)}
        ranges = [found for who in pairs if who.casefold() not in present and (found := _LINES.fullmatch(who))]
        if ranges and len(pairs) > 1:
            raise CuecardError("Change one line or range at a time, as in /speakers 12-15 = Ann.")
        if ranges:
            whole, first, last = ranges[0].group(0, 1, 2)
            count = self._story.set_speaker(int(first), int(last or first), pairs[whole], session)
        else:
            count = self._story.name_speakers(pairs, session)
        self._screen.say(f"Changed {_lines(count)}.")
        if not ranges:
            left = {speaker.name for speaker in self._story.speakers(session)}
            voices = {name.casefold(): name for name in self._story.voices() if name not in left}
            for who, new in pairs.items():
                if old := voices.get(who.casefold()):
                    self._screen.say(f"{old} is still a voice of its own. If that is {new} too: /rename {old} = {new}")


def _pairs(typed: str) -> dict[str, str]:
    # With one pair, a comma is part of a name.
    parts = [part.split("=") for part in (typed.split(",") if typed.count("=") > 1 else [typed])]
    if not all(len(part) == 2 and all(map(_bare, part)) for part in parts):
        raise CuecardError(_USAGE)
    pairs = {_bare(who): _bare(name) for who, name in parts}
    if len({who.casefold() for who in pairs}) < len(parts):
        raise CuecardError("One speaker is given two names there. Give each speaker once.")
    return pairs


def _bare(typed: str) -> str:
    return " ".join(typed.strip().strip('"').split())


def _lines(count: int) -> str:
    return f"{count:,} line{'s' * (count != 1)}"


def _parts_left(old: str, new: str) -> list[tuple[str, str]]:
    """The first and last words of a longer name, with what took their place. Alone, they may be somebody else's."""
    ordinary = words("title") | words("common")
    before, after = (
        [word for word in name.split() if word.casefold().strip(".") not in ordinary] for name in (old, new)
    )
    if len(old.split()) < 2 or not before or not after:
        return []
    ends = {before[0]: after[0], before[-1]: after[-1]}
    return [(part, instead) for part, instead in ends.items() if part[0].isupper() and part not in after]
