"""The story and its scene in a few lines, for a prompt. They hold none of the treatment's secrets."""

from assistant.context import Context
from assistant.narrator.plot import Plot
from assistant.narrator.style import style_of
from assistant.text import sentences, stems
from rules_core.audience import DIRECTOR, EVERYONE

_SHORT = 160  # characters: a small model reads slowly
_FIRST_LINES = 8


def shortened(text: str, most: int = _SHORT) -> str:
    """As many whole sentences as fit, or else as many words."""
    kept = ""
    for sentence in sentences(text := " ".join(text.split())):
        if len(kept) + bool(kept) + len(sentence) > most:
            break
        kept = f"{kept} {sentence}".strip()
    return kept or text[: most + 1].rsplit(" ", 1)[0][:most]


def as_sentence(note: str) -> str:
    """Notes are often fragments."""
    return note[:1].upper() + note[1:] + "." * note[-1:].isalnum()


def setting(context: Context, *, leads: bool = True) -> str:
    """What changes least comes first, since a server reuses a prompt's start.

    A small model that is told of the `leads` writes for them.
    """
    plot, view = Plot(context), context.view(EVERYONE)
    treatment, capable = plot.treatment, context.models.capable
    premise = treatment.premise or _introduction(context, plot)
    players = (each.name for each in view.characters if each.seat != DIRECTOR and each.status != "dead")
    here = (each.name for each in view.characters if each.seat == DIRECTOR and each.present and each.status != "dead")
    parts = {
        "Rating": treatment.rating,
        "Story": ". ".join(filter(None, (treatment.title, premise if capable else shortened(premise)))),
        "Style": ". ".join(filter(None, (treatment.genre, treatment.style if capable else ""))),
        "The table's wishes": style_of(context).note,
        "The players' characters": ", ".join(players) * leads,
        "Scene": view.scene.place if view.scene else "",
        "The players' goal": view.scene.goal if view.scene and capable else "",
        "Here": ", ".join(here),
    }
    lines = [f"{label}: {kept}" for label, text in parts.items() if (kept := plot.limits.keep(text))]
    return "\n".join([f"Never mention: {', '.join(plot.limits.topics)}"] * bool(plot.limits.topics) + lines)


def _introduction(context: Context, plot: Plot) -> str:
    """A page of notes has no premise, but its first sentence mostly gives the time and place. It is the Director's."""
    page = next((each.name for each in context.sources() if each.kind == "notes"), None)
    lines = context.file.lines(page) if page and context.seat == DIRECTOR and plot.treatment.from_notes else []
    first = next((sentences(line.text)[0] for line in lines[:_FIRST_LINES] if len(line.text.split()) > 5), "")
    return (
        "" if any(len(stems(first) & stems(each.fact)) > 2 for each in plot.untold(context.view(DIRECTOR))) else first
    )
