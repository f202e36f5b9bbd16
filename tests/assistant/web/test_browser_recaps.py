import pytest
from playwright.sync_api import expect

from tests.fakes.recaps import MILL

pytestmark = pytest.mark.browser


def test_moments_are_reviewed_by_key_and_the_digest_is_copied(table, window):
    table.create()
    table.add(MILL)
    table.finished()
    page = window("story/demo/recordings")
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    digest = page.get_by_role("region", name="Digest")
    expect(digest).to_contain_text("knock on the door")
    page.get_by_role("button", name="Review").click()
    for number, key in enumerate("kde", 1):
        expect(page.get_by_text(f"Moment {number} of")).to_be_visible()
        page.keyboard.press(key)
    page.get_by_label("Your words").fill("Gant *hired* them.")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Moment 4 of")).to_be_visible()
    page.keyboard.press("Escape")
    expect(digest).to_contain_text("Gant *hired* them.")
    expect(digest).not_to_contain_text("knock on the door")
    page.get_by_role("button", name="Copy for chat").click()
    expect(page.get_by_text("Copied the players’ digest.")).to_be_visible()
    assert "\n- Gant \\*hired\\* them.\n" in page.evaluate("navigator.clipboard.readText()")
