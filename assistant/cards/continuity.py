"""Warnings that a line goes against the story. Each rests on something exact, and none stops play."""

import re
from collections.abc import Iterator, Sequence

from assistant.cards.attributes import DEAD, LASTING, Attribute, attribute
from assistant.cards.extraction import Contradiction
from assistant.cards.known import KnownCards
from assistant.happenings import Happening
from assistant.text import sentences
from rules_core.table import Card, Fact

_CLAUSE_START = re.compile(r"(^\W*|[,;] |\b(and|as|but|while|then) )(the )?$", re.I)
_DEEDS = (
    "walk|run|step|say|shout|whisper|draw|grab|attack|swing|shoot|open|take|give|hand|nod|smile|laugh|climb|follow"
    "|help|throw|pull|arrive|enter|wave|answer|ask|tell|speak|stand|lunge|charge|join|lead|point|knock|come|call"
)
_ACTS = re.compile(rf" (?:\w+ly )?(?:{_DEEDS})s?\b")
_GONE = {"dead": "is gone from the story", "out": "is out of this scene"}


def by_wording(known_cards: KnownCards, text: str, speaker: str) -> Iterator[Happening]:
    for warning in dict.fromkeys(
        each for sentence in sentences(text) for each in _in_sentence(known_cards, sentence, speaker)
    ):
        yield Happening(type="continuity", text=warning)


def by_model(known_cards: KnownCards, text: str, found: Sequence[Contradiction]) -> Iterator[Happening]:
    """A model's finding counts only if it really quotes both lines."""
    for each in found:
        card = known_cards.cards.get(known_cards.card_names.of(each.card) or "")
        if card and each.quote.strip() and each.quote in text and each.fact.strip():
            for fact in (fact for fact in card.facts if fact.current and each.fact in fact.text):
                yield Happening(type="continuity", text=_clash(known_cards, card, fact, each.quote))


def _in_sentence(known_cards: KnownCards, sentence: str, speaker: str) -> Iterator[str]:
    for who in known_cards.character_names.find(sentence):
        character = known_cards.characters[who.id]
        if character.status in _GONE and _acts(sentence, who.start, who.end):
            yield f"{character.name} {_GONE[character.status]}, but acts in “{sentence}”"
    for mention in known_cards.mentioned(sentence, speaker):
        card, now = known_cards.cards[mention.id], attribute(sentence, mention.end)
        for fact, before in _attributes(known_cards, card):
            revived = before == ("life", DEAD) and _acts(sentence, mention.start, mention.end)
            if revived or (now and now.topic == before.topic and now.topic in LASTING and now != before):
                yield _clash(known_cards, card, fact, sentence)


def _attributes(known_cards: KnownCards, card: Card) -> Iterator[tuple[Fact, Attribute]]:
    latest = {}
    for fact in (each for each in card.facts if each.current):
        for mention in known_cards.mentioned(fact.text, fact.text.partition(": ")[0]):
            if mention.id == card.id and (said := attribute(fact.text, mention.end)):
                latest[said.topic] = fact, said
    yield from latest.values()


def _acts(sentence: str, start: int, end: int) -> bool:
    return bool(_CLAUSE_START.search(sentence[:start]) and _ACTS.match(sentence, end))


def _clash(known_cards: KnownCards, card: Card, fact: Fact, quote: str) -> str:
    return f"“{quote}” goes against the card {card.name} (final say: {known_cards.owner(card.id)}): “{fact.text}”"
