"""Keeping the cards up to date with the lines of play."""

from collections.abc import Iterator, Sequence

from assistant.cards.continuity import by_model, by_wording
from assistant.cards.extraction import Claim, Noticed, notice
from assistant.cards.known import KnownCards
from assistant.context import Context
from assistant.happenings import Happening, from_entries
from assistant.limits import Limits
from assistant.text import stems
from memory.words import Line
from rules_core.audience import EVERYONE
from rules_core.cards import next_card_id
from rules_core.decisions import Command
from rules_core.frozen import LONGEST_NAME
from rules_core.table import DIRECTOR

MOST_CLAIMS = 4  # from one line
_EVENTS_BACK = 300


class CardUpdater:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._shown: set[tuple[int, str, str]] = set()  # a scene, a seat and a card

    def check(self, said: Happening) -> Iterator[Happening]:
        """Whose cards a person's line touches, and what it goes against."""
        if not said.by_assistant:
            known_cards, speaker = KnownCards(self._context, EVERYONE), self._speaker(said)
            yield from self._touched(known_cards, _named(known_cards, said.text, speaker), said.seat or DIRECTOR)
            yield from by_wording(known_cards, said.text, speaker)

    def confirm_named(self, said: Happening) -> None:
        """A person who builds on a proposed card has taken it up."""
        known_cards = KnownCards(self._context, EVERYONE)
        for card in (
            ()
            if said.by_assistant
            else (known_cards.cards[id_] for id_ in _named(known_cards, said.text, self._speaker(said)))
        ):
            if card.status == "proposed" and all((fact.line or 0) < (said.line or 0) for fact in card.facts):
                self._apply(Command(seat=card.owner, move="confirm_card", values={"card": card.id}))

    def follow(self, said: Happening) -> Iterator[Happening]:
        """Record what a line brings in, going by its wording. The records are undone with the move."""
        known_cards = KnownCards(self._context, EVERYONE)
        noticed = notice(known_cards, said.text, self._speaker(said), by_assistant=said.by_assistant)
        for claim in noticed.claims[:MOST_CLAIMS]:
            yield from self._record(claim, noticed.aliases.get(claim.name), said)

    def record(self, lines: Sequence[Line], noticed: Noticed) -> Iterator[Happening]:
        """Record what a model noticed in some lines. A new thing belongs to whoever named it first."""
        known_cards, ids = KnownCards(self._context, EVERYONE), {line.id for line in lines}
        said = [each for each in from_entries(self._context.file.script(last=_EVENTS_BACK)) if each.line in ids]
        for each in said:
            yield from by_model(known_cards, each.text, noticed.contradictions)
        for claim in noticed.claims[:MOST_CLAIMS] if said else ():
            first = next((each for each in said if stems(claim.name) <= stems(each.text)), None)
            closest = max(reversed(said), key=lambda each: len(stems(claim.fact) & stems(each.text)))
            if Limits(self._context.treatment).allow(f"{claim.name}. {claim.fact}"):
                yield from self._record(claim, None, closest.but(seat=(first or closest).seat))

    def _speaker(self, said: Happening) -> str:
        """Who "I" is. The line says so, because its speaker may have left the cast since."""
        line = self._context.file.line(said.line) if said.actor and said.line and said.type == "description" else None
        return line.speaker if line else ""

    def _touched(self, known_cards: KnownCards, named: list[str], seat: str) -> Iterator[Happening]:
        for card in (known_cards.cards[id_] for id_ in named):
            occasion = self._context.file.state.scene_number, seat, card.id
            # Naming whoever you are facing touches nothing.
            who = known_cards.characters.get(known_cards.character_names.of(card.name) or "")
            if card.owner != seat and not (who and who.present) and occasion not in self._shown:
                self._shown.add(occasion)
                latest = next((f" {fact.text}" for fact in reversed(card.facts) if fact.current), "")
                veto = "" if known_cards.seats[card.owner].assistant else ", who may veto"
                text = f"{card.name} (final say: {known_cards.owner(card.id)}{veto}).{latest}"
                yield Happening(type="touched", text=text, seat=card.owner, data={"card": card.id})

    def _record(self, claim: Claim, alias: str | None, said: Happening) -> Iterator[Happening]:
        # The Director's cards, so that a secret one gets no public twin.
        known_cards, seat = KnownCards(self._context, DIRECTOR), said.seat or DIRECTOR
        values = {"fact": claim.fact[:LONGEST_NAME], "line": said.line, "topic": claim.topic, "proposed": "yes"}
        who = known_cards.characters.get(known_cards.character_names.of(claim.name) or "")
        if card := known_cards.cards.get(known_cards.card_names.of(claim.name) or ""):
            known = any(
                each.text == claim.fact or (each.line == said.line and not each.proposed) for each in card.facts
            )
            if (card.owner == seat or not card.key) and not known:
                self._apply(
                    Command(
                        seat=seat if card.visible_to(seat) else DIRECTOR,
                        move="add_fact",
                        values={"card": card.id, **values},
                    )
                )
        elif who is not None:
            # A model may note a promise or a change of heart in one of the Director's characters who is here.
            if who.present and who.seat == DIRECTOR and self._context.models.capable:
                yield from self._apply(
                    Command(seat=DIRECTOR, move="add_card", values={"name": who.name, "kind": "person", **values})
                )
        elif not self._is_the_treatments(claim.name, said):
            id_, name = next_card_id(self._context.file.state), claim.name[:LONGEST_NAME]
            yield from self._apply(
                Command(seat=seat, move="add_card", values={"name": name, "kind": claim.kind, **values})
            )
            if alias:
                self._apply(Command(seat=seat, move="edit_card", values={"card": id_, "alias": alias[:LONGEST_NAME]}))

    def _is_the_treatments(self, name: str, said: Happening) -> bool:
        """A Writer who repeats a name from the premise, or the cast, has not brought it in."""
        treatment = self._context.treatment
        given = stems(" ".join([treatment.premise, *(member.name for member in treatment.cast)]))
        return said.seat != DIRECTOR and name[0].isupper() and stems(name) <= given

    def _apply(self, command: Command) -> list[Happening]:
        return self._context.apply(command, self._context.file.version, follows=True)


def _named(known_cards: KnownCards, text: str, speaker: str) -> list[str]:
    return list(dict.fromkeys(mention.id for mention in known_cards.mentioned(text, speaker)))
