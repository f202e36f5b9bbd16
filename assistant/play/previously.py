"""What a returning player needs to hear first."""

from assistant.context import Context
from assistant.happenings import Happening

MOST_FACTS = 4


def previously(context: Context) -> list[Happening]:
    """The latest things established, and where matters stand. Nothing, for a story that has barely begun."""
    view = context.view(context.seat)
    facts = {
        fact.line: fact.text
        for card in context.file.cards(context.writer)
        for fact in card.facts
        if fact.current and fact.line
    }
    if not facts and not view.scenes_played:
        return []
    lines = [f"Previously, on {context.treatment.title or 'this story'}:"]
    lines += [facts[line] for line in sorted(facts)[-MOST_FACTS:]]
    if view.scene:
        lines.append(f"Now, in scene {view.scene.number}: {view.scene.place}. Goal: {view.scene.goal}")
    return [Happening(type="previously", text=line) for line in lines]
