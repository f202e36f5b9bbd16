"""Slash commands that call on the assistant as a Director."""

from collections.abc import Sequence
from typing import ClassVar, cast, get_args

from assistant.cli.questions import Questions
from assistant.cli.screen import Screen, price_tag
from assistant.limits import topics_in
from assistant.narrator.style import Length
from assistant.play.oracle import Odds
from assistant.play.suggestions import Suggestion
from assistant.story import Story
from rules_core.errors import CuecardError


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


class DirectorSlash:
    COMMANDS: ClassVar = ("suggest", "again", "oracle", "exclude", "allow", "style", "usage")

    _story: Story
    _screen: Screen
    _questions: Questions

    def suggest(self, rest: str) -> None:
        """[WHAT HAPPENS]: three outcomes to pick from."""
        suggestions = self._story.suggest(rest)
        show_suggestions(self._screen, suggestions, type="suggestions")
        if any(each.commands for each in suggestions):
            picked = self._questions.line("Take which? (Enter for none)")
            numbered = {str(number): each for number, each in enumerate(suggestions, 1)}
            if picked and picked not in numbered:
                raise CuecardError(f"Pick a number from 1 to {len(numbered)}. Nothing was taken; /suggest offers more.")
            if picked:
                self._screen.show(self._story.take(numbered[picked]))

    def again(self, rest: str) -> None:
        """[NOTE]: tell the last outcome in new words, as in /again shorter. The dice stand."""
        self._screen.show(self._story.again(rest))

    def oracle(self, rest: str) -> None:
        """[likely] QUESTION: a yes or a no, about what nobody owns. Or unlikely."""
        first, _, question = rest.partition(" ")
        if first.casefold() in get_args(Odds):
            self._screen.show(self._story.oracle(question, cast(Odds, first.casefold())))
        else:
            self._screen.show(self._story.oracle(rest))

    def exclude(self, rest: str) -> None:
        """[TOPIC]: keep a topic out of what Cuecard writes."""
        if rest:
            self._story.set_limits(excluded=[*self._story.treatment.excluded, rest])
        treatment = self._story.treatment
        self._screen.say(f"Rated {treatment.rating}. Excluded: {', '.join(treatment.excluded) or 'nothing'}.")

    def allow(self, rest: str) -> None:
        """TOPIC: stop excluding a topic."""
        excluded, allowed = topics_in(self._story.treatment.excluded), {each.casefold() for each in topics_in([rest])}
        if not allowed or not allowed <= {each.casefold() for each in excluded}:
            raise CuecardError(f"Name an excluded topic. They are: {', '.join(excluded) or 'none'}.")
        self._story.set_limits(excluded=[each for each in excluded if each.casefold() not in allowed])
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
