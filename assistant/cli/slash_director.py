"""Slash commands that call on the assistant as a Director."""

import sys
from itertools import count
from typing import cast, get_args

from assistant import CuecardError
from assistant.cli.commands import Commands
from assistant.cli.screen import Screen, price_tag
from assistant.host import directing, play, settings
from assistant.host.seats import Seat
from assistant.host.types import Length, Odds, Suggestion


def show_suggestions(seat: Seat, screen: Screen, text: str, result: str | None, **more: str) -> list[Suggestion]:
    """For a person, each as soon as it is written."""
    numbers = count(1)

    def show(each: Suggestion) -> None:
        graded, priced = (
            f"({each.result}) " * (each.result != "unopposed"),
            f" [{price_tag(each.cost)}]" * bool(each.cost),
        )
        screen.say(f"{next(numbers)}. {graded}{each.text}{priced}")
        for line in (*(f"From {source.label}: {source.text}" for source in each.sources), *each.mechanics):
            screen.say(f"     {line}", "dim")

    suggestions = directing.suggest(seat, text, result, None if screen.as_json else show)
    if screen.as_json:
        shown = [each.model_dump(include={"text", "cost", "result", "mechanics", "sources"}) for each in suggestions]
        screen.json({**more, "suggestions": shown})
    return suggestions


class DirectorCommands(Commands):
    def suggest(self, rest: str) -> None:
        """[WHAT HAPPENS]: three outcomes to pick from."""
        suggestions = show_suggestions(self._seat, self._screen, rest, None, type="suggestions")
        # A script's next line is its next move, unless an outcome is waiting.
        at_the_keyboard = sys.stdin.isatty() and not self._screen.as_json
        if any(each.commands or (each.narration and at_the_keyboard) for each in suggestions):
            picked = self._questions.line("Take which? (Enter for none)")
            numbered = {str(number): each for number, each in enumerate(suggestions, 1)}
            if picked and picked not in numbered:
                raise CuecardError(f"Pick a number from 1 to {len(numbered)}. Nothing was taken; /suggest offers more.")
            if picked:
                directing.take(self._seat, numbered[picked].text, show=self._screen.show)

    def again(self, rest: str) -> None:
        """[NOTE]: tell the last outcome in new words, as in /again shorter. The dice stand."""
        play.again(self._seat, rest, show=self._screen.show)

    def oracle(self, rest: str) -> None:
        """[likely] QUESTION: a yes or a no, about what nobody owns. Or unlikely."""
        first, _, question = rest.partition(" ")
        if first.casefold() in get_args(Odds):
            play.oracle(self._seat, question, cast(Odds, first.casefold()), self._screen.show)
        else:
            play.oracle(self._seat, rest, show=self._screen.show)

    def exclude(self, rest: str) -> None:
        """[TOPIC]: keep a topic out of what Cuecard writes."""
        if rest:
            self._story.set_limits(excluded=[*self._story.treatment.excluded, rest])
        treatment = self._story.treatment
        self._screen.say(f"Rated {treatment.rating}. Excluded: {', '.join(treatment.excluded) or 'nothing'}.")

    def allow(self, rest: str) -> None:
        """TOPIC: stop excluding a topic."""
        settings.allow(self._seat, rest)
        self.exclude("")

    def style(self, rest: str) -> None:
        """[short|normal|long|none|NOTE]: set the length of outcomes, or a standing note for the narrator."""
        if rest.casefold() in get_args(Length):
            self._story.set_style(length=cast(Length, rest.casefold()))
        elif rest:
            self._story.set_style("" if rest.casefold() == "none" else rest)
        style = self._story.style
        self._screen.say(f"Length: {style.length}. Note: {style.note or 'none'}")

    def usage(self, rest: str) -> None:
        """the tokens that this story has used."""
        used = self._story.usage
        if self._screen.as_json:
            self._screen.json({"type": "usage", **used.model_dump()})
        else:
            self._screen.say(
                f"{used.prompt_tokens:,} tokens read and {used.reply_tokens:,} written, in {used.calls:,} calls."
            )
