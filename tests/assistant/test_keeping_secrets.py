"""Cases that the mixed operations of evals/properties.py found, or reach too seldom."""

import stat

import pytest

from assistant import Command, Models, Refusal, Story
from assistant.happenings import Happening
from assistant.host import cards
from assistant.host.host import Host
from assistant.host.seats import PLAYERS, Seat
from assistant.host.snapshot import snapshot
from assistant.host.stories import Setup, create
from memory.chroma_index import ChromaIndex, index_folder
from memory.story_state import MOST_EXCHANGES


@pytest.fixture(autouse=True)
def keywords_only(monkeypatch):
    monkeypatch.setattr(Models, "embedder", None)


@pytest.fixture
def owner():
    with Host(Models(), watched=True) as host:
        yield create(host, "demo", Setup(director="human", game="keystone", writers=("Ivy", "Joe")), seed=1)


@pytest.fixture
def story(owner):
    return owner.story


def move(story, name, seat="director", /, **values):
    list(story.play(Command(seat=seat, move=name, values=values)))


def card(story, name):
    return next(each for each in story.cards() if each.name == name)


def restored(backup):
    Story.restore_backup("demo", backup)
    return Story.open("demo")


def backed_up(story):
    return story._file.database.back_up("edit").id


def test_secret_events_do_not_push_lines_out_of_the_players_script(story, owner):
    move(story, "aside", text="Fog rolls in.")
    for number in range(12):
        move(story, "add_card", name=f"Plot {number}", secret="yes")
    assert snapshot(Seat(owner.shared, PLAYERS), 10).script[-1].text == "Fog rolls in."


def test_a_writers_moves_quote_no_hidden_line_and_name_no_villain_who_is_yet_to_appear(story):
    while len(story.view().characters) < 2 or story.pending()[0].purpose == "enrol":
        decision = story.pending()[0]
        lead = decision.purpose == "enrol" and decision.answer(sheet=story.lead_sheet(story.ready_leads()[0]))
        list(story.play(lead) if lead else story.delegate(decision))
    list(story.play(story.extra("Zorvath, a villain").enrolment))
    move(story, "aside", text="The cellar is flooded.")
    assert "flooded" in str(story.actions("w2"))
    story.share_line(story.line().id, shared=False)
    offered = str(story.actions("w2"))
    assert "start_subplot" in offered and "Zorvath" not in offered and "flooded" not in offered


def test_the_director_hides_and_shows_a_fact_on_a_writers_card_and_another_writer_cannot(story, owner):
    move(story, "add_card", "w1", name="The locket", fact="It holds a key.")
    locket = card(story, "The locket").id
    with pytest.raises(Refusal):
        move(story, "hide_fact", "w2", card=locket, number=1)
    for secret in ("yes", "no"):
        cards.edit(owner, locket, [("hide_fact", {"number": 1, "secret": secret})])
        assert ("holds a key" in str(story.cards("w1"))) == (secret == "no")


def test_a_proposed_card_that_a_person_has_renamed_outlives_its_line(story):
    move(story, "aside", text="A ferryman waits.")
    move(story, "add_card", name="Ferryman", fact="He waits.", line=story.line().id, proposed="yes")
    move(story, "edit_card", card=card(story, "Ferryman").id, name="Old Brannock")
    story.strike_line(story.line().id)
    assert not card(story, "Old Brannock").facts


def test_a_restore_keeps_the_topics_of_both_times_excluded(story):
    story.set_limits(excluded=["spiders"])
    backup = backed_up(story)
    story.set_limits(excluded=["drowning"])
    with restored(backup) as back:
        assert back.treatment.excluded == ("spiders", "drowning")


def test_a_secret_stays_one_through_a_restore_to_before_it_was_written_and_forward_again(story):
    before = backed_up(story)
    move(story, "aside", text="The abbot did it.")
    public = backed_up(story)
    story.share_line(story.line().id, shared=False)
    restored(before).close()
    with restored(public) as back:
        assert back.line().secret


def test_a_card_that_was_merged_into_a_secret_one_is_secret_in_the_script_and_after_a_restore(story):
    move(story, "add_card", name="The stranger", fact="He limps.")
    move(story, "add_card", name="Vex", secret="yes")
    backup = backed_up(story)
    move(story, "merge_cards", card=card(story, "The stranger").id, into=card(story, "Vex").id)
    assert "stranger" not in str(story.script(seat="w1"))
    with restored(backup) as back:
        assert card(back, "The stranger").secret


def test_no_struck_cards_name_is_listed_as_new_after_a_restore(story, tmp_path):
    said = ["You meet Captain Orlov.", "Captain Orlov draws a sword.", "You meet Baron Quill.", "Baron Quill laughs."]
    (tmp_path / "night.txt").write_text("".join(f"GM: {text}\nAnn: I watch them.\n" for text in said * 2))
    story.add(tmp_path / "night.txt")

    def introduced(story):
        return " ".join(name for scene in story.recap().scenes for name in scene.introduced)

    assert "Orlov" in introduced(story) and "Quill" in introduced(story)
    backup = backed_up(story)
    move(story, "strike_card", card=card(story, "Captain Orlov").id)
    with restored(backup) as back:  # The next strike has the same place in the log.
        move(back, "strike_card", card=card(back, "Baron Quill").id)
    with restored(backup) as back:
        assert "Orlov" not in introduced(back) and "Quill" not in introduced(back)


def test_a_hit_names_whoever_introduced_its_card_as_they_are_now_called(story, tmp_path):
    (tmp_path / "night.txt").write_text("Ann: Captain Orlov is my uncle.\nBen: Hello.\nAnn: Captain Orlov limps.\n" * 2)
    story.add(tmp_path / "night.txt")
    story.name_speakers({"Ann": "Ben", "Ben": "Ann"})
    assert {hit.owner for hit in story.recall("Captain Orlov") if hit.card == "Captain Orlov"} == {"Ben"}


def test_only_the_latest_model_calls_are_kept(story):
    with story._file.database.write_transaction():
        for number in range(MOST_EXCHANGES + 5):
            story._file.log_exchange({"reply": number})
    assert [each["reply"] for each in story.exchanges(1000)] == list(range(5, MOST_EXCHANGES + 5))


def test_the_index_folder_is_private_from_the_start(story):
    index = ChromaIndex(story._file.path, None)
    assert index._own()
    index._let_go()
    assert stat.S_IMODE(index_folder(story._file.path).stat().st_mode) == 0o700


@pytest.mark.parametrize("withdrawn", ["hide_fact", "strike_card", "line"])
def test_an_aside_is_shown_until_something_that_it_may_quote_is_hidden_or_erased(story, owner, withdrawn):
    move(story, "add_card", name="Fog", secret="yes")
    move(story, "add_card", name="The locket", fact="It holds a key.")
    move(story, "aside", text="Fog rolls in.")
    line, players = story.line(), Seat(owner.shared, PLAYERS)
    owner.open.run_move(None, lambda: [Happening(type="answer", text="Fog hid the key.")])
    move(story, "add_card", name="Vex", secret="yes")
    assert "Fog hid the key." in str(snapshot(players))
    if withdrawn == "line":
        story.share_line(line.id, shared=False)
    else:
        move(story, withdrawn, card=card(story, "The locket").id, **({"number": 1} if withdrawn == "hide_fact" else {}))
    assert "Fog hid the key." not in str(snapshot(players))
