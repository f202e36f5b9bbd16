import re
from pathlib import Path
from types import SimpleNamespace

import pytest

from assistant import Cast, Command, CuecardError, Models, Story
from assistant.models.chat import ModelError
from assistant.scribe.recap.cast import guess_cast
from assistant.scribe.recap.recorded import recorded_scenes
from assistant.scribe.recap.sayings import sayings_of
from assistant.scribe.recap.telling import tell
from assistant.shelf import story_path
from evals.turns import to_description
from memory import recaps
from memory.words import Line

MILL = Path(__file__).parents[2] / "fixtures" / "mill.txt"
CAST = Cast(director="Ann", plays=(("Ben", "Osric"), ("Cat", "Wren")))


@pytest.fixture
def story():
    with Story.open_or_start("tale", Models()) as story:
        story.add(MILL)
        yield story


def lines(*rows):
    said = (row.split(": ", 1) for row in rows)
    return [Line(id=n, source="s", number=n, speaker=who, text=text) for n, (who, text) in enumerate(said, 1)]


def told(recap):
    return [each for scene in recap.scenes for each in scene.summary]


def prose(recap):
    return " ".join(each.text for each in told(recap))


def about(recap, word):
    return next(each for each in told(recap) if word in each.text)


def test_the_events_are_told_and_chatter_rules_and_retractions_are_not(story):
    recap = story.recap()
    assert (recap.kind, recap.scenes[0].first_line) == ("selected", 6)
    assert [about(recap, word).lines for word in ("Harrowmere", "fifty crowns", "letter", "is killed")] == [
        (6,), (8,), (12,), (19,),
    ]  # fmt: skip
    assert not re.search("sponsor|pizza|damage|check|burn", prose(recap))
    assert {"Osric", "Wren"} <= set(recap.scenes[0].present)
    assert "Harrowmere" in recap.scenes[0].introduced


def test_the_cast_is_guessed_and_a_correction_carries_to_the_next_session(story, tmp_path):
    assert story.cast() == CAST
    assert story.uncast() == ["Ann", "Ben", "Cat"]
    story.set_cast(CAST.but(plays=(("Ben", "Sir Osric"), ("Cat", "Wren"))))
    (tmp_path / "two.txt").write_text("Ben: Hello again, all of you.\nAnn: Hello.\nDee: Hi.\n")
    story.add(tmp_path / "two.txt")
    assert (story.cast().director, story.cast().character("Ben"), story.uncast()) == ("Ann", "Sir Osric", ["Dee"])
    with pytest.raises(CuecardError, match="Choose from"):
        story.set_cast(Cast(director="Zed"))


def test_a_name_said_twice_in_one_turn_is_not_taken_for_the_character_of_whoever_answers():
    rows = ["Ann: You see a sign for the inn. They call it Gilded Oar, you gather. Gilded Oar.", "Ben: I go inside."]
    assert guess_cast(lines(*rows), Cast()) == Cast(director="Ann", plays=(("Ben", ""),))


def test_rolls_are_listed_and_not_applied(story):
    version = story.version
    assert [each.model_dump() for each in story.recap().rolls] == [
        {"who": "Wren", "check": "perception check", "total": 15, "lines": (10, 11)}
    ]
    assert story.version == version


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["Ann: Okay, so you all ride north."], "The party ride north."),
        (["Ann: You all ride north on your mules."], "You all ride north on your mules."),
        (["Ann: As you turn, you watch as the tower falls. (laughter)"], "The tower falls."),
        (['Ann: Gant says, "Wait. The bridge is down."'], "Gant: “The bridge is down.”"),
        (['Ann: She says, "Wait. The bridge is down."'], "Someone: “The bridge is down.”"),
        (["Ann: The clerk was called Pim. He drowned in May."], "The clerk was called Pim. He drowned in May."),
        (["Ben: I'm going to cut the rope."], "Osric sets out to cut the rope."),
        (["Ben: I'm going to cut my rope."], "Osric: “I'm going to cut my rope.”"),
        (["Dee: we sail at", "Dee: dawn"], "Dee: “We sail at dawn.”"),
    ],
)
def test_a_sentence_is_reworded_only_where_nothing_is_guessed(rows, expected):
    sayings = sayings_of(lines(*rows))
    sentence = tell(len(sayings) - 1, sayings, CAST)
    assert (sentence.text, sentence.lines) == (expected, tuple(range(1, len(rows) + 1)))


def test_scenes_part_where_the_subject_does():
    ship = [f"Ann: The sailors haul rope {n} while the ship rolls through the stormy waves." for n in range(50)]
    mine = [f"Ann: The miners dig tunnel {n} under the mountain with picks and lanterns." for n in range(90)]
    scenes, _ = recorded_scenes(lines(*ship, *mine), CAST, "", None, lambda step: None)
    assert [(each.first_line, each.last_line) for each in scenes] == [(1, 50), (51, 140)]


@pytest.mark.parametrize(
    "rows", [["Ann: (laughter)"], ["Ann: Hi."], [": no stops at all " * 400], ["Ann: Yeah."] * 2000]
)
def test_a_session_with_little_in_it_gets_a_recap_with_little_in_it(rows):
    scenes, _ = recorded_scenes(lines(*rows), CAST, "", None, lambda step: None)
    assert sum(len(each.text.split()) for scene in scenes for each in scene.summary) <= 300


def test_revisions_survive_a_new_draft_and_follow_a_rename(story):
    recap = story.recap()
    story.revise_recap(about(recap, "Harrowmere"), text="They reached Harrowmere at last.")
    story.revise_recap(about(recap, "letter"), strike=True)
    story.rename("Harrowmere", "Harrow Mere")
    again = story.recap()
    assert (told(again)[0].text, told(again)[0].form) == ("They reached Harrow Mere at last.", "edited")
    assert "letter" not in prose(again) and "Harrowmere" not in again.model_dump_json()
    story.reset_recap()
    assert "letter" in prose(story.recap())


def test_a_struck_line_leaves_no_words_in_a_draft_or_a_revision(story):
    story.revise_recap(about(story.recap(), "letter"), text="A zyzzyva turned up.")
    story.recap()
    story.strike_line(story.line(12, "mill").id)
    held = b"".join(each.read_bytes() for each in story_path("tale").parent.glob("tale.cuecard*") if each.is_file())
    assert b"hidden letter" not in held and b"zyzzyva" not in held
    assert not re.search("letter|zyzzyva", prose(story.recap()))


def test_the_players_version_names_no_secret(story):
    secret = {"name": "Bailiff", "kind": "person", "fact": "He took the girl.", "secret": "yes"}
    if card := next((each for each in story.cards() if each.name == "Bailiff"), None):
        list(story.play(Command(seat="director", move="hide_card", values={"card": card.id})))
    else:
        list(story.play(Command(seat="director", move="add_card", values=secret)))
    assert "Bailiff" in prose(story.recap())
    assert "Bailiff" not in story.recap(players=True).model_dump_json()


def writer(story, *replies):
    def structured(purpose, messages, schema, **_):
        asked.append(messages[-1][1])
        if isinstance(reply := replies[min(len(asked), len(replies)) - 1], Exception):
            raise reply
        return schema(title="The mill", sentences=[{"text": text, "lines": cited} for text, cited in reply])

    asked = []
    chat = SimpleNamespace(name="big", context=4096, structured=structured)
    story._desk.models = SimpleNamespace(
        chosen="big", capable=True, chat=chat, embedder=None, progress=lambda step: None
    )
    return asked


def test_a_capable_models_sentence_stands_only_on_its_citations(story):
    good = ("Gant offered fifty crowns for his daughter.", [8])
    asked = writer(story, [good, ("A dragon came.", [8]), ("Wolves attacked.", [99]), ("Wolves attacked Zork.", [15])])
    recap = story.recap()
    assert (recap.kind, recap.scenes[0].title, prose(recap)) == ("written", "The mill", good[0])
    assert "7 Osric: I'm going" in asked[0] and "sponsor" not in asked[0]
    assert story.recap() == recap and len(asked) == 1


def test_a_failed_model_leaves_the_selection_and_is_tried_again(story):
    writer(story, ModelError("It timed out."), [("Wolves attacked the mill.", [15])])
    assert [story.recap().kind for _ in range(2)] == ["selected", "written"]


def sorter(story, event, fails_after=None):
    """A small model that takes only the sentences with this word for events."""
    asked = []

    def label_odds(purpose, messages, labels):
        if len(asked) == fails_after:
            raise ModelError("It timed out.")
        asked.append(messages[-1][1])
        return {"event": float(event in asked[-1])}

    chat = SimpleNamespace(label_odds=label_odds)
    story._desk.models = SimpleNamespace(
        chosen="small", capable=False, chat=chat, embedder=None, progress=lambda _: None
    )
    return asked


def test_a_small_model_sways_the_choice_and_writes_nothing(story, tmp_path):
    things = [
        "anvil",
        "barrel",
        "candle",
        "drum",
        "easel",
        "flute",
        "goblet",
        "harp",
        "inkpot",
        "jug",
        "kettle",
        "loom",
    ]
    said = [f"The watchman on the gate finds a stolen {each} hidden under the straw in the cart." for each in things]
    (tmp_path / "cart.txt").write_text("".join(f"Ann: {each}\nBen: Right.\n" for each in said))
    story.add(tmp_path / "cart.txt")
    missed = next(each for each in things if each not in prose(story.recap()))
    sorter(story, missed)
    recap = story.recap()
    assert missed in prose(recap)
    assert recap.kind == "selected" and {each.text for each in told(recap)} <= set(said)


def test_a_small_model_is_asked_about_each_sentence_once_through_a_failure_and_a_rename(story):
    plain = story.recap()
    before = sorter(story, "wolf", fails_after=3)
    assert story.recap() == plain
    after = sorter(story, "wolf")
    story.recap()
    assert after and not {*before} & {*after}
    story.rename("Harrowmere", "Harrowmoor")
    again = sorter(story, "wolf")
    assert "Harrowmoor" in prose(story.recap())
    assert again == []


def test_only_an_edited_sentence_is_judged_again(story):
    sorter(story, "wolf")
    line = story._file.line_at(story.recap().source, about(story.recap(), "is killed").lines[0])
    story._file.edit_line(line.id, text=line.text.replace("is killed", "is wounded and driven off"))
    asked = sorter(story, "wolf")
    story.recap()
    assert len(asked) == 1 and "driven off" in asked[0]


def test_opinions_that_were_kept_by_line_alone_are_ignored(story):
    source = story.recap().source
    old = {f"{line.id}.0": 4.6 for line in story._file.lines(source)}
    with story._file.database.writing() as sql:
        recaps.write(sql, source, "opinions", {"small": old})
    asked = sorter(story, "wolf")
    story.recap()
    assert any(each.startswith("After three days") for each in asked)


@pytest.mark.parametrize("game", ["screenplay", "keystone"])
def test_a_played_story_is_told_from_its_log(start_story, game):
    story = start_story(game=game, treatment="low-water")
    list(story.describe(story.pending()[0], "I search the crates"))
    while not story.view().scenes_played:
        list(story.describe(story.pending()[0], "I punch the nearest one"))
        list(to_description(story))
    first, second = story.recap().scenes
    assert (first.title, second.title) == ("The salt quay, at midnight", "The lamp room at Gannet Reach")
    assert "Ida Marsh" in first.present and "The crates" in first.introduced
    assert "never been wet" in story.line(about(story.recap(), "never been wet").lines[0]).text


def test_the_log_beats_what_was_heard(start_story, tmp_path):
    story = start_story()
    list(story.describe(story.pending()[0], "I search the crates"))
    heard = [
        "Ann: Fog lies on the salt quay, you see.",
        "Ann: Three smugglers pass crates up from an unlit boat, and one of them has stopped to listen.",
        "Ann: Make a perception check.",
        "Ben: 12.",
        "Ann: The crates bear the marry gold's brand, and they have never been wet.",
    ]
    (tmp_path / "night.txt").write_text("\n".join(heard), encoding="utf-8")
    story.add(tmp_path / "night.txt")
    recap = story.recap()
    assert (about(recap, "Marigold's brand").form, about(recap, "Marigold's brand").lines) == ("logged", (5,))
    assert recap.rolls == ()


def test_the_command_adds_recaps_and_revises(cuecard):
    (shown,) = cuecard("recap", "tale", MILL, "--json").json
    assert {"title", "first_line", "last_line", "summary"} <= shown["scenes"][0].keys()
    assert {"text", "lines"} <= shown["scenes"][0]["summary"][0].keys()
    run = cuecard("recap", "tale", "--cast", "Ben=Ozzy", "--edit", "1.1=They [red]came.", "--pin", "16", "--rolls")
    assert "1.1* They [red]came.  [line 6]" in run.out and "Ben: “I swing my axe" in run.out
    assert "Ozzy" in run.out and "Wren, perception check: 15  [lines 10-11]" in run.out


@pytest.mark.parametrize(
    ("flags", "advice"),
    [
        (["--strike", "9.9"], "such as 1.2"),
        (["--edit", "1.1"], "after the number"),
        (["--session", "nope"], "play, mill"),
        (["--session", "play"], "nothing to recap"),
        (["--cast", "Ben"], "SPEAKER=CHARACTER"),
    ],
)
def test_a_mistake_says_what_to_do(story, cuecard, flags, advice):
    run = cuecard("recap", "tale", *flags)
    assert run.status == 2 and advice in run.err
