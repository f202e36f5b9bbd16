"""What a capable model is told of the story: a Writer's view, with what matters most at the end."""

from collections.abc import Sequence

from assistant.director.beats import Beat
from assistant.director.desk import Desk
from assistant.director.oracle import Oracle
from assistant.director.scenes import member_of
from rules_core.results import Effect
from rules_core.table import DIRECTOR
from rules_core.views import View

RECENT_LINES = 8

_GRADES = {
    "unopposed": "No roll was needed: it works.",
    "success": "It succeeds.",
    "mixed": "It succeeds, but on the other side's terms.",
    "stalemate": "It does not succeed.",
    "failure": "It fails, and goes badly.",
}
_EFFECTS = {
    "harm": "hurt or shaken, but going on", "hindrance": "hampered", "loss": "denied a thing or a way to move",
    "belief": "made to believe something false", "relief": "helped", "fact": "changes the situation",
    "helpless": "beaten, but still there", "out": "out of the scene", "dead": "gone from the story",
}  # fmt: skip


def briefing(desk: Desk, oracle: Oracle, view: View, beat: Beat, facts: Sequence[str]) -> str:
    treatment, result = oracle.treatment, beat.result
    here = [each for each in view.characters if each.present]
    recent = [line for line in desk.file.lines(last=RECENT_LINES) if not line.secret]
    parts = {
        "Premise": treatment.premise,
        "Style": f"{treatment.genre}. {treatment.style}".strip(". "),
        "So far": "".join(f"\n  {line.speaker}: {line.text}" for line in recent),
        "Known facts": "".join(f"\n  {fact}" for fact in facts),
        "Scene": f"{view.scene.place}. Goal: {view.scene.goal}" if view.scene else "",
        "Players' characters": ", ".join(each.name for each in here if each.seat != DIRECTOR),
        "Opposition": ", ".join(f"{each.name} ({each.status})" for each in here if each.seat == DIRECTOR),
        "Rating": treatment.rating,
        "Excluded topics": ", ".join(treatment.excluded),
        "Action": f"{view.character(result.actor).name}: {result.description}",
        "Result": " ".join([_GRADES[result.grade], *(_effect(view, each) for each in result.effects)]),
    }
    return "\n".join(f"{label}: {text}" for label, text in parts.items() if text)


def wants(oracle: Oracle, view: View) -> str:
    """For the plan alone, which no player reads."""
    members = (member_of(oracle.treatment, each.name) for each in view.characters if each.present)
    return "\n".join(f"{member.name} wants: {member.want}" for member in members if member and member.want)


def _effect(view: View, effect: Effect) -> str:
    return f"{view.character(effect.who).name}: {_EFFECTS[effect.kind]}{f' ({effect.name})' if effect.name else ''}."
