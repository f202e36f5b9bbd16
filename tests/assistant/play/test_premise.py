import re
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant import CuecardError, Models, Story
from assistant.models.chat import ModelError
from assistant.play.prep.pitch import pitch_of
from assistant.play.prep.premise import treatment_from
from prompts.genres import tables

CITY = "A disgraced cartographer hunts a city that moves"
NO_MODELS = SimpleNamespace(capable=False, embedder=None)


@pytest.mark.parametrize(
    ("premise", "who", "plot", "thing", "where"),
    [
        (CITY, "A disgraced cartographer", "seek", "the city that moves", ""),
        (
            "A retired hitman must rescue her daughter in Lisbon.",
            "A retired hitman",
            "save",
            "her daughter",
            "in Lisbon",
        ),
        ("On Mars, a robot investigates a murder", "a robot", "solve", "the murder", "on Mars"),
        ("A night guard hunts a ghost", "A night guard", "seek", "the ghost", ""),
        ("A cop must find out who shot the mayor", "A cop", "solve", "the mystery of who shot the mayor", ""),
        ("Mara Quinn, a spy, smuggles a defector across Berlin", "a spy", "deliver", "the defector", "in Berlin"),
        ("A haunted lighthouse", "", "solve", "the haunted lighthouse", ""),
    ],
)
def test_a_premise_is_taken_apart(premise, who, plot, thing, where):
    pitch = pitch_of(premise)
    assert (pitch.who, pitch.plot, pitch.thing, pitch.where) == (who, plot, thing, where)


def test_the_players_words_reach_the_lead_the_goals_and_the_clues():
    plan = treatment_from(CITY, NO_MODELS, 1)
    assert plan.leads[0].pitch == "A disgraced cartographer."
    assert "the city that moves" in plan.scenes[0].opening
    assert "the city that moves" in plan.scenes[-1].goal
    assert all("the city that moves" in scene.finds[0].fact for scene in plan.scenes[:3])
    assert plan == treatment_from(CITY, NO_MODELS, 1)


def test_a_creature_that_the_lead_must_beat_is_the_villain():
    plan = treatment_from("A knight must slay a dragon", NO_MODELS, 1)
    assert plan.member("the dragon").rank == "villain"
    assert plan.scenes[-1].cast == ("the dragon",)


@pytest.mark.parametrize("genre", tables().genres.values(), ids=tables().genres)
def test_every_plot_fits_every_genre_and_keeps_its_villain_for_later(genre):
    for plot in tables().plots.values():
        verb = plot.verbs.split(", ")[0] or "juggle"
        plan = treatment_from(f"A {' '.join(genre.words.split()[:3])} must {verb} the egg", NO_MODELS, 1)
        assert plan.genre == genre.label
        assert "$" not in plan.model_dump_json()
        assert "the egg" in plan.scenes[0].opening
        assert plan.cast[-1].name not in plan.scenes[0].model_dump_json()


WORDS = "a the Mara her must hunts slay dragon in Paris , . that who and of {foe} [a|b] $thing \\1 é 猫 what if named"


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=12))
def test_any_words_give_four_scenes_and_never_become_oracle_slots(parts):
    premise = " ".join([*parts, "x"])
    plan = treatment_from(premise, NO_MODELS, 1)
    assert (plan.premise, len(plan.scenes)) == (premise, 4)
    assert not re.search(r"[{\[]", "".join(scene.goal + scene.opening + scene.finds[0].fact for scene in plan.scenes))
    assert "[a|b]" not in "".join(said for member in plan.cast for said in member.says)


@pytest.mark.parametrize("game", ["screenplay", "keystone"])
def test_a_premise_can_be_played(cuecard, game):
    run = cuecard("play", "x", "--premise", CITY, "--game", game, "--auto", "--seed", 1, lines=["I search the stall."])
    assert run.status == 0
    assert "the city that moves runs through here" in " ".join(run.out.split())


@pytest.mark.parametrize("flags", [[""], [" ?! "], ["a " * 200], [CITY, "--treatment", "low-water"]])
def test_a_bad_premise_leaves_no_story(cuecard, flags):
    run = cuecard("play", "x", "--premise", *flags)
    assert (run.status, "premise" in run.err, Story.exists("x")) == (2, True, False)


def test_another_premise_is_never_silently_ignored(cuecard):
    Story.create("x", premise=CITY).close()
    assert cuecard("play", "x", "--premise", CITY).status == 0
    assert cuecard("play", "x", "--premise", "Geese rob a bank").status == 2
    with pytest.raises(CuecardError, match="Leave one"):
        Story.create("y", Models(), premise=CITY, treatment="low-water")


def capable(reply, notices):
    def structured(purpose, messages, schema, **_):
        if reply is None:
            raise ModelError("It timed out.")
        return schema.model_validate(reply)

    chat = SimpleNamespace(structured=structured)
    return SimpleNamespace(capable=True, embedder=None, chat=chat, progress=notices.append)


def adventure(cast):
    person = {"pronoun": "she", "traits": [{"name": "Maps", "covers": "finding"}], "gear": []}
    foe = {"name": "Vey", "rank": "villain", "count": 1, "peaceful": False, "want": "it", "pressures": [], "says": []}
    scene = dict.fromkeys(["place", "goal", "ending", "opening", "clue_name", "clue", "twist_name", "twist"], "So")
    return {
        **dict.fromkeys(["title", "genre", "style", "won", "lost"], "Invented"),
        "lead": {**person, "name": "Ila", "pitch": "", "drive": "Go", "flaw": "Proud"},
        "cast": [{**person, **foe, "attacks": ["Vey cuts [at] {lead}."]}],
        "scenes": [{**scene, "cast": [cast], "props": []}] * 4,
    }


def test_a_capable_model_invents_the_story():
    plan = treatment_from(CITY, capable(adventure("Vey"), []), 1)
    assert (plan.title, plan.premise, plan.cast[0].moves[0].text) == ("Invented", CITY, "Vey cuts (at) {lead}.")


@pytest.mark.parametrize("reply", [None, adventure("Nobody")])
def test_the_tables_take_over_from_a_failed_model_and_say_so(reply):
    notices = []
    assert treatment_from(CITY, capable(reply, notices), 1) == treatment_from(CITY, NO_MODELS, 1)
    assert "genre tables" in notices[0].label
