"""ScreenPlay, by Todd Crapper."""

from rules_core.game import Game
from rules_core.screenplay import (
    characters,
    complications,
    descriptions,
    formats,
    outcomes,
    rolls,
    scenes,
    shifts,
    stamina,
    turns,
    upkeep,
)
from rules_core.screenplay.odds import odds
from rules_core.screenplay.rulebook import RULES
from rules_core.screenplay.seen import view
from rules_core.screenplay.sheets import CharacterSheet
from rules_core.screenplay.solo import advise
from rules_core.screenplay.state import ScreenPlay

SCREENPLAY = Game(
    name="screenplay",
    title="ScreenPlay",
    credit="ScreenPlay © 2016 Todd Crapper, CC BY 4.0.",
    state=ScreenPlay,
    sheet=CharacterSheet,
    rules=RULES,
    flow=(
        formats.SetFormats(),
        scenes.LeadsEliminated(),
        characters.EnrolLead(),
        scenes.NextScene(),
        scenes.SetScene(),
        scenes.OpeningShot(),
        scenes.Wrap(),
        stamina.DecideFate(),
        turns.LapseTurn(),
        upkeep.LapseUpkeep(),
        upkeep.KeepUp(),
        descriptions.Describe(),
        rolls.CallRoll(),
        rolls.Defend(),
        rolls.RollDie(),
        shifts.AnswerRoll(),
        complications.Complicate(),
        complications.SettleRoll(),
        outcomes.Outcome(),
        scenes.NobodyLeft(),
        turns.BeginRound(),
        turns.NameNext(),
    ),
    actions=(turns.Pass(), shifts.Shift(), shifts.Reroll(), scenes.Cut(), characters.Enrol()),
    view=view,
    draft=characters.draft,
    advise=advise,
    odds=odds,
)
