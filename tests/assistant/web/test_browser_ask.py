import pytest
from playwright.sync_api import expect

from assistant import Cast, Story

pytestmark = pytest.mark.browser

PIER = "GM: A guide waits at Harrowmere.\nAnn: I bury the <b>silver</b> under the pier.\nGM: The tide comes in.\n"


def test_an_answer_names_the_character_and_its_citation_opens_the_lines(table, window, tmp_path):
    (tmp_path / "pier.txt").write_text(PIER)
    with Story.open_or_start("demo") as story:
        story.add(tmp_path / "pier.txt")
        story.set_cast(Cast(director="GM", plays=(("Ann", "Wren"),)))
    page = window("story/demo/cards")
    answer = page.get_by_role("region", name="Answer")

    def ask(question):
        page.get_by_label("Search the cards and the story").fill(question)
        page.get_by_role("button", name="Ask", exact=True).click()

    ask("Who stole the queen's silver crown?")
    expect(answer).to_contain_text("No answer was found. These are the nearest lines.")
    ask("Where did Wren bury the silver?")
    expect(answer.locator("mark").first).to_have_text("I bury the <b>silver</b> under the pier.")
    answer.get_by_role("button", name="pier, lines 1–3").click()
    expect(page.get_by_role("dialog")).to_contain_text("Wren: I bury the <b>silver</b> under the pier.")
