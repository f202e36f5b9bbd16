"""What the Director's characters do about the players: most often, nothing violent."""

import re
from typing import Any

from assistant.context import Context
from assistant.narrator.brief import Act, Brief
from assistant.narrator.history import scene_entries
from assistant.narrator.plot import Plot
from assistant.narrator.reading import ATTACKS, REQUESTS, SPEECH, Reading
from assistant.narrator.rulings import sole_lead, won
from assistant.play.moves import stakes_of
from assistant.text import capitalised
from prompts.phrases import phrase
from rules_core.audience import DIRECTOR
from rules_core.decisions import Choice, Command, Decision
from rules_core.pacing import ATTACK, FEAT, FLEEING, LEAVING, PRESS, RESPONSE, THREATENING, WAIT, companion_mark
from rules_core.views import CharacterView, View

_FIGHT = "fight"  # marks: whether blows have been struck since the last truce,
_TENSION = "tension"  # how far the opposition has been ignored or provoked,
WARNING = "warning"  # and whether the coming outcome warns the player

CALM = {FLEEING: 0, _FIGHT: 0, _TENSION: 0, WARNING: 0, RESPONSE: WAIT}
_WARNS_AT, _ATTACKS_AT, _PRESSES_AT = 3, 4, 6


def hostile(plot: Plot, view: View) -> list[CharacterView]:
    here = (each for each in view.characters if each.present and each.seat == DIRECTOR and each.status == "active")
    unfriendly = (each for each in here if not plot.marks.get(companion_mark(each.id)))
    return [each for each in unfriendly if not ((member := plot.member(each)) and member.peaceful)]


def marks_after_reading(plot: Plot, view: View, reading: Reading) -> dict[str, int]:
    """A hostile character warns before it attacks, and peaceable speech is always heard out."""
    fight, before, foes = plot.marks.get(_FIGHT, 0), plot.marks.get(_TENSION, 0), hostile(plot, view)
    peaceable = reading.kind in (*SPEECH, "leave") and reading.kind != "threaten"
    tension = before if peaceable else before + 1 + (reading.kind in ("threaten", "steal"))
    warns = bool(foes) and not fight and before < _WARNS_AT <= tension
    if reading.kind in ATTACKS:
        response = ATTACK
    elif reading.response:
        response = {"wait": WAIT, "press": PRESS, "attack": ATTACK}[reading.response]
        response = min(response, PRESS) if peaceable and not fight else response
    elif peaceable or warns:
        response = WAIT
    elif fight or (foes and tension >= _ATTACKS_AT):
        response = ATTACK
    else:
        response = PRESS if tension >= _PRESSES_AT else WAIT
    return {
        RESPONSE: response,
        _FIGHT: int(fight or response == ATTACK),
        _TENSION: 0 if response == PRESS else tension,
        WARNING: int(warns and response == WAIT and not reading.response),
        LEAVING: int(reading.kind == "leave"),
        FLEEING: int(reading.kind == "leave" and bool(fight and foes)),
        THREATENING: int(reading.kind == "threaten"),
        FEAT: int(reading.kind == "feat" or (reading.kind in (*REQUESTS, "steal") and reading.target is None)),
    }


def marks_after_outcome(view: View, act: Act) -> dict[str, int]:
    """Winning somebody over ends a fight, and an invitation makes a companion of anyone but a villain."""
    if act.kind not in REQUESTS or not act.result.targets or act.result.grade == "unopposed" or not won(act.result):
        return {WARNING: 0}
    invited = (each for each in view.characters if act.kind == "invite" and each.id in act.result.targets)
    return CALM | {companion_mark(each.id): 1 for each in invited if each.seat == DIRECTOR}


def action(context: Context, view: View, decision: Decision, command: Command) -> tuple[Brief, dict[str, Any]]:
    """The brief for a description by one of the Director's characters, and the answers that go with it, by role."""
    assert decision.actor is not None
    plot, actor = Plot(context), view.character(decision.actor)
    aimed, stakes, approach = (decision.field(role) for role in ("target", "stakes", "approach"))
    target = next((view.character(who) for who in (command.values.get(aimed.name, ()) if aimed else ())), None)
    manner, member, lines = stakes_of(decision, command), plot.member(actor), scene_entries(context)
    open_to_it = {}
    if isinstance(stakes, Choice) and manner != "none":
        open_to_it = {option.tag: option.value for option in stakes.fitting(decision.with_defaults(command.values))}
    own = [
        each for each in (member.moves if member else ()) if each.stakes in open_to_it and plot.limits.allow(each.text)
    ]
    # Somebody who has only ever used words goes on using them.
    own = [each for each in own if (each.stakes == "wits") == (manner == "wits")] or own * (manner != "wits")
    answers: dict[str, Any] = {}
    given = ""
    made = sum(each.data.get("actor") == actor.id for each in lines)
    if own and all(each.stakes == "wits" for each in own):
        manner, answers["stakes"] = "wits", open_to_it["wits"]
    # A model takes over when the treatment's moves have all been made.
    if own and target and (made < len(own) or not context.models.chosen):
        move = own[made % len(own)]
        # "You" cannot stand before a verb that was written for a name.
        you = (
            target.id == sole_lead(view)
            and context.models.chosen
            and not re.search(r"\{lead\} \w*[^s\W]s\b", move.text)
        )
        text = move.text.replace("{lead}'s", "your").replace("{lead}", "you") if you else move.text
        given, manner = plot.fill(text, view, actor.name, target.name), move.stakes
        answers["stakes"] = open_to_it[manner]
        fitting = approach.options if move.trait and isinstance(approach, Choice) else ()
        if named := [each.value for each in fitting if each.label.startswith(move.trait)]:
            answers["approach"] = named[0]
    job = {"ranged": "melee"}.get(manner, manner) if target else "other"
    names = {"actor": actor.name, "target": target.name if target else ""}
    plain = "" if given else capitalised(phrase("attempts", job, **names))
    if target and target.id == sole_lead(view):
        names["target"] = "you"
    # Where actions happen at once, the player's has no outcome yet.
    declared = [
        f"Player: {each.data['text']}"
        for each in lines[-1:]
        if each.data["kind"] == "description" and each.data["seat"] != DIRECTOR
    ]
    request = "\n".join([*declared, phrase("requests", "action", actor=actor.name)])
    return Brief("action", view, request, (phrase("jobs", job, **names),), given, plain, actor=actor.name), answers
