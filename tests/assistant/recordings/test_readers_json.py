import json

import pytest

from assistant.recordings.readers import LARGEST_FILE, LARGEST_JSON, read_file
from memory.sources import NewLine
from rules_core.errors import CuecardError

SEGMENT = {"start": 1.5, "end": 3, "text": " Zoë rolls\n20."}


@pytest.fixture
def read(tmp_path):
    def read(content, name="a.json", encoding="utf-8"):
        text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False)
        (tmp_path / name).write_text(text, encoding=encoding)
        return read_file(tmp_path / name, "session")

    return read


def message(second, content, kind="Default", **more):
    author = {"name": "ida_m", "nickname": "Ida", "isBot": False}
    return {"type": kind, "timestamp": f"2024-05-01T19:00:{second}+02:00", "content": content, "author": author, **more}


@pytest.mark.parametrize(
    "content",
    [
        {"text": "All of it.", "segments": [{"id": 0, "tokens": [1], **SEGMENT}, {**SEGMENT, "text": " "}]},
        {"segments": [{**SEGMENT, "start": "1.5", "speaker": None, "words": [{"word": "20."}]}]},
        {"transcription": [{"offsets": {"from": 1500, "to": 3000}, "text": SEGMENT["text"]}]},
        {"text": "All of it.", "speakers": [], "chunks": [{"timestamp": [1.5, 3], "text": SEGMENT["text"]}]},
        [SEGMENT],
    ],
)
def test_a_segment_is_a_line_whichever_whisper_wrote_it(read, content):
    assert read(content) == [NewLine("", "Zoë rolls 20.", 1.5, 3)]


@pytest.mark.parametrize(("name", "encoding"), [("a.json", "utf-8-sig"), ("a.JSON", "utf-16"), ("a.txt", "utf-8")])
def test_transcribed_lines_come_back_as_they_were(read, name, encoding):
    lines = [NewLine("Zoë", "Hi.", 0, 1.25), NewLine("", "Hm.", 2, 3, doubtful=True), NewLine("Bo", "Typed.")]
    assert read({"lines": [line._asdict() for line in lines]}, name, encoding) == lines


def test_a_time_that_is_no_time_is_left_out(read):
    segments = [{"text": "A", "start": float("nan"), "speaker": 0}, {"text": "B", "start": 5, "end": 4}]
    assert read({"segments": segments}) == [NewLine("0", "A"), NewLine("", "B", 5)]


def test_discord_gives_what_people_and_dice_bots_said(read):
    roll = {"title": "Ida rolls", "description": "d8", "fields": [{"name": "Result", "value": "6"}]}
    messages = [
        message("00", "Pinned a message.", "ChannelPinnedMessage"),
        message("01", "Boosted the server.", "8"),
        message("10", "I *climb*.\nSee https://example.org", embeds=[{"title": "A preview"}]),
        message("11", "", attachments=[{"fileName": "map.png"}]),
        message("12.5", "", "20", embeds=[roll], author={"name": "Dice", "nickname": None, "isBot": True}),
        message("20", "Made it.", "Reply"),
        message("25", "Me too.", "SomeNewKind"),
        message("30", "", forwardedMessage={"content": "The tide turns."}),
    ]
    assert read({"channel": {}, "messages": messages}) == [
        NewLine("Ida", "I *climb*. See https://example.org", 0),
        NewLine("Dice", "Ida rolls d8 Result: 6", 2.5),
        NewLine("Ida", "Made it.", 10),
        NewLine("Ida", "Me too.", 15),
        NewLine("Ida", "The tide turns.", 20),
    ]


def test_word_timings_may_make_a_file_larger_than_text_may_be(read, tmp_path):
    words = [{"word": "roll", "start": 1.5, "end": 3, "score": 0.9}] * 1000
    assert len(read({"segments": [{**SEGMENT, "words": words}] * 100})) == 100
    assert (tmp_path / "a.json").stat().st_size > LARGEST_FILE


def test_past_the_limit_a_file_is_refused_unread(tmp_path):
    with (tmp_path / "a.json").open("wb") as file:
        file.truncate(LARGEST_JSON + 1)
    with pytest.raises(CuecardError, match="over 200 MB"):
        read_file(tmp_path / "a.json", "session")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (" \n", "no text"),
        ({"segments": []}, "no text"),
        ('{"segments": [{"text": "Hel', "cut short"),
        ('{"segments": [{"text": "Hello"},\n', "cut short"),
        ('{"segments":\n[oops]}', "damaged at row 2, column 2"),
        ("[" * 200_000, "nested too deep"),
        ({"name": "a package"}, "not a transcript"),
        ({"segments": [SEGMENT, {"start": 4}]}, "segment 2 has no `text`"),
        ({"segments": [{**SEGMENT, "end": "soon"}]}, "segment 1 has an unreadable `end`"),
        ({"channel": {}, "messages": [message("00", "Hi", author={})]}, "message 1 has no `author.name`"),
    ],
    ids=range(10),
)
def test_a_bad_file_is_refused_with_its_cause(read, content, cause):
    with pytest.raises(CuecardError, match=cause):
        read(content)
