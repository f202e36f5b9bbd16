"""Bringing a session or notes up to date with their file, while keeping what people did to them.

Lines keep their ids. They are numbered again in the file's order, and the recap's citations follow.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from sqlite3 import Connection

from rapidfuzz.distance import Levenshtein

from memory import facts, recaps, sources, words
from memory.fingerprints import speaker_hash
from memory.format_1_lines import give_fingerprints
from memory.line_matching import Matching, SavedLine, saved_lines
from memory.secret_labels import hide_marked_notes
from memory.sources import NewLine, Source
from memory.story_file import StoryFile
from memory.words import audience_text, read_audience
from rules_core.audience import PUBLIC, Audience, narrowest, only
from rules_core.table import Table

_MUCH_MORE_ALIKE = 0.25
_STILL_WHOLE = 0.88  # a line that is this like its new version has lost no part to another


@dataclass
class Merged:
    """What a merge did. Lines are given by their new numbers."""

    added: list[int] = field(default_factory=list)
    changed: list[int] = field(default_factory=list)
    removed: int = 0
    kept: list[int] = field(default_factory=list)  # gone from the file, but edited or cited by a person
    conflicts: list[int] = field(default_factory=list)  # a person's wording, with the file's on the next line
    struck: list[int] = field(default_factory=list)  # still in the file, and left out
    hidden: list[int] = field(default_factory=list)  # were public, and are now the Director's


def merge(file: StoryFile, source: Source, lines: Sequence[NewLine], renames: Mapping[str, str]) -> Merged:
    """One edit, which undo takes back. `source` has the new digest and origin, and `lines` have been renamed."""
    with file.editing("the merge of a changed file") as sql:
        merger = _Merger(sql, file.state, source, lines, renames)
        merged = merger.run()
        file.follow_lines(sql, file.state, merger.touched)
    return merged


class _Merger:
    def __init__(
        self, sql: Connection, state: Table, source: Source, lines: Sequence[NewLine], renames: Mapping[str, str]
    ) -> None:
        self._sql, self._state, self._source, self._renames = sql, state, source, renames
        self._merged = Merged()
        self.touched = hide_marked_notes(sql, source.name)
        old = saved_lines(sql, source.name)
        self._format_1 = {line.id for line in old if line.filed is None}
        if self._format_1:
            (digest,) = sql.execute("SELECT digest FROM sources WHERE name = ?", (source.name,)).fetchone()
            give_fingerprints(old, lines, digest, self._unrenamed)
        self._matching = Matching(old, lines)
        self._speakers = _corrected_speakers(old) if source.kind == "session" else {}
        self._cited = {fact.line for card in state.cards.values() for fact in card.facts}
        self._revisions = recaps.read(sql, source.name, "revisions") or []
        self._relied_on = {line for each in self._revisions for line in each["line_ids"] if not each.get("struck")} | {
            fact.line
            for card in state.cards.values()
            for fact in card.facts
            if card.status != "struck" and not fact.proposed
        }
        gone = sql.execute(
            "SELECT digest, own_audience FROM lines WHERE source = ? AND NOT live AND own_audience != ''",
            (source.name,),
        )
        self._once_hidden = {digest: read_audience(own) for digest, own in gone}
        # Part of each of these lines has since been marked as secret in the file.
        self._marked = {old[at].id for new, like in self._matching.alike.items() if lines[new].secret for at in like}
        self._left_out = "\n".join(lines[new].text for at, new in self._matching.new_of.items() if old[at].struck)
        self._numbers: dict[int, int] = {}  # by id
        self._inserts: list[tuple[int, NewLine, Audience, bool]] = []
        self._count = 0

    def run(self) -> Merged:
        matching = self._matching
        # A line that has left the file stays after the line that it followed.
        following: dict[int, list[SavedLine]] = defaultdict(list)
        last = -1
        for at, line in enumerate(matching.old):
            last = matching.new_of.get(at, last)
            if at not in matching.new_of:
                following[last].append(line)
        struck = False
        for at in range(-1, len(matching.new)):
            if at >= 0:
                struck = self._take(at, struck)
            for line in following.get(at, ()):
                self._keep_or_remove(line)
        self._renumber()
        for number, new, own, left_out in self._inserts:
            self.touched.add(sources.insert_line(self._sql, self._source, number, new, own, struck=left_out))
        self._sql.execute(
            "UPDATE sources SET digest = ?, count = ?, origin = ? WHERE name = ?",
            (self._source.digest, self._count, json.dumps(self._source.origin), self._source.name),
        )
        self._follow_in_recaps()
        return self._merged

    def _take(self, at: int, after_struck_paragraph: bool) -> bool:
        """Give one of the file's lines its place. Returns whether it was a whole paragraph that is struck."""
        matching, new = self._matching, self._matching.new[at]
        line = matching.old[matching.old_of[at]] if at in matching.old_of else None
        # The file may have split a struck or hidden line in two, or joined it to another.
        parts = [matching.old[each] for each in matching.alike.get(at, ()) if self._has_words_of(at, each)]
        struck = any(each.struck for each in parts) or (after_struck_paragraph and new.continues)
        own = narrowest(*(each.own_audience for each in parts if not (each.filed and each.filed.secret)))
        self._count += 1
        if line is None:
            self._insert(new, own, struck=struck)
            (self._merged.struck if struck else self._merged.added).append(self._count)
            return False
        self._numbers[line.id] = self._count
        if line.struck:
            self._merged.struck.append(self._count)
            self._set(line, digest=new.digest)
            # Its earlier wording must stay struck too.
            if line.filed and line.filed.text != new.fingerprint.text:
                self._inserts.append((self._count, new._replace(filed=line.filed), PUBLIC, True))
        elif struck:
            self._merged.struck.append(self._count)
            self._set(line)
        else:
            self._update(line, new, own)
        return line.struck and line.id in self._format_1

    def _has_words_of(self, new: int, old: int) -> bool:
        matching = self._matching
        partner = matching.old_of.get(new)
        became = matching.new_of.get(old)
        if partner == old or (became is not None and matching.alike[became][old] >= _STILL_WHOLE):
            return False
        if partner is None:
            return True
        was, other = matching.old[partner].filed, matching.old[old].filed
        return bool(was and other and matching.alike[new][old] > was.likeness(other) + _MUCH_MORE_ALIKE)

    def _update(self, line: SavedLine, new: NewLine, own: Audience) -> None:
        was, now = line.filed, new.fingerprint
        assert was is not None
        reworded = now.text != was.text and new.text != line.text
        # A line that a person has shared stays shared, until the file gives it other words.
        own = narrowest(line.own_audience, own, only() if new.secret and (reworded or not was.secret) else PUBLIC)
        own_if_kept = only() if line.id in self._marked else own
        if (own_if_kept if reworded and line.edited else own) != line.own_audience:
            self._merged.hidden.append(self._count)
        corrected = was.speaker not in (speaker_hash(line.speaker), speaker_hash(self._unrenamed(line.speaker)))
        speaker = line.speaker if corrected or now.speaker == was.speaker else self._speaker_of(new)
        if reworded and line.edited:
            self._merged.conflicts.append(self._count)
            self._set(line, own_if_kept)
            self._count += 1
            self._inserts.append((self._count, new.renamed(speaker, new.text), own, False))
            return
        before = words.read_line(self._sql, line.id) if line.id in self._cited else None
        text = self._with_renames_of(line.text, new.text) if reworded else line.text
        self._set(line, own, digest=new.digest, speaker=speaker, text=text, starts=new.start, ends=new.end)
        if (speaker, text) != (line.speaker, line.text):
            self._merged.changed.append(self._count)
            self.touched.add(line.id)
            if before:
                facts.follow_rewording(self._sql, self._state, before, text)
                facts.follow_speakers(self._sql, self._state, {line.id: line.speaker})

    def _keep_or_remove(self, line: SavedLine) -> None:
        if line.struck:  # It keeps its fingerprint, in case the file has it again, but takes up no number.
            self._numbers[line.id] = self._count
            self._set(line)
        elif line.edited or line.id in self._relied_on or self._joined_to_struck(line):
            self._count += 1
            self._numbers[line.id] = self._count
            self._merged.kept.append(self._count)
            self._set(line, only() if line.id in self._marked else None)
        else:
            self._merged.removed += 1
            self.touched.add(line.id)
            self._set(line, text="", live=0)

    def _joined_to_struck(self, line: SavedLine) -> bool:
        return " " in line.text and line.text in self._left_out

    def _insert(self, new: NewLine, own: Audience, *, struck: bool) -> None:
        own = narrowest(own, self._once_hidden.get(new.digest, PUBLIC), only() if new.secret else PUBLIC)
        self._inserts.append((self._count, new.renamed(self._speaker_of(new), new.text), own, struck))

    def _set(self, line: SavedLine, own: Audience | None = None, **columns: object) -> None:
        columns = {"digest": line.filed and line.filed.digest, "edited": line.edited, **columns}
        if own is not None and own != line.own_audience:
            audience = narrowest(own, self._source.audience)
            columns |= {"own_audience": audience_text(own), "audience": audience_text(audience)}
            self.touched.add(line.id)
        names, marks = ", ".join(columns), ", ".join("?" * len(columns))
        self._sql.execute(
            f"UPDATE lines SET ({names}) = ({marks}) WHERE id = ? AND ({names}) IS NOT ({marks})",
            (*columns.values(), line.id, *columns.values()),
        )

    def _speaker_of(self, new: NewLine) -> str:
        return self._speakers.get(new.fingerprint.speaker, new.speaker)

    def _unrenamed(self, text: str) -> str:
        for old, new in reversed(list(self._renames.items())):
            text = text.replace(new, old)
        return text

    def _with_renames_of(self, saved: str, text: str) -> str:
        """The file's text, with the names that a person changed one place at a time."""
        if self._unrenamed(saved) == saved:
            return text
        mine, theirs = saved.split(" "), text.split(" ")
        for at, to, size in Levenshtein.opcodes(list(map(self._unrenamed, mine)), theirs).as_matching_blocks():
            theirs[to : to + size] = mine[at : at + size]
        return " ".join(theirs)

    def _renumber(self) -> None:
        """No two live lines may share a number, even for a moment. Every write is kept for undo, so few are made."""
        old = [line for line in self._matching.old if line.id in self._numbers]
        holder = {line.number: line.id for line in old if not line.struck}
        down = [line for line in old if self._numbers[line.id] < line.number]
        up = [line for line in reversed(old) if self._numbers[line.id] > line.number]
        for line in down + up:
            number = self._numbers[line.id]
            if not line.struck:
                holder.pop(line.number, None)
                if in_the_way := holder.pop(number, None):
                    self._sql.execute("UPDATE lines SET number = -id WHERE id = ?", (in_the_way,))
            self._sql.execute("UPDATE lines SET number = ? WHERE id = ?", (number, line.id))

    def _follow_in_recaps(self) -> None:
        name, moved = self._source.name, False
        was = {line.number: line.id for line in sorted(self._matching.old, key=lambda line: not line.struck)}
        for revision in self._revisions:
            cited = revision["sentence"]["lines"]
            ids = revision["line_ids"] if len(revision["line_ids"]) == len(cited) else [was.get(n, 0) for n in cited]
            revision["sentence"]["lines"] = [self._numbers.get(id_, n) for id_, n in zip(ids, cited, strict=True)]
            moved |= revision["sentence"]["lines"] != cited
        if moved:
            recaps.write(self._sql, name, "revisions", self._revisions)
        if self.touched or any(self._numbers.get(line.id) != line.number for line in self._matching.old):
            self._sql.execute("DELETE FROM recaps WHERE source = ? AND kind LIKE '%draft'", (name,))


def _corrected_speakers(old: Sequence[SavedLine]) -> dict[str, str]:
    """By the hash of the file's label: the speaker to whom a person gave most of that label's lines."""
    given: dict[str, Counter[str]] = defaultdict(Counter)
    for line in old:
        if line.filed and not line.struck:
            given[line.filed.speaker][line.speaker] += 1
    return {
        label: name
        for label, names in given.items()
        for name, count in names.items()
        if count > names.total() / 2 and label not in (speaker_hash(name), speaker_hash(""))
    }
