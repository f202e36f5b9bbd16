import pytest
from playwright.sync_api import expect

from assistant import Story
from assistant.story_files import story_path

pytestmark = pytest.mark.browser


def test_a_story_is_branched_restored_and_rescued_from_damage(table, window):
    table.begin()
    Story.open("demo").close()
    before = table.story["version"]
    table.move("describe", text="I wait.")
    page = window()
    page.get_by_role("button", name="Backups of demo").click()
    page.get_by_role("button", name="Restore", exact=True).click()
    expect(page.get_by_text("What it replaced is kept")).to_be_visible()
    assert table.story["version"] == before

    page.get_by_role("button", name="Branch demo").click()
    page.get_by_label("Name", exact=True).fill("other")
    page.get_by_role("combobox").select_option(label="The start of scene 1")
    page.get_by_role("button", name="Branch", exact=True).click()
    expect(page.get_by_role("heading", name="other", exact=True)).to_be_visible()

    story_path("other").write_bytes(b"not a story" * 100)
    expect(page.get_by_role("button", name="Restore other")).to_be_visible()
    page.get_by_role("button", name="Restore other").click()
    page.get_by_role("button", name="Restore", exact=True).click()
    expect(page.locator(".banner.bad")).to_have_count(0)
    assert table.until(story="other")["story"]["view"]["scene"]
