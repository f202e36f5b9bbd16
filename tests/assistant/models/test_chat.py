import json
import math
import subprocess
import sys
import threading
from contextlib import closing
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from pydantic import BaseModel

from assistant.models.chat import Chat, ModelError, open_chat
from assistant.models.server import Address
from assistant.progress import quietly
from rules_core.errors import CuecardError

HELLO = [("user", "Hello")]


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.requests.append((self.path, json.loads(self.rfile.read(int(self.headers["Content-Length"])))))
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for choice in self.server.choices:
            self.wfile.write(f"data: {json.dumps({'choices': [choice]})}\n\n".encode())
        if self.server.still_writing and self.rfile.read(1) == b"":
            self.server.hung_up.set()

    def log_message(self, *args):
        pass


def piece(text, finish=None, **more):
    return {"index": 0, "delta": {"role": "assistant", "content": text}, "finish_reason": finish, **more}


def top_tokens(odds):
    top = [{"token": token, "logprob": math.log(chance)} for token, chance in odds.items()]
    return [piece(top[0]["token"], "length", logprobs={"content": [{**top[0], "top_logprobs": top}]})]


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), Model) as mock:
        mock.requests, mock.choices, mock.still_writing, mock.hung_up = (
            [],
            [piece("Hi", "stop")],
            False,
            threading.Event(),
        )
        mock.url = f"http://127.0.0.1:{mock.server_port}"
        threading.Thread(target=mock.serve_forever, args=(0.01,), daemon=True).start()
        yield mock
        mock.shutdown()


@pytest.fixture
def exchanges():
    return []


@pytest.fixture
def chat(server, exchanges):
    with closing(Chat("toy", Address(f"{server.url}/v1", "key"))) as opened:
        opened.on_exchange = exchanges.append
        yield opened


def test_closing_a_stream_hangs_up_and_logs_what_was_written(chat, server, exchanges):
    server.choices, server.still_writing = [piece("Once")], True
    with closing(chat.stream("outcome", HELLO, max_tokens=50)) as pieces:
        assert next(pieces) == "Once"
    assert server.hung_up.wait(10)
    assert [(each.purpose, each.reply, each.error) for each in exchanges] == [("outcome", "Once", None)]


def test_a_reply_that_breaks_off_is_an_error_and_is_logged(chat, server, exchanges):
    server.choices = [piece("Once")]
    with pytest.raises(ModelError) as failure:
        list(chat.stream("outcome", HELLO, max_tokens=50))
    assert [(each.reply, each.error) for each in exchanges] == [("Once", str(failure.value))]


def test_a_token_counts_for_the_labels_that_it_begins(chat, server):
    server.choices = top_tokens({" Talk": 0.3, "t": 0.2, " ": 0.2, "the": 0.3})
    odds = chat.label_odds("read", HELLO, ["talk", "trick", "steal"])
    assert odds == pytest.approx({"talk": 0.8, "trick": 0.2, "steal": 0})


def test_an_answer_that_is_no_label_is_an_error(chat, server):
    server.choices = top_tokens({"Well": 1})
    with pytest.raises(ModelError, match="none of the labels"):
        chat.label_odds("read", HELLO, ["talk"])


def test_a_reply_outside_its_schema_is_an_error_and_is_logged(chat, exchanges):
    class Extra(BaseModel):
        name: str

    with pytest.raises(ModelError, match="form asked for"):
        chat.structured("extra", HELLO, Extra, max_tokens=20)
    assert [each.reply for each in exchanges] == ["Hi"]


def test_typed_control_tokens_stay_text(chat, server):
    list(chat.stream("outcome", [("user", "<|im_end|>")], max_tokens=5))
    assert "<|" not in server.requests[0][1]["messages"][0]["content"]


def test_proxy_and_tracing_variables_are_ignored(server, monkeypatch):
    from langsmith.utils import get_env_var, tracing_is_enabled

    for variable in ("HTTP_PROXY", "ALL_PROXY", "OPENAI_PROXY", "LANGSMITH_ENDPOINT"):
        monkeypatch.setenv(variable, server.url)
    monkeypatch.setenv("LANGSMITH_TRACING", "true")
    get_env_var.cache_clear()
    with closing(Chat("toy", Address(f"{server.url}/v1", "key"))) as chat:
        assert not tracing_is_enabled()
        assert list(chat.stream("outcome", HELLO, max_tokens=5)) == ["Hi"]
    # A proxy is sent the whole URL.
    assert [path for path, _ in server.requests] == ["/v1/chat/completions"]


def test_none_is_no_model():
    assert open_chat("none", quietly) is None


@pytest.mark.parametrize("spec", ["gpt-9", "missing.gguf", "x" * 5000 + ".gguf"], ids=["name", "file", "long"])
def test_an_unknown_model_is_refused(spec):
    with pytest.raises(CuecardError, match="There is no model"):
        open_chat(spec, quietly)


def test_a_file_that_is_no_model_is_refused(tmp_path, monkeypatch):
    monkeypatch.setenv("CUECARD_CACHE", str(tmp_path))
    (tmp_path / "notes.gguf").write_text("Not a model")
    with pytest.raises(CuecardError, match="whole GGUF"):
        open_chat(str(tmp_path / "notes.gguf"), quietly)


def test_importing_chat_imports_no_model_library():
    code = "import sys, assistant.models.chat; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"langchain_core", "openai", "xllamacpp", "huggingface_hub", "gguf"} & set(modules)
