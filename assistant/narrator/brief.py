"""What code tells a narrator about one piece of prose."""

from dataclasses import dataclass
from typing import Literal

from assistant.narrator.plot import Secret
from assistant.narrator.reading import Kind
from prompts.phrases import phrase
from rules_core.audience import DIRECTOR
from rules_core.results import Result
from rules_core.views import View


@dataclass(frozen=True)
class Act:
    """One character's action with its result, and how it was read."""

    result: Result
    kind: Kind
    listener: str | None = None  # the id of the character that it was said to


@dataclass(frozen=True)
class Brief:
    job: Literal["outcome", "opening", "action", "twist", "epilogue"]
    view: View  # as the whole table sees it
    request: str  # what has happened, in the words that the scene's history will keep
    directions: tuple[str, ...] = ()  # for this telling alone
    given: str = ""  # the treatment's own text for this moment
    plain: str = ""  # what the rules have to say, if there is no model
    acts: tuple[Act, ...] = ()
    due: tuple[Secret, ...] = ()  # secrets that must be told
    actor: str = ""  # the name of the Director's character who acts
    replaces: int | None = None  # the id of a line that is being told again, and that the narrator must not see
    suggested: bool = False  # one of several to choose from
    note: str = ""  # what the player wants changed

    @property
    def written(self) -> str:
        """What the treatment has to say here."""
        clues = " ".join(each.fact for each in self.due)
        label = phrase("labels", "missed") * bool(clues and self.job == "opening")
        return " ".join(filter(None, (label, clues, self.given)))

    @property
    def players_act(self) -> Act | None:
        return next((each for each in self.acts if self.view.character(each.result.actor).seat != DIRECTOR), None)
