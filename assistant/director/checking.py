"""Step 6, check: whether a sentence may be shown."""

import re

from assistant.director.planning import Beat
from assistant.director.wording import stems
from rules_core.table import DIRECTOR
from rules_core.views import View


def fault(sentence: str, beat: Beat, view: View) -> str | None:
    """Why a sentence cannot be shown, or None if it can."""
    if re.search(r"\d", sentence) and not re.search(r"\d", beat.text):
        return "states numbers"
    if re.search(r"\b(I|you)\b", re.sub(r'"[^"]*"', "", sentence), re.I):
        return "acts for a player"
    for character in view.characters:
        name = "|".join(re.escape(part) for part in character.name.split() if stems(part))
        subject = name and re.search(
            rf"(^|[,;] |\b(and|as|but|while|when) )(the )?({name})( ({name}))* \w", sentence, re.I
        )
        if subject and character.seat != DIRECTOR:
            return "acts for a player"
        if subject and character.status in ("out", "dead") and character.name.casefold() not in beat.text.casefold():
            return "revives the removed"
    return None


def tells(text: str, beat: Beat) -> bool:
    """Whether prose carries its beat."""
    wanted = stems(beat.text)
    return 2 * len(wanted & stems(text)) >= len(wanted)
