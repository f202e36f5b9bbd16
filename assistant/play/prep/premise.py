"""A whole treatment from a player's one-line premise."""

from assistant.models.loaded import Models
from assistant.play.prep.matching import one_line
from assistant.play.prep.plotting import plot_treatment
from prompts.treatment import Treatment
from rules_core.errors import CuecardError
from rules_core.games import GAMES

LONGEST_PREMISE = 300


def check_premise(premise: str, treatment: str | None = None) -> str:
    if treatment is not None:
        raise CuecardError("A story starts from a premise or from a treatment. Leave one of them out.")
    return one_line(premise, "premise", LONGEST_PREMISE, "A disgraced cartographer hunts a city that moves")


def treatment_from(premise: str, models: Models, seed: int | None = None) -> Treatment:
    """A capable model invents it; otherwise, or if that fails, the genre tables do. No seed means any."""
    premise = check_premise(premise)
    treatment = None
    if models.capable:
        from assistant.play.prep.inventing import invent_treatment

        treatment = invent_treatment(premise, models)
    treatment = treatment or plot_treatment(premise, models, seed)
    return treatment.model_copy(update={"game": next(iter(GAMES))})
