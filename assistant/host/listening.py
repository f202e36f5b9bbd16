"""Recording a session as it is played."""

from typing import Any

from assistant.host.job_process import JobRequest
from assistant.host.seats import Seat
from rules_core.errors import CuecardError


def start(seat: Seat) -> dict[str, Any]:
    """Start or take over the listening. Returns the `take` and the place, `at`, to send sound with."""
    return seat.open.listen().hand_over()


def record(seat: Seat, take: str, at: int, sound: bytes, *, pausing: bool) -> None:
    if (microphone := seat.open.microphone) is None:
        raise CuecardError("That session has ended. Start listening again for another.")
    microphone.record(take, at, sound, pausing=pausing)


def mark(seat: Seat) -> None:
    """Make a moment of what has just been said."""
    if (microphone := seat.open.microphone) is None:
        raise CuecardError("Nothing is being listened to. Start listening, or pin the line in its session's recap.")
    microphone.session.mark()


def end(seat: Seat) -> str:
    """Write down the rest, and start the recap. Returns the session's name."""
    story = seat.open
    if (microphone := story.microphone) is None:
        raise CuecardError("That session has already ended. Find it among the story's recordings.")
    said = microphone.finish()
    story.microphone = None
    story.revision += 1
    if not said:
        raise CuecardError("No speech was heard, so no session was kept. Check the microphone, and listen again.")
    story.jobs.start(story.context, JobRequest(session=microphone.session.name))
    return microphone.session.name
