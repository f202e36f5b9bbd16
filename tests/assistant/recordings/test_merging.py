import random

import pytest

from assistant import Story
from assistant.recap.revising import revisions
from assistant.recap.shapes import Sentence
from assistant.story_files import media_folder
from memory.script import Scripts
from memory.secret_labels import hide_marked_notes
from memory.sources import NewLine
from rules_core.audience import EVERYONE
from rules_core.decisions import Command

MILL = "The mill burned down in the autumn floods."
MARA = "Mara keeps the ferry and owes money to everyone."
BODY = "A body lies under the chapel floor, wrapped in sailcloth."
EELS = "Eels are sold by the yard on market days."
BELL = "Nobody may ring the harbour bell after dusk."
NEW = "Pilgrims arrive each spring with candles."


class Table:
    def __init__(self, story, folder):
        self.story, self.file, self.folder = story, story._file, folder

    def add(self, *paragraphs, name="town.md", title="Town"):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        notes = path.suffix == ".md"
        path.write_text("\n\n".join((f"# {title}", *paragraphs)) if notes else "\n".join(paragraphs))
        return self.story.add(path, notes=notes)

    def texts(self, source="town", seat="director"):
        return [line.text for line in self.file.lines(source, seat=seat)]

    def id(self, number, source="town"):
        return self.story.line(number, source).id

    def do(self, move, **values):
        self.file.apply(Command(seat="director", move=move, values=values), self.file.version)

    def as_format_1(self):
        with self.file.database.write_transaction() as sql:
            sql.execute("UPDATE lines SET digest = NULL, edited = 0")


@pytest.fixture
def table(tmp_path):
    with Story.open_or_start("tale") as story:
        yield Table(story, tmp_path)


@pytest.mark.parametrize("format_1", [False, True])
def test_a_merge_keeps_what_people_did(table, format_1):
    table.add(MILL, MARA, BODY, EELS, BELL)
    ids = [table.id(number) for number in (1, 2, 4, 5)]
    table.do("confirm_card", card="k1")
    table.story.strike_line(table.id(3))
    table.story.edit_line(table.id(4), "Quite other words.")
    table.story.share_line(table.id(5), shared=False)
    table.story.rename("Mara", "Marra")
    if format_1:
        table.as_format_1()
    merged = table.add("Mara has a twin.", MILL, MARA, NEW, BODY, EELS, BELL).merged
    marra = MARA.replace("Mara", "Marra")
    assert table.texts(seat=EVERYONE) == ["Marra has a twin.", MILL, marra, NEW, "Quite other words."]
    assert [table.id(number) for number in (2, 3, 6, 7)] == ids
    assert (merged.added, merged.struck, merged.conflicts) == ([1, 4], [5], [])
    assert [(card.status, [fact.text for fact in card.facts]) for card in table.story.cards()] == [
        ("confirmed", [MILL])
    ]


@pytest.mark.parametrize(
    "now",
    [
        [MILL, "A body lies beneath the chapel's floor, wrapped in old sailcloth!", NEW, EELS],
        [MILL, NEW, EELS, "A body lies under the chapel floor wrapped in a sailcloth."],
        [MILL, "A body lies under the chapel.", "The floor is wrapped in sailcloth.", NEW, EELS],
        [f"{MILL} {BODY}", NEW, EELS],
        [MILL, NEW, EELS],
    ],
)
def test_a_struck_line_stays_struck_when_it_is_touched_up_moved_split_or_joined(table, now):
    table.add(MILL, BODY, EELS)
    table.story.strike_line(table.id(2))
    table.add(*now)
    assert table.texts() == [MILL, NEW, EELS]
    table.add(BODY, MILL, NEW, EELS, title="The town")
    assert table.texts() == [MILL, NEW, EELS]


def test_in_format_1_a_struck_line_that_was_touched_up_is_known_by_its_place(table):
    table.add(MILL, BODY, EELS)
    table.story.strike_line(table.id(2))
    table.story.edit_line(table.id(1), "The mill stands.")
    table.as_format_1()
    table.add(MILL, BODY.replace("lies", "rests"), EELS, NEW)
    assert table.texts() == ["The mill stands.", MILL, EELS, NEW]


def test_in_format_1_the_files_change_is_told_from_a_persons(table):
    table.add(MILL, MARA, EELS)
    table.story.edit_line(table.id(1), "The mill burned down in the spring floods.")
    table.as_format_1()
    table.add(MILL, MARA.replace("money", "gold"), EELS)
    assert table.texts() == ["The mill burned down in the spring floods.", MARA.replace("money", "gold"), EELS]


def test_format_1_notes_are_hidden_where_their_marks_show(table):
    saved = [("A", "Open."), ("A", "[!secret]- x"), ("A", "%% x"), ("A", "x"), ("A", "x %%"), ("A", "Open too.")]
    saved += [("A", "He bakes. SECRET: x"), ("GM Notes", "x"), ("B", "Open again.")]
    table.file.add_source("town", "notes", "", [NewLine(*each) for each in saved])
    table.as_format_1()
    with table.file.database.write_transaction() as sql:
        hide_marked_notes(sql)
    assert table.texts(seat=EVERYONE) == ["Open.", "Open too.", "Open again."]


def test_a_merge_is_backed_up_first(table):
    table.add(MILL, MARA)
    table.add(MILL, EELS)
    copies = table.file.path.with_name(f"{table.file.path.name}.backups").glob("*.cuecard")
    assert any(MARA.encode() in copy.read_bytes() for copy in copies)


def test_when_both_changed_a_line_both_wordings_stay_once(table):
    table.add(MILL, MARA)
    table.story.edit_line(table.id(1), "The mill stands.")
    assert table.add(f"{MILL} Twice.", MARA).merged.conflicts == [1]
    table.add(f"{MILL} Thrice.", MARA, NEW)
    assert table.texts() == ["The mill stands.", f"{MILL} Thrice.", MARA, NEW]


def test_a_line_that_left_the_file_stays_only_if_a_person_used_it(table):
    table.add(MILL, MARA, BODY, EELS)
    table.do("confirm_card", card="k1")
    table.story.edit_line(table.id(3), "No body.")
    merged = table.add(EELS).merged
    assert table.texts() == [MILL, "No body.", EELS]
    assert (merged.kept, merged.removed) == ([1, 2], 1)


def test_a_line_follows_the_file_into_secrecy_but_never_out(table):
    table.add(MILL, f"Secret: {BODY}", EELS)
    table.story.share_line(table.id(2))
    assert table.add(f"%%{MILL}%%", f"Secret: {BODY}", EELS).merged.hidden == [1]
    assert table.file.cards(EVERYONE) == []
    table.add(MILL, f"Secret: {BODY}", EELS)
    assert table.texts(seat=EVERYONE) == [f"Secret: {BODY}", EELS]


def test_a_transcript_that_grew_keeps_speakers_citations_and_order(table):
    rows = [f"Speaker 1: {MILL}", f"Bo: {MARA}", f"Speaker 1: {EELS}"]
    table.add(*rows, name="night.txt")
    table.file.relabel_lines({table.id(1, "night"): "Ann", table.id(3, "night"): "Ann"})
    table.story.revise_recap(Sentence(text="x", lines=(2, 3), form="quote"), "night", text="Mine.")
    scripts = Scripts()
    with table.file.database.read_transaction() as sql:
        scripts.of(sql, "director")
    added = table.add(f"Speaker 1: {NEW}", *rows, f"Bo: {BELL}", name="elsewhere/night (1).txt")
    assert (added.source.name, table.story.sessions()) == ("night", ["night"])
    assert [line.speaker for line in table.story.lines("night")] == ["Ann", "Ann", "Bo", "Ann", "Bo"]
    assert [each.sentence.lines for each in revisions(table.file, "night")] == [(3, 4)]
    with table.file.database.read_transaction() as sql:
        text_of = dict(sql.execute("SELECT id, text FROM passages"))
        assert [text_of[each] for each in scripts.of(sql, "director").passages] == [NEW, MILL, MARA, EELS, BELL]
    assert not table.add(f"Speaker 1: {NEW}", *rows, name="older copy.txt").new


def test_another_session_under_the_same_name_is_kept_apart(table):
    table.add("GM: Welcome back, everybody.", f"Bo: {MILL}", "Ann: Yes.", name="night.txt")
    table.add("GM: Welcome back, everybody.", f"Bo: {EELS}", "Ann: Yes.", name="night.txt")
    assert table.story.sessions() == ["night", "night-2"]


@pytest.mark.parametrize("uploaded", [False, True])
def test_notes_of_one_name_are_told_apart_and_followed(table, uploaded):
    if uploaded:
        table.folder = media_folder(table.file.path)
    table.add(BELL, MILL, name="a/Overview.md", title="Fen")
    table.add(BELL, EELS, name="b/Overview.md", title="Port")
    (table.folder / "a/Overview.md").unlink()
    assert table.add(BELL, MILL.replace("autumn", "spring"), name="c/Overview.md", title="Fen").merged.changed == [2]
    assert [each.name for each in table.file.sources()] == ["Overview", "Overview-2"]
    assert table.texts("Overview-2") == [BELL, EELS]


def test_undo_takes_back_the_proposals_and_then_the_merge_and_nothing_else(table):
    table.add(MILL, MARA, EELS)
    table.do("confirm_card", card="k1")
    before = table.story.lines("town"), table.story.cards(), table.file.sources()
    table.add(NEW, EELS, MILL, "## Old Quay", BELL)
    table.story.undo()
    table.story.undo()
    assert (table.story.lines("town"), table.story.cards(), table.file.sources()) == before


@pytest.mark.parametrize("erased", [False, True])
@pytest.mark.parametrize("name", ["town.md", "town.txt"])
def test_a_struck_card_is_not_proposed_again(table, erased, name):
    rows = ["GM: You meet Odo Finch at the gate today.", f"GM: {EELS}"]
    table.add(*rows, name=name)
    (card,) = table.story.cards()
    table.do("strike_card", card=card.id)
    if erased:
        table.file.strike_card(card.id)
    rows = [row.replace("GM: ", "") for row in rows] if name.endswith("md") else rows
    assert table.add(*rows, "Bo: I think Odo Finch is a baker.", name=name).merged
    assert table.story.cards() == []


def test_a_second_add_repeats_no_fact(table):
    rows = ["GM: Then Odo Finch is waiting at the gate for you.", f"GM: {EELS}"]
    table.add(*rows, name="night.txt")
    table.add(*rows, "Bo: Right.", name="night.txt")
    table.add(rows[0], *(f"Bo: {each}" for each in (BELL, BODY, NEW)), name="other.txt")
    assert [len(card.facts) for card in table.story.cards()] == [1]


@pytest.mark.parametrize("heading", ["Vex Morrow", "Vex", "Captain Vex Morrow", "Vex Morrow, harbourmaster"])
def test_a_secret_card_gets_no_public_twin(table, heading):
    table.do("add_card", name="Vex Morrow", kind="thing", secret="yes")
    table.add(MILL, title=heading)
    table.add(f"GM: Then {heading} is waiting at the gate for you.", name="night.txt")
    assert table.file.cards(EVERYONE) == []


def test_a_character_who_has_not_appeared_gets_no_public_card(start_story, tmp_path):
    table = Table(start_story(), tmp_path)
    met = {each.name for each in table.story.view().characters} | {card.name for card in table.story.cards()}
    unmet = [member.name for member in table.story._context.treatment.cast if member.name not in met]
    table.add(MILL, title=unmet[-1])
    assert unmet[-1] not in [card.name for card in table.story.cards()]


@pytest.mark.parametrize("seed", range(8))
def test_any_run_of_changes_keeps_the_files_order_and_peoples_work(table, seed):
    rng = random.Random(seed)

    def sentence():
        return " ".join("".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=6)) for _ in range(10))

    def key(text):
        return text.split()[0]

    in_file = [sentence() for _ in range(10)]
    struck, hidden, edited = set(), set(), set()
    table.add(*in_file)
    for _ in range(12):
        line = rng.choice(table.story.lines("town"))
        action = rng.choice(["strike", "hide", "edit"])
        if action == "hide":
            table.story.share_line(line.id, shared=False)
            hidden.add(line.id)
        elif action == "edit" and line.text not in edited:
            table.story.edit_line(line.id, mine := sentence())
            edited.add(mine)
            struck.add(key(line.text) + "?")
        elif not line.edited and key(line.text) + "?" not in struck:
            table.story.strike_line(line.id)
            struck.add(key(line.text))
        ids = {key(each.text): each.id for each in table.story.lines("town")}
        in_file[rng.randrange(len(in_file))] += " too"
        in_file.insert(rng.randrange(len(in_file)), in_file.pop(rng.randrange(len(in_file))))
        in_file.pop(rng.randrange(len(in_file)))
        in_file.insert(rng.randrange(len(in_file)), sentence())
        table.add(*in_file)
        lines = table.story.lines("town")
        shown = [each.text for each in lines]
        assert edited <= set(shown)
        assert [text for text in shown if text not in edited and key(text) + "?" not in struck] == [
            text for text in in_file if not {key(text), key(text) + "?"} & struck
        ]
        assert all(each.secret for each in lines if each.id in hidden)
        assert all(ids.get(key(each.text), each.id) == each.id for each in lines)
