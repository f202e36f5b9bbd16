"""Finding the cast, scenes, clues, clocks and tables in an outline, by its headings and labels."""

import re
from dataclasses import dataclass, replace

from assistant.play.prep.notes.counters import clock_in, table_in
from assistant.play.prep.notes.entries import describe, fields, is_name, kind_of, name_and_rest, set_out
from assistant.play.prep.notes.found import Found, Person, Scene
from assistant.play.prep.notes.outline import Node, numbered_scene
from assistant.text import sentences
from memory.secret_labels import is_secret_heading, secret_starts
from prompts.prep_labels import field_of, labels, section_of, wording

_LEADING_NAME = re.compile(
    r"((?:[A-Z][\w'’.-]*|\"\w+\")(?: (?:(?:of|the|de|van|von) )*(?:[A-Z][\w'’-]*|\"\w+\"))*),? (.+)"
)
_ONE_OF = re.compile(r"(npc|villain|antagonist|bbeg|suspect|ally|faction|monster|threat|danger|pc)(?: ?#?\d+)?", re.I)
_ONE_SCENE = re.compile(r"scene|location|encounter|room|node", re.I)


@dataclass(frozen=True)
class _Place:
    """Where a node stands in the outline."""

    section: str = ""  # the kind of list that it is an entry of
    heading: str = ""
    person: Person | None = None
    scene: Scene | None = None
    field: str = ""  # the kind of label that it is under
    secret: bool = False


def read_outline(nodes: list[Node], found: Found) -> None:
    _Reader(found).read(nodes, _Place())


class _Reader:
    def __init__(self, found: Found) -> None:
        self._found = found

    def read(self, nodes: list[Node], place: _Place) -> None:
        """An entry also takes the rows after it, where nothing indents them under it."""
        current, opened_by = place, None
        for at, node in enumerate(nodes):
            kind = kind_of(node.parts()[0]) if node.parts()[1] or node.children else ""
            follows = (
                opened_by is not None
                and opened_by.kind != "heading"
                and (
                    (kind and node.kind != "heading")
                    or (node.kind in ("text", "quote") and not self._begins_entry(node, place))
                )
            )
            after = nodes[at + 1] if at + 1 < len(nodes) else None
            if opened_by and node.text.endswith(":") and not node.children and field_of(node.text):
                current = replace(current, field=kind_of(node.text))
                continue
            entry = self._read(node, current if follows else place, after)
            if not follows:
                current, opened_by = (entry, node) if entry else (place, None)

    def _begins_entry(self, node: Node, place: _Place) -> bool:
        label, rest = node.parts()
        if numbered_scene(node.text) is not None or (section_of(label) and not field_of(label)):
            return True
        if place.section in ("cast", "leads"):
            name = self._named(node, place)[0]
            return bool(name) and (self._found.known(name) is None or bool(rest))
        return (bool(rest) and is_name(label, loosely=place.section == "scenes")) or (
            not place.section and len(node.text) > 200
        )

    def _read(self, node: Node, place: _Place, after: Node | None) -> _Place | None:
        """Returns the place within the person or scene that the node begins, if it does."""
        label, rest = node.parts()
        place = replace(place, secret=place.secret or node.secret, section=node.holds or place.section)
        if self._read_counter(node, place):
            return None
        if node.rows:
            self._read_table(node, place)
        elif (scene := self._scene_of(node, place)) is not None:
            return scene
        elif self._read_field(node, place) or self._read_section(node, place):
            pass
        elif (person := self._person_of(node, place, after)) is not None:
            return person
        elif node.kind == "heading" or (node.children and node.text.endswith(":")):
            secret = place.secret or is_secret_heading(node.text)
            kind = "secret" if secret and not place.secret else "note" if place.person and label else place.field
            if len(node.text.split()) > 4 and node.kind != "heading":
                self._keep(node, place)
            section = "" if place.section == "public" else place.section
            self.read(
                node.children,
                replace(place, heading=label or place.heading, secret=secret, field=kind, section=section),
            )
        else:
            self._keep(node, place)
            self.read(node.children, place)
        return None

    def _read_counter(self, node: Node, place: _Place) -> bool:
        found = self._found
        label, rest = node.parts()
        is_prose = node.kind == "text" and len(sentences(node.text)) > 1 and not (rest and len(label.split()) < 9)
        if is_prose and not node.children and place.section not in ("clocks", "tables"):
            return False
        if table := table_in(node, expected=place.section == "tables", heading=place.heading):
            found.tables.append(table)
            unused = [
                each
                for each in node.children
                if each.kind == "text" and not any(row in each.text for row in table.rows)
            ]
            self.read([each for each in unused if not each.children], replace(place, section="", heading=""))
            return True
        others = [each for each in node.children if each.kind != "table" and table_in(each, expected=False, heading="")]
        own = replace(node, children=[each for each in node.children if each not in others])
        if not node.rows and (clock := clock_in(own, expected=place.section == "clocks", heading=place.heading)):
            found.clocks.append(clock)
            self.read(others, place)
            return True
        return False

    def _read_table(self, node: Node, place: _Place) -> None:
        """Each row is an entry, with its other cells labelled by their columns."""
        head, *rows = node.rows
        if all(field_of(row[0]) for row in rows) and len(head) == 2:
            self.read([Node(": ".join(row)) for row in node.rows if all(row)], place)
            return
        first = int(len(head) > 1 and all(re.fullmatch(r"[\d#.]*", row[0]) for row in rows))
        kinds = {field_of(each) for each in head}
        section = section_of(head[first]) or place.section or ("cast" if kinds & {"want", "secret"} else "")
        section = place.section if place.section == "leads" else section
        for row in (each for each in rows if len(each) > first and each[first]):
            cells = [
                (name, cell)
                for name, cell in zip(head[first + 1 :], row[first + 1 :], strict=False)
                if re.search(r"\w", cell) and cell.casefold() not in ("none", "n/a")
            ]
            labelled = [f"{name}: {cell}" if kind_of(name) or section == "clocks" else cell for name, cell in cells]
            if section == "clues":
                self._add_clue(
                    row[first] if section_of(head[first]) else ": ".join(row[first:]), place, " ".join(row[first + 1 :])
                )
            elif section == "scenes" and kinds & {"clue"} and len(head) == 2 and place.section == "clues":
                self._add_clue(row[1], place, row[0])
            elif section in ("cast", "leads", "scenes", "clocks"):
                entry = Node(row[first], "heading", children=[Node(each, "item") for each in labelled])
                self._read(entry, replace(place, section=section, person=None, field=""), None)
            else:
                self._keep(Node("; ".join(filter(None, row))), place)

    def _scene_of(self, node: Node, place: _Place) -> _Place | None:
        label, rest = node.parts()
        titled = numbered_scene(node.text)
        if (
            titled is None
            and _ONE_SCENE.fullmatch(label)
            and rest
            and (node.kind == "heading" or not (place.scene or place.person or field_of(label)))
        ):
            titled = rest
        if titled is not None:
            if any(numbered_scene(each.text) is not None for each in node.children if each.kind == "heading"):
                self.read(node.children, replace(place, section="scenes"))
                return place
            if node.kind != "heading" and (
                place.person or place.section in ("clues", "clocks") or (titled[:1].islower() and not rest)
            ):
                return None
            label, rest = (
                (titled, "")
                if node.kind == "heading"
                else Node(
                    titled,
                    bold=node.bold.partition(titled[:4])[1] + node.bold.partition(titled[:4])[2] if titled else "",
                ).parts()
            )
            label = label or node.text.strip(": ")
        elif (
            re.fullmatch(labels("wording")["named_scene"], label, re.I) and not place.scene and (rest or node.children)
        ):
            label, rest = (rest, "") if node.kind == "heading" and rest else (label, rest)
        elif (
            place.section == "scenes"
            and not (place.scene or place.person)
            and node.kind != "quote"
            and (node.holds or not (kind_of(label) or section_of(node.text)))
        ):
            if (
                node.kind == "text"
                and not (rest and is_name(label, loosely=True))
                and (len(node.text.split()) > 8 or node.text.endswith("."))
            ):
                return None
            label, rest = (
                (re.sub(r"^\w?\d+\w?[.):]\s*", "", node.text), "") if node.kind == "heading" else (label, rest)
            )
        elif (
            node.kind == "heading"
            and place.section in ("", "other")
            and not (place.scene or place.person)
            and not section_of(label)
            and self._reads_as_scene(node)
        ):
            label, rest = re.sub(r"^\w?\d+\w?[.):]\s*", "", node.text), ""
        else:
            return None
        first, *more = sentences(label) or [label]
        name = first.strip(" .:")
        scene = self._found.scene(name.capitalize() if name.isupper() else name or "Scene")
        inside = _Place(heading=label, scene=scene)
        if text := " ".join([*more, rest]).strip():
            self._keep(Node(text), inside)
        self.read(node.children, inside)
        return inside

    @staticmethod
    def _reads_as_scene(node: Node) -> bool:
        """A heading that is numbered like a room, or that has clues or text to read aloud right under it."""
        if any(
            each.kind == "heading"
            and each.children
            and not kind_of(each.parts()[0])
            and each.text
            and not section_of(each.parts()[0])
            for each in node.children
        ):
            return False
        kinds = {kind for each in node.children for kind, _ in fields(each.text + " x" * each.text.endswith(":"))}
        numbered = node.faces or re.match(r"\w?\d+\w?[.):]\s", node.text)
        return bool(
            numbered or "opening" in kinds or ("clue" in kinds and "want" not in kinds) or {"clue", "cast"} <= kinds
        )

    def _read_field(self, node: Node, place: _Place) -> bool:
        """A label alone, such as "Clues:", over what it labels."""
        label, rest = node.parts()
        kind = kind_of(label)
        if not (kind and node.children and (place.person or place.scene)) or (kind == "cast" and not rest):
            return False
        if node.kind == "heading" and rest and not field_of(label):
            return False
        inside = replace(place, field=kind)
        if rest and not rest.startswith("("):
            self._keep(Node(rest), inside)
        self.read(node.children, inside)
        return True

    def _read_section(self, node: Node, place: _Place) -> bool:
        label, rest = node.parts()
        section = "" if node.holds or not (rest or node.children) else section_of(label)
        if not section or (_ONE_OF.fullmatch(label) and rest):
            return False
        if place.person and (node.kind != "heading" or section in ("cast", "other", "leads", "scenes", "public")):
            if node.kind == "heading":
                self.read(node.children, replace(place, field="note", section=""))
            return node.kind == "heading"
        if (
            place.section in ("cast", "scenes")
            and node.kind != "heading"
            and not re.fullmatch(rf"(the )?{labels('sections')[section]}", label, re.I)
        ):
            return False
        if place.scene and (section == "other" or (section == "cast" and rest and not node.children)):
            return False
        inside = replace(place, section=section, heading=label, person=None, field="")
        if rest and node.kind != "heading" and not re.fullmatch(r"\(.*\):?", rest):
            listed = re.split(r"[,;] (?![^()]*\))(?:and )?" if section != "clues" else r"; ", rest)
            if section in ("cast", "leads", "scenes", "clues") and (
                section == "clues"
                or all(is_name(Node(each).parts()[0], loosely=section == "scenes") for each in listed)
            ):
                self.read([Node(each, "item") for each in listed], inside)
            else:
                self.read([Node(rest)], inside)
        self.read(node.children, inside)
        return True

    def _named(self, node: Node, place: _Place) -> tuple[str, str]:
        """The name that an entry in a list of people begins with, and what it says of them."""
        label, rest = node.parts()
        if (_ONE_OF.fullmatch(label) or label.casefold() == "name") and rest:
            label, rest = Node(rest).parts()
        name, about = name_and_rest(re.sub(r"^\d+[.)] ", "", label), rest)
        listed = place.section in ("cast", "leads")
        plain = node.kind == "text" and not rest and not node.bold
        if is_name(
            name, loosely=listed and not plain and (bool(rest) or node.kind == "heading" or "." not in node.text)
        ) and not (plain and name.casefold() in ("she", "he", "however", "then", "also")):
            if not wording("want").search(name):
                return name, about
        found = _LEADING_NAME.match(node.text) if listed and node.kind != "heading" else None
        if (
            found
            and not re.fullmatch(
                r"(?i)the|an?|he|she|they|it|his|her|their|if|when|all|each|every\w*|these|this|there|no\w*|some\w*|use|keep|see|both|only",
                found[1],
            )
            and not field_of(found[1])
            and not wording("want").match(found[1])
        ):
            if node.kind == "item" or " " in found[1] or re.match(r"is|was|wants|runs|the|an? ", found[2]):
                return found[1].rstrip("."), re.sub(r"^(is|was) ", "", found[2])
        return "", ""

    def _person_of(self, node: Node, place: _Place, after: Node | None) -> _Place | None:
        if place.person or node.kind == "quote" or place.section in ("clues", "public", "tables") or place.field:
            return None
        name, about = self._named(node, place)
        label = node.parts()[0]
        if not name:
            return None
        inner = [each for each in node.children if each.kind != "heading" or field_of(each.parts()[0])]
        kinds = {kind for each in (about, *(each.text + " x" for each in inner)) for kind, _ in fields(each)}
        kinds |= {field_of(each.text) for each in inner if each.children}
        if after and not node.children and node.kind == "text" and after.kind == "text":
            kinds.add(field_of(after.parts()[0]))
        wants = "want" in kinds or (about and node.parts()[1] and wording("want").search(about))
        if place.section in ("cast", "leads"):
            people_below = sum(
                bool(each.parts()[1] or each.children)
                and bool(self._named(each, place)[0])
                and not section_of(each.parts()[0])
                for each in node.children
            )
            if (
                node.kind == "heading"
                and not node.holds
                and not kinds & {"want", "secret", "about"}
                and people_below > 1
                and people_below >= len(node.children) - 1
            ):
                return None
        elif not (
            wants
            or _ONE_OF.fullmatch(label)
            or ("secret" in kinds and "about" in kinds)
            or (self._found.known(name) and node.parts()[1] and not place.scene)
        ):
            return None
        new = self._found.known(name) is None
        person = self._found.person(name)
        if new:
            person.is_lead = place.section == "leads" or label.casefold() == "pc"
            person.group = label if _ONE_OF.fullmatch(label) else place.heading
        if place.scene:
            place.scene.notes.append(node.text) if place.section != "cast" else place.scene.cast.append(person.name)
        inside = _Place(heading=name, person=person, secret=node.secret)
        if about:
            describe(person, about)
        self.read(node.children, inside)
        return inside

    def _keep(self, node: Node, place: _Place) -> None:
        """Give some text to whatever it is part of."""
        text, kind = node.text, "secret" if node.secret and place.field != "clue" else place.field
        if place.section == "clues" or (
            not (place.person or place.scene) and field_of(node.parts()[0]) == "clue" and node.parts()[1]
        ):
            if node.kind == "item" or not text.endswith(":"):
                self._add_clue(
                    node.parts()[1] if field_of(node.parts()[0]) in ("clue", "secret") and node.parts()[1] else text,
                    place,
                    "",
                )
        elif place.person:
            describe(place.person, text, kind or ("note" if node.kind == "quote" else ""))
        elif place.scene and place.section == "cast":
            place.scene.cast.append(text)
        elif place.scene:
            aloud = node.kind == "quote" and not kind and secret_starts(text) is None
            set_out(place.scene, text, "opening" if aloud else kind)
        elif (
            place.section == "public"
            and not place.secret
            and not wording("secret").search(text)
            and secret_starts(text) is None
        ):
            self._found.public.append(text)
        elif text:
            self._found.rest.append(text)

    def _add_clue(self, text: str, place: _Place, where: str) -> None:
        """A clue goes in the scene that it is listed under or beside."""
        named = (where or place.heading).casefold()
        scene = place.scene or next(
            (each for each in self._found.scenes if each.place.casefold().removeprefix("the ") in named), None
        )
        (scene.clues if scene else self._found.clues).append(text)
