import os
import shutil
import subprocess
import sys
from contextlib import closing
from typing import Literal

import httpx2
import pytest
from filelock import FileLock
from pydantic import BaseModel

from assistant.folders import models_folder
from assistant.models.chat import ModelError, open_chat
from assistant.models.chat_files import _GRANITE_TEMPLATE, template_file
from assistant.models.server import LocalServer
from assistant.progress import quietly

pytestmark = pytest.mark.real_models

FRANCE = [("user", "What is the capital of France?"), ("assistant", "The capital of France is")]
OWNER = """
import sys, pathlib
from assistant.models.server import LocalServer
server = LocalServer(pathlib.Path(sys.argv[1]))
print(server.address().url, flush=True)
sys.stdin.read()
"""


@pytest.fixture(scope="module")
def chat():
    with closing(open_chat("tiny", quietly)) as opened:
        yield opened


@pytest.fixture
def model(chat, tmp_path, monkeypatch):
    """The tiny model's file, with no server yet on offer."""
    file = models_folder() / "smollm2-135m" / "model.gguf"
    monkeypatch.setenv("CUECARD_CACHE", str(tmp_path))
    return file


def test_a_prefill_is_continued_and_not_repeated(chat):
    exchanges = []
    chat.on_exchange = exchanges.append
    assert "".join(chat.stream("ask", FRANCE, max_tokens=8, temperature=0, stop=[".", ","])) == " Paris"
    assert [(each.reply, each.error) for each in exchanges] == [(" Paris", None)]
    assert exchanges[0].prompt_tokens > 10


def test_label_odds_favour_the_true_label(chat):
    odds = chat.label_odds("ask", FRANCE, ["London", "Paris"])
    assert odds["Paris"] > 0.9
    assert sum(odds.values()) == pytest.approx(1)


def test_a_structured_reply_fits_its_schema(chat):
    class Weather(BaseModel):
        sky: Literal["clear", "stormy"]

    reply = chat.structured("ask", [("user", "Give the weather as JSON.")], Weather, max_tokens=60, temperature=0)
    assert reply.sky in ("clear", "stormy")


def test_a_request_longer_than_the_context_is_cut_to_fit(model, configure):
    configure('[models."model.gguf"]\ncontext = 1024')
    exchanges = []
    long = [("user", "Fact: Ida's boat, the Kestrel, leaks.\n" * 900 + FRANCE[0][1]), FRANCE[1]]
    with closing(open_chat(str(model), quietly)) as small:
        small.on_exchange = exchanges.append
        list(small.stream("ask", long, max_tokens=5))
    assert not exchanges[0].estimated
    assert 512 < exchanges[0].prompt_tokens < 1024


def test_llama_cpp_works_as_a_connected_server(model, monkeypatch):
    class Weather(BaseModel):
        sky: Literal["clear", "stormy"] = "clear"

    with closing(LocalServer(model)) as server:
        spec = f"llamacpp:tiny@{server.address().url}"
        with closing(open_chat(spec, quietly)) as keyless, pytest.raises(ModelError, match="401"):
            keyless.label_odds("ask", FRANCE, ["London", "Paris"])
        monkeypatch.setenv("CUECARD_API_KEY", server.address().key)
        with closing(open_chat(spec, quietly)) as chat:
            exchanges = []
            chat.on_exchange = exchanges.append
            assert chat.capable
            assert "".join(chat.stream("ask", FRANCE, max_tokens=20, temperature=0, stop=[".", ","])) == " Paris"
            assert 0.9 < chat.label_odds("ask", FRANCE, ["London", "Paris"])["Paris"] <= 1
            reply = chat.structured("ask", [("user", "Give the weather.")], Weather, max_tokens=60, temperature=0)
            assert reply.model_fields_set == {"sky"}
            assert not exchanges[-1].estimated
            with pytest.raises(ModelError, match="cut off"):
                chat.structured("ask", [("user", "Give the weather.")], Weather, max_tokens=2, temperature=0)


def test_the_server_wants_its_key_which_only_this_user_can_read(model, tmp_path):
    with closing(LocalServer(model)) as server:
        url = server.address().url
        assert url.startswith("http://127.0.0.1:")
        assert httpx2.post(f"{url}/chat/completions", json={}, trust_env=False).status_code == 401
        (record,) = (tmp_path / "servers").glob("*.json")
        assert os.name == "nt" or record.stat().st_mode & 0o077 == 0


def test_a_second_command_shares_the_server_and_outlives_it(model):
    with closing(LocalServer(model)) as first:
        address = first.address()
        with closing(LocalServer(model)) as second:
            assert second.address() == address
        with closing(open_chat(str(model), quietly)) as guest:
            first.close()
            assert "".join(guest.stream("ask", FRANCE, max_tokens=1, temperature=0)) == " Paris"


def test_the_server_stops_when_its_program_is_killed(model, tmp_path):
    with subprocess.Popen([sys.executable, "-c", OWNER, model], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as owner:
        assert owner.stdout.readline().startswith(b"http")
        (lock,) = (tmp_path / "servers").glob("*.lock")
        owner.kill()
    # The server holds this lock for as long as it lives.
    with FileLock(lock, timeout=20) as held:
        assert held.is_locked


def test_granites_prompt_holds_the_messages_and_nothing_else(model, tmp_path):
    copy = shutil.copy(model, tmp_path / "copy.gguf")
    template_file(copy).write_text(_GRANITE_TEMPLATE, encoding="utf-8")
    system = "<|start_of_role|>system<|end_of_role|>Narrate.<|end_of_text|>\n"
    asked = "<|start_of_role|>user<|end_of_role|>I knock.<|end_of_text|>\n<|start_of_role|>assistant<|end_of_role|>"

    with closing(LocalServer(copy)) as server:
        address = server.address()

        def prompt(**messages):
            return httpx2.post(
                address.url.removesuffix("/v1") + "/apply-template",
                json={"messages": [{"role": role, "content": text} for role, text in messages.items()]},
                headers={"Authorization": f"Bearer {address.key}"},
                trust_env=False,
            ).json()["prompt"]

        assert prompt(user="I knock.") == asked
        assert prompt(system="Narrate.", user="I knock.") == system + asked
        assert prompt(system="Narrate.", user="I knock.", assistant="The door") == system + asked + "The door"
