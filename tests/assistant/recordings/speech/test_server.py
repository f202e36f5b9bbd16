import pytest

from assistant import Models
from assistant.recordings.speech.transcriber import transcriber_of


def test_only_speech_is_sent_with_the_language_and_the_key(cuecard, server, talk, monkeypatch):
    monkeypatch.setenv("CUECARD_WHISPER_KEY", "for-this-server")
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai-alone")
    cuecard("transcribe", talk("a.wav", 60), "--language", "pt-BR")
    (request,) = server.requests
    assert (request["path"], request["key"]) == ("/v1/audio/transcriptions", "Bearer for-this-server")
    assert (request["model"], request["language"]) == (b"toy", b"pt")
    assert request["file"].startswith(b"RIFF") and len(request["file"]) < 150_000


def test_a_model_that_gives_no_timestamps_is_asked_for_none_again(cuecard, server, talk):
    server.replies = [(400, {"error": {"param": "response_format"}}), "Go. Now."]
    lines = cuecard("transcribe", talk("a.wav", 5, 15), "--json").json[0]["lines"]
    assert [request["response_format"] for request in server.requests] == [b"verbose_json", b"json", b"json"]
    assert [line["start"] for line in lines] == pytest.approx([5, 6, 15, 16], abs=0.7)


def test_a_busy_server_is_tried_again(server, spoken_line):
    server.replies = [(429, {}), (503, {}), "I run."]
    assert transcriber_of(Models()).say(spoken_line) == "I run."


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ((401, {}), "check CUECARD_WHISPER_KEY"),
        ((429, {}), "rate limit"),
        ((400, {"error": "no such key: very-secret-key"}), "a speech model"),
        ((200, {"choices": []}), "other than a transcription"),
    ],
)
def test_a_failure_is_one_line_without_the_key(cuecard, server, talk, monkeypatch, reply, message):
    monkeypatch.setenv("CUECARD_WHISPER_KEY", "very-secret-key")
    server.replies = [reply]
    run = cuecard("transcribe", talk("a.wav", 1))
    assert run.status == 2 and message in run.err.splitlines()[-1] and "very-secret" not in run.err
