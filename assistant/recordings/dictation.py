"""One spoken line of play, as text."""

from pathlib import Path

from assistant.context import Context


def dictate(context: Context, recording: Path, seat: str) -> str:
    """The names that the seat knows steer recognition."""
    from assistant.recordings.speech.transcriber import transcriber_of

    names = [character.name for character in context.view(seat).characters if character.present]
    names += [card.name for card in reversed(context.file.cards(seat))]
    return transcriber_of(context.models).say(recording, names)
