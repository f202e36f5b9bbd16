import pytest

from assistant import Command, CuecardError, Models, Story
from assistant.cli.questions import Questions
from assistant.cli.screen import Screen
from assistant.cli.slash_prep import play_if_read_right
from assistant.host.host import Host
from assistant.host.seats import OWNER
from assistant.narrator.classifier import classify_move
from assistant.narrator.reading import ATTACKS, Person
from evals.turns import to_description

GAMES = ["screenplay", "keystone"]


def for_the_players(story):
    return str([story.script(seat="You"), story.cards("You"), story.view("You")])


@pytest.mark.parametrize("game", GAMES)
def test_any_scene_of_the_prep_starts_with_its_cast_in_one_move(directing, game):
    story = directing(game=game, scene=0)
    before = story.view()
    list(story.start_scene(2))
    prep = story.prep()
    assert (prep.scene, [each.name for each in prep.cast if each.present]) == (2, ["Mr Pym"])
    with pytest.raises(CuecardError, match="End this scene"):
        story.start_scene(1)
    story.undo()
    assert story.view() == before


@pytest.mark.parametrize(("place", "number"), [("highfield  sanatorium", 3), ("A barn", 0)])
def test_a_scene_that_is_set_by_hand_is_known_by_its_place(directing, place, number):
    story = directing(scene=0)
    list(story.play(story.pending()[0].answer(place=place, goal="Get in")))
    assert story.prep().scene == number


@pytest.mark.parametrize("game", GAMES)
def test_somebody_from_the_prep_comes_in_by_name(directing, game):
    story = directing(game=game)
    list(story.bring_in("pym"))
    assert "Mr Pym" in [each.name for each in story.view("You").characters if each.present]
    with pytest.raises(CuecardError, match="already"):
        story.bring_in("Mr Pym")


def test_a_revealed_clue_reaches_the_players_in_the_directors_words_until_it_is_undone(directing):
    story = directing()
    list(story.reveal("twenty-minute gap", "A page of the log is blank."))
    assert "A page of the log is blank." in for_the_players(story) and "midnight" not in for_the_players(story)
    assert story.prep().summary()["scenes"][0]["unfound"] == ["there is fine white sand in the cracks of the hold"]
    with pytest.raises(CuecardError, match="No unfound clue"):
        story.reveal("twenty-minute gap")
    story.undo()
    assert "blank" not in for_the_players(story) and not story.prep().scenes[0].clues[1].told


def test_words_that_fit_several_clues_reveal_none(directing):
    with pytest.raises(CuecardError, match="More than one"):
        directing().reveal("forty vials")


@pytest.mark.parametrize("game", GAMES)
def test_clocks_and_rolls_are_saved_undone_and_kept_from_the_players(directing, game, tmp_path):
    story = directing(game=game)
    seen = for_the_players(story)
    story.add_clock("The tide turns", 3)
    story.tick("fever")
    assert story.tick(3, 9)[-1].text == "Secret clock: The tide turns, 3 of 3. It is full."
    (dice,), (row,) = story.roll("3d6 + 2"), story.roll("rumours")
    assert dice.text == f"Secret roll, 3d6+2: {sum(die.face for die in dice.dice) + 2}."
    assert row.text.endswith(story.prep().tables[0].rows[row.dice[0].face - 1])
    assert for_the_players(story) == seen
    assert "Secret" not in story.export("markdown", tmp_path / "story.md").read_text(encoding="utf-8")
    with Story.open("demo") as again:
        assert [each.filled for each in again.prep().clocks] == [3, 0, 3]
    story.undo()
    assert story.roll(1)[0].text == row.text  # Undo is no re-roll.
    for _ in range(4):
        story.undo()
    assert [each.filled for each in story.prep().clocks] == [2, 0, 0]


def test_a_tick_does_not_make_a_players_move_stale(directing):
    story = directing()
    list(to_description(story))
    version, decision = story.version, story.pending()[0]
    story.tick("fever")
    assert "description" in [each.type for each in story.describe(decision, "I wait.", version)]


def test_a_weighted_table_gives_each_row_its_faces(tmp_path):
    page = tmp_path / "weather.toml"
    page.write_text('title = "T"\npremise = "P"\n[[tables]]\nname = "Sky"\nrows = ["Rain", "Sun"]\nweights = [5, 1]\n')
    with Story.create("demo", game="keystone", treatment=str(page), director="human", seed=1) as story:
        rolled = {(each.dice[0].face, each.text.split()[-1]) for _ in range(30) for each in story.roll("sky")}
    assert rolled == {(face, "Rain" if face < 6 else "Sun") for face in range(1, 7)}


@pytest.mark.parametrize(
    "line",
    ["roll", "roll d1", "roll 0d6", "roll 99d6", "roll d6+9999", "roll 7", "roll weather", "tick", "tick the",
     "tick 0", "tick mob -1", "clock Tide", "clock Tide 0", "clock the fever spreads 4", "scene", "scene 9", "reveal",
     "enter Bo"],
)  # fmt: skip
def test_a_bad_command_says_why_and_changes_nothing(directing, cuecard, line):
    story = directing()
    version, run = story.version, cuecard("do", "demo", "--", *line.split())
    assert (run.status, len(run.err.splitlines()), story.version) == (2, 1, version)


def test_show_gives_the_prep_in_the_directors_view_alone(directing, cuecard):
    directing()
    cuecard("do", "demo", "tick", "fever", "+2")
    prep = cuecard("show", "demo", "--json").json[0]["prep"]
    assert prep["cast"][2] == {
        "name": "Tam",
        "wants": "a proper pair of boots",
        "secret": "he saw the crates loaded, and one man could lift two at once",
    }
    assert prep["clocks"][0] == {"name": "The fever spreads", "size": 6, "filled": 4}
    assert (len(prep["scenes"][1]["clues"]), len(prep["tables"][0]["rows"])) == (2, 4)
    assert "white sand" in cuecard("show", "demo").out
    assert "prep" not in cuecard("show", "demo", "--seat", "You", "--json").json[0]
    assert "sand" not in cuecard("show", "demo", "--seat", "You").out


def test_where_cuecard_directs_the_prep_stays_hidden(start_story, cuecard):
    story = start_story()
    assert "prep" not in cuecard("show", "demo", "--seat", "director", "--json").json[0]
    for line in ("prep", "reveal crate", "roll d6", "tick 1", "scene 2", "enter Osric", "clock Tide 4"):
        assert "Cuecard directs" in cuecard("do", "demo", *line.split()).err
    with pytest.raises(CuecardError):
        story.play(Command(seat="director", move="roll_in_secret"))


PEOPLE = [
    Person("lead", "Ida Marsh", "she", False, "pilot", opposed=True, peaceful=False),
    Person("boss", "Foreman Vane", "he", False, "foreman", opposed=False, peaceful=False),
    Person("split", "the masked pumpmen", "they", False, "pumpmen", opposed=False, peaceful=False),
]


@pytest.mark.parametrize(
    ("text", "target"),
    [
        ("The masked pumpmen attack with their wrenches.", "lead"),
        ("The pumpmen swing their wrenches and attack.", "lead"),
        ("Two of the pumpmen punch her in the face.", "lead"),
        ("On Vane's order, the pumpmen attack.", "lead"),
        ("The pumpmen hear Vane and punch her.", "lead"),
        ("The pumpmen close ranks around Vane and attack.", "lead"),
        ("They attack them with wrenches.", "lead"),
        ("The pumpmen punch him.", "lead"),
        ("The pumpmen punch Vane in the face.", "boss"),
        ("The pumpmen turn on Vane and punch him.", "boss"),
    ],
)
def test_a_group_attacks_its_own_side_only_when_the_line_says_so(text, target):
    reading = classify_move(text, "the masked pumpmen", PEOPLE, None, None)
    assert (reading.kind in ATTACKS, reading.target) == (True, target)


def to_the_directors_line(story):
    list(to_description(story))
    list(story.play(story.pending()[0].answer(text="I wait.")))
    while (decision := story.pending()[0]).purpose != "describe":
        list(story.play(decision.answer(**({"text": "Nothing stirs."} if decision.field("prose") else {}))))
    assert decision.seat == "director"
    return decision


def test_a_capable_models_reading_is_held_to_sides_too(directing, scripted):
    models, model = scripted()
    story = directing(models)
    decision = to_the_directors_line(story)
    model.reads(kind="attack", target="Tam")
    (read,) = (each.text for each in story.describe(decision, "She lashes out.") if each.type == "reading")
    assert "against Rosa" in read


@pytest.mark.parametrize(("answer", "played"), [("", "against Rosa"), ("n", None), ("c", "No roll")])
def test_in_the_terminal_a_directors_line_waits_for_their_word(directing, monkeypatch, capsys, answer, played):
    story = directing()
    decision, screen = to_the_directors_line(story), Screen()
    version = story.version

    def typed(_, prompt=""):
        if prompt.startswith("Enter plays"):
            assert "Read as  Attack · against Rosa" in capsys.readouterr().out and story.version == version
            return answer
        return "none" if prompt.startswith("Against") else ""

    monkeypatch.setattr(Questions, "line", typed)
    with Host(Models()) as host:
        seat = host.seat("demo", OWNER)
        play_if_read_right(seat, screen, Questions(seat, screen), decision, "She punches Rosa.", version)
    assert (story.version > version) == bool(played)
    assert (played or "Nothing was played") in capsys.readouterr().out
