"""Slash commands for names, and for who spoke in a recorded session."""

import re
import sys
from collections.abc import Sequence

from assistant import CuecardError
from assistant.cli.commands import Commands
from assistant.host import edits
from assistant.host.types import Doubt, NameTaken, clock

_LINES = re.compile(r"(?:lines? )?([0-9]{1,9})(?: ?[-–] ?([0-9]{1,9}))?", re.IGNORECASE)
_SAMPLE_CHARACTERS = 160
_MOST_LISTED = 20
_USAGE = "Say who is who, as in /speakers Speaker 1 = Ann, Speaker 2 = Raj. For single lines: /speakers 12-15 = Ann."


class SpeakerCommands(Commands):
    def rename(self, rest: str) -> None:
        """OLD = NEW: correct a name everywhere, and be asked about doubtful places."""
        old, new = _two_names(rest, "/rename Thomas = Tomas")
        try:
            self._rename(old, new, merge=False)
        except NameTaken as taken:
            if not self._attended:
                raise
            if self._agrees(f"{taken.question} Merge them"):
                self._rename(old, new, merge=True)
            else:
                self._screen.say("Nothing was changed. Choose another name.")

    def merge_names(self, rest: str) -> None:
        """OLD = NEW: rename, where NEW is already the name of the same speaker or card."""
        self._rename(*_two_names(rest, "/merge_names ann_b = Ann"), merge=True)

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
        """[forget [NAME]]: list the voices that the story remembers, or erase them, which cannot be undone."""
        verb, _, name = rest.partition(" ")
        if verb.casefold() == "forget":
            self._screen.say("Forgetting a voice cannot be undone, and the edits made before it can no longer be.")
            if self._attended and not self._agrees("Go ahead"):
                self._screen.say("Kept.")
                return
            gone = self._story.forget_voices(_bare(name) or None)
            self._screen.say(f"Forgotten: {', '.join(gone) or 'none'}. Their lines keep their names.")
        elif rest:
            raise CuecardError("Type /voices to list them, /voices forget NAME for one, or /voices forget for all.")
        elif self._screen.as_json:
            self._screen.json({"type": "voices", "voices": self._story.voices()})
        else:
            self._screen.say(f"Voices remembered: {', '.join(self._story.voices()) or 'none'}.")

    @property
    def _attended(self) -> bool:
        """Piped input is never asked, because its next line is meant for something else."""
        return sys.stdin.isatty() and not self._screen.as_json

    def _agrees(self, question: str) -> bool:
        return self._questions.line(f"{question}? (yes or no)").casefold() in ("y", "yes")

    def _rename(self, old: str, new: str, *, merge: bool) -> None:
        left: list[Doubt] = []

        def review(doubts: Sequence[Doubt]) -> list[Doubt]:
            chosen = self._choose(doubts) if self._attended else []
            left.extend(each for each in doubts if each not in chosen)
            return chosen

        count, parts_left = edits.rename(self._seat, old, new, review, merge=merge)
        self._screen.say(f"Changed in {count:,} place{'s' * (count != 1)}.")
        if left and not self._attended:
            self._screen.say(f"Left {len(left):,} that may not be the name. To be asked, run this in a terminal.")
            for each in left[:_MOST_LISTED]:
                self._screen.say(f"  {_quoted(each)}")
            if len(left) > _MOST_LISTED:
                self._screen.say(f"  And {len(left) - _MOST_LISTED:,} more.")
        for part, instead in parts_left:
            self._screen.say(f"“{part}” on its own is unchanged. To change that too: /rename {part} = {instead}")

    def _choose(self, doubts: Sequence[Doubt]) -> list[Doubt]:
        chosen: list[Doubt] = []
        for at, each in enumerate(doubts):
            self._screen.say(f"{at + 1} of {len(doubts):,}: {_quoted(each)}")
            question = f"Change it to {each.new}? (yes, no, all or none; Enter is no)"
            while (answer := self._questions.line(question).casefold()) not in (
                "y",
                "yes",
                "n",
                "no",
                "",
                "all",
                "none",
            ):
                self._screen.say("Type yes or no for this place, or all or none for this one and the rest.")
            if answer in ("all", "none"):
                return [*chosen, *doubts[at:]] if answer == "all" else chosen
            if answer in ("y", "yes"):
                chosen.append(each)
        return chosen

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
                    self._screen.say(
                        f"{old} is still a voice of its own. If that is {new} too: /merge_names {old} = {new}"
                    )


def _two_names(typed: str, example: str) -> tuple[str, str]:
    old, _, new = map(_bare, typed.partition("="))
    if not (old and new):
        raise CuecardError(f"Give both names, as in {example}.")
    return old, new


def _quoted(doubt: Doubt) -> str:
    return " ".join(f"{doubt.before}«{doubt.found}»{doubt.after}".split()) + f"  [{doubt.where}]"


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
