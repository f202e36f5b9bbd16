"""Keystone Project, by Mirko Biagiotti."""

from rules_core.game import Game
from rules_core.keystone.actors import Enrol
from rules_core.keystone.ciaks import ChooseThreshold, Declare, NarrateCiak, ResolveCiak, RollTrial
from rules_core.keystone.rulebook import CREDIT, RULES
from rules_core.keystone.scenes import Cut, FrameScene, OpenScene
from rules_core.keystone.sheets import ActorSheet, draft
from rules_core.keystone.solo import advise
from rules_core.keystone.state import Keystone
from rules_core.keystone.trials import odds
from rules_core.keystone.view import view

__all__ = ["KEYSTONE"]

KEYSTONE: Game[Keystone] = Game(
    name="keystone",
    title="Keystone Project",
    credit=CREDIT,
    state=Keystone,
    sheet=ActorSheet,
    rules=RULES,
    flow=(
        Enrol(only_without_lead=True),
        FrameScene(),
        OpenScene(),
        ChooseThreshold(),  # ahead of Declare, so that a player finishes one declaration before the next begins
        Declare(),
        RollTrial(),
        ResolveCiak(),
        NarrateCiak(),
    ),
    actions=(Enrol(only_without_lead=False), Cut()),
    view=view,
    draft=draft,
    advise=advise,
    odds=odds,
)
