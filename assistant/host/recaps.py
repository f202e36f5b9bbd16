"""Making and revising recaps, and saying who plays whom."""

from assistant.host.job_process import JobRequest
from assistant.host.seats import Seat
from assistant.recap import sessions
from assistant.recap.making import FirstVersion
from assistant.recap.pins import quotation_of
from assistant.recap.shapes import Recap, Sentence
from assistant.recordings.cast import Cast


def start(seat: Seat, source: str, speakers: int | None = None) -> None:
    """In the background. Given the number of `speakers`, their voices are told apart first."""
    seat.open.jobs.start(seat.context, JobRequest(session=source, speakers=speakers))


def make(seat: Seat, source: str | None, on_first_version: FirstVersion, *, players: bool) -> Recap:
    """Waits for the model. `on_first_version` is given a recap to show meanwhile."""
    return sessions.recap(seat.context, source, players=players, on_first_version=on_first_version)


def digest_messages(seat: Seat, source: str | None) -> list[str]:
    """The players' digest and open threads, in pieces that a chat program will take."""
    return sessions.digest_messages(seat.context, source)


def propose_cast(seat: Seat, source: str | None, *, players: bool) -> Cast:
    return sessions.propose_cast(seat.context, source, players=players)


def revise(seat: Seat, source: str, sentence: Sentence, text: str | None = None, *, strike: bool = False) -> None:
    seat.story.revise_recap(sentence, source, text=text, strike=strike)


def quotation(seat: Seat, source: str, line: int) -> Sentence:
    """A line, given its number, as a sentence that can be pinned."""
    return quotation_of(seat.story.line(line, source))


def confirm_cast(seat: Seat, source: str | None, corrections: list[tuple[str, str]], *, players: bool) -> None:
    """Keep the guessed cast, with some speakers given another character, or "director"."""
    story = seat.story
    guess, guessed = story.cast(source, players=players), story.uncast(source)
    # Somebody who speaks only in secret lines keeps the part that they were given.
    unseen = [part for part in story.cast(source).plays if part[0] not in guessed and not guess.knows(part[0])]
    director, plays = guess.director, {who.casefold(): (who, as_) for who, as_ in (*guess.plays, *unseen)}
    for who, as_ in corrections:
        if as_.casefold() in ("director", "gm", "dm"):
            plays.setdefault(director.casefold(), (director, ""))
            director = who
        else:
            plays[who.casefold()] = who, as_
            director = "" if who.casefold() == director.casefold() else director
    parts = tuple(part for who, part in plays.items() if who not in ("", director.casefold()))
    story.set_cast(Cast(director=director, plays=parts), source)
