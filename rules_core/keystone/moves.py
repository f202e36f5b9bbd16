"""Every move in the game. Each is a slash command, under its class's name in snake case."""

from rules_core.game import Move
from rules_core.keystone import (
    actors,
    ciaks,
    consent,
    consequences,
    corrections,
    death,
    declarations,
    episodes,
    group,
    growth,
    keystones,
    protections,
    recovery,
    rolling,
    scenes,
    sequences,
    subplots,
    wounds,
)  # fmt: skip
from rules_core.keystone.state import Keystone
from rules_core.vetoes import Rewrite

FLOW: tuple[Move[Keystone], ...] = (
    # Loose ends, which are tied before play goes on.
    episodes.AgreeOptions(), consent.Consent(), Rewrite(), death.DecideDeath(), death.Mourn(), subplots.TakeAspect(),
    subplots.OpenSubplot(), subplots.HeedAspect(),
    # Between Scenes.
    episodes.NextScene(), actors.EnrolLead(), recovery.LastHope(), scenes.FrameScene(), scenes.OpenScene(),
    scenes.ConfirmCut(), scenes.Untreated(), scenes.StrikeScene(), scenes.EmptyStage(),
    # Declaring. A player finishes one declaration before the next begins.
    declarations.Spread(), rolling.ChooseThreshold(), declarations.Declare(),
    # Resolving. Every die falls before any wound, so a felled Actor's Trial still counts.
    rolling.SpendStress(), rolling.RollTrial(), rolling.SecondChance(), rolling.SettleTrial(), protections.Protect(),
    wounds.TakeWound(), wounds.Escalate(), consequences.Treat(), consequences.CounterEffect(),
    consequences.UseSpecialEffect(), consequences.PickSetback(), ciaks.ResolveCiak(), ciaks.NarrateCiak(),
)  # fmt: skip

ACTIONS: tuple[Move[Keystone], ...] = (
    # In a Scene.
    keystones.FixKeystone(), sequences.Narrate(), declarations.FirstAid(), declarations.Pass(), rolling.GiveIn(),
    group.UseGroup(), wounds.Downgrade(), consequences.EndEffect(), subplots.SuggestKeystone(), scenes.BringIn(),
    declarations.Veto(),
    # The Director's.
    keystones.PlotTwist(), declarations.RuleOnTrial(), sequences.StartAction(), sequences.EndAction(),
    scenes.SendOff(), scenes.Cut(), episodes.EndEpisode(), episodes.EndSeries(), episodes.EndStory(),
    subplots.CloseSubplot(), declarations.Declare(directed=True), corrections.Correct(), corrections.CorrectPools(),
    keystones.FixOpening(), keystones.FixDevelopment(),
    # When the assistant directs.
    episodes.ChangeOptions(),
    # Recovery.
    recovery.HealCrippling(), recovery.HealCritical(), recovery.Rescue(), recovery.RescueFoe(), recovery.LetDie(),
    recovery.Repair(), recovery.ClearAggravating(), recovery.TakeCognitiveWound(), actors.Succeed(), actors.Bequeath(),
    # Sheets.
    growth.Learn(), growth.AddMilestone(), growth.GainItem(), growth.Recast(), group.FoundGroup(), group.GrowGroup(),
    subplots.StartSubplot(), actors.HandOver(), actors.CreateLead(), actors.CreateActor(), actors.Enrol(),
)  # fmt: skip
