from pathlib import Path

import pytest
from playwright.sync_api import expect

from assistant import Story
from evals.turns import to_description
from prompts.treatment import Lead

pytestmark = pytest.mark.browser

FERRY = Path(__file__).parents[3] / "evals" / "cases" / "directing_tuning" / "notes" / "ferry.md"


def press(page, name):
    page.get_by_role("button", name=name).last.click()


def test_a_director_runs_a_scene_from_their_notes_and_the_players_see_only_what_is_revealed(table, window):
    with Story.create("demo", game="screenplay", treatment=str(FERRY), director="human", seed=1) as story:
        while (decision := story.pending()[0]).purpose != "enrol":
            list(story.delegate(decision))
        list(story.play(decision.answer(sheet=story.lead_sheet(Lead(name="Rosa", pronoun="she")))))
    page = window("story/demo/direct")
    prep, cue = page.get_by_role("region", name="Prep"), page.get_by_role("region", name="What is asked")
    press(page, "Start The ferry landing")
    expect(prep).to_contain_text("Wants: keep her licence")
    with Story.open("demo") as story:
        list(to_description(story))
        list(story.play(story.pending()[0].answer(text="I wait.")))
        list(story.play(story.pending()[0].answer(text="Nothing stirs.")))
        list(to_description(story))
    press(page, "Tick The fever spreads")
    expect(page.get_by_text("3/6")).to_be_visible()
    press(page, "Roll on Rumours")
    expect(page.locator(".rolled")).to_contain_text("Secret roll on Rumours")
    press(page, "Reveal: the log")
    page.get_by_role("dialog").get_by_role("button", name="Reveal").click()
    expect(prep).to_contain_text("Told: the log")
    seen = str(table.until(seat="players")["story"])
    assert "twenty-minute gap" in seen and not any(
        each in seen for each in ("white sand", "fever", "Secret", "licence")
    )

    version = table.story["version"]
    cue.locator("textarea").fill("She punches Rosa.")
    cue.locator("textarea").press("Enter")
    asked = page.get_by_role("dialog")
    expect(asked).to_contain_text("Read as Attack · against Rosa")
    assert table.story["version"] == version
    asked.get_by_role("button", name="Correct").click()
    asked.get_by_label("No complication at stake").check()
    press(page, "Play it this way")
    expect(page.locator(".mechanics.reading").last).to_contain_text("No roll")

    cue.evaluate(
        "(card) => card.firstChild.append(Object.assign(document.createElement('p'), {innerText: '\\n'.repeat(60)}))"
    )
    script, stage = (page.locator(each).bounding_box()["height"] for each in (".stage .paper", ".stage"))
    assert script >= 0.39 * stage
