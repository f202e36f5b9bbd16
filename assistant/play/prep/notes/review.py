"""What was understood of a Director's notes, for them to check and correct."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from assistant.models.loaded import Models
from assistant.play.prep.drafts import Draft, Part
from assistant.play.prep.notes.found import clue_from, twist_from
from assistant.play.prep.notes.reading import read_notes
from prompts.treatment import Treatment
from rules_core.errors import CuecardError

_NAMED_BY = {"leads": "name", "cast": "name", "scenes": "place", "clocks": "name", "tables": "name"}
_KINDS = {"leads": "Lead", "cast": "Cast", "scenes": "Scene", "clocks": "Clock", "tables": "Table"}
_FIELDS = {
    "leads": {"pitch": "Who they are", "drive": "Wants"},
    "cast": {"about": "Seen as", "want": "Wants", "says": "Secret", "notes": "Note"},
    "scenes": {"goal": "Goal", "opening": "Read aloud", "cast": "Present", "finds": "Clue", "twists": "Twist",
               "notes": "Note"},
    "clocks": {"size": "Segments", "filled": "Filled", "about": "Note"},
    "tables": {"rows": "Row"},
}  # fmt: skip
_WORDS_OF = {"finds": "fact", "clues": "fact", "twists": "beat"}
_ALWAYS_ASKED = ("want", "goal")


class NotesDraft(Draft):
    """A key is a path into the treatment, such as cast/0/want. A part that is reworded to nothing is left out."""

    def __init__(self, path: Path, base: Treatment, models: Models) -> None:
        super().__init__(models)
        self._path, self._plan = path, base
        self._rest: list[str] = []

    def write(self) -> None:
        notes = read_notes(self._path, self.models, self._chat, self.progress)
        kept = {key: getattr(self._plan, key) for key in ("rating", "excluded", "game")}
        self._plan, self.files, self._rest = notes.treatment.model_copy(update=kept), notes.files, notes.rest

    def treatment(self) -> Treatment:
        return self._plan

    def summary(self) -> str:
        plan = self._plan
        counts = {
            "lead": len(plan.leads),
            "cast member": len(plan.cast),
            "scene": len(plan.scenes),
            "clue": len(plan.clues) + sum(len(scene.finds) for scene in plan.scenes),
            "clock": len(plan.clocks),
            "table": len(plan.tables),
        }
        found = ", ".join(f"{count} {what}{'s' * (count > 1)}" for what, count in counts.items() if count)
        advice = 'No cast or scenes were found. Headings such as "Cast" and "Scene 1" help.'
        return f"{f'Found {found}.' if found else advice} All of the text is also kept as the Director's notes."

    def parts(self) -> list[Part]:
        plan = self._plan.model_dump()
        shown = "Shown to the players"
        parts = [
            Part(key="title", label="Title", text=plan["title"], group=shown),
            Part(key="premise", label="Premise", text=plan["premise"], group=shown),
        ]
        for kind in _FIELDS:
            for at, entry in enumerate(plan[kind]):
                parts += _parts_of(kind, at, entry)
            if kind == "scenes":
                parts += [
                    Part(key=f"clues/{at}", label="Clue", text=clue["fact"], group="In any scene", secret=True)
                    for at, clue in enumerate(plan["clues"])
                ]
        rest = "Kept as notes"
        return parts + [
            Part(key=f"rest/{at}", label="Note", text=text, group=rest, secret=True, can_edit=False)
            for at, text in enumerate(self._rest)
        ]

    def edit(self, key: str, text: str) -> None:
        old, text = self._part(key).text, " ".join(text.split())
        plan = self._plan.model_dump(mode="json")
        kind, *path = key.split("/")
        if not path:
            plan[kind] = text
        elif kind == "clues":
            _set_item(plan, kind, int(path[0]), text)
        else:
            _set_field(plan, kind, int(path[0]), path[1:], old, text)
        try:
            self._plan = Treatment.model_validate(plan)
        except ValidationError as error:
            fault = error.errors()[0]["msg"].removeprefix("Value error, ")
            raise CuecardError(f"That change does not fit: {fault}. Reword it.") from None


def _parts_of(kind: str, at: int, entry: dict[str, Any]) -> Iterator[Part]:
    name = entry[_NAMED_BY[kind]]

    def part(key: str, label: str, text: object) -> Part:
        group = f"{_KINDS[kind]} {at + 1}: {name}"
        return Part(key=f"{kind}/{at}/{key}", label=label, text=str(text), group=group, secret=kind != "leads")

    yield part(_NAMED_BY[kind], _NAMED_BY[kind].title(), name)
    for field, label in _FIELDS[kind].items():
        value = entry[field]
        if field == "cast":
            yield part(field, label, ", ".join(value))
        elif isinstance(value, tuple):
            for number, item in enumerate(value):
                knows = field == "says" and number < entry["told_freely"]
                text = item[_WORDS_OF[field]] if field in _WORDS_OF else item
                yield part(f"{field}/{number}", "Knows" if knows else label, text)
            if field in ("says", "finds") and not value:
                yield part(f"{field}/0", label, "")
        elif value or field in (*_ALWAYS_ASKED, "filled"):
            yield part(field, label, value)


def _set_field(plan: dict[str, Any], kind: str, at: int, path: list[str], old: str, text: str) -> None:
    entry, field = plan[kind][at], path[0]
    if len(path) > 1:
        _set_item(entry, field, int(path[1]), text)
    elif field == "cast":
        names = {member["name"].casefold(): member["name"] for member in plan["cast"]}
        entry[field] = [names.get(each.strip().casefold(), each.strip()) for each in text.split(",") if each.strip()]
    elif field == _NAMED_BY[kind] and not text:
        del plan[kind][at]
    else:
        entry[field] = text
    if (kind, field) == ("cast", "name"):
        for scene in plan["scenes"]:
            scene["cast"] = list(filter(None, (text if name == old else name for name in scene["cast"])))
    if field == "place":
        entry["where"] = text


def _set_item(entry: dict[str, Any], field: str, at: int, text: str) -> None:
    from_text = {"finds": clue_from, "clues": clue_from, "twists": twist_from}.get(field)
    entry[field][at : at + 1] = [from_text(text).model_dump() if from_text else text] if text else []
    if not text and field == "rows":
        del entry["weights"][at : at + 1]
    if not text and field == "says" and at < entry["told_freely"]:
        entry["told_freely"] -= 1
    if field == "clues":
        entry[field] = [each | {"id": ""} for each in entry[field]]
