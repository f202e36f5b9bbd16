"""A WAV file is the microphone, and whisper-tiny hears it."""

import re

import pytest
from playwright.sync_api import expect

pytestmark = [pytest.mark.browser, pytest.mark.real_models]

SAID = re.compile("door open", re.I)


@pytest.fixture
def table(table):
    table.http.post("/api/models/speech", timeout=600).raise_for_status()
    return table


def test_holding_space_puts_the_spoken_line_in_the_box(table, window, talk):
    table.begin()
    page = window("story/demo/play", microphone=talk("line.wav", 1))
    box = page.get_by_role("textbox", name="What does")
    expect(box).to_be_focused()
    page.keyboard.down("Space")
    expect(page.get_by_text("Listening…")).to_be_visible()
    page.wait_for_timeout(5500)
    page.keyboard.up("Space")
    expect(box).to_have_value(SAID)
    page.keyboard.press("Enter")
    expect(page.locator(".speech")).to_contain_text(SAID)


def test_the_director_listens_pauses_and_ends_with_a_recap(table, window, talk):
    table.create()
    table.card("the door", "The door is made of iron.")
    page = window("story/demo/direct", microphone=talk("table.wav", 1, 7))
    page.get_by_role("button", name="Listen").click()
    light = page.locator("#top").get_by_text("Recording", exact=True)
    expect(light).to_be_visible()
    expect(page.locator(".heard").filter(has_text=SAID)).to_have_count(2)
    expect(page.get_by_role("list", name="Cards being mentioned")).to_contain_text("made of iron")
    page.get_by_role("button", name="Pause").click()
    expect(light).to_be_hidden()
    size = table.post("/listening").json()["at"]
    page.wait_for_timeout(1200)
    assert table.post("/listening").json()["at"] == size
    page.get_by_role("button", name="End and recap").click()
    expect(page.get_by_text("Click a sentence for its lines")).to_be_visible(timeout=90_000)


def test_a_dropped_recording_becomes_a_recap_whose_lines_can_be_heard(table, window, talk):
    table.create()
    page = window("story/demo/recordings")
    sound = list(talk("night.wav", 1).read_bytes())
    files = page.evaluate_handle(
        "(bytes) => { const held = new DataTransfer(); held.items.add(new File([Uint8Array.from(bytes)], 'night.wav'));"
        " return held; }",
        sound,
    )
    page.get_by_role("button", name="Drop files here").dispatch_event("drop", {"dataTransfer": files})
    page.get_by_role("button", name="Add", exact=True).click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_text("Click a sentence for its lines")).to_be_visible(timeout=90_000)
    page.get_by_role("button", name="Read every line").click()
    expect(page.locator(".heard")).to_contain_text(SAID)
    with page.expect_response(re.compile("/session/sound")) as reply:
        page.get_by_role("button", name="Hear line 1").click()
    assert reply.value.headers["content-type"] == "audio/wav"
