from uuid import uuid4

import pytest
from playwright.sync_api import expect

from assistant import Story

PAGE = "# The Mill\n## Cast\n- Nan - a widow. Wants peace. Secret: she <b>pushed</b> him.\n## Scene 1: The weir\n"


def send(table, files):
    batch = uuid4().hex
    for path, text in files.items():
        within, _, name = path.rpartition("/")
        sent = table.http.put(f"/api/uploads/{batch}", params={"name": name, "within": within}, content=text)
        sent.raise_for_status()
    return batch


def test_a_dropped_vault_is_reviewed_and_then_begun(table):
    batch = send(table, {"Mill/NPCs/Nan.md": "Wants: peace", "Mill/../Places/The weir.md": "Clue: a glove"})
    assert "1 cast member, 1 scene, 1 clue" in table.http.post("/api/drafts/k", json={"batch": batch}).json()["summary"]
    table.http.post("/api/drafts/k/edit", json={"part": "cast/0/want", "text": "revenge"}).raise_for_status()
    table.http.post("/api/stories", json={"name": "demo", "setup": {"draft": "k", "director": "human"}})
    with Story.open("demo") as story:
        assert (story.treatment.title, story.treatment.cast[0].want, len(story.sources())) == ("Mill", "revenge", 2)
    assert "no longer open" in table.http.get("/api/drafts/k").json()["error"]


def test_a_dropped_folder_is_added_as_notes_with_its_secret_folders_secret(table):
    table.http.post("/api/stories", json={"name": "demo", "setup": {"director": "human"}})
    batch = send(table, {"V/A/Overview.md": "A fen of eels.", "V/GM only/Overview.md": "The mayor lies."})
    assert table.post("/notes", batch=batch).json() == 2
    with Story.open("demo") as story:
        assert [each.secret for each in story.sources()] == [False, True]


@pytest.mark.browser
def test_notes_are_reviewed_in_the_page_and_a_lead_is_described(window, tmp_path):
    (notes := tmp_path / "prep.md").write_text(PAGE)
    page = window()
    page.get_by_role("button", name="Start from your notes").click()
    page.locator(".notes-chooser input").first.set_input_files(notes)
    page.get_by_role("radio", name="Cuecard It sets").check()
    page.get_by_role("button", name="Next").click()
    review = page.get_by_role("dialog", name="Before you begin")
    expect(review).to_contain_text("Found 1 cast member, 1 scene.")
    expect(review.get_by_label("Secret")).to_have_count(0)
    review.get_by_role("button", name="Show the prep").click()
    review.get_by_label("Place").fill("The sluice")
    review.get_by_role("button", name="Begin").click()
    page.get_by_role("button", name="Describe my own").click()
    page.get_by_label("Who they are and what they want").fill("Nell, a diver")
    page.get_by_role("button", name="Write the sheet").click()
    page.get_by_role("button", name="Nell").click()
    expect(page.locator("#screen")).to_contain_text("The sluice", ignore_case=True)
