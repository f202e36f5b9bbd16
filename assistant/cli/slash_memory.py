"""Slash commands for the story's memory."""

import re

from assistant import CuecardError
from assistant.cli.commands import Commands
from assistant.cli.sheets import show_cards, show_hits, show_reply
from assistant.cli.slash_moves import make_move
from assistant.host import asking, edits
from assistant.host.types import CANNOT_BE_UNDONE, PLAY, STILL_HELD, Line

_CITATION = re.compile(r"(?:(?P<source>.+?),? )??(?:line )?(?P<number>[0-9]{1,9})")
_RANGE = re.compile(r"lines ([0-9]+)-[0-9]+$")


class MemoryCommands(Commands):
    def cards(self, rest: str) -> None:
        """[NAME]: the story's index cards, and who owns each."""
        cards = self._story.cards()
        named = [
            card for card in cards if any(rest.casefold() in name.casefold() for name in (card.name, *card.aliases))
        ]
        if cards and not named:
            raise CuecardError("No card has that name. /cards lists them all, and /recall searches what they say.")
        if self._screen.as_json:
            self._screen.json(
                {"type": "cards", "cards": [card.model_dump(mode="json") | {"secret": card.secret} for card in named]}
            )
        else:
            show_cards(self._screen, self._story.view(), named)

    def recall(self, rest: str) -> None:
        """WORDS: search the story."""
        if not rest:
            raise CuecardError("Say what to look for, as in /recall the lighthouse.")
        show_hits(self._screen, self._story.recall(rest))

    def ask(self, rest: str) -> None:
        """QUESTION: an answer from the story, with the lines that it rests on."""
        reply = self._story.ask(rest)
        if self._screen.as_json:
            evidence = [hit.model_dump() for hit in reply.evidence]
            self._screen.json({"type": "answer", "text": reply.answer, "quoted": reply.quoted, "evidence": evidence})
        else:
            show_reply(self._screen, reply)

    def cite(self, rest: str) -> None:
        """[[SOURCE] LINE]: read a cited line among those around it."""
        cited = self._line(_RANGE.sub(r"\1", rest))
        lines = asking.citation(self._seat, cited.source, cited.number, cited.number).lines
        if self._screen.as_json:
            self._screen.json({"type": "lines", "lines": [line.model_dump(mode="json") for line in lines]})
            return
        for line in lines:
            said = ": ".join(filter(None, (line.speaker, line.text)))
            self._screen.say(f"{line.number}  {said}", "bold" if line.id == cited.id else "")

    def index(self, rest: str) -> None:
        """finish indexing what was added, and proposing its cards."""
        self._story.index()
        self._screen.say("The index is up to date.")

    def edit(self, rest: str) -> None:
        """[[SOURCE] LINE]: reword the last line, or another. The dice stand."""
        line = self._line(rest)
        self._screen.say(line.text, "dim")
        if text := self._questions.line("New wording (Enter keeps it)"):
            edits.edit_line(self._seat, line.id, text, line.text)
            self._screen.say("Reworded.")

    def strike(self, rest: str) -> None:
        """[[SOURCE] LINE]: erase the last line, or another, for good."""
        line = self._line("" if rest.casefold() == "that" else rest)
        self._screen.say(line.text, "dim")
        if self._agrees("Erase this line?"):
            edits.strike_line(self._seat, line.id)
            self._screen.say(STILL_HELD)

    def strike_card(self, rest: str) -> None:
        """[NAME]: erase a card's name and facts for good."""
        if self._agrees("Erase the card's name and facts?"):
            make_move(self._seat, self._screen, self._questions, "strike_card", rest)

    def _agrees(self, question: str) -> bool:
        self._screen.say(CANNOT_BE_UNDONE, "yellow")
        agrees = self._questions.line(f"{question} (yes or no)").casefold() in ("y", "yes")
        if not agrees:
            self._screen.say("Kept.")
        return agrees

    def _line(self, cited: str) -> Line:
        if not cited:
            return self._story.line()
        if found := _CITATION.fullmatch(cited):
            return self._story.line(int(found["number"]), found["source"] or PLAY)
        raise CuecardError("Name the line as /recall cites it, such as 12 or session-3 140.")
