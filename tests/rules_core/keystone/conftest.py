from functools import partial, reduce

import pytest

from rules_core import decide, evolve
from rules_core.errors import Refusal
from rules_core.keystone.rolling import TrialRolled, TrialSettled
from rules_core.keystone.sheets import AGES
from rules_core.table import DIRECTOR
from tests.rules_core.sitting import Sitting


class KeystoneSitting(Sitting):
    def enrol(self, role="protagonist", benefits=(), seat=None, **sheet):
        """Add an Actor and give its id. Up to four `benefits` become the Conditions of its one Aptitude, a1."""
        conditions = [{"name": f"Condition {n}", "benefit": benefit} for n, benefit in enumerate(benefits, 1)]
        plain = {"name": f"Actor {self.state.enrolled + 1}", "role": role}
        if conditions:
            plain["aptitudes"] = [{"name": "An Aptitude", "conditions": conditions}]
        if role == "protagonist":
            modifiers = ["aptitude"] * len(conditions) + ["fiction_dice"] * len(AGES)
            plain["backstory"] = [{"fact": a, "age": a, "modifier": m} for a, m in zip(AGES, modifiers, strict=False)]
        self.do("enrol", seat=seat or ("w1" if "protagonist" in role else DIRECTOR), sheet=plain | sheet)
        return f"c{self.state.enrolled}"

    def give(self, actor, **counts):
        """Set fiction_dice, stress, crippling or critical, between Ciaks."""
        self.do("correct", actor, why="Setting up", **counts)

    def open_scene(self, sequence="action", **scene):
        """Set a Scene with everyone who is fit in it, and open it."""
        cast = [actor.id for actor in self.state.living if actor.status == "active"]
        self.do("frame_scene", **{"place": "A place", "goal": "A goal", "cast": cast, "sequence": sequence, **scene})
        self.do("open_scene")

    def attempt(self, *faces, by="c1", at=None, threshold=None, **declaration):
        """One Actor tries a feat, or attacks `at`, and the rest hold back. `faces` must be the whole pool."""
        self.dice.faces += faces
        plain = {"stakes": "melee", "target": [at]} if at else {"stakes": "feat"}
        plain["aptitude"] = "a1" if self.actor(by).sheet.aptitudes else "none"
        self.do("declare", by, **plain | declaration)
        if self.pending.move == "spread":
            self.do("spread")
        if self.pending.move == "choose_threshold":
            self.do("choose_threshold", **({"threshold": str(threshold)} if threshold else {}))
        self.hold_back()
        assert not self.dice.faces or self.pending.move == "spend_stress", "The pool had fewer dice."

    def hold_back(self):
        """Whoever has not declared in this Ciak passes."""
        number = self.state.ciak.number
        while self.pending.move == "declare" and self.state.ciak.number == number:
            self.do("pass", self.pending.actor)

    def finish(self):
        """Take defaults to the end of the Ciak, and give the results that its outcome had to honour."""
        self.until("narrate_ciak")
        results = self.pending.results
        self.do("narrate_ciak")
        return results

    def play(self, *faces, **attempt):
        self.attempt(*faces, **attempt)
        return self.finish()

    def strike(self, steps, by="c2", at="c1"):
        """An Antagonist lands a wound that many steps above the lightest, up to the victim's first choice."""
        self.attempt(*[9] * (steps + 1), *[2] * (3 - steps), by=by, at=at)
        if self.pending.move == "escalate":
            self.do("escalate")

    def wound(self, steps, **who):
        self.strike(steps, **who)
        return self.finish()

    def agreed(self, move, actor=None, seat="w1", **values):
        """Make a move, with the consent of everyone who is asked."""
        self.do(move, actor, seat, **values)
        while self.pending.move == "consent":
            self.do("consent")

    def hand(self, move, actor, to, **values):
        """Make a move that has a field called `seat`."""
        events = decide(self.state, self.offer(move, actor).answer(seat=to, **values), self.dice)
        self.state = reduce(evolve, events, self.state)

    def fell(self, fate="down", who="c1", by="c2"):
        """An Antagonist deals a Mortal wound, as a third Critical one."""
        self.give(who, critical=2)
        self.strike(2, by=by, at=who)
        self.until("decide_death")
        self.do("decide_death", fate=fate)
        return self.finish()

    def fix(self, seat="w1", **values):
        self.agreed("fix_keystone", seat=seat, **{"name": "A Keystone", "fact": "It is so.", **values})

    def cut(self, **who):
        """End the Scene as if it had had the Trial that an Action Sequence needs."""
        self.state = self.state.with_scene(trials=1)
        return self.do("cut", **who)

    def next_scene(self):
        self.cut()
        self.open_scene()

    def end_episode(self):
        if self.state.scene:
            self.cut()
        self.do("end_episode")

    def refuses(self, move, actor=None, seat=None, **values):
        """Whether the move is refused. One that is not refused is made."""
        try:
            self.do(move, actor, seat, **values)
        except Refusal:
            return True
        return False

    def choices(self, field, move=None, **who):
        decision = self.offer(move, **who) if move else self.pending
        return [option.value for each in decision.fields if each.name == field for option in each.options]

    def actor(self, who="c1"):
        return self.state.actors[who]

    def wounds(self, who="c1"):
        actor = self.actor(who)
        held = {"scratch": actor.scratches, "crippling": actor.crippling, "critical": actor.critical}
        return {name: count for name, count in (held | {"mortal": int(actor.status != "active")}).items() if count}

    def last(self, kind):
        return next(event for event in reversed(self.log) if isinstance(event, kind))

    @property
    def trial(self):
        return self.last(TrialRolled).trial

    @property
    def result(self):
        return self.last(TrialSettled).result


@pytest.fixture
def sitting():
    return partial(KeystoneSitting, "keystone")


@pytest.fixture
def scene(sitting):
    """An open Action Sequence: a Protagonist for each player, from c1, and then the `others`, by role.

    c1 has the `benefits`, the `sheet` and the `counts`.
    """

    def opened(*benefits, others=("antagonist",), sequence="action", table=None, sheet=None, **counts):
        story = sitting(**table or {})
        story.enrol(benefits=benefits, **sheet or {})
        for seat in story.state.writers[1:]:
            story.enrol(seat=seat)
        for role in others:
            story.enrol(role)
        story.give("c1", **counts)
        story.open_scene(sequence)
        return story

    return opened
