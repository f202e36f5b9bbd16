import re

import pytest
from playwright.sync_api import expect

from assistant.models.loaded import Models
from tests.fakes.narrator import ScriptedModel

pytestmark = pytest.mark.browser


def describing(page):
    return page.get_by_role("textbox", name=re.compile("What does"))


def describe(page, text):
    describing(page).fill(text)
    describing(page).press("Enter")


@pytest.fixture
def narrated_page(table, window, wire, monkeypatch):
    monkeypatch.setattr(Models, "embedder", None)
    monkeypatch.setattr(Models, "reranker", None)
    table.begin(game="screenplay", treatment="low-water")
    model, page = ScriptedModel(wire), window("story/demo/play")
    table.http.post("/api/models", json={"server": "llamacpp", "name": "toy", "url": wire.url}).raise_for_status()
    expect(page.get_by_role("button", name="toy")).to_be_visible()
    table.until(lambda held: held["models"]["state"] == "ready")
    return page, model


@pytest.mark.parametrize(("game", "stakes"), [("screenplay", "By words or wits"), ("keystone", "A contest of wits")])
def test_the_details_can_be_chosen_by_hand(table, window, game, stakes):
    table.begin(game=game, treatment="low-water")
    page = window("story/demo/play")
    describing(page).fill("I whistle a tune.")
    page.get_by_text("Choose the details myself").click()
    page.locator(".cue").get_by_role("checkbox", name="the smugglers").click(timeout=3000)
    page.locator(".cue").get_by_role("radio", name=stakes).click(timeout=3000)
    page.get_by_role("button", name="Send").click(timeout=3000)
    expect(page.get_by_role("log")).to_contain_text("Contest of wits · against the smugglers")


def test_a_doubt_an_aside_again_and_stop(narrated_page):
    page, model = narrated_page
    script = page.get_by_role("log")
    model.reads(kind="ask_rules")
    model.will("write", "Stamina is what keeps you on your feet.")
    describe(page, "How does Stamina work?")
    expect(script).to_contain_text("You asked How does Stamina work? Cuecard Stamina is what keeps you")

    model.reads(kind="attack", target="the smugglers", doubtful=True)
    model.will("write", "The crates wobble.", "A gull laughs.")
    describe(page, "I let them have it")
    page.get_by_role("dialog", name="Is that an attack on the smugglers?").get_by_role("button", name="No").click()
    expect(script).to_contain_text("The crates wobble.")
    expect(script.get_by_role("img")).to_have_count(0)

    page.get_by_role("button", name="Again").click()
    page.get_by_label("What should change?").fill("funnier")
    page.get_by_role("button", name="Tell it again").click()
    expect(script).to_contain_text("A gull laughs.")
    assert "funnier" in model.prompt() and "wobble" not in model.prompt()

    def endlessly(handler):
        handler.begin()
        handler.event({"choices": [{"index": 0, "delta": {"role": "assistant", "content": "The fog thins. And so"}}]})
        while not model.wire.over.wait(0.05):
            handler.event({"choices": [{"index": 0, "delta": {"content": " on"}}]})

    model.will("write", endlessly)
    describe(page, "I hum")
    expect(page.locator(".streaming")).to_have_text("The fog thins.")
    page.get_by_role("button", name="Stop", exact=True).click()
    expect(script).to_contain_text("The fog thins.")
    expect(page.get_by_role("button", name="Stop", exact=True)).to_be_hidden()
