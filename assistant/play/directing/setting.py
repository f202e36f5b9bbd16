"""The story and its scene in a few lines, for a prompt. They hold only what the whole table knows."""

from assistant.context import Context
from assistant.narrator.plot import Plot
from assistant.narrator.style import style_of
from assistant.text import sentences
from rules_core.audience import DIRECTOR, EVERYONE

_SHORT = 160  # characters: a small model reads slowly


def shortened(text: str, most: int = _SHORT) -> str:
    """As many whole sentences as fit, or else as many words."""
    kept = ""
    for sentence in sentences(text := " ".join(text.split())):
        if len(kept) + len(sentence) > most:
            break
        kept = f"{kept} {sentence}".strip()
    return kept or text[: most + 1].rsplit(" ", 1)[0]


def setting(context: Context) -> str:
    """What changes least comes first, since a server reuses a prompt's start."""
    plot, view = Plot(context), context.view(EVERYONE)
    treatment, capable = plot.treatment, context.models.capable
    leads = (each.name for each in view.characters if each.seat != DIRECTOR and each.status != "dead")
    here = (each.name for each in view.characters if each.seat == DIRECTOR and each.present and each.status != "dead")
    parts = {
        "Rating": treatment.rating,
        "Story": treatment.premise if capable else shortened(treatment.premise),
        "Style": ". ".join(filter(None, (treatment.genre, treatment.style if capable else ""))),
        "The table's wishes": style_of(context).note,
        "The players' characters": ", ".join(leads),
        "Scene": view.scene.place if view.scene else "",
        "The players' goal": view.scene.goal if view.scene and capable else "",
        "Here": ", ".join(here),
    }
    lines = [f"{label}: {kept}" for label, text in parts.items() if (kept := plot.limits.keep(text))]
    return "\n".join([f"Never mention: {', '.join(plot.limits.topics)}"] * bool(plot.limits.topics) + lines)
