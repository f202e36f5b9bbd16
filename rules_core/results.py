"""What the rules settled, in a form that is the same for every game."""

from typing import Literal

from rules_core.frozen import Frozen

# unopposed: no roll, so it works. mixed: it works, but on the other side's terms or at a cost.
Grade = Literal["unopposed", "success", "mixed", "stalemate", "failure"]

# What an action puts at stake. Every game tags its options with these, and each has the name that players are shown.
Stakes = Literal["none", "melee", "ranged", "wits", "feat"]
STAKES_LABELS: dict[str, str] = {
    "none": "No roll",
    "melee": "Attack",
    "ranged": "Ranged attack",
    "wits": "Contest of wits",
    "feat": "Risky feat",
}

# hindrance: worse at something. loss: denied a thing or a move. belief: deceived. relief: healed, freed or helped.
# fact: a player changed the situation, in the words of `name`.
# helpless: beaten but present. out: gone from the scene. dead: gone from the story.
EffectKind = Literal["harm", "hindrance", "loss", "belief", "relief", "fact", "helpless", "out", "dead"]
FATES: tuple[EffectKind, ...] = ("helpless", "out", "dead")


class Effect(Frozen):
    kind: EffectKind
    who: str
    name: str = ""
    heavy: bool = False
    fallen: int = 0  # how many of a group this harm has put down


class Result(Frozen):
    """One character's action and what came of it. An outcome must honour every result it is given."""

    actor: str
    description: str = ""
    targets: tuple[str, ...] = ()
    stakes: str = "none"  # one of Stakes
    grade: Grade = "unopposed"
    effects: tuple[Effect, ...] = ()
