"""What a line of play establishes: by a capable model's reading if there is one, and otherwise by its wording."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from pydantic import BaseModel

from assistant.cards.attributes import attribute
from assistant.cards.box import Box
from assistant.cards.spotting import spot, states_something
from assistant.director.desk import Desk
from assistant.director.wording import sentences
from prompts.template import template
from rules_core.table import CardKind, Topic

_CARDS_SHOWN = 6


class Claim(BaseModel):
    name: str
    kind: CardKind
    fact: str
    topic: Topic


class Contradiction(BaseModel):
    card: str
    fact: str
    quote: str


class _Reply(BaseModel):
    facts: list[Claim]
    contradictions: list[Contradiction]


@dataclass
class Noticed:
    claims: list[Claim] = field(default_factory=list)
    aliases: dict[str, str] = field(default_factory=dict)
    contradictions: list[Contradiction] = field(default_factory=list)


def notice(desk: Desk, box: Box, text: str, speaker: str, *, by_assistant: bool) -> Noticed:
    from assistant.models.chat import ModelError

    chat = desk.chat
    if chat and chat.capable:
        cards = [box.cards[id_] for id_ in dict.fromkeys(each.id for each in box.mentioned(text, speaker))]
        known = [
            f"{card.name}: {fact.text}" for card in cards[:_CARDS_SHOWN] for fact in card.facts[-5:] if fact.current
        ]
        request = "\n".join(["Cards:", *known, f"Line, by {speaker or 'the narrator'}: {text}"])
        try:
            reply = chat.structured(
                "notice", template("notice").messages(request), _Reply, max_tokens=500, temperature=0
            )
            return Noticed(
                [each for each in reply.facts if each.name.strip() and each.fact.strip()], {}, reply.contradictions
            )
        except ModelError:
            pass
    noticed = Noticed()
    for sentence in sentences(text):
        noticed.claims += _by_wording(box, sentence, speaker, noticed.aliases, by_assistant=by_assistant)
    return noticed


def _by_wording(
    box: Box, sentence: str, speaker: str, aliases: dict[str, str], *, by_assistant: bool
) -> Iterator[Claim]:
    fact = f"{speaker}: {sentence}" if speaker else sentence
    known = box.mentioned(sentence, speaker)
    for mention in known:
        said, card = attribute(sentence, mention.end), box.cards[mention.id]
        # A small model's flourishes are not worth keeping.
        if not by_assistant and (said or states_something(sentence, mention.end)):
            yield Claim(name=card.name, kind=card.kind, fact=fact, topic=said.topic if said else "none")
    characters = box.character_names.find(sentence)
    for each in spot(sentence, speaker):
        if box.card_names.of(each.name) or (by_assistant and not each.name[0].isupper()):
            continue
        # A sheet capitalises "Loses her temper", and a line may quote that anywhere.
        if " " not in each.name and any(sentence.startswith(phrase, each.start) for phrase in box.sheet_phrases):
            continue
        if not any(other.start < each.end and each.start < other.end for other in characters):
            said = attribute(sentence, each.end)
            aliases[each.name] = each.alias
            yield Claim(name=each.name, kind=each.kind, fact=fact, topic=said.topic if said else "none")
