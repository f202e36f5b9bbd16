import json
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import evals
from assistant import CuecardError, Models, Story
from assistant.play.prep.notes.found import Found
from assistant.play.prep.notes.outline import outline
from assistant.play.prep.notes.prose import read_prose
from assistant.play.prep.notes.structure import read_outline
from assistant.recordings.readers import read_file
from evals.turns import to_description

PAGES = Path(evals.__file__).parent / "cases" / "notes_tuning"
PAGE = """# The Mill

**Party:** Wren (a burglar), Odo (a priest)

## NPCs
- **Nan Yarrow** - the widow. Wants the body found. SECRET: she pushed him.

## Scene 1: The weir
> Black water.

Goal: cross it. Nan is here. The sluice key hangs on a nail.

## Scene 2: The loft
- Clue: the flour is cut with chalk.

## Clock: The river (4 segments)

## Loot (d4)
1. A boot
2-4. A hen

## Reminders
Buy crisps.
"""


@pytest.fixture
def page(tmp_path):
    def write(text=PAGE, name="page.md"):
        (tmp_path / name).write_text(text, encoding="utf-8", newline="")
        return str(tmp_path / name)

    return write


def plan_of(path):
    return Story.draft(Models("none"), treatment=str(path)).treatment()


def gist(plan):
    return {
        "cast": [(each.name, each.want, *each.secrets) for each in plan.cast],
        "scenes": [(each.place, *(clue.fact for clue in each.finds)) for each in plan.scenes],
        "clocks": [(each.name, each.filled, each.size) for each in plan.clocks],
        "tables": [(each.name, *each.rows) for each in plan.tables],
    }


MILL = {
    "cast": [("Nan Yarrow", "the body found", "she pushed him.")],
    "scenes": [("The weir",), ("The loft", "the flour is cut with chalk.")],
    "clocks": [("The river", 0, 4)],
    "tables": [("Loot", "A boot", "A hen")],
}


@pytest.mark.parametrize("saved", [PAGE, "\ufeff" + PAGE.replace("\n", "\r\n"), PAGE.replace("- **", "• **")])
def test_a_page_is_understood_with_no_model(page, saved):
    plan = plan_of(page(saved))
    assert gist(plan) == MILL
    assert ([each.name for each in plan.leads], plan.tables[0].weights) == (["Wren", "Odo"], (1, 3))
    weir = plan.scenes[0]
    assert (weir.goal, weir.opening, weir.cast) == ("Cross it", "Black water.", ("Nan Yarrow",))


@pytest.mark.parametrize(
    ("name", "counts"),
    {
        "front.md": (5, 3, 2, 4, 2, 1),
        "grid.md": (3, 2, 2, 2, 2, 1),
        "keeper.md": (2, 2, 2, 6, 2, 1),
        "lazy.md": (2, 2, 5, 3, 2, 1),
        "plain.txt": (3, 3, 3, 4, 1, 2),
        "prose.txt": (2, 2, 4, 1, 1, 1),
        "scrappy.txt": (3, 2, 3, 3, 2, 1),
        "vault": (2, 2, 1, 2, 1, 1),
    }.items(),
)
def test_each_style_gives_its_cast_secrets_scenes_clues_clocks_and_tables(name, counts):
    plan = plan_of(PAGES / name)
    secrets, clues = sum(len(each.secrets) for each in plan.cast), sum(len(each.finds) for each in plan.scenes)
    found = (len(plan.cast), secrets, len(plan.scenes), clues + len(plan.clues), len(plan.clocks), len(plan.tables))
    assert found == counts


@pytest.mark.parametrize(
    "entry",
    [
        "Pim - a boy. Secret: he is the heir",
        "Pim - a boy (secret: he is the heir)",
        "Pim - a boy %% he is the heir %%",
        "Pim - a boy ||he is the heir||",
        "Pim - a boy, secretly the heir",
        "Pim - a boy SECRET he is the heir",
        "Pim - a boy / Z: the heir",
        "Pim - a boy 🤫 the heir",
        "Pim - a boy. He is the heir.",
        "Pim - a boy\n  - GM only: the heir",
    ],
)
def test_no_secret_is_part_of_what_anybody_can_see_of_a_person(page, entry):
    plan = plan_of(
        page(
            f"# T\n## Previously\nIt rained. %%the heir%%\n## Party\n- {entry.replace('Pim', 'Jo')}\n## Cast\n- {entry}"
        )
    )
    assert "heir" not in f"{plan.premise} {plan.leads} {plan.cast[0].about}"
    assert "heir" in f"{plan.cast[0].says} {plan.cast[0].notes}"


def test_all_of_it_is_kept_for_the_director_alone(page):
    with Story.create("x", treatment=page(), director="human") as story:
        assert "crisps" in story.recall("crisps")[0].text
        assert story.recall("crisps pushed chalk", seat="You") == [] == story.cards()


def test_cuecard_directs_from_notes_and_tells_only_what_is_earned(page, narrated):
    story, model = narrated(small=True, treatment=page())
    list(to_description(story))
    assert [each.name for each in story.view().characters if each.present] == ["Wren", "Nan Yarrow"]
    assert not any(word in str(model.asked) for word in ("pushed", "chalk", "sluice", "body found", "crisps"))
    told = " ".join(each.text for each in story.describe(story.pending()[0], "I search for the sluice key."))
    assert "The sluice key hangs on a nail." in told


def test_a_review_shows_everything_and_takes_corrections(page):
    draft = Story.draft(Models("none"), treatment=page())
    assert {"Buy crisps.", "The sluice key hangs on a nail."} <= {part.text for part in draft.parts()}
    for key, text in {
        "cast/0/name": "Nan Ash",
        "cast/0/says/0": "she saw it",
        "scenes/0/finds/0": "A wet glove",
        "clocks/0/filled": "2",
        "tables/0/name": "",
    }.items():
        draft.edit(key, text)
    with pytest.raises(CuecardError, match="does not fit"):
        draft.edit("clocks/0/size", "many")
    with Story.create("x", treatment=draft) as story:
        assert gist(story.treatment) == {
            "cast": [("Nan Ash", "the body found", "she saw it")],
            "scenes": [("The weir", "A wet glove"), MILL["scenes"][1]],
            "clocks": [("The river", 2, 4)],
            "tables": [],
        }
        assert story.treatment.scenes[0].cast == ("Nan Ash",)


@pytest.mark.parametrize(("director", "shown"), [("human", True), ("assistant", False)])
def test_the_terminal_shows_the_secrets_only_to_a_person_who_directs(cuecard, page, director, shown):
    run = cuecard("play", "x", "--treatment", page(), "--director", director, "--auto")
    assert (run.status, "pushed" in run.out, "1 cast member, 2 scenes" in run.out) == (0, shown, True)


def test_a_models_reading_of_prose_is_held_to_the_pages_words(page, wire, configure):
    configure('[models."llamacpp:toy"]\ncapable = true\ncontext = 16000\n')
    reply = {
        "people": [
            {"name": "Col", "wants": "", "secret": "Col traded his daughter for good season"},
            {"name": "Lord Vey", "wants": "power", "secret": ""},
        ],
        "scenes": [{"place": "ferry house", "clues": ["a shoe full of coins", "a bloody dagger"]}],
        "clocks": [{"name": "Doom", "size": 6, "filled": 0}],
        "tables": [],
    }
    wire.replies = [wire.says(json.dumps(reply))]
    text = (
        "The ferry has stopped, and the village is hungry. Col traded his daughter for a good season. "
        "In the ferry house a shoe full of coins lies under the bed."
    )
    with Models(f"llamacpp:toy@{wire.url}") as models:
        assert gist(Story.draft(models, treatment=page(text)).treatment()) == {
            "cast": [("Col", "", "Col traded his daughter for a good season.")],
            "scenes": [("The ferry house", "a shoe full of coins")],
            "clocks": [],
            "tables": [],
        }


def word_file(path, *paragraphs):
    body = "".join(f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{runs}</w:p>' for style, runs in paragraphs)
    with zipfile.ZipFile(path, "w") as file:
        names = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
        file.writestr("word/document.xml", f"<w:document {names}><w:body>{body}</w:body></w:document>")
    return path


def run(text, style=""):
    return f'<w:r><w:rPr>{style}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def test_a_word_document_is_read_and_its_hidden_text_is_secret(tmp_path):
    entry = run("Nan", "<w:b/>") + run(" - a widow_maker. Wants *peace*. ") + run("She pushed him.", "<w:vanish/>")
    path = word_file(tmp_path / "Prep.docx", ("Heading1", run("Mill")), ("Heading2", run("Cast")), ("Normal", entry))
    assert gist(plan_of(path))["cast"] == [("Nan", "*peace*", "She pushed him.")]
    assert [(line.text, line.secret) for line in read_file(path, "notes")] == [
        ("Nan - a widow_maker. Wants *peace*.", False),
        ("She pushed him.", True),
    ]


@pytest.mark.parametrize(("name", "advice"), [("a.docx", "Save it again as .docx"), ("gone.md", "Check the path")])
def test_a_bad_file_leaves_no_story(cuecard, tmp_path, name, advice):
    (tmp_path / "a.docx").write_text("not a zip")
    refused = cuecard("play", "x", "--treatment", tmp_path / name)
    assert (refused.status, advice in refused.err, Story.exists("x")) == (2, True, False)


def test_front_matter_and_bare_headings_are_facts_and_plugin_code_is_not(page):
    text = (
        "---\naliases: [The Gull]\nrole: pilot\nsecret: a spy\ncreated: <% tp.date.now() %>\n---\n"
        "> [!infobox]\n> ![[vex.png]]\n> **Role** `=this.role`\n\nHe runs the docks.\n\ndebt:: forty crowns\n\n"
        "## Dead since session 3\n\n## Sessions with Vex\n```dataview\nLIST\n```\n"
    )
    assert [(line.speaker, line.text, line.secret) for line in read_file(Path(page(text, "Vex.md")), "notes")] == [
        ("Vex", "He runs the docks.", False),
        ("Vex", "debt: forty crowns", False),
        ("Vex", "Dead since session 3", False),
        ("Vex", "Also called: The Gull", False),
        ("Vex", "Role: pilot", False),
        ("Vex", "Secret: a spy", True),
    ]


ROWS = [
    *PAGE.splitlines(),
    "| a | b |",
    "|",
    "| 1 |",
    "> [!clue]",
    "> [!secret] x",
    "Wants:",
    "CLUES",
    "1.",
    "  - x: y",
]
ROWS += [
    "## Clocks",
    "## Scenes",
    "Scene 3",
    "d6: 1 a 2 b 3",
    "□□□",
    "**",
    "#",
    "Name:",
    "(" * 9,
    "Ab " * 300,
    "| Clue |",
]


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(ROWS), max_size=10))
def test_any_rows_give_a_treatment(rows):
    read_outline(outline("\n".join(rows)), found := Found())
    read_prose(found, None, print)
    assert found.treatment().from_notes
