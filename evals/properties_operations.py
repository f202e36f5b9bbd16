"""Everything that people do to a story, each with marker words, and what it may remove."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from random import Random
from typing import Any, TypeVar

from assistant import Story
from assistant.host import cards, edits, sessions
from assistant.host.host import Host
from assistant.host.seats import OWNER
from assistant.models.warming import WarmingModels
from evals.properties_markers import Ledger, markers_in
from evals.properties_routes import Whole
from memory.words import PLAY, Line
from rules_core.decisions import Command
from rules_core.table import DIRECTOR, Card

T = TypeVar("T")

_WHO = ("The miller", "A tall stranger", "The ferryman's widow", "Old Brannock", "The harbour clerk", "Sister Odile")
_DID = ("buried", "is hiding", "has stolen", "burned", "paid dearly for", "swears by", "found", "quietly sold")
_WHERE = ("in the cellar", "behind the chapel", "on the night ferry", "under the bridge", "at the fair", "last winter")
_SECRET_CALLOUT = "> [!secret]\n> "
_DEEDS = ("I search the {} crates.", "I ask about the {} ledger.", "I swing the {} hook at them.", "I wait by the {}.")


class NotPossible(Exception):
    """The story has nothing that this operation could be done to."""


@dataclass
class Row:
    """A line of a file."""

    speaker: str  # or, in notes, its heading
    text: str
    marked: bool = False  # as the Director's


@dataclass
class Effect:
    may_lose: set[str] = field(default_factory=set)  # markers
    from_only: Sequence[str] = ("line", "speaker", "card", "recap")
    undos: int = 1  # how many take it back at most, or 0 if it cannot be undone


class Operations:
    """Each public method but `take_back` is one. `whole` is the story just before it."""

    def __init__(self, chance: Random, folder: Path, models: WarmingModels, name: str) -> None:
        self.chance, self.folder, self.models, self.ledger = chance, folder, models, Ledger()
        self.host = Host(models, watched=True)
        self._open(name)
        self.whole = Whole.of(self.story)
        self.excluded: set[str] = set()
        self._files: dict[str, list[Row]] = {}  # by source
        self._numbers = count(1)

    @property
    def story(self) -> Story:
        return self.owner.story

    def play(self) -> Effect:
        story, decision = self.story, self._pick(self.story.pending()[:1])
        if decision.purpose == "enrol" and decision.seat != DIRECTOR:
            self._move(story.play(decision.answer(sheet=story.lead_sheet(self._pick(story.ready_leads())))))
        elif decision.purpose == "describe":
            self._move(story.describe(decision, self._pick(_DEEDS).format(self.ledger.new())))
        elif decision.purpose == "outcome":
            self._move(story.play(decision.answer(text=self._sentence(self.ledger.new()))))
        else:
            self._move(story.delegate(decision))
        return Effect()

    def ask_out_of_character(self) -> Effect:
        decision = self._pick([each for each in self.story.pending() if each.purpose == "describe"])
        word = self._pick(self._pick([line for line in self.whole.lines if not line.secret]).text.split()[-2:])
        self._move(self.story.describe(decision, f"OOC: remind me, what do we know about the {word.strip('.')}?"))
        return Effect()

    def tell_again(self) -> Effect:
        self._move(self.story.again())
        return Effect()

    def correct_reading(self) -> Effect:
        self._move(self.story.fix({}))
        return Effect(undos=0)

    def prepare_villain(self) -> Effect:
        self._check_directing()
        self._move(self.story.play(self.story.extra(f"{self.ledger.new().title()}, a villain with a knife").enrolment))
        return Effect()

    def exclude_topic(self) -> Effect:
        self.excluded.add(topic := f"topic{next(self._numbers)}")
        self.story.set_limits(excluded=[*self.story.treatment.excluded, topic])
        return Effect(undos=0)

    def add_file(self) -> Effect:
        name, secret = f"{self._pick(('notes', 'session'))}-{next(self._numbers)}", self.chance.random() < 0.4
        self._files[name] = []
        for _ in range(self.chance.randint(4, 6)):
            self._files[name].append(self._row(name, secret))
        self._add(name, secret=secret)
        return Effect(undos=0)

    def add_changed_file(self) -> Effect:
        name, secret = self._pick([each for each in self.whole.sources if len(self._files.get(each[0], ())) > 2])
        rows, lines = self._files[name], [line for line in self.whole.lines if line.source == name]
        row = self._pick(rows)
        old = markers_in(row.text)
        if old & self.ledger.gone:
            row.text = row.text.replace(".", ", too.")
        elif self.chance.random() < 0.3 and len(rows) > 4:
            rows.remove(row)
        else:
            # A line that a person has edited stays, and the file's new wording is another line.
            same = any(old & markers_in(line.text) and not line.edited for line in lines)
            new = self.ledger.new(rewords=old) if same else self.ledger.new(*["source"] * secret)
            row.text = row.text.replace(min(old), new)
        rows.insert(self.chance.randint(0, len(rows)), self._row(name, secret))
        self._add(name, secret=False)
        from_the_file = markers_in([(line.speaker, line.text * (not line.edited)) for line in lines])
        return Effect(from_the_file - markers_in([row.text for row in rows]), ("line", "speaker"), undos=2)

    def share_or_hide_source(self) -> Effect:
        self._check_directing()
        name, secret = self._pick(self.whole.sources)
        self.story.share(name, shared=secret)
        lines = [line for line in self.whole.lines if line.source == name]
        speakers = markers_in([line.speaker for line in lines])
        if secret:
            self.ledger.share(self.ledger.in_source[name], "source")
        else:
            self.ledger.hide(self._only_in(lines) | speakers, "source")
        return Effect()

    def share_or_hide_line(self) -> Effect:
        self._check_directing()
        line = self._pick([each for each in self.whole.lines if markers_in(each.text)])
        marked = line.id in self.story.secret_lines(line.source)
        self.story.share_line(line.id, shared=marked)
        if marked:
            self.ledger.share(self._wordings([line]), "line")
        else:
            self.ledger.hide(self._only_in([line]), "line")
        return Effect()

    def edit_line(self) -> Effect:
        line = self._pick(self._lines())
        old = markers_in(line.text)
        new = self.ledger.new(rewords=self._only_in([line]))
        typo = len(old) == 1 and self.chance.random() < 0.5 and min(old) in line.text
        self.story.edit_line(line.id, line.text.replace(min(old), new) if typo else self._sentence(new))
        return Effect(old, ("line",))

    def strike_line(self) -> Effect:
        line = self._pick([each for each in self._lines() if markers_in(each.text)])
        if sum(each.source == line.source for each in self.whole.lines) < 3:
            raise NotPossible
        self.story.strike_line(line.id)
        return self._erased([line], set(), also_lost=markers_in(line.speaker))

    def remove_source(self) -> Effect:
        name = self._pick(self.story.sources()).name
        sessions.remove(self.owner, name)
        self._files.pop(name, None)
        lines, rewritten = [line for line in self.whole.lines if line.source == name], self.whole.rewritten
        # A card that a person confirmed keeps its name, and that of whoever introduced it.
        on_cards = markers_in([(card.name, card.aliases, card.voice) for card in self.story.cards(DIRECTOR)])
        more = markers_in([[line.speaker for line in lines], [each for source, each in rewritten if source == name]])
        return self._erased(lines, more - on_cards - self.ledger.card_names, also_lost=more)

    def name_speaker(self) -> Effect:
        name, secret = self._pick([each for each in self.whole.sources if each[0] in self.story.sessions()])
        old = self._pick(self.story.speakers(name)).name
        self.story.name_speakers({old: self.ledger.new(*["source"] * secret).title()}, name)
        # A fact that a person has revealed goes on quoting its speaker.
        revealed = [
            card
            for card in self.story.cards()
            if not card.derived_from or not all(fact.derived_from for fact in card.facts)
        ]
        self.ledger.share(markers_in(revealed) - markers_in(self.whole), "card")
        return Effect(markers_in(old), ("speaker", "card"))

    def revise_recap(self) -> Effect:
        source = self._pick([PLAY, *self.story.sessions()])
        sentence = self._pick(
            [each for scene in self.story.recap(source, players=False).scenes for each in scene.summary]
        )
        how = self._pick(("rewrite", "rewrite", "pin", "strike"))
        text = f"In short, {self.ledger.new()} mattered." if how == "rewrite" else None
        self.story.revise_recap(sentence, source, text=text, strike=how == "strike")
        return Effect(markers_in(sentence.text), ("recap",))

    def add_card(self) -> Effect:
        seat = self._pick((self.story._file.state.writers[0], DIRECTOR))
        reasons = ["card"] * (seat == DIRECTOR and self.chance.random() < 0.6)
        values = {"name": self._on_card(*reasons).title(), "fact": self._sentence(self._on_card(*reasons))}
        self._move(
            self.story.play(Command(seat=seat, move="add_card", values=values | ({"secret": "yes"} if reasons else {})))
        )
        return Effect()

    def add_fact(self) -> Effect:
        card = self._card()
        return self._change(card, "add_fact", fact=self._sentence(self._on_card()))

    def edit_fact(self) -> Effect:
        card = self._card()
        fact = self._pick([each for each in card.facts if each.current])
        reasons = ["fact"] * (fact.secret and not fact.derived_from)
        return self._change(card, "edit_fact", number=fact.number, fact=self._sentence(self._on_card(*reasons)))

    def edit_card(self) -> Effect:
        card = self._card()
        old = markers_in(card.name)
        self._change(card, "edit_card", name=self._on_card(rewords=old & self.ledger.on_cards).title())
        return Effect(old, ("card",))

    def confirm_card(self) -> Effect:
        return self._change(self._card(lambda card: any(fact.proposed for fact in card.facts)), "confirm_card")

    def share_or_hide_card(self) -> Effect:
        self._check_directing()
        card = self._card()
        self._change(card, "hide_card", secret="no" if card.secret else "yes")
        if card.secret:
            self.ledger.share(markers_in(card), "card")
        else:
            self.ledger.hide(markers_in(card) & self.ledger.on_cards, "card")
        return Effect()

    def share_or_hide_fact(self) -> Effect:
        self._check_directing()
        card = self._card()
        fact = self._pick(card.facts)
        self._change(card, "hide_fact", number=fact.number, secret="no" if fact.secret else "yes")
        if fact.secret:
            self.ledger.share(markers_in(fact.text), "fact")
        else:
            self.ledger.hide(markers_in(fact.text) & self.ledger.on_cards, "fact")
        return Effect()

    def merge_cards(self) -> Effect:
        card = self._card()
        into = self._card(lambda other: other.id != card.id and other.owner == card.owner)
        return self._change(card, "merge_cards", into=into.id)

    def strike_card(self) -> Effect:
        card = self._card()
        self._move(
            self.story.play(
                Command(seat=cards.editor_of(self.owner.context, card), move="strike_card", values={"card": card.id})
            )
        )
        typed = self.ledger.with_rewordings(markers_in(card) & self.ledger.on_cards)
        self.ledger.gone |= typed - markers_in(self.whole.lines)
        return Effect(markers_in(card), ("card",), undos=0)

    def rename(self) -> Effect:
        old = self._card(lambda card: card.name.lower() in self.ledger.on_cards).name
        edits.rename(self.owner, old, self._on_card(rewords=markers_in(old)).title(), lambda doubts: (), merge=False)
        return Effect(markers_in(old))

    def undo(self) -> Effect:
        self.story.undo()
        self.ledger.allow_undoing()
        after = self._forget_rows_not_in_story()
        lost = self.whole.written() - after.written()
        # What one step wrote may go, with what was confirmed in it, and the recap sentences that rest on its lines.
        latest = max((self.ledger.made_in[marker] for kind, marker in lost if kind != "recap"), default=0)
        still_there = markers_in([after.cards, after.lines])
        undone = {marker for kind, marker in lost if self.ledger.made_in[marker] == latest or kind == "recap"}
        return Effect(undone | still_there, undos=0)

    def reopen(self) -> Effect:
        """Opening a story backs it up."""
        self.owner.open.close()
        self._open(self.story.name)
        return Effect(undos=0)

    def restore(self) -> Effect:
        name, backup = self.story.name, self._pick(Story.backups(self.story.name))
        self.owner.open.close()
        Story.restore_backup(name, backup.id)
        forward = self.chance.random() < 0.4
        if forward:
            replaced = next(each for each in Story.backups(name) if "replaced" in each.reason)
            Story.restore_backup(name, replaced.id)
        self._open(name)
        self._forget_rows_not_in_story()
        return Effect(set() if forward else set(self.ledger.roots), undos=0)

    def branch(self) -> Effect:
        scene = self._pick([None, *range(1, self.story._file.state.scene_number + 1)])
        self.story.branch(name := f"{self.story.name}b", scene, self.models).close()
        self.owner.open.close()
        self._open(name)
        self._forget_rows_not_in_story()
        return Effect(set(self.ledger.roots) if scene else set(), undos=0)

    def export_and_import(self) -> Effect:
        path, name = self.story.export("json", self.folder / "story.json", overwrite=True), f"{self.story.name}i"
        Story.restore(path, name, self.models).close()
        self.owner.open.close()
        self._open(name)
        return Effect(undos=0)

    def take_back(self) -> Whole:
        """Undo once, as the check of rule 4 does."""
        self.story.undo()
        self.ledger.allow_undoing()
        return self._forget_rows_not_in_story()

    def _open(self, name: str) -> None:
        self.owner = self.host.seat(name, OWNER)

    def _move(self, happenings: Iterable[Any]) -> None:
        self.owner.open.run_move(None, lambda: happenings)

    def _pick(self, choices: Sequence[T]) -> T:
        if not choices:
            raise NotPossible
        return self.chance.choice(choices)

    def _check_directing(self) -> None:
        if self.story.seat != DIRECTOR:
            raise NotPossible

    def _sentence(self, marker: str) -> str:
        return f"{self._pick(_WHO)} {self._pick(_DID)}, {self._pick(_WHERE)}, the {marker}."

    def _lines(self) -> list[Line]:
        return [line for line in self.whole.lines if line.visible_to(self.story.seat)]

    def _only_in(self, lines: Sequence[Line]) -> set[str]:
        others = self._wordings([each for each in self.whole.lines if each not in lines])
        return markers_in([line.text for line in lines]) - self.ledger.with_rewordings(others) - self.ledger.on_cards

    def _wordings(self, lines: Sequence[Line]) -> set[str]:
        return {marker for line in lines for marker in self.ledger.wordings[line.id]}

    def _erased(self, lines: Sequence[Line], more: set[str], also_lost: Iterable[str] = ()) -> Effect:
        others = [each for each in self.whole.lines if each not in lines]
        wordings = self._wordings(lines) - self.ledger.on_cards
        self.ledger.gone |= (wordings - self.ledger.card_names | more) - self._wordings(others) - markers_in(others)
        return Effect(wordings | set(also_lost), undos=0)

    def _card(self, fits: Callable[[Card], bool] = lambda card: True) -> Card:
        return self._pick([card for card in self.story.cards() if markers_in(card) and fits(card)])

    def _on_card(self, *reasons: str, rewords: Iterable[str] = ()) -> str:
        self.ledger.on_cards.add(marker := self.ledger.new(*reasons, rewords=rewords))
        return marker

    def _change(self, card: Card, move: str, **values: Any) -> Effect:
        cards.edit(self.owner, card.id, [(move, values)])
        self.ledger.card_names |= markers_in(card.name)
        return Effect()

    def _row(self, name: str, secret: bool) -> Row:
        reasons = ["source"] * secret
        if name.startswith("session"):
            return Row(self._pick(("GM", "Ann", "Ben")), self._sentence(self.ledger.new(*reasons)))
        marked = bool(self._files[name]) and self.chance.random() < 0.25
        text = self._sentence(self.ledger.new(*reasons, *["line"] * marked))
        return Row(self.ledger.new(*reasons).title(), text, marked)

    def _add(self, name: str, *, secret: bool) -> None:
        rows, notes = self._files[name], name.startswith("notes")
        path = self.folder / f"{name}.{'md' if notes else 'txt'}"
        if notes:
            text = "".join(f"## {row.speaker}\n\n{_SECRET_CALLOUT * row.marked}{row.text}\n\n" for row in rows)
        else:
            text = "".join(f"{row.speaker}: {row.text}\n" for row in rows)
        path.write_text(text, encoding="utf-8")
        if (added := self.story.add(path, notes=notes, secret=secret).source.name) != name:
            raise AssertionError(f"{name} was added again as {added}")

    def _forget_rows_not_in_story(self) -> Whole:
        """The story has gone back to before it had some lines. To add those again would be a person's own choice."""
        after = Whole.of(self.story)
        held = markers_in([line.text for line in after.lines])
        for rows in self._files.values():
            rows[:] = [row for row in rows if markers_in(row.text) & held]
        return after
