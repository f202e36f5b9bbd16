"""The ladder of steps, and everything that moves a character up or down it."""

from rules_core.screenplay.sheets import Resource
from rules_core.screenplay.state import Character, Mark, Roll, ScreenPlay, Turn

DICE = (4, 6, 8, 10, 12)
TOP_STEP = len(DICE) - 1
HARDEST = 11
NO_POTENTIAL = "none"

BANDS = ("Melee", "Close", "Far", "Impossible")
THROWN = 1
IMPOSSIBLE = 3
DETAILS_PER_BAND = 3  # in a chase


def die(step: int) -> tuple[int, int]:
    """The sides and the flat modifier at a step. Steps off either end of the ladder are flat."""
    on_ladder = min(max(step, 0), TOP_STEP)
    return DICE[on_ladder], step - on_ladder


def difficulty(step: int) -> int:
    return min(max(1 + 2 * step, 1), HARDEST)


def details(step: int) -> int:
    return min(max(step, 0), TOP_STEP) + 1


def die_name(sides: int, flat: int = 0) -> str:
    return f"d{sides}{flat:+}" if flat else f"d{sides}"


def penalised_step(character: Character, potential: str) -> int:
    if potential == NO_POTENTIAL:
        return 0
    penalties = sum(each.kind == "penalty" and each.on == potential for each in character.complications)
    return max(character.potentials[potential].step - penalties, 0)


def has_advantage(state: ScreenPlay, who: str, kind: str) -> bool:
    return any(
        kept.kind == kind and who in kept.on for giver in state.in_play() for kept in state.stance(giver.id).upkeep
    )


def ongoing_step(state: ScreenPlay, who: str, potential: str) -> int:
    """A potential's step with penalties and advantages, the only modifiers that also change its details."""
    return penalised_step(state.cast[who], potential) + has_advantage(state, who, "step")


def band(state: ScreenPlay, one: str, other: str) -> int:
    gap = abs(state.stance(one).spot - state.stance(other).spot)
    return min(gap // DETAILS_PER_BAND if state.here.chase else gap, IMPOSSIBLE)


def usable_resources(character: Character) -> dict[str, Resource]:
    denied = {each.on for each in character.complications if each.kind == "restriction"}
    return {key: each for key, each in character.resources.items() if each.bonus != "unslotted" and key not in denied}


def is_ready(state: ScreenPlay, who: str, resource: str) -> bool:
    return state.cast[who].resources[resource].kind != "prop" or resource in state.stance(who).readied


def resource_in_hand(state: ScreenPlay, turn: Turn) -> Resource | None:
    resource = usable_resources(state.cast[turn.actor]).get(turn.resource)
    return resource if resource and is_ready(state, turn.actor, turn.resource) else None


def roll_modifiers(state: ScreenPlay, turn: Turn, roll: Roll) -> dict[str, int]:
    """The steps that apply to this roll alone, by reason."""
    stance, resource = state.stance(turn.actor), resource_in_hand(state, turn)
    targets = [mark.target for mark in roll.marks if mark.target]
    furthest = max((band(state, turn.actor, target) for target in targets), default=0)
    modifiers = {
        "resource": int(resource is not None and (resource.bonus == "step" or turn.combined)),
        "aid": stance.aided,
        "preparing": 0 if roll.unprepared else stance.prepared,
        "role": sum(state.cast[turn.actor].roles[index].steps for index in turn.roles),
        "several targets": -max(len(targets) - 1, 0),
        "long range": -max(furthest - (resource.reach if resource else THROWN), 0) if roll.manner == "ranged" else 0,
        "Director": roll.steps,
    }
    return {reason: steps for reason, steps in modifiers.items() if steps}


def rolled_die(state: ScreenPlay, turn: Turn, roll: Roll) -> tuple[int, int]:
    step = ongoing_step(state, turn.actor, turn.potential)
    if state.formats and state.formats.building and not turn.fired and turn.details < details(step):
        step = turn.details - 1
    sides, flat = die(step + sum(roll_modifiers(state, turn, roll).values()))
    potential = state.cast[turn.actor].potentials.get(turn.potential)
    return sides, flat + (potential.flat if potential else 0)


def damage_bonus(state: ScreenPlay, turn: Turn) -> tuple[int, bool]:
    """What the roller adds to damage, and whether an explosion adds a d4 more."""
    resource = resource_in_hand(state, turn)
    bonus = has_advantage(state, turn.actor, "damage") + sum(
        state.cast[turn.actor].roles[index].damage for index in turn.roles
    )
    if resource and (resource.bonus == "damage" or turn.combined):
        return bonus + resource.damage, resource.explosive
    return bonus, False


def defence(state: ScreenPlay, who: str, potential: str, resource: str, roles: tuple[int, ...] = ()) -> int:
    """The Difficulty that a target sets against the roll being made."""
    step = ongoing_step(state, who, potential) + state.roll.guard
    step += bool(resource) and state.cast[who].resources[resource].bonus == "step"
    step += sum(state.cast[who].roles[index].steps for index in roles)
    if not state.roll.exposed:
        step += state.stance(who).cover or 0
    return difficulty(step)


def reading(total: int, mark: Mark) -> tuple[bool, bool]:
    """Whether a total is effective against a mark, and whether it is even."""
    assert mark.difficulty is not None
    return total >= mark.difficulty, total % 2 == 0


def reading_name(effective: bool, even: bool) -> str:
    return f"{'effective' if effective else 'ineffective'}, {'even' if even else 'odd'}"
