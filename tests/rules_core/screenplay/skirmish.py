"""A lead and a foe in a scene, and the few things that tests keep doing with them."""

from rules_core import view

LEAD, FOE = "c1", "c2"


def skirmish(sitting, *, lead=None, foe=None, kind="action", challenges=1, milestones=0, **formats):
    table = sitting(**formats)
    table.enrol(**lead or {})
    table.enrol(**{"type": "supporting", **(foe or {})})
    table.do("correct_pools", why="Set up", challenges=challenges, w1=milestones)
    table.open_scene(kind=kind)
    return table


def turn_of(table, who):
    """Skip turns until this character is describing."""
    for _ in range(20):
        table.until("describe", "name_next")
        if table.pending.move == "name_next":
            offered = [option.value for option in table.pending.fields[0].options if not option.price]
            table.do("name_next", who=who if who in offered else offered[0])
        elif table.pending.actor == who:
            return
        else:
            table.do("pass")
    raise AssertionError(f"{who} never had a turn.")


def attack(table, who, target, face, **description):
    """Roll against the target's best defence, and stop as the die lands."""
    turn_of(table, who)
    table.do("describe", targets=[target], stakes="melee", faces=[face], **description)
    while table.dice.faces:
        table.do(table.pending.move)


def land(table, kind, **values):
    table.until("complicate")
    table.do("complicate", kind=kind, **values)


def fell(table, who, by, fate, **values):
    table.do("correct", actor=who, why="Set up", stamina=1)
    attack(table, by, who, 8)
    land(table, "damage")
    table.do("decide_fate", fate=fate, **values)
    table.do("outcome")


def cut(table, **achieved):
    table.do("cut")
    table.do("wrap", **achieved)


def options(decision, name):
    return [option.value for field in decision.fields if field.name == name for option in field.options]


def sheet(table, who):
    return view(table.state, "director").character(who)


def stamina(table, who):
    return sheet(table, who).meters[0].value


def staminas(table):
    return stamina(table, LEAD), stamina(table, FOE)


def ratings(table, who):
    return [each.rating for each in sheet(table, who).traits if each.heading == "Potentials"]


def milestones(table):
    return view(table.state, "w1").pools[0].value


def challenges(table):
    return view(table.state, "w1").pools[-1].value
