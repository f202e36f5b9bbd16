import threading

import pytest

from assistant import Story
from assistant.models import chat, embedder, reranker
from assistant.progress import Step
from rules_core.errors import CuecardError


def texts(story, kind):
    return [row["text"] for row in story["script"] if row["type"] == kind]


def test_a_move_made_on_an_old_state_is_refused(table):
    table.begin()
    seen = table.story["version"]
    assert table.move("describe", text="I look at the crates.").is_success
    now = table.story["version"]
    for reply in (table.move("delegate", version=seen), table.post("/undo", version=seen)):
        assert reply.status_code == 409 and "moved on" in reply.json()["error"]
    assert table.story["version"] == now


def test_a_window_learns_of_another_programs_move(table):
    table.begin()

    def after_a_move_elsewhere(held):
        if "I whistle." not in texts(held["story"], "description") and not moved:
            with Story.open("demo") as story:
                moved.extend(story.describe(story.pending()[0], "I whistle."))
        return "I whistle." in texts(held["story"], "description")

    moved = []
    assert table.until(after_a_move_elsewhere) and moved


def test_a_reading_is_shown_after_its_line_and_goes_with_it(table):
    table.begin()
    table.move("describe", text="I punch the smugglers.")
    kinds = [row["type"] for row in table.story["script"]]
    assert kinds[kinds.index("reading") - 1] == "description"
    assert table.post("/undo", version=table.story["version"]).json() == {
        "text": "I punch the smugglers.",
        "typed": True,
    }
    assert not texts(table.story, "reading")


def test_nobody_moves_for_cuecards_seat(table):
    table.begin()
    reply = table.post("/move", version=table.story["version"], seat="director", move="add_card", values={"name": "X"})
    assert reply.status_code == 403


def test_an_edit_of_a_line_or_card_that_has_changed_is_refused(table):
    table.begin()
    row = next(row for row in table.story["script"] if row["line"])
    assert table.post(f"/lines/{row['line']}", was=row["text"], text="Rain.").is_success
    assert table.post(f"/lines/{row['line']}", was=row["text"], text="Snow.").status_code == 409
    card = table.get("/cards/k1").json()["card"]
    assert table.post("/cards/k1", was=card, edits=[["edit_card", {"name": "The Daisy"}]]).is_success
    assert table.post("/cards/k1", was=card, edits=[["edit_card", {"name": "The Rose"}]]).status_code == 409
    assert texts(table.story, "opening") == ["Rain."] and table.get("/cards/k1").json()["card"]["name"] == "The Daisy"


def test_play_begins_on_the_oracle_while_a_model_downloads(table, monkeypatch):
    arrived = threading.Event()

    def download(choice, progress):
        progress(Step("Downloading granite-3.3-2b", 5, 10, "bytes"))
        arrived.wait(60)
        raise CuecardError("The hub is down.")

    monkeypatch.setattr(chat, "open_choice", download)
    monkeypatch.setattr(embedder, "open_embedder", lambda progress: None)
    monkeypatch.setattr(reranker, "open_reranker", lambda progress: None)
    table.http.post("/api/models", json={"name": "builtin"})
    table.begin()
    table.move("describe", text="I look at the crates.")
    held = table.until(lambda held: held["models"]["step"])
    assert held["models"]["step"]["done"] == 5 and texts(held["story"], "outcome")
    arrived.set()
    assert table.until(lambda held: held["models"]["state"] == "failed")["models"]["error"] == "The hub is down."


def test_a_suggestion_with_no_roll_open_becomes_narration_that_one_undo_takes_back(table):
    table.begin("human")
    table.post("/suggestions", text="Ida picks the lock of the oil store", result="mixed")
    before = table.story
    twist = before["suggestions"][2]
    assert twist["cost"] and table.post("/take", version=before["version"], text=twist["text"]).is_success
    assert " ".join(texts(table.story, "narration")) == twist["text"]
    assert table.story["view"]["pools"] != before["view"]["pools"]
    table.post("/undo", version=table.story["version"])
    assert table.story["view"] == before["view"]


def test_a_defence_has_the_odds_of_each_answer(table):
    table.begin("human")
    table.move("describe", text="I punch the smugglers.")
    table.move("delegate")
    defence = table.story["pending"][0]
    odds = {each["only_with"]["potential"][0]: each["text"] for each in defence["odds"]}
    # A d8 against Difficulty 3, and against Difficulty 1.
    assert list(odds.values()) == ["75% that it lands", "100% that it lands"]


def test_the_map_joins_cards_that_name_each_other(table):
    table.create()
    for name, fact in (("Gant", "Gant owes Wren."), ("Wren", "A thief."), ("Osric", "A smith.")):
        table.card(name, fact)
    table.post("/cards/k3", was=table.get("/cards/k3").json()["card"], edits=[["link_cards", {"to": "k1"}]])
    assert table.get("/map").json()["links"] == [
        {"one": "k1", "other": "k2", "bond": 0},
        {"one": "k1", "other": "k3", "bond": 1},
    ]
    assert [card["name"] for card in table.get("/cards", query="wre").json()["cards"]] == ["Wren", "Gant"]


def test_only_cards_that_would_be_accepted_are_offered(table):
    table.begin()
    table.card("Wren", "A thief.", seat="w1")
    veto = next(each for each in table.get("/moves").json()["moves"] if each["move"] == "veto")
    assert [name for _, name in veto["cards"][veto["fields"][1]["name"]]] == ["Wren"] and table.get("/cards").json()[
        "count"
    ] > 1


@pytest.mark.parametrize("game", ["screenplay", "keystone"])
def test_the_players_hear_nothing_of_a_character_who_is_still_in_the_wings(table, game):
    table.begin("human", game=game)
    extra = table.post("/extra", text="three quince thugs with hooks").json()
    move = {key: extra["enrolment"][key] for key in ("seat", "move", "values")}
    table.post("/move", version=table.story["version"], **move).raise_for_status()
    theirs = [table.until(seat="players")["story"], table.get("/moves", seat="players").json()]
    assert "quince" in str(table.story["script"]).lower() and "quince" not in str(theirs).lower()
    assert len(theirs[0]["script"]) == len(table.story["script"]) - 1


def test_a_card_that_is_made_secret_leaves_the_players_asides(table):
    table.begin("human")
    table.card("Gant", "Gant sold the QUINCE.")
    table.move("describe", text="I wave to Gant.")
    assert "QUINCE" in str(texts(table.until(seat="players")["story"], "touched"))
    [card] = table.get("/cards", query="Gant").json()["cards"]
    table.post(f"/cards/{card['id']}", was=card, edits=[["hide_card", {"secret": "yes"}]]).raise_for_status()
    assert "QUINCE" not in str(table.until(seat="players"))
