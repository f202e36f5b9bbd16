"""The Director putting a sheet or a pool right. A correction is logged as one, and can only give a valid sheet."""

from collections.abc import Iterator
from functools import lru_cache

from rules_core.decisions import Decision, Field, Number, Text, choose, choose_several
from rules_core.events import Event
from rules_core.game import Answer, Move, Play
from rules_core.screenplay import steps
from rules_core.screenplay.complications import describe
from rules_core.screenplay.rolls import rolling
from rules_core.screenplay.scenes import directing_seats
from rules_core.screenplay.sheets import BUILDS, LARGEST_GROUP, MOST_RESOURCES, MOST_STAMINA
from rules_core.screenplay.state import Character, ScreenPlay
from rules_core.screenplay.wording import entries, reworded, wording_fields

HIGHEST_STEP = 6
HIGHEST_FLAT = 3
LARGEST_POOL = 999
WHY = Text(name="why", label="What went wrong")


def _correctors(state: ScreenPlay) -> list[str]:
    return directing_seats(state) if state.formats and not rolling(state) else []


def _rating(step: int) -> str:
    return steps.die_name(*steps.die(step))


@lru_cache(maxsize=1024)
def _die_field(key: str, name: str, now: int) -> Field:
    dice = {_rating(step): _rating(step) for step in range(1, max(HIGHEST_STEP, now) + 1)}
    return choose(key, name, dice, default=_rating(now))


class SheetCorrected(Event):
    character: Character
    why: str

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        who = self.character.id
        state = state.but(cast={**state.cast, who: self.character})
        return state.with_stance(who, felled_by="") if state.scene and who in state.scene.present else state

    def tell(self, state: ScreenPlay) -> str:
        before, after = state.cast[self.character.id], self.character
        pairs = [
            (state.stamina_name, before.stamina, after.stamina),
            ("maximum", before.most, after.most),
            ("slots", before.slots, after.slots),
            ("status", before.status, after.status),
            ("complications", len(before.complications), len(after.complications)),
            *(
                (each.name, _rating(each.step), _rating(after.potentials[key].step))
                for key, each in before.potentials.items()
            ),
        ]
        pairs += [("name", before.name, after.name), ("headcount", before.count, after.count)]
        pairs += [
            (f"flat bonus on {e.name}", e.flat, after.potentials[key].flat) for key, e in before.potentials.items()
        ]
        told = [f"{label} {old} to {new}" for label, old, new in pairs if old != new]
        # The Director's own characters keep their motivations and hindrances to themselves.
        old, new = (list(entries(each, private=each.writers).values()) for each in (before, after))
        told += [f"less the {each}" for each in old if each not in new]
        told += [f"with the {each}" for each in new if each not in old]
        changes = ", ".join(told)
        return f"Correction for {before.name} ({self.why}): {changes or 'no change'}."


class PoolsCorrected(Event):
    challenges: int
    milestones: dict[str, int]
    why: str

    def apply(self, state: ScreenPlay) -> ScreenPlay:
        return state.but(challenges=self.challenges, milestones=self.milestones)

    def tell(self, state: ScreenPlay) -> str:
        pools = ", ".join(f"{count} for {state.seats[seat].name}" for seat, count in self.milestones.items())
        return f"Correction ({self.why}): challenges {self.challenges}; milestones {pools}."


class Correct(Move[ScreenPlay]):
    rule = "corrections"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        for seat in _correctors(state):
            for character in state.cast.values():
                fields = *self._fields(state, character), *wording_fields(state, character, seat)
                yield self.ask(seat, "Correct a sheet", WHY, *fields, actor=character.id)

    def _fields(self, state: ScreenPlay, character: Character) -> Iterator[Field]:
        build, most = BUILDS[character.type], character.most
        yield Number(name="stamina", label=state.stamina_name, low=0, high=most, default=character.stamina)
        if character.type != "extra":
            yield Number(name="most", label="Maximum", low=build.stamina, high=max(MOST_STAMINA, most), default=most)
        else:
            yield Number(
                name="count", label="How many", low=1, high=LARGEST_GROUP, default=character.count, optional=True
            )
        slotted = sum(each.bonus != "unslotted" for each in character.resources.values())
        slots = character.slots
        yield Number(
            name="slots", label="Slots", low=max(slotted, build.slots), high=max(MOST_RESOURCES, slots), default=slots
        )
        for key, each in character.potentials.items():
            yield _die_field(key, each.name, each.step)
            if character.growth:
                label, high = f"Flat bonus on {each.name}", max(HIGHEST_FLAT, each.flat)
                yield Number(name=f"{key}_flat", label=label, low=0, high=high, default=each.flat, optional=True)
        lifted = {str(each.id): describe(character, each) for each in character.complications}
        yield choose_several("lift", "Complications to lift", lifted)
        if character.status == "dead":
            yield choose("dead", "Out of the story", {"yes": "Yes", "no": "No"})

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        state = play.state
        before = state.cast[answer.actor]
        count, most, stamina = answer.get("count", 1), answer.get("most", before.most), answer["stamina"]
        if count != before.count:
            most = count * BUILDS["extra"].stamina
            stamina += max(most - before.most, 0)
        stamina = 0 if answer.get("dead") == "yes" else min(stamina, most)
        if answer.get("dead") == "yes" or (before.status == "out" and stamina <= before.stamina):
            status = before.status
        elif state.scene and before.id in state.scene.present:
            status = "active" if stamina else "helpless"
        else:
            # Nobody starts a scene on 0.
            status, stamina = "active", max(stamina, 1)
        potentials = {
            key: each.but(
                step=next(step for step in range(each.step + HIGHEST_STEP) if _rating(step) == answer[key]),
                flat=answer.get(f"{key}_flat", each.flat),
            )
            for key, each in before.potentials.items()
        }
        left = tuple(each for each in before.complications if str(each.id) not in answer["lift"])
        after = before.but(
            stamina=stamina, most=most, slots=answer["slots"], status=status, potentials=potentials, complications=left
        )
        play.emit(SheetCorrected(character=reworded(after.but(count=count), answer), why=answer["why"]))


class CorrectPools(Move[ScreenPlay]):
    rule = "corrections"

    def offer(self, state: ScreenPlay) -> Iterator[Decision]:
        pools = {"challenges": ("Challenges", state.challenges)}
        pools |= {
            seat: (f"Milestones ({state.seats[seat].name})", state.milestones.get(seat, 0)) for seat in state.writers
        }
        fields = [
            Number(name=name, label=label, low=0, high=max(LARGEST_POOL, now), default=now)
            for name, (label, now) in pools.items()
        ]
        for seat in _correctors(state):
            yield self.ask(seat, "Correct the challenges or milestones", WHY, *fields)

    def make(self, play: Play[ScreenPlay], answer: Answer) -> None:
        milestones = {seat: answer[seat] for seat in play.state.writers}
        play.emit(PoolsCorrected(challenges=answer["challenges"], milestones=milestones, why=answer["why"]))
