import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from assistant.story_files import story_names

pytestmark = pytest.mark.browser

MILL = Path(__file__).parents[2] / "fixtures" / "mill.txt"
MARKUP = "<script>alert(1)</script> & Zoë"
UNLABELLED = """[...document.querySelectorAll("button, a, input, select, textarea, progress")]
    .filter((each) => each.checkVisibility() && !(each.ariaLabel || each.labels?.length || each.innerText.trim()))
    .map((each) => each.outerHTML)"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def drop(page, path):
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Drop files here").click()
    chooser.value.set_files(path)
    press(page, "Add")


def test_a_story_is_renamed_and_is_deleted_only_after_asking(table, window):
    table.begin()
    page, playing = window(), window("story/demo/play")
    expect(playing.get_by_role("log")).to_be_visible()
    press(page, "Rename demo")
    page.get_by_label("Name", exact=True).fill("Zoë & co #1")
    press(page, "Rename")
    expect(playing.get_by_role("heading", name="Zoë & co #1")).to_be_visible()
    press(page, "Delete Zoë & co #1")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_be_hidden()
    assert story_names() == ["Zoë & co #1"]
    press(page, "Delete Zoë & co #1")
    press(page, "Delete for good")
    expect(page.get_by_text("Nothing here yet")).to_be_visible()
    assert story_names() == []


def test_a_model_is_chosen_and_tested(window, wire):
    wire.replies = [wire.says(MARKUP)]
    page = window()
    page.get_by_role("button", name="Model: Oracle only").click()
    page.get_by_label("A model on a server").check()
    page.get_by_role("combobox", name="Server").select_option("vllm")
    page.get_by_label("Model’s name").fill("toy")
    page.get_by_label("Address").fill(wire.url)
    press(page, "Use and test")
    expect(page.get_by_role("dialog")).to_contain_text(MARKUP)
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Model: toy").click()
    expect(page.get_by_role("combobox", name="Server")).to_have_value("vllm")
    expect(page.get_by_label("Address")).to_have_value(f"{wire.url}/v1")


def test_cards_are_written_searched_edited_pinned_mapped_and_struck(table, window):
    table.create()
    table.card("Wren", "A thief.")
    page = window("story/demo/cards")
    press(page, "New card")
    page.get_by_label("Name", exact=True).fill("Gant")
    page.get_by_label("What is true").fill(MARKUP)
    press(page, "Pin it up")
    cards = page.get_by_role("list", name="Cards").get_by_role("listitem")
    expect(cards.first).to_contain_text(MARKUP)
    press(page, "Edit Gant")
    page.get_by_label("Fact 1").fill("Gant owes Wren.")
    press(page, "Save")
    expect(cards.first).to_contain_text("Gant owes Wren.")
    press(page, "Pin Wren")
    expect(cards.first).to_contain_text("A thief.")
    page.get_by_role("searchbox").fill("owes")
    expect(cards).to_have_count(1)
    press(page, "Map")
    expect(page.get_by_role("button", name="Gant, linked to Wren")).to_be_visible()
    press(page, "Cards")
    press(page, "Strike out Gant")
    press(page, "Strike it out")
    expect(page.get_by_text("No card matches that.")).to_be_visible()


def test_a_transcript_becomes_a_recap_that_is_corrected_and_exported(table, window):
    table.create()
    page = window("story/demo/recordings")
    drop(page, MILL)
    page.get_by_role("button", name=re.compile("wolves burst")).click()
    expect(page.locator(".cited")).to_contain_text("Ann: Suddenly wolves burst")
    press(page, "Fix speakers")
    page.get_by_role("group", name=re.compile("^Ann")).get_by_label("Name").fill("Annika")
    press(page, "Save")
    expect(page.get_by_text("Annika directs")).to_be_visible()
    press(page, "Fix a name")
    page.get_by_label("It is written").fill("Harrowmere")
    page.get_by_label("It should be").fill("Harrow Mere")
    press(page, "Fix it")
    expect(page.locator(".sentence").first).to_contain_text("Harrow Mere")
    press(page, "Keep Harrow Mere")
    expect(page.get_by_role("list", name="Proposed cards")).not_to_contain_text("Harrow Mere")
    press(page, "Export")
    with page.expect_download() as download:
        press(page, "Download")
    assert download.value.suggested_filename == "demo - mill.md"
    assert "Harrow Mere" in download.value.path().read_text(encoding="utf-8")


def test_the_director_applies_a_suggestion_and_an_extra_with_one_click(table, window):
    table.begin("human")
    page = window("story/demo/direct")
    page.get_by_label("What happens?").fill("Ida picks the lock of the oil store")
    press(page, "Suggest three")
    offered = page.get_by_role("group", name="Suggestions").get_by_role("button")
    expect(offered).to_have_count(3)
    text = offered.first.locator(".written").evaluate("(each) => each.lastChild.textContent")
    offered.first.click()
    expect(page.get_by_role("region", name="Script").first).to_contain_text(text)
    page.get_by_label("Who they are").fill("three dock thugs with hooks")
    press(page, "Propose")
    page.get_by_role("button", name="Bring into the scene").click()
    expect(page.get_by_text("In the scene: the dock thugs")).to_be_visible()
    assert any("thugs" in each["name"] and each["present"] for each in table.story["view"]["characters"])


def test_every_screen_fits_a_phone_and_labels_its_controls(table, window):
    table.begin("human", writers=["Wolfeschlegelsteinhausenbergerdorff-Ünlü", "Ben"])
    table.add(MILL)
    table.finished()
    page = window(width=360)
    for place, landmark in (
        ("", ".pitch"),
        ("story/demo/play", ".cue textarea"),
        ("story/demo/direct", ".spotlight"),
        ("story/demo/recordings", ".sentence"),
        ("story/demo/cards", ".found .card"),
        ("players/demo", ".cue textarea"),
    ):
        page.goto(f"{table.url}/#/{place}")
        expect(page.locator(landmark).first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, place
        assert page.evaluate(UNLABELLED) == [], place
    expect(page.get_by_role("group", name="Meters")).to_be_in_viewport()
    expect(page.locator(".cue textarea")).to_be_in_viewport()


def test_cancelling_an_upload_adds_nothing(table, window):
    table.create()
    page = window("story/demo/recordings")
    page.route("**/api/uploads/**", lambda held: None)
    with page.expect_request("**/api/uploads/**"):
        drop(page, MILL)
    press(page, "Cancel")
    expect(page.get_by_text("Cancelled, so nothing was added.")).to_be_visible()


def test_listening_outlives_a_reload_on_any_screen_and_can_be_paused_there(server, table, window):
    table.create()
    page = window("story/demo/direct")
    press(page, "Listen")
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    page.get_by_role("link", name="Cuecard").click()
    page.on("dialog", lambda leaving: leaving.accept())
    page.reload()
    press(page, "Pause listening to demo")
    expect(page.locator(".on-air")).to_be_hidden()
