"""A recap with the Director's secrets taken out."""

from collections.abc import Sequence

from assistant.cards.mentions import Names
from assistant.director.wording import stems
from assistant.scribe.recap.shapes import Recap
from rules_core.table import Card

_TOLD_SHARE = 0.6  # of a fact's words, which give it away


def without_secrets(recap: Recap, cards: Sequence[Card]) -> Recap:
    """Whatever names a secret card, or says most of one of its facts, goes."""
    secret = [card for card in cards if card.secret]
    names = Names(
        {card.id: (card.name, *card.aliases) for card in secret}, [card.id for card in secret if card.kind == "person"]
    )
    facts = [found for card in secret for fact in card.facts if (found := stems(fact.text))]

    def safe(text: str) -> bool:
        return not names.find(text) and all(len(fact & stems(text)) < _TOLD_SHARE * len(fact) for fact in facts)

    scenes = [
        scene.but(
            title=scene.title if safe(scene.title) else f"Scene {number}",
            present=tuple(filter(safe, scene.present)),
            introduced=tuple(filter(safe, scene.introduced)),
            summary=tuple(each for each in scene.summary if safe(each.text)),
        )
        for number, scene in enumerate(recap.scenes, 1)
    ]
    return recap.but(scenes=tuple(scenes), proposed_cards=tuple(filter(safe, recap.proposed_cards)))
