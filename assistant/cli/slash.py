"""Slash commands in play. Besides these, every move that the rules offer is a command of its own name."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import ClassVar

from assistant.cli.extra import offer_extra
from assistant.cli.questions import Questions, path_from
from assistant.cli.screen import Screen, price_tag
from assistant.cli.sheets import show_view
from assistant.cli.slash_director import DirectorSlash
from assistant.cli.slash_memory import MemorySlash
from assistant.cli.slash_orders import run_orders
from assistant.cli.slash_sessions import SessionsSlash
from assistant.cli.slash_speakers import SpeakersSlash
from assistant.happenings import PROSE, Happening
from assistant.story import Story
from assistant.text import stems
from assistant.typed import value_of
from rules_core.decisions import Choice, Command, Decision, Option
from rules_core.errors import CuecardError
from rules_core.game import Rule

_SETTING = re.compile(r"""\s*(\w+)=(?:"([^"]*)"|(\S+))""")


def settings(typed: str) -> tuple[dict[str, str], str]:
    """Leading field=value pairs, and the rest of the line."""
    given = {}
    while found := _SETTING.match(typed):
        given[found[1]] = found[2] or found[3] or ""
        typed = typed[found.end() :]
    return given, typed.strip()


def explain(rules: Mapping[str, Rule], topic: str) -> list[Rule]:
    """The rule of that name, or else the few whose titles or words come nearest."""
    wanted = stems(topic.replace("-", ""))
    titles = {key: stems(rule.title.replace("-", "")) for key, rule in rules.items()}
    for fits in (
        lambda key: wanted in (stems(key), titles[key]),
        lambda key: wanted <= stems(key) | titles[key],
        lambda key: wanted <= stems(f"{rules[key].text} {rules[key].ruling}"),
    ):
        if wanted and (found := [rules[key] for key in filter(fits, rules)]):
            return found[:3]
    return []


def in_prose(story: Story, decision: Decision, text: str, version: int) -> Iterator[Happening]:
    if decision.purpose == "describe":
        return story.describe(decision, text, version)
    return story.play(decision.answer(text=text), version)


class Slash(MemorySlash, DirectorSlash, SpeakersSlash, SessionsSlash):
    BUILT_IN: ClassVar = (
        "say",
        "fix",
        "undo",
        "moves",
        "orders",
        "extra",
        "rules",
        "show",
        *DirectorSlash.COMMANDS,
        *MemorySlash.NAMES,
        *SpeakersSlash.SPEAKER_COMMANDS,
        *SessionsSlash.SESSION_COMMANDS,
        "help",
        "quit",
    )

    def __init__(self, story: Story, screen: Screen, questions: Questions, auto: bool) -> None:
        super().__init__(story, screen, questions)
        self._auto = auto

    def run(self, line: str) -> None:
        name, _, rest = line[1:].partition(" ")
        name = name.casefold().replace("-", "_")
        if name in self.BUILT_IN:
            command: Callable[[str], None] = getattr(self, name)
            command(rest.strip())
        else:
            self._move(name, rest)

    def say(self, rest: str) -> None:
        """FILE: speak your line from a recording."""
        version = self._story.version
        decision = next((each for each in self._story.pending() if each.field("prose")), None)
        if decision is None:
            raise CuecardError("This question takes a typed answer. Use /say when you are asked for prose.")
        self._screen.show(in_prose(self._story, decision, self._story.hear(path_from(rest)), version))

    def fix(self, rest: str) -> None:
        """[FIELD=VALUE…]: correct the last reading. The dice fall the same way."""
        given, extra = settings(rest)
        if extra:
            raise CuecardError("Give each correction as field=value, as in /fix stakes=none, or just type /fix.")
        changes = {}
        if last := self._story.last_reading:
            decision, command = last
            kept = [
                field.but(default=command.values[field.name], optional=bool(given) or field.role == "prose")
                if field.name in command.values
                else field
                for field in decision.fields
            ]
            changes = self._questions.command(decision.but(fields=kept), given).values
        self._screen.show(self._story.fix(changes))

    def undo(self, rest: str) -> None:
        """take back your last edit or move, and what came of it."""
        cancelled = self._story.undo()
        first = next((each for each in cancelled if each.type in PROSE), next(iter(cancelled), None))
        self._screen.show(
            [Happening(type="undone", text=f"Taken back: {first.text if first else 'your last answer.'}")]
        )

    def moves(self, rest: str) -> None:
        """list what the rules let you do right now."""
        listed = {action.move: action for action in reversed(self._story.actions())}
        for action in reversed(listed.values()):
            self._screen.say(
                f"  /{action.move:<18}{action.prompt}{f' [{price_tag(action.price)}]' * bool(action.price)}"
            )

    def orders(self, rest: str) -> None:
        """[KIND ask|always]: list or set what is decided without asking you."""
        run_orders(self._story, self._screen, rest)

    def extra(self, rest: str) -> None:
        """TEXT: propose a character or a group, and add it if you like."""
        offer_extra(self._story, self._screen, self._questions, rest)

    def rules(self, rest: str) -> None:
        """[TOPIC]: explain a rule."""
        rules = self._story.rules()
        found = explain(rules, rest)
        for rule in found:
            self._screen.say(rule.title + " (house rule)" * rule.house, "bold")
            self._screen.say(rule.text)
            if rule.ruling:
                self._screen.say(f"Our ruling: {rule.ruling}", "dim")
        if not found:
            topics = ", ".join(sorted(rule.title for rule in rules.values()))
            self._screen.say(f"{'No rule mentions that. ' * bool(rest)}Topics: {topics}")

    def show(self, rest: str) -> None:
        """sheets and pools."""
        if self._screen.as_json:
            self._screen.json({"type": "view", **self._story.view().model_dump(mode="json")})
        else:
            show_view(self._screen, self._story.view())

    def help(self, rest: str) -> None:
        """this list."""
        self._screen.say("Type what your character does. At a numbered question, Enter takes the starred answer.")
        for name in self.BUILT_IN:
            usage, _, job = getattr(self, name).__doc__.rpartition(": ")
            self._screen.say(f"  {f'/{name} {usage}':<26}{job[0].upper()}{job[1:]}")

    def quit(self, rest: str) -> None:
        """stop here. The story is always saved."""
        raise EOFError

    def _move(self, name: str, rest: str) -> None:
        story, version = self._story, self._story.version
        offers = [each for each in (*story.pending(), *story.actions()) if each.move == name]
        if not offers:
            # The core knows why not, and which rule says so.
            seat = next((each.seat for each in story.pending()), story.seat)
            self._screen.show(story.play(Command(seat=seat, move=name), version))
            return
        given, text = settings(rest)
        decision = self._whose(offers, given.pop("as", ""))
        if text:
            words = decision.field("prose") or next((each for each in decision.fields if each.name not in given), None)
            given[words.name if words else "text"] = text
        self._screen.show(story.play(self._questions.command(decision, given, defaults=self._auto), version), text)

    def _whose(self, offers: list[Decision], typed: str) -> Decision:
        """Which character or seat makes a move that is open to several."""
        # Whoever is being asked something is taken to be the one at the keyboard.
        asked = {each.seat for each in self._story.pending()[:1]}
        if not typed and all(offer.actor is None for offer in offers):
            offers = [offer for offer in offers if offer.seat in asked] or offers
        if len(offers) == 1:
            return offers[0]
        view = self._story.view()
        seats = {seat.id: seat.name for seat in view.seats}
        several_seats = len({offer.seat for offer in offers}) > 1 and len({offer.actor for offer in offers}) == 1
        labels = [
            view.character(each.actor).name if each.actor and not several_seats else seats[each.seat] for each in offers
        ]
        options = tuple(Option(value=str(number), label=label) for number, label in enumerate(labels, 1))
        who = Choice(name="who", label="Who", options=options)
        if typed:
            return offers[int(value_of(who, typed, {}, [])) - 1]
        command = self._questions.command(offers[0].but(fields=(who,)), {}, defaults=self._auto)
        return offers[int(command.values["who"]) - 1]
