"""Finding the cast, scenes, clues, clocks and tables in an outline, by its headings and labels."""

import re
from dataclasses import dataclass, replace

from assistant.play.prep.notes import signs
from assistant.play.prep.notes.clocks import clock_in
from assistant.play.prep.notes.entries import describe, kind_of, set_out
from assistant.play.prep.notes.found import Found, Person, Scene
from assistant.play.prep.notes.grids import entries_in
from assistant.play.prep.notes.outline import Node, numbered_scene
from assistant.play.prep.notes.random_tables import table_in
from assistant.text import sentences
from memory.secret_labels import is_secret_heading, secret_starts
from prompts.prep_labels import field_of, is_wording, labels, section_of, wording

_PEOPLE = ("cast", "leads")
_QUESTION = re.compile(
    r"(?:Q[:.] )?What (?:does|is) (?P<who>[^?]{1,60}) (?:(?P<want>want|after)|hiding|hide)\? ?(?P<rest>.*)"
)
_TIME = re.compile(r"\d\d?(?:[:.]\d\d)? ?(?:[ap]m)?", re.I)
_LONGEST_LABEL = 8  # words
_PARAGRAPH = 200  # characters


@dataclass(frozen=True)
class _Place:
    """Where a node stands in the outline."""

    section: str = ""  # the kind of list that it is an entry of
    heading: str = ""
    person: Person | None = None
    scene: Scene | None = None
    field: str = ""  # the kind of label that it is under
    secret: bool = False

    @property
    def in_entry(self) -> bool:
        return bool(self.person or self.scene)


def read_outline(nodes: list[Node], found: Found) -> None:
    _Reader(found).read(nodes, _Place())


class _Reader:
    def __init__(self, found: Found) -> None:
        self._found = found

    def read(self, nodes: list[Node], place: _Place) -> None:
        """An entry that is no heading also takes the rows after it, until the next entry."""
        entry: _Place | None = None
        for node, after in zip(nodes, [*nodes[1:], None], strict=False):
            if entry and node.text.endswith(":") and not node.children and field_of(node.text):
                entry = replace(entry, field=kind_of(node.text))
            elif entry and self._carries_on(node, place):
                self._read(node, entry, after)
            else:
                begun = self._read(node, place, after)
                entry = begun if node.kind != "heading" else None

    def _carries_on(self, node: Node, place: _Place) -> bool:
        label, rest = node.parts()
        if node.callout or node.kind == "quote":
            return True
        if node.kind == "heading" or (node.kind == "item" and field_of(label) == "place"):
            return False
        if (rest or node.children) and field_of(label):
            return True
        if node.kind != "text" or numbered_scene(node.text) is not None:
            return False
        if section_of(label):
            return kind_of(label) == "cast" and place.section == "scenes"
        if place.section in _PEOPLE:
            name = signs.name_of(node, listed=True)[0]
            return not name or (self._found.known(name) is not None and not rest)
        if place.section == "scenes":
            return signs.listed_scene(node) is None
        return not (rest and signs.is_name(label)) and len(node.text) < _PARAGRAPH

    def _read(self, node: Node, place: _Place, after: Node | None) -> _Place | None:
        """Returns the place within the person or scene that the node begins, if it does."""
        place = replace(place, secret=place.secret or node.secret, section=node.holds or place.section)
        if node.holds in _PEOPLE:
            place = replace(place, person=None, field="")
        if self._read_counter(node, place) or self._read_answer(node):
            return None
        if node.rows:
            self.read(entries_in(node.rows, "clues" if place.field == "clue" else place.section), place)
        elif entry := self._read_scene(node, place):
            return entry
        elif not (self._read_field(node, place) or self._read_section(node, place)):
            if entry := self._read_person(node, place, after):
                return entry
            self._read_plainly(node, place)
        return None

    def _read_answer(self, node: Node) -> bool:
        """A question such as "What does Pim want?" labels its answer."""
        asked = _QUESTION.match(node.text)
        if not asked or not (asked["rest"] or node.children):
            return False
        named = signs.is_name(asked["who"])
        if not (named or (asked["who"] in ("she", "he") and self._found.people)):
            return False
        person = self._found.person(asked["who"]) if named else self._found.people[-1]
        inside = _Place(person=person, field="want" if asked["want"] else "secret")
        self.read([Node(asked["rest"]), *node.children], inside)
        return True

    def _read_plainly(self, node: Node, place: _Place) -> None:
        if node.kind != "heading":
            self._keep(node, place)
        if node.kind == "heading" or node.text.endswith(":"):
            secret = not place.secret and is_secret_heading(node.text)
            label = node.parts()[0]
            place = replace(
                place,
                heading=label or place.heading,
                secret=place.secret or secret,
                field="secret" if secret else "note" if place.person and label and not node.callout else place.field,
                section="" if place.section == "public" else place.section,
            )
            place = place if place.in_entry else replace(place, section=place.section or signs.section_by_entries(node))
            if node.kind == "heading" and not node.children:
                self._keep(replace(node, kind="text"), place)
        self.read(node.children, place)

    def _read_counter(self, node: Node, place: _Place) -> bool:
        label, rest = node.parts()
        labelled = rest and len(label.split()) <= _LONGEST_LABEL
        is_prose = node.kind == "text" and len(sentences(node.text)) > 1 and not (labelled or node.children)
        if is_prose and place.section not in ("clocks", "tables"):
            return False
        if table := table_in(node, expected=place.section == "tables", heading=place.heading):
            self._found.tables.append(table)
            rows = set(table.rows)
            unused = [
                each for each in node.children if each.kind != "table" and not any(row in each.text for row in rows)
            ]
            self.read([replace(each, children=[]) for each in unused], replace(place, section="", heading=""))
            return True
        tables = [each for each in node.children if not each.rows and table_in(each, expected=False, heading="")]
        sized = clock_in(replace(node, children=[]), expected=place.section == "clocks", heading="")
        apart = [
            each for each in node.children if each in tables or (sized and clock_in(each, expected=False, heading=""))
        ]
        own = replace(node, children=[each for each in node.children if each not in apart])
        if not node.rows and (clock := clock_in(own, expected=place.section == "clocks", heading=place.heading)):
            self._found.clocks.append(clock)
            self.read(apart, place)
            return True
        return False

    def _read_scene(self, node: Node, place: _Place) -> _Place | None:
        may_begin = node.kind == "heading" or not (place.person or place.section in ("clues", "clocks", "public"))
        found = signs.titled_scene(node, within_entry=place.in_entry) if may_begin and node.holds != "clues" else None
        if not (found or place.in_entry or node.holds == "clues"):
            if place.section == "scenes":
                found = signs.listed_scene(node)
            elif place.section in ("", "other"):
                found = signs.unlisted_scene(node)
        if found is None:
            return None
        # An act or a chapter is not itself a scene if it has scenes under it.
        parts = [each for each in node.children if each.kind == "heading" and numbered_scene(each.text) is not None]
        parts = parts or [each for each in signs.subheadings(node) if signs.unlisted_scene(each)]
        if parts and not node.holds and not signs.labels_under(node) & {"clue", "opening"}:
            self.read(node.children, replace(place, section="scenes"))
            return place
        if _TIME.fullmatch(found[0]) and found[1]:
            found = Node(found[1]).parts()
        title, *more = sentences(found[0]) or ["Scene"]
        if (at := secret_starts(title)) is not None:
            title, more = title[:at], [title[at:], *more]
        title = title.strip(" .:(") or "Scene"
        scene = self._found.scene(title.capitalize() if title.isupper() else title, place.heading)
        inside = _Place(heading=title, scene=scene)
        if text := ": ".join(filter(None, (" ".join(more), found[1]))):
            self._keep(Node(text), inside)
        self.read(node.children, inside)
        return inside

    def _read_field(self, node: Node, place: _Place) -> bool:
        """A label, such as "Clues:", over what it labels."""
        label, rest = node.parts()
        kind = field_of(label) or ("" if rest else kind_of(label))
        if kind in ("", "cast") or not (node.children and place.in_entry) or node.holds:
            return False
        inside = replace(place, field=kind, secret=place.secret or "secret" in (kind, place.field))
        if rest and not rest.startswith("("):
            self._keep(Node(rest), inside)
        self.read(node.children, inside)
        return True

    def _read_section(self, node: Node, place: _Place) -> bool:
        label, rest = node.parts()
        is_heading = node.kind == "heading"
        section = section_of(label) if (rest or node.children) and not node.holds else ""
        if not section or (rest and is_wording("one_person", label)):
            return False
        if place.person and (not is_heading or section not in ("clocks", "tables")):
            return False
        if place.in_entry and field_of(label) in ("place", "note"):
            return False
        if place.scene and (section == "other" or (section == "cast" and not node.children)):
            return False
        # In a list of people, "The Night Staff: they want…" is one of them.
        exact = re.fullmatch(rf"(the )?{labels('sections')[section]}", label, re.I)
        if place.section in ("cast", "scenes") and not exact and (not is_heading or self._is_entry(node)):
            return False
        secret = place.secret or is_secret_heading(node.text)
        inside = replace(place, section=section, heading=label, person=None, field="", secret=secret)
        if rest and not (is_heading and node.children) and not re.fullmatch(r"\(.*\):?", rest):
            self.read(_listed(rest, section), inside)
        self.read(node.children, inside)
        return True

    @staticmethod
    def _is_entry(node: Node) -> bool:
        return any(field_of(each.parts()[0]) in ("want", "secret", "clue") for each in node.children)

    def _read_person(self, node: Node, place: _Place, after: Node | None) -> _Place | None:
        if place.person or place.field or node.kind == "quote" or place.section in ("clues", "public", "tables"):
            return None
        label, listed = node.parts()[0], place.section in _PEOPLE
        name, about = signs.name_of(node, listed=listed)
        if not name or (signs.is_group(node) if listed else not self._is_unlisted_person(node, place, after)):
            return None
        is_new = self._found.known(name) is None
        person = self._found.person(name)
        if is_new:
            person.is_lead = place.section == "leads" or label.casefold() == "pc"
            person.group = label if is_wording("one_person", label) else place.heading
        if place.scene:
            place.scene.present.append(person.name)
        inside = _Place(heading=name, person=person, secret=place.secret)
        describe(person, about, "note" if node.secret else "", hidden=place.secret)
        self.read(node.children, inside)
        return inside

    def _is_unlisted_person(self, node: Node, place: _Place, after: Node | None) -> bool:
        """Outside a list of people, it takes a want to tell a person from anything else that has a name."""
        label, rest = node.parts()
        name, about = signs.name_of(node, listed=False)
        kinds = signs.labels_under(
            replace(node, children=[each for each in node.children if field_of(each.parts()[0])]), about
        )
        if after and not node.children and node.kind == after.kind == "text":
            kinds.add(field_of(after.parts()[0]))
        return bool(
            "want" in kinds
            or {"secret", "about"} <= kinds
            or is_wording("one_person", label)
            or (rest and wording("want").search(about))
            or ((rest or node.children) and self._found.known(name) and not place.scene)
        )

    def _keep(self, node: Node, place: _Place) -> None:
        """Give some text to whatever it is part of."""
        text, (label, rest) = node.text, node.parts()
        kind = "secret" if node.secret and place.field != "clue" else place.field
        hidden = node.secret or place.secret or place.field == "secret"
        if not text:
            return
        if rest and wording("anywhere").search(label) and not place.person:
            self._found.clues += rest.split("; ")
        elif place.section == "clues" or (rest and not place.in_entry and field_of(label) == "clue"):
            self._keep_clue(node, place)
        elif place.person:
            describe(place.person, text, kind or ("note" if node.kind == "quote" else ""), hidden=hidden)
        elif place.scene and place.section == "cast":
            place.scene.cast.append(text)
        elif place.scene:
            place.scene.paragraphs.append(text)
            aloud = node.kind == "quote" and not kind and secret_starts(text) is None
            set_out(place.scene, text, "opening" if aloud else kind, hidden=hidden)
        elif place.section == "public" and not (place.secret or _tells_a_secret(text)):
            self._found.public.append(text)
        else:
            self._found.rest.append(text)

    def _keep_clue(self, node: Node, place: _Place) -> None:
        """It goes in the scene that it is listed under, or that its label names. A secret can be somebody's own."""
        label, rest = node.parts()
        if node.text.endswith(":") or node.kind == "quote":
            self._found.rest.append(node.text)
        elif rest and field_of(place.heading) == "secret" and (person := self._found.known(label)):
            person.secrets.append(rest)
        elif rest and (scene := self._found.scene_named(label)):
            scene.clues.append(rest)
        else:
            scene = place.scene or self._found.scene_named(place.heading)
            text = rest if rest and field_of(label) in ("clue", "secret") else node.text
            (scene.clues if scene else self._found.clues).append(text)


def _listed(text: str, section: str) -> list[Node]:
    """The entries that follow a section's label on the same row."""
    text = text[1:-1].replace(", ", "; ") if text[0] + text[-1] == "[]" else text
    items = [
        Node(each, "item") for each in re.split(r"; " if section == "clues" else r"[,;] (?![^()]*\))(?:and )?", text)
    ]
    named = all(signs.is_name(each.parts()[0], loosely=section == "scenes") for each in items)
    return items if section == "clues" or (named and section in (*_PEOPLE, "scenes")) else [Node(text)]


def _tells_a_secret(text: str) -> bool:
    return bool(wording("secret").search(text)) or secret_starts(text) is not None
