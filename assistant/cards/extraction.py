"""What a line of play establishes: going by its wording."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from pydantic import BaseModel

from assistant.cards.attributes import attribute
from assistant.cards.known import KnownCards
from assistant.cards.spotting import spot, states_something
from assistant.text import sentences
from rules_core.table import CardKind, Topic


class Claim(BaseModel):
    name: str
    kind: CardKind
    fact: str
    topic: Topic


class Contradiction(BaseModel):
    card: str
    fact: str
    quote: str


@dataclass
class Noticed:
    claims: list[Claim] = field(default_factory=list)
    aliases: dict[str, str] = field(default_factory=dict)
    contradictions: list[Contradiction] = field(default_factory=list)


def notice(known_cards: KnownCards, text: str, speaker: str, *, by_assistant: bool) -> Noticed:
    noticed = Noticed()
    for sentence in sentences(text):
        noticed.claims += _by_wording(known_cards, sentence, speaker, noticed.aliases, by_assistant=by_assistant)
    return noticed


def _by_wording(
    known_cards: KnownCards, sentence: str, speaker: str, aliases: dict[str, str], *, by_assistant: bool
) -> Iterator[Claim]:
    fact = f"{speaker}: {sentence}" if speaker else sentence
    known = known_cards.mentioned(sentence, speaker)
    for mention in known:
        said, card = attribute(sentence, mention.end), known_cards.cards[mention.id]
        # A small model's flourishes are not worth keeping.
        if not by_assistant and (said or states_something(sentence, mention.end)):
            yield Claim(name=card.name, kind=card.kind, fact=fact, topic=said.topic if said else "none")
    characters = known_cards.character_names.find(sentence)
    for each in spot(sentence, speaker):
        if known_cards.card_names.of(each.name) or (by_assistant and not _is_a_name(each.name, sentence[: each.start])):
            continue
        # A sheet capitalises "Loses her temper", and a line may quote that anywhere.
        if " " not in each.name and any(
            sentence.startswith(phrase, each.start) for phrase in known_cards.sheet_phrases
        ):
            continue
        if not any(other.start < each.end and each.start < other.end for other in characters):
            said = attribute(sentence, each.end)
            aliases[each.name] = each.alias
            yield Claim(name=each.name, kind=each.kind, fact=fact, topic=said.topic if said else "none")


def _is_a_name(name: str, before: str) -> bool:
    """A small model capitalises titles and oaths, as in "the Earl of Nowhere"."""
    return name[0].isupper() and (" " in name or not before.casefold().endswith(("the ", " of ", "my ")))
