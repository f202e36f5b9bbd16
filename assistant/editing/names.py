"""Changing a name throughout a story."""

from collections.abc import Callable, Collection, Sequence

from pydantic import ValidationError

from assistant.context import Context
from assistant.editing.name_search import Doubt, Holder, NameSearch
from assistant.recordings.voices import rename_samples
from memory import corrections, passages, renaming
from memory.name_matching import NameChange
from prompts.lexicon import words
from rules_core.decisions import Command
from rules_core.errors import CuecardError, Remedy

Review = Callable[[Sequence[Doubt]], Collection[Doubt] | None]


class NameTaken(CuecardError):
    """The new name belongs to something else, and the two could be merged."""

    def __init__(self, old: str, holder: Holder) -> None:
        self.reason = f"There is already a {holder.kind} called {holder.name}."
        self.question = f"{self.reason} Is {old} the same?"
        super().__init__(self.reason, remedy=Remedy.MERGE_NAMES, old=old, new=holder.name)


def rename(context: Context, old: str, new: str, *, review: Review | None = None, merge: bool = False) -> int:
    search = NameSearch(context.file, context.seat, old, new)
    _card_merges(context, search, (), merge=merge)  # to refuse before anybody is asked
    doubts = search.doubts()
    if (chosen := review(doubts) if review and doubts else ()) is None:
        return 0
    accepted = {each.key for each in chosen}
    merges = _card_merges(context, search, accepted, merge=merge)
    if not (count := search.count(accepted)):
        return 0
    with context.file.database.write_transaction():
        if merges:
            context.file.apply_all(merges, context.file.version)
        label = "the change of name" + ". Undo again to separate the merged cards" * bool(merges)
        _rewrite(context, search.change, accepted, label)
    return count


def _rewrite(context: Context, change: NameChange, accepted: Collection[str], label: str) -> None:
    def changed(text: str) -> str:
        return change.apply(text, accepted)

    with context.file.editing(label) as sql:
        _, lines = renaming.rewrite(sql, changed)
        rename_samples(context.file, changed)
        corrections.remember(sql, change.old, change.new)
        context.file.follow_lines(sql, context.file.state, lines)
        passages.refresh_cards(sql, context.file.state)
        try:
            _ = context.treatment
        except ValidationError:
            raise CuecardError("That name is too long for the story's treatment. Choose a shorter one.") from None


def _card_merges(context: Context, search: NameSearch, accepted: Collection[str], *, merge: bool) -> list[Command]:
    clashes = search.clashes(accepted)
    for one, other in clashes:
        if one and one.kind == other.kind and one.kind in ("character", "seat"):
            raise CuecardError(f"There is already a {other.kind} called {other.name}. Choose another name.")
    with context.file.database.read_transaction() as sql:
        said_before = corrections.read(sql).get(search.change.old) == search.change.new
    if clashes and not merge and not (said_before and clashes[0][0] is None):
        raise NameTaken(search.change.old, clashes[0][1])
    seats = context.file.state.seats
    pairs = {one.card.id: (one.card, other.card) for one, other in clashes if one and one.card and other.card}
    return [
        Command(
            seat=context.writer if seats[gone.owner].assistant else gone.owner,
            move="merge_cards",
            values={"card": gone.id, "into": kept.id},
        )
        for gone, kept in pairs.values()
    ]


def parts_left(old: str, new: str) -> list[tuple[str, str]]:
    """The first and last words of a longer name, with what took their place. Alone, they may be somebody else's."""
    ordinary = words("title") | words("common")
    before, after = (
        [word for word in name.split() if word.casefold().strip(".") not in ordinary] for name in (old, new)
    )
    if len(old.split()) < 2 or not before or not after:
        return []
    ends = {before[0]: after[0], before[-1]: after[-1]}
    return [(part, instead) for part, instead in ends.items() if part[0].isupper() and part not in after]
