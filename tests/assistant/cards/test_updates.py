from types import SimpleNamespace

import pytest

from assistant import Command, Refusal, Story
from assistant.cards.continuity import by_model, by_wording
from assistant.cards.extraction import Contradiction
from assistant.cards.known import KnownCards
from rules_core.audience import EVERYONE


def say(story, text):
    while (decision := story.pending()[0]).purpose != "describe":
        list(story.delegate(decision))
    return list(story.play(decision.answer(text=text)))


def move(story, move, seat="w1", **values):
    return list(story.play(Command(seat=seat, move=move, values=values)))


def card(story, name, seat=None):
    return next((each for each in story.cards(seat) if each.name == name), None)


def texts(happenings, kind):
    return [each.text for each in happenings if each.type == kind]


@pytest.fixture
def story(start_story):
    return start_story()


def test_a_name_gets_a_proposed_card_with_its_owner_and_line(story):
    [said] = [each for each in say(story, "I wait. My brother Tomas kept this quay.") if each.seat == "w1"][:1]
    tomas = card(story, "Tomas")
    assert (tomas.owner, tomas.status, tomas.aliases) == ("w1", "proposed", ("Ida Marsh's brother",))
    assert [(fact.text, fact.line) for fact in tomas.facts] == [
        ("Ida Marsh: My brother Tomas kept this quay.", said.line)
    ]


def test_a_line_is_followed_after_its_speaker_has_left_the_cast(story):
    [said] = [each for each in say(story, "I wait.") if each.seat == "w1"][:1]
    late = said.but(actor="gone", text="I think of my sister.")
    list(story._turns._cards.check(late))
    list(story._turns._cards.follow(late))
    assert card(story, "Ida Marsh's sister")


def test_words_quoted_from_a_sheet_are_no_name(story):
    story.rename("Cannot walk away", "Takes fire")
    say(story, "I give in to Takes fire from an insult, and curse Tomas.")
    assert card(story, "Tomas") and not card(story, "Takes")


def test_play_confirms_a_card_by_coming_back_to_it(story):
    say(story, "I remember my brother Tomas.")
    say(story, "I whisper a prayer for my brother.")
    assert card(story, "Tomas").status == "confirmed"
    assert card(story, "Ida Marsh's brother") is None


def test_the_same_name_in_another_form_is_the_same_card(story):
    say(story, "I nod to the Old Sailor.")
    before = len(story.cards())
    say(story, "I wave at an old sailor.")
    assert len(story.cards()) == before


def test_undo_takes_a_lines_cards_with_it(story):
    say(story, "I remember my brother Tomas.")
    story.undo()
    assert card(story, "Tomas") is None


def test_no_event_still_quotes_a_vetoed_description(story):
    say(story, "I whistle a zqshanty.")
    [line] = [index for index, each in enumerate(story._file.state.recent) if each.seat == "w1"]
    story._file.apply(Command(seat="director", move="veto", values={"line": str(line)}), story.version)
    assert "zqshanty" not in str(story._file.script())


def test_the_latest_fact_on_a_topic_wins(story):
    say(story, "I know that Mara lives in Gullhaven.")
    say(story, "I hear that Mara now lives in Saltmarket.")
    assert [fact.current for fact in card(story, "Mara").facts] == [False, True]
    assert not any("Gullhaven" in hit.text for hit in story.recall("Where does Mara live") if hit.card == "Mara")


def test_a_changed_attribute_is_shown_with_both_lines_and_play_goes_on(story):
    say(story, "I recall that Mara has green eyes.")
    shown = say(story, "I picture Mara's brown eyes.")
    [warning] = texts(shown, "continuity")
    assert "green eyes" in warning and "brown eyes" in warning
    assert texts(shown, "outcome")


@pytest.mark.parametrize(
    ("line", "warned"),
    [("Tomas walks up the quay.", True), ("I light a candle for Tomas.", False), ("Tomas's dog runs by.", False)],
)
def test_the_dead_may_be_spoken_of_but_not_act(story, line, warned):
    say(story, "I know that Tomas is dead.")
    assert bool(list(by_wording(KnownCards(story._context, EVERYONE), line, "Ida Marsh"))) == warned


def test_a_models_contradiction_counts_only_if_it_quotes_both_lines(story):
    box, line = KnownCards(story._context, EVERYONE), "The Marigold rides at anchor."
    exact = Contradiction(card="Marigold", fact="sank on Gannet Reach", quote="rides at anchor")
    assert len(list(by_model(box, line, [exact]))) == 1
    assert not list(by_model(box, line, [exact.model_copy(update={"fact": "was burnt"})]))


def test_another_players_card_is_shown_once_a_scene_with_who_may_veto(story):
    move(story, "add_writer", "director", name="Ben")
    move(story, "add_card", "w2", name="Gullhaven", fact="A drowned village")
    said = SimpleNamespace(seat="w1", actor=None, by_assistant=False, type="description", text="I row to Gullhaven.")
    assert texts(story._turns._cards.check(said), "touched") == [
        "Gullhaven (final say: Ben, who may veto). A drowned village"
    ]
    assert not list(story._turns._cards.check(said))
    with pytest.raises(Refusal, match="rests with Ben"):
        move(story, "edit_card", card=card(story, "Gullhaven").id, name="Gullport")


def test_naming_a_secret_card_gives_nothing_away(story):
    move(story, "add_card", "director", name="Gullhaven", fact="The wreckers' den", secret="yes")
    assert "den" not in " ".join(each.text for each in say(story, "I row to Gullhaven.")).split()
    assert all("wreckers" not in fact.text for each in story.cards() for fact in each.facts)


def test_merging_keeps_facts_links_and_the_old_name(story):
    for name, fact in (("Jory", "Mends nets"), ("the netmender", "Has one thumb"), ("The loft", "")):
        move(story, "add_card", name=name, fact=fact)
    jory, mender, loft = (each.id for each in story.cards()[-3:])
    move(story, "link_cards", card=mender, to=loft)
    move(story, "merge_cards", card=mender, into=jory)
    merged = card(story, "Jory")
    assert [fact.text for fact in merged.facts] == ["Mends nets", "Has one thumb"]
    assert (merged.aliases, merged.links, card(story, "The loft").links) == (("the netmender",), {loft: 1}, {jory: 1})
    assert card(story, "the netmender") is None


def test_a_struck_card_is_gone_from_the_file_even_after_undo(story):
    move(story, "add_card", name="Zanzibar Quill", fact="Forges passports")
    move(story, "strike_card", card=card(story, "Zanzibar Quill").id)
    story.undo()
    assert [each.name for each in story.cards() if each.owner == "w1"] == []
    assert b"passports" not in story._file.path.read_bytes()


def test_a_session_proposes_cards_that_name_who_introduced_them(tmp_path):
    path = tmp_path / "night one.txt"
    path.write_text("Ana: We should ask Brother Aldous.\nBen: I hear that Aldous keeps the only key to the crypt.\n")
    with Story.open_or_start("group") as story:
        story.add(path)
        [aldous] = story.cards()
    assert (aldous.name, aldous.voice, aldous.status) == ("Brother Aldous", "Ana", "proposed")
    assert aldous.facts[0].text == "Ben: I hear that Aldous keeps the only key to the crypt."


def test_a_recorded_story_can_be_tended_and_then_played(cuecard, tmp_path):
    path = tmp_path / "one.txt"
    path.write_text("Ana: I trust Aldous with the key.\nBen: My password is swordfish.\n")
    cuecard("add", "group", path)
    cuecard("do", "group", "rename", "Aldous = Aldus")
    cuecard("do", "group", "confirm_card", "aldus")
    assert "Aldus (person, Ana)" in cuecard("do", "group", "cards").out
    assert "and its backups" in cuecard("do", "group", "strike one 2", lines=["yes"]).out
    assert "Nothing" in cuecard("recall", "group", "swordfish").out
    assert "--game" in cuecard("play", "group").err
    assert cuecard("play", "group", "--game", "keystone", "--auto", "--json").texts("opening")


@pytest.fixture
def group(cuecard, tmp_path):
    path = tmp_path / "one.txt"
    path.write_text("Ana: We should ask Odo Birch.\nBen: I hear that Odo keeps the only key to the crypt.\n")
    cuecard("add", "group", path)
    return lambda *words: cuecard("do", "group", *words)


@pytest.mark.parametrize(
    ("new", "offers"),
    [("Otto Birch", ["Odo = Otto"]), ("Dr. Jo Ash", ["Odo = Jo", "Birch = Ash"]), ("Odo Birch Jr", [])],
)
def test_a_rename_says_how_to_change_the_parts_of_a_name(group, new, offers):
    told = group("rename", f"Odo Birch = {new}").out.splitlines()
    assert [line.partition("/rename ")[2] for line in told[1:]] == offers


def test_a_quotation_is_not_passed_off_as_an_answer(group):
    label, _, quotation = group("ask", "Who keeps the key?").out.partition("\n")
    assert label.startswith("What the story says") and "only key" in quotation
    assert group("ask", "Who keeps the key?", "--json").json[0]["quoted"]


def test_asking_about_a_card_states_nothing_about_it(story):
    say(story, "I ask them where the Marigold was")
    assert len(card(story, "The Marigold").facts) == 1


def test_a_name_from_the_premise_is_not_the_writers_to_own(story):
    say(story, "I point toward Gannet Reach")
    assert card(story, "Gannet Reach") is None
