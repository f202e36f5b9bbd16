"""Slash commands that call on the assistant as a Director."""

from collections.abc import Sequence
from typing import cast, get_args

from assistant import CuecardError
from assistant.cli.commands import Commands
from assistant.cli.screen import Screen, price_tag
from assistant.host import directing, play, settings
from assistant.host.types import Length, Odds, Suggestion


def show_suggestions(screen: Screen, suggestions: Sequence[Suggestion], **more: str) -> None:
    if screen.as_json:
        shown = [each.model_dump(include={"text", "cost", "result", "mechanics"}) for each in suggestions]
        screen.json({**more, "suggestions": shown})
        return
    differ = len({each.result for each in suggestions}) > 1
    for number, each in enumerate(suggestions, 1):
        screen.say(
            f"{number}. {f'({each.result}) ' * differ}{each.text}{f' [{price_tag(each.cost)}]' * bool(each.cost)}"
        )
        for line in each.mechanics:
            screen.say(f"     {line}", "dim")


class DirectorCommands(Commands):
    def suggest(self, rest: str) -> None:
        """[WHAT HAPPENS]: three outcomes to pick from."""
        suggestions = directing.suggest(self._seat, rest)
        show_suggestions(self._screen, suggestions, type="suggestions")
        if any(each.commands for each in suggestions):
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
