"""Every move in the game. Each is a slash command, under its class's name in snake case."""

from rules_core.game import Move
from rules_core.screenplay import (
    challenges,
    characters,
    chases,
    complications,
    corrections,
    creation,
    cutaways,
    descriptions,
    entrances,
    formats,
    growth,
    initiatives,
    milestones,
    motivations,
    movement,
    outcomes,
    reactions,
    removal,
    resources,
    rolls,
    scenes,
    sessions,
    shifts,
    solo_scenes,
    stamina,
    support,
    triggers,
    turns,
    upkeep,
)  # fmt: skip
from rules_core.screenplay.state import ScreenPlay
from rules_core.vetoes import Rewrite

FLOW: tuple[Move[ScreenPlay], ...] = (
    # Loose ends, which are tied before play goes on.
    formats.SetFormats(), Rewrite(), motivations.AgreeMotivation(), growth.Grow(),
    # Between scenes.
    milestones.LastChance(), scenes.LeadsEliminated(), characters.EnrolLead(), scenes.NextScene(), scenes.SetScene(),
    scenes.OpeningShot(), scenes.Wrap(),
    # What the last move set off.
    stamina.DecideFate(), movement.JudgeCover(), chases.FollowChase(), turns.LapseTurn(), upkeep.LapseUpkeep(),
    # A turn.
    upkeep.KeepUp(), descriptions.Describe(), rolls.CallRoll(), challenges.DeclarePotential(), rolls.Defend(),
    rolls.RollDie(), shifts.AnswerRoll(), complications.Complicate(), complications.SettleRoll(),
    reactions.DamageTrigger(), outcomes.Outcome(),
    # Between turns.
    scenes.NobodyLeft(), cutaways.NextCutaway(), turns.BeginRound(), turns.NameNext(),
)  # fmt: skip

ACTIONS: tuple[Move[ScreenPlay], ...] = (
    # On a character's turn.
    resources.Ready(), resources.Stow(), movement.Go(), movement.Dash(), movement.TakeCover(), chases.Run(),
    chases.Sprint(), support.Aid(), support.Advantage(), support.Prepare(), support.Heal(), removal.Remove(),
    removal.ShakeOff(), removal.Overcome(), triggers.SetTrigger(), reactions.HandOff(), turns.Pass(),
    descriptions.Describe(from_cover=True),
    # Out of turn.
    shifts.Shift(), shifts.Reroll(), reactions.Retaliate(), reactions.Interrupt(), reactions.Volunteer(),
    triggers.FireTrigger(), cutaways.Speak(), initiatives.Veto(), initiatives.KeyInitiative(),
    # The Director's.
    challenges.PlaceComplication(), challenges.UseHindrance(), challenges.Lock(), challenges.ForceRoll(),
    challenges.AlterSet(), triggers.PlantTrigger(), triggers.SpringTrigger(), triggers.AlterTrigger(),
    triggers.BreakTrigger(), initiatives.Deny(), entrances.BringIn(), entrances.SendOff(), movement.SetApproach(),
    chases.StartChase(), chases.EndChase(), cutaways.StartCutaways(), sessions.Rest(), scenes.Cut(),
    sessions.EndSession(), sessions.EndStory(), corrections.Correct(), corrections.CorrectPools(),
    initiatives.DenyInitiative(),
    # When the assistant directs.
    formats.ChangeFormats(), solo_scenes.ChangeScene(),
    # Sheets.
    milestones.BuySlot(), milestones.BuyStamina(), milestones.Comeback(), resources.Slot(), resources.Acquire(),
    motivations.CloseMotivation(), motivations.AddMotivation(), growth.Promote(), creation.CreateLead(),
    creation.CreateSupporting(), creation.CreateExtra(), characters.Enrol(), entrances.Retire(),
)  # fmt: skip
