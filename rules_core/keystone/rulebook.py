"""Keystone's rules in our own words. This text derives from the book, so it is under CC BY-SA 4.0: see CREDITS.md."""

from rules_core.game import Rule
from rules_core.keystone.rolling import BOLDEST_THRESHOLD
from rules_core.keystone.sheets import AGES, PARTS
from rules_core.keystone.trials import DIFFICULTY, SIDES

CREDIT = (
    "Powered by Keystone Project (version 1.2024184), by Mirko Biagiotti, CC BY-SA 4.0: "
    "https://madmyrkos.itch.io/keystone-project"
)

RULES = {
    "actors": Rule(
        title="Actors",
        text="Players move the Protagonists and Co-Protagonists, and the Director moves Antagonists and Opponents.",
        ruling="Anyone may write a sheet, and its role decides who plays it. A Minor-role stays with its author.",
    ),
    "backstory": Rule(
        title="Backstory",
        text="A Protagonist has a Milestone each for origins, childhood, adolescence and maturity, "
        f"and starts with up to {len(AGES)} Aptitudes.",
        ruling="Those four Milestones use up the four Fiction Dice of creation, so play starts with none.",
    ),
    "aptitudes": Rule(
        title="Aptitudes",
        text=f"An Aptitude that suits the action adds 1d{SIDES} to its Trial.",
        ruling="A Trial uses one Aptitude at most.",
    ),
    "scenes": Rule(title="Scenes", text="The Director says where a Scene is, who is in it and what it is about."),
    "cut": Rule(
        title="Ending a Scene",
        text="The Director ends a Scene, or any player if the assistant directs, "
        "but once a Ciak's dice have fallen its outcome is told first.",
        house=True,
    ),
    "ciaks": Rule(
        title="Ciaks",
        text="In a Ciak each Actor declares one action, with one Trial at most, and then they all resolve together.",
        ruling="The actions are simultaneous. Each has one target at most, and a mob counts as one.",
    ),
    "trials": Rule(
        title="Trials",
        text=f"Roll 1d{SIDES}, and another for an Aptitude. Each die that shows {DIFFICULTY} or more is a success.",
    ),
    "threshold": Rule(
        title="Threshold",
        text="Before rolling, the player says how many successes the Trial needs. "
        "Meeting it earns a Fiction Die for each point above 1.",
        ruling=f"It goes up to the size of the pool, or to {BOLDEST_THRESHOLD} for a smaller pool. "
        "At 1 the action always happens, and brings no Stress.",
    ),
    "results": Rule(
        title="Results",
        text="Meeting the Threshold is Minimum, one over is Optimal (1 Fiction Die), two over is Exceptional (2). "
        "One short is Unsatisfactory and two short Debilitating (1 Stress): the action happens, at a cost. "
        "Three short is a Failure (2 Stress): it does not happen.",
        ruling="A result's Fiction Dice add to those for a raised Threshold. Only Minimum or better earns any.",
    ),
    "foes": Rule(
        title="Foes' Trials",
        text=f"A Minor-role rolls {PARTS['minor-role'].dice}d{SIDES}, an Opponent {PARTS['opponent'].dice}d{SIDES}, "
        f"and an Antagonist {PARTS['antagonist'].dice}d{SIDES} unless its sheet says otherwise. "
        "Their Threshold is 1, and they earn no Fiction Dice or Stress.",
        house=True,
    ),
}
