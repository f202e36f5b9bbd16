import pytest
from playwright.sync_api import expect

from assistant import Story

pytestmark = pytest.mark.browser

PIER = "GM: A guide called Will waits at Harrowmere.\nAnn: Will you take us?\nGM: Will the guide bows.\nBen: I wait.\n"


@pytest.fixture
def story(table, tmp_path):
    (tmp_path / "pier.txt").write_text(PIER)
    with Story.open_or_start("demo") as story:
        story.add(tmp_path / "pier.txt")
        yield story


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def fix(page, old, new):
    press(page, "Fix a name")
    page.get_by_label("It is written").fill(old)
    page.get_by_label("It should be").fill(new)
    press(page, "Fix it")


def test_doubtful_places_are_ticked_a_taken_name_is_merged_and_undo_takes_both_back(story, window):
    before, page = story.lines("pier"), window("story/demo/cards")
    fix(page, "Will", "Wyll")
    page.get_by_label("Will the guide bows").check()
    press(page, "Change the name")
    expect(page.get_by_text("Changed in")).to_be_visible()
    assert ["Wyll" in line.text for line in story.lines("pier")] == [True, False, True, False]
    fix(page, "Ben", "Ann")
    expect(page.get_by_text("There is already a speaker called Ann.")).to_be_visible()
    press(page, "Merge them")
    expect(page.get_by_text("Changed in 1 place.")).to_be_visible()
    assert [each.name for each in story.speakers()] == ["GM", "Ann"]
    for _ in range(2):
        press(page, "Dismiss")
        press(page, "Undo")
        expect(page.get_by_text("Taken back: the change of name.")).to_be_visible()
    assert story.lines("pier") == before


def test_the_director_reveals_a_card_from_a_secret_session_and_hides_one_fact(story, window):
    def town():
        return next(card for card in story.cards() if card.name == "Harrowmere")

    def change(label, ticked):
        press(page, "Edit Harrowmere")
        page.get_by_label(label, exact=True).set_checked(ticked)
        page.get_by_role("dialog").get_by_role("button", name="Save").click()
        expect(page.get_by_role("dialog")).to_have_count(0)

    story.share("pier", shared=False)
    page = window("story/demo/cards")
    change("Secret", False)
    assert (town().secret, town().facts[0].secret) == (False, False)
    change("Hide it from the players", True)
    assert (town().secret, town().facts[0].secret) == (False, True)
    expect(page.locator(".facts .stamp")).to_have_text("secret")
    change("Hide it from the players", False)
    assert not town().facts[0].secret
