"""The narrator when there is no model: the ruling, the treatment's own text, and a prompt to interpret."""

import re
import secrets
from collections.abc import Generator, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from assistant.context import Context
from assistant.happenings import Happening
from assistant.narrator.brief import Brief
from assistant.narrator.history import scene_entries
from assistant.narrator.plot import Plot
from assistant.narrator.reading import Person, Reading
from assistant.narrator.rulings import won
from assistant.narrator.secrets import nearest_secret
from assistant.text import stems
from prompts.oracle import table
from prompts.phrases import phrase
from prompts.treatment import CastMember, ScenePlan
from rules_core.audience import EVERYONE
from rules_core.decisions import Option
from rules_core.frozen import LONGEST_NAME
from rules_core.views import CharacterView, View

if TYPE_CHECKING:
    from memory.search import Hit

_MOST_HITS = 9
_HELPING_VERBS = "is|are|was|were|am|do|does|did|can|could|will|would|should|has|have|had|may|isn't|aren't|don't|didn't"
_OPENS_CLOSED = re.compile(
    rf"""(^|["“:,.!?]\s*)({_HELPING_VERBS})\b[^.!?]*\?|\bask\w*( \w+){{0,3}} (if|whether)\b""", re.I
)


def is_yes_or_no(text: str) -> bool:
    return bool(_OPENS_CLOSED.search(text)) and not re.search(r"\b(who|what|where|why|how|which)\b", text, re.I)


def recalled(hits: "Iterable[Hit]") -> Iterator[Happening]:
    for hit in (each for each in hits if each.card):
        yield Happening(type="recalled", text=f"{hit.card} ({hit.owner}): {hit.text.removeprefix(f'{hit.card}: ')}")


class TablesNarrator:
    def __init__(self, context: Context) -> None:
        self.context = context

    def read(
        self, text: str, actor: CharacterView | None, people: Sequence[Person], traits: Sequence[Option]
    ) -> Reading:
        from assistant.narrator.classifier import classify_move  # numpy takes a while to import

        return classify_move(text, actor.name if actor else "", people, self.context.models.embedder, self.context.chat)

    def plan(self, brief: Brief) -> Brief:
        """The brief with whichever secret its action brings out."""
        if (act := brief.players_act) is None or brief.replaces:
            return brief
        due, withheld = nearest_secret(Plot(self.context), brief.view, act, self.context.models.embedder)
        return replace(brief, due=due, directions=(*brief.directions, *[phrase("directions", "evade")] * withheld))

    def tell(self, brief: Brief) -> Generator[Happening, None, str]:
        """Yields each sentence as it is ready, and returns the whole."""
        if act := brief.players_act:
            yield from recalled(self._named_cards(act.result.description))
        return (yield from self._tell_plainly(brief))

    def _named_cards(self, action: str) -> "list[Hit]":
        """What an earlier scene established about a card that the action names."""
        here, limits = {each.line for each in scene_entries(self.context)}, Plot(self.context).limits
        hits = self.context.search.recall(action, EVERYONE, _MOST_HITS, wait=False)
        named = (hit for hit in hits if hit.card and stems(hit.card) <= stems(action) and ": " in hit.text)
        return [hit for hit in named if hit.line and hit.line not in here and limits.allow(hit.text)][:1]

    def _tell_plainly(self, brief: Brief) -> Generator[Happening, None, str]:
        parts = [brief.plain, brief.written]
        open_to_the_player = brief.job == "outcome" and not brief.due and (brief.players_act or brief.suggested)
        if open_to_the_player or not any(parts):
            parts.append(self._prompt(brief))
        text = " ".join(filter(None, parts))
        yield Happening(type="sentence", text=text, data={"oracle": True})
        return text

    def answer(self, question: str, view: View, known: str) -> str:
        """An answer to a question out of character. `known` is what code has found to say."""
        return known

    def invent_scene(self, view: View, heading: str) -> tuple[ScenePlan, CastMember | None]:
        """A scene that the treatment lacks, and perhaps a newcomer. `heading` is the line that the players left on."""
        place = f"Where that leads: {heading.rstrip('.')}"[:LONGEST_NAME] if heading else "Somewhere new"
        return ScenePlan(place=place, goal=f"Find out what this means: {self._words('scene')}", opening="-"), None

    def _prompt(self, brief: Brief) -> str:
        # A second telling must be able to differ, and nothing in the rules rests on it.
        stream = secrets.token_hex(4) if brief.replaces else f"{brief.job}/{brief.directions}"
        act, label = brief.players_act, phrase("labels", "oracle")
        if act and not brief.suggested and act.result.grade == "unopposed" and is_yes_or_no(act.result.description):
            return f"{label} {self._draw('answers', stream)}."
        question = phrase("oracle_questions", (act.kind if won(act.result) else "lost") if act else brief.job)
        return f"{label} {self._words(stream)}. {question}"

    def _words(self, stream: str) -> str:
        return f"{self._draw('actions', stream)}, {self._draw('themes', stream)}"

    def _draw(self, name: str, stream: str) -> str:
        file = self.context.file
        rows = list(filter(Plot(self.context).limits.allow, table(name))) or ["…"]
        # The number of the last line stays the same through an undo, so the draw does too.
        turn = next((line.number for line in file.lines(last=1)), 0)
        return rows[file.dice.roll(file.state.scene_number, f"oracle/{name}/{stream}", turn, len(rows))[0] - 1]
