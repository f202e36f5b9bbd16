"""Keystone Project, by Mirko Biagiotti."""

from rules_core.game import Game
from rules_core.keystone.moves import ACTIONS, FLOW
from rules_core.keystone.rulebook import RULES
from rules_core.keystone.sheets import NewSheet, draft
from rules_core.keystone.solo import advise
from rules_core.keystone.state import Keystone
from rules_core.keystone.tips import TIPS
from rules_core.keystone.trials import RESULTS, odds
from rules_core.keystone.view import view

KEYSTONE = Game(
    name="keystone",
    title="Keystone Project",
    credit="Powered by Keystone Project, by Mirko Biagiotti",
    state=Keystone,
    sheet=NewSheet,
    rules=RULES,
    tips=TIPS,
    flow=FLOW,
    actions=ACTIONS,
    waiting=lambda state: state.proposal is not None,
    view=view,
    draft=draft,
    advise=advise,
    odds=odds,
    grades={name: result.grade for name, result in RESULTS.items()},
)
