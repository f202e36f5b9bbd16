"""Keeping the cards up to date with the lines of play."""

from collections.abc import Iterator

from assistant.cards.box import Box
from assistant.cards.continuity import by_model, by_wording
from assistant.cards.noticing import Claim, Noticed, notice
from assistant.director.desk import Desk
from assistant.director.wording import stems
from assistant.happenings import Happening
from rules_core.audience import EVERYONE
from rules_core.cards import next_card_id
from rules_core.decisions import Command
from rules_core.frozen import LONGEST_NAME
from rules_core.table import DIRECTOR

MOST_CLAIMS = 4  # from one line


class Keeper:
    def __init__(self, desk: Desk) -> None:
        self._desk = desk
        self._shown: set[tuple[int, str, str]] = set()  # a scene, a seat and a card

    def check(self, said: Happening) -> Iterator[Happening]:
        """Whose cards a person's line touches, and what it goes against."""
        if not said.by_assistant:
            box, speaker = Box(self._desk, EVERYONE), self._speaker(said)
            yield from self._touched(box, _named(box, said.text, speaker), said.seat or DIRECTOR)
            yield from by_wording(box, said.text, speaker)

    def follow(self, said: Happening) -> Iterator[Happening]:
        """Record what a line brings in. The records are undone with the move."""
        assert said.seat is not None
        desk = self._desk
        box, speaker = Box(desk, EVERYONE), self._speaker(said)
        by_assistant = said.by_assistant
        noticed = notice(desk, box, said.text, speaker, by_assistant=by_assistant)
        yield from by_model(box, said.text, noticed.contradictions)
        for card in () if by_assistant else (box.cards[id_] for id_ in _named(box, said.text, speaker)):
            # A person who builds on a proposal has taken it up.
            if card.status == "proposed" and all((fact.line or 0) < (said.line or 0) for fact in card.facts):
                self._apply(Command(seat=card.owner, move="confirm_card", values={"card": card.id}))
        secrets = Box(desk, DIRECTOR).card_names if said.seat == DIRECTOR and noticed.claims else box.card_names
        for claim in noticed.claims[:MOST_CLAIMS]:
            if box.card_names.of(claim.name) or not secrets.of(claim.name):
                yield from self._record(box, claim, noticed, said)

    def _speaker(self, said: Happening) -> str:
        """Who "I" is. The line says so, because its speaker may have left the cast since."""
        line = self._desk.file.line(said.line) if said.actor and said.line and said.type == "description" else None
        return line.speaker if line else ""

    def _touched(self, box: Box, named: list[str], seat: str) -> Iterator[Happening]:
        for card in (box.cards[id_] for id_ in named):
            occasion = self._desk.file.state.scene_number, seat, card.id
            # Naming whoever you are facing touches nothing.
            who = box.characters.get(box.character_names.of(card.name) or "")
            if card.owner != seat and not (who and who.present) and occasion not in self._shown:
                self._shown.add(occasion)
                latest = next((f" {fact.text}" for fact in reversed(card.facts) if fact.current), "")
                veto = "" if box.seats[card.owner].assistant else ", who may veto"
                text = f"{card.name} (final say: {box.owner(card.id)}{veto}).{latest}"
                yield Happening(type="touched", text=text, seat=card.owner, data={"card": card.id})

    def _record(self, box: Box, claim: Claim, noticed: Noticed, said: Happening) -> Iterator[Happening]:
        assert said.seat is not None
        values = {"fact": claim.fact[:LONGEST_NAME], "line": said.line, "topic": claim.topic, "proposed": "yes"}
        if id_ := box.card_names.of(claim.name):
            card = box.cards.get(id_)
            if (
                card
                and (card.owner == said.seat or not card.key)
                and all(each.text != claim.fact for each in card.facts)
            ):
                self._apply(Command(seat=said.seat, move="add_fact", values={"card": id_, **values}))
        elif not box.character_names.of(claim.name) and not self._is_the_treatments(claim.name, said):
            id_, name = next_card_id(self._desk.file.state), claim.name[:LONGEST_NAME]
            yield from self._apply(
                Command(seat=said.seat, move="add_card", values={"name": name, "kind": claim.kind, **values})
            )
            box.card_names = box.card_names.plus(id_, name, person=claim.kind == "person")
            if alias := noticed.aliases.get(claim.name):
                self._apply(
                    Command(seat=said.seat, move="edit_card", values={"card": id_, "alias": alias[:LONGEST_NAME]})
                )

    def _is_the_treatments(self, name: str, said: Happening) -> bool:
        """A Writer who repeats a name from the premise, or the cast, has not brought it in."""
        treatment = self._desk.treatment
        given = stems(" ".join([treatment.premise, *(member.name for member in treatment.cast)]))
        return said.seat != DIRECTOR and name[0].isupper() and stems(name) <= given

    def _apply(self, command: Command) -> list[Happening]:
        return self._desk.apply(command, self._desk.file.version, follows=True)


def _named(box: Box, text: str, speaker: str) -> list[str]:
    return list(dict.fromkeys(mention.id for mention in box.mentioned(text, speaker)))
