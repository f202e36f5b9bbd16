import re

import pytest

from assistant import CuecardError
from evals.turns import to_description


def at_an_outcome(story, seat):
    """Play until a person in this seat has a rolled outcome to write."""
    for _ in range(200):
        decision = story.pending()[0]
        if decision.purpose == "outcome" and decision.seat == seat and decision.results[0].grade != "unopposed":
            return story
        if decision.purpose == "describe" and decision.seat != "director":
            list(story.describe(decision, "I punch the nearest one"))
        else:
            list(story.delegate(decision))
    raise AssertionError("No outcome came up.")


def directed(start_story, game):
    return at_an_outcome(start_story(game=game, director="human"), "director")


@pytest.mark.parametrize("game", ["screenplay", "keystone"])
def test_three_different_suggestions_fit_the_open_roll_and_record_nothing(start_story, game):
    story = directed(start_story, game)
    version, grade = story.version, story.pending()[0].results[0].grade
    suggestions = story.suggest()
    assert len({each.text for each in suggestions}) == 3
    assert {each.result for each in suggestions} == {grade}
    assert story.version == version


@pytest.mark.parametrize("game", ["screenplay", "keystone"])
def test_a_suggestion_is_one_move_that_costs_its_price(start_story, game):
    story = directed(start_story, game)
    before = story.view()
    for number in range(3):
        suggestion = story.suggest()[number]
        happenings = list(story.take(suggestion))
        written = " ".join(each.text for each in happenings if each.line)
        assert set(suggestion.text.split()) <= set(written.split())
        assert {line.casefold() for line in suggestion.mechanics} <= {each.text.casefold() for each in happenings}
        story.undo()
        assert story.view() == before


def test_a_suggestion_for_an_older_story_is_refused(start_story):
    story = directed(start_story, "screenplay")
    first, second, _ = story.suggest()
    list(story.take(first))
    version = story.version
    with pytest.raises(CuecardError):
        list(story.take(second))
    assert story.version == version


def test_a_solo_writer_can_pick_the_outcome_of_an_attack(start_story):
    story = start_story()
    at_an_outcome(story, story.seat)
    chosen = story.suggest()[2]
    assert chosen.text in [each.text for each in story.take(chosen) if each.type == "outcome"]


def test_the_command_fits_a_given_result(start_story, cuecard):
    list(to_description(start_story()))
    (shown,) = cuecard("suggest", "demo", "Ida shoves the smugglers", "--result", "failure", "--json").json
    assert [(each["result"], each["cost"]) for each in shown["suggestions"]] == [("failure", {})] * 3
    assert len({each["text"] for each in shown["suggestions"]}) == 3
    refused = cuecard("suggest", "demo", "Ida shoves the smugglers", "--result", "great")
    assert refused.status == 2 and "Choose from" in refused.err


def awaiting_an_unrolled_outcome(start_story):
    story = start_story(game="screenplay", director="human")
    list(to_description(story))
    list(story.play(story.pending()[0].answer(text="I look over the quay.")))
    assert (story.pending()[0].purpose, story.pending()[0].results[0].grade) == ("outcome", "unopposed")
    return story


def test_a_suggestion_about_something_else_writes_no_outcome_and_earns_no_milestone(start_story):
    story = awaiting_an_unrolled_outcome(start_story)
    for each in story.suggest("A dog steals a fish from the stall"):
        assert not each.commands and each.narration
    chosen = story.suggest("A dog steals a fish from the stall")[0]
    assert "milestones_earned" not in [each.type for each in story.take(chosen.but(commands=chosen.narration))]
    assert story.pending()[0].purpose == "outcome"


def test_a_milestone_that_an_outcome_earns_is_listed_before_it_is_taken(start_story):
    story = awaiting_an_unrolled_outcome(start_story)
    chosen = story.suggest()[0]
    (earned,) = (each.text for each in story.take(chosen) if each.type == "milestones_earned")
    assert earned in chosen.mechanics


def test_words_about_another_character_do_not_answer_the_open_roll(start_story):
    story = directed(start_story, "screenplay")
    assert all(each.commands for each in story.suggest("Ida lands it on his jaw"))
    assert not any(each.commands for each in story.suggest("The smugglers row away"))


def test_a_clue_that_is_searched_for_is_cited_and_is_found_only_when_taken(directing):
    story = directing()
    first, *others = story.suggest("Rosa: I search the cracks of the hold")
    assert [each.label for each in first.sources] == ["Clue"] and "white sand" in first.text
    assert not any("sand" in each.text or each.reveals for each in others)
    assert not story.prep().scenes[0].clues[0].told
    list(story.take(first.but(commands=first.narration)))
    assert [each.told for each in story.prep().scenes[0].clues] == [True, False]


def test_players_who_leave_the_plot_are_given_none_of_it(directing):
    suggestions = directing().suggest("Rosa: I go and buy an eel pie")
    assert not any(each.sources or each.reveals for each in suggestions)


def test_a_small_model_is_given_one_source_at_a_time_and_each_answer_comes_as_it_is_written(directing, scripted):
    models, model = scripted(small=True)
    story = directing(models)
    slip = 'I left the wheel for twenty minutes, to sleep off a drink." She frowns.'
    model.will(
        "write", 'I left the wheel for twenty minutes, to sleep off a drink."', ' says, "Save my licence first."', slip
    )
    coming = story.stream_suggestions('Rosa: "Captain Dunne, who had the wheel?"')
    first = next(coming)
    assert len(model.asked["write"]) == 1 and first.reveals and first.sources[0].label == "Captain Orla Dunne knows"
    second, third = coming
    assert second.sources[0].text == "keep her licence" and not (second.reveals or third.reveals)
    prompts = ["\n".join(message["content"] for message in each) for each in model.asked["write"]]
    assert ["sleep off" in each for each in prompts] == [True, False, True]
    assert third.text == "She frowns." and not any("sand" in each for each in prompts)


def test_a_capable_model_writes_the_three_at_once_and_says_what_each_draws_on(directing, scripted):
    models, model = scripted()
    story = directing(models)

    def reply(handler):
        asked = handler.body["messages"][-1]["content"]
        sand, mob = (re.search(rf"(s\d+) \(.*{word}", asked)[1] for word in ("white sand", "a mob"))
        lines = ["Here they are:", f"[{sand}!] Pale grit lines the boards.", "2. [] The lamp goes right out."]
        model.wire.says("\n".join([*lines, f"[s999, {mob}!] The queue surges up the gangway."]))(handler)

    model.will("write", reply)
    first, second, third = story.suggest("Rosa: I search the hold")
    assert (first.text, second.text) == ("Pale grit lines the boards.", "The lamp goes right out.")
    assert [len(each.sources) for each in (first, second, third)] == [1, 0, 1]
    assert first.reveals[0].fact == first.text and "sand" not in first.reveals[0].name
    story.tick("mob")  # which makes none of them stale
    list(story.take(third.but(commands=third.narration)))
    assert [each.filled for each in story.prep().clocks] == [2, 2]


def test_a_model_that_fails_or_stops_short_still_leaves_three(directing, scripted):
    models, model = scripted()
    story = directing(models)
    model.will("write", "[] Only one answer comes back.", "")
    assert len(story.suggest("Rosa: I whistle")) == len(story.suggest("Rosa: I whistle")) == 3


@pytest.mark.parametrize("small", [True, False])
def test_where_cuecard_directs_no_undue_secret_reaches_a_suggestion(narrated, small):
    story, model = narrated(small=small, treatment="low-water")
    suggestions = story.suggest("Ida asks about the lighthouse, the keeper's daughter and the green wax")
    treatment, due = story.treatment, {each.fact for one in suggestions for each in one.reveals}
    secrets = {clue.fact for scene in treatment.scenes for clue in scene.finds}
    secrets |= {said for member in treatment.cast for said in member.says}
    seen = f"{model.asked['write']} {suggestions}"
    assert len(suggestions) == 3 and not [each for each in secrets - due if each[:60] in seen]
