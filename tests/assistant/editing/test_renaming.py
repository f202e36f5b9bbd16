import pytest

from assistant import Cast, CuecardError, Story
from assistant.cli.slash_speakers import SpeakerCommands
from assistant.recap.revising import revisions
from assistant.recap.shapes import Sentence
from assistant.recordings.voices import enrol, remember_voices
from memory.sources import NewLine
from rules_core.decisions import Command

PIER = """GM: A guide called Will waits at the gate of Harowmere.
ann_b: Will you take us across the marsh?
GM: Will nods. Teh lantern is lit.
Ann: I follow Old Tobble down the stairs.
Ben: Will the rain stop?
"""


@pytest.fixture
def story(tmp_path):
    (tmp_path / "pier.txt").write_text(PIER)
    with Story.open_or_start("demo") as story:
        story.add(tmp_path / "pier.txt")
        yield story


def move(story, move, seat="director", **values):
    story._file.apply(Command(seat=seat, move=move, values=values), story.version)


def texts(story):
    return [line.text for line in story.lines("pier")]


def card(story, name):
    return next(each for each in story.cards() if each.name == name)


def keep(story, number, text, form="edited"):
    story.revise_recap(Sentence(text=text, lines=(number,), form=form), "pier")


def kept(story):
    return [each.sentence.text for each in revisions(story._file, "pier")]


def everything(story):
    return story.lines("pier"), story.cards(), story.cast("pier"), story.voices(), kept(story), story.script()


def test_unattended_the_doubtful_places_are_left_and_listed(story, cuecard):
    out = cuecard("do", "demo", "rename Will = Wyll").out
    assert [text.count("Wyll") for text in texts(story)] == [1, 0, 1, 0, 0]
    assert "«Will» you take us across the marsh?  [pier, line 2]" in out


def test_at_a_terminal_each_doubtful_place_is_asked_about(story, cuecard, monkeypatch):
    monkeypatch.setattr(SpeakerCommands, "_attended", True)
    before = everything(story)
    assert cuecard("do", "demo", "rename Will = Wyll", lines=["no"]).status == 2
    assert everything(story) == before
    cuecard("do", "demo", "rename Will = Wyll", lines=["what?", "no", "yes"])
    assert [text.count("Wyll") for text in texts(story)] == [1, 0, 1, 0, 1]
    assert "Taken back: the change of name." in cuecard("do", "demo", "undo").out
    assert everything(story) == before


def test_what_was_left_can_be_changed_later(story):
    story.rename("Will", "Wyll")
    assert story.rename("Will", "Wyll", review=lambda doubts: doubts[:1]) == 1


@pytest.mark.parametrize(
    ("old", "new"), [("Will", "ben"), ("Ben", "Ann"), ("Old Tobble", "Harowmere"), ("marsh", "Ben")]
)
def test_a_name_that_is_taken_is_refused(story, old, new):
    before = everything(story)
    with pytest.raises(CuecardError, match=r"already a .*merge the two"):
        story.rename(old, new)
    assert everything(story) == before


def test_a_misspelling_in_prose_can_be_given_its_owners_name(story):
    move(story, "add_card", name="Marsha", fact="A cook")
    assert story.rename("marsh", "Marsha") == 1


def test_merging_names_merges_their_cards(story, cuecard):
    move(story, "add_card", name="Harrowmere", fact="It stands on stilts")
    before = everything(story)
    cuecard("do", "demo", "merge_names Harowmere = Harrowmere")
    (town,) = (each for each in story.cards() if "mere" in each.name)
    assert (town.name, town.aliases, len(town.facts)) == ("Harrowmere", (), 2)
    assert "Undo again" in story.undo()[0].text
    story.undo()
    assert everything(story) == before


def test_two_characters_cannot_share_a_name(start_story):
    story = start_story("game", director="human")
    with pytest.raises(CuecardError, match=r"Choose another name\.$"):
        story.rename(story.view().characters[0].name, story.treatment.cast[0].name, merge=True)


def test_a_writer_learns_nothing_of_secrets(start_story):
    def outcome(name, secrets):
        story, asked = start_story(name), []
        story._file.add_source("open", "session", "a", [NewLine("GM", "I see Will. Will you stay?")])
        if secrets:
            story._file.add_source(
                "hid", "session", "b", [NewLine("Wyll", "Will the Zog come? Will lies.")], secret=True
            )
            for hidden in ("Wyll", "Will", "Zog"):
                move(story, "add_card", name=hidden, fact="Will he? Will is a spy.", secret="yes")
        unmet = story.treatment.cast[-1].name
        assert unmet not in str(story.view())
        counts = [story.rename(*pair, review=asked.extend) for pair in (("Zog", "Zig"), (unmet, "Nemo"))]
        counts += [story.rename("Will", "Wyll", review=lambda doubts: asked.extend(doubts) or ())]
        return counts, asked, story.rename("Wyll", unmet), story

    plain, secret = outcome("plain", False), outcome("secret", True)
    assert plain[:3] == secret[:3] and plain[0] == [0, 0, 1]
    assert secret[3]._file.lines("hid")[0].text.startswith("Will the Zog come? ")
    assert "Will lies" not in secret[3]._file.lines("hid")[0].text


def test_a_rename_reaches_an_edited_sentence(story):
    keep(story, 3, "Will agrees. Will it last?")
    story.rename("Will", "Wyll")
    assert kept(story) == ["Wyll agrees. Will it last?"]


def test_everything_follows_a_renamed_speaker_and_one_undo_takes_it_back(story):
    story.set_cast(Cast(director="GM", plays=(("ann_b", ""), ("Ann", "Ida"), ("Ben", "Oak"))))
    enrol(story._file, "Ann", [1.0, 0.0])
    remember_voices(story._file, "pier", {"GM": [0.0, 1.0]})
    keep(story, 4, "Ann has Ida go down.")
    keep(story, 1, "GM: “A guide waits for the GM.”", "quote")
    before = everything(story)
    assert story.name_speakers({"Ann": "Bea", "GM": "Mara"}) == 3
    assert (story.cast().director, story.cast().character("Bea"), story.uncast()) == ("Mara", "Ida", [])
    tobble = next(each for each in story.cards() if "Tobble" in each.name)
    assert (tobble.voice, tobble.facts[0].text[:5]) == ("Bea", "Bea: ")
    assert story.voices() == ["Bea", "Mara"]
    assert kept(story) == ["Bea has Ida go down.", "Mara: “A guide waits for the GM.”"]
    assert [(each.type, each.text) for each in story.undo()] == [("edit", "the change of speakers.")]
    assert everything(story) == before


@pytest.mark.parametrize("how", ["speakers Ann = ann_b", "merge_names Ann = ann_b"])
def test_two_spellings_merge_and_keep_the_part(story, cuecard, how):
    story.set_cast(Cast(director="GM", plays=(("ann_b", ""), ("Ann", "Ida"), ("Ben", "Oak"))))
    cuecard("do", "demo", how)
    assert [each.name for each in story.speakers()] == ["GM", "ann_b", "Ben"]
    assert dict(story.cast().plays) == {"ann_b": "Ida", "Ben": "Oak"}


def test_swapped_speakers_swap_their_parts_cards_and_sentences(story):
    story.set_cast(Cast(director="GM", plays=(("ann_b", ""), ("Ann", "Ida"), ("Ben", "Oak"))))
    keep(story, 4, "Ann leaves Ben behind.")
    story.name_speakers({"Ann": "GM", "GM": "Ann"})
    assert (story.cast().director, story.cast().character("GM")) == ("Ann", "Ida")
    assert card(story, "Harowmere").voice == "Ann"
    assert kept(story) == ["GM leaves Ben behind."]


def test_a_kept_sentence_follows_its_line_to_another_speaker_and_a_change_of_cast(story):
    story.set_cast(Cast(director="GM", plays=(("ann_b", ""), ("Ann", "Ida"), ("Ben", "Oak"))))
    keep(story, 4, "Ida goes down.")
    keep(story, 3, "Ida watches.")
    story.set_speaker(4, 4, "Ben")
    assert kept(story) == ["Oak goes down.", "Ida watches."]
    story.set_cast(Cast(director="GM", plays=(("ann_b", ""), ("Ben", "Rowan"))))
    assert kept(story) == ["Rowan goes down.", "Ida watches."]
    assert story.undo()[0].text == "the change of who plays whom."
    assert (kept(story)[0], story.cast().character("Ben")) == ("Oak goes down.", "Oak")


def test_a_card_named_after_a_typo_follows_the_fix(story):
    before, line = everything(story), story.line(1, "pier")
    story.edit_line(line.id, line.text.replace("Harowmere", "Harrowmere"))
    assert card(story, "Harrowmere").facts[0].text.endswith("the gate of Harrowmere.")
    assert "Harowmere" not in str(story.cards())
    story.undo()
    assert everything(story) == before


def test_a_card_named_after_a_typo_gives_way_to_the_right_one(story):
    move(story, "add_card", name="Harrowmere", fact="It stands on stilts")
    line = story.line(1, "pier")
    story.edit_line(line.id, line.text.replace("Harowmere", "Harrowmere"))
    assert [each.name for each in story.cards() if "mere" in each.name] == ["Harrowmere"]


@pytest.mark.parametrize(
    ("fact", "text", "after"),
    [
        ("GM: Teh lantern is lit.", "Will nods. The lantern is lit.", "GM: The lantern is lit."),
        ("GM: Teh lantern is lit.", "Will nods. Teh lantern is lit. Rain falls.", "GM: Teh lantern is lit."),
        ("GM: Teh lantern is lit.", "Wind has put out every lantern.", "GM: Wind has put out every lantern."),
        ("GM: Teh lantern is lit.", "Will nods.", None),
        ("A lit lantern", "Will nods. The lantern is lit!", "A lit lantern"),
        ("A lit lantern", "Will shakes his head. Teh lantern is lit.", "A lit lantern"),
        ("A lit lantern", "Will nods. Teh lanterns is lit.", "A lit lanterns"),
        ("A lit lantern", "Will nods. Teh lantern is not lit.", None),
        ("A lit lantern", "Will nods. Teh lantern is unlit.", None),
        ("A lit lantern", "Will nods. Teh lantern is dark.", None),
    ],
)
def test_a_proposed_fact_stands_while_its_line_still_says_it(story, fact, text, after):
    line = story.line(3, "pier").id
    move(story, "add_card", name="lantern", fact=fact, line=line, proposed="yes")
    added = story.cards()[-1].id
    story.edit_line(line, text)
    assert next((each.facts[0].text for each in story.cards() if each.id == added), None) == after


def test_forgetting_a_voice_warns_first_and_no_edit_keeps_its_print(story, cuecard, monkeypatch):
    enrol(story._file, "Ann", [0.123456789, 0.9])
    story.rename("Ann", "Anne")
    monkeypatch.setattr(SpeakerCommands, "_attended", True)
    assert "cannot be undone" in cuecard("do", "demo", "voices forget", lines=["no"]).out
    assert story.voices() == ["Anne"]
    story.forget_voices()
    assert b"0.123456789" not in story._file.path.read_bytes()


def test_a_longer_name_beside_a_speakers_is_asked_about(story):
    asked = []
    story.name_speakers({"Ben": "Tobble"})
    story.rename("Tobble", "Tom", review=lambda doubts: asked.extend(doubts) or ())
    assert "Old Tobble" in texts(story)[3] and "pier, line 4" in [each.where for each in asked]
    assert story.line(5, "pier").speaker == "Tom"
