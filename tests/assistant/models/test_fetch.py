import errno
import hashlib
import json
import shutil
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import gguf
import huggingface_hub.constants  # noqa: F401  (imported later, it would keep a scripted hub as its default)
import numpy as np
import pytest

from assistant.models.chat_files import is_on_this_machine, model_file, template_file
from assistant.models.fetch import ensure_model, has_model
from assistant.progress import quietly
from rules_core.errors import CuecardError

WEIGHTS = bytes(range(256)) * 12_000


class Hub(BaseHTTPRequestHandler):
    @property
    def contents(self):
        return self.server.files.get(self.path.rpartition("/")[2], self.server.weights)

    def do_HEAD(self):
        self.send_response(self.server.gguf_status if "-GGUF/" in self.path else self.server.status)
        self.send_header("ETag", hashlib.sha256(self.contents).hexdigest())
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("Content-Length", str(len(self.contents)))
        self.end_headers()

    def do_GET(self):
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.starts.append(start)
        self.server.paths.append(self.path)
        if self.server.errors:
            self.send_error(self.server.errors.pop(0))
            return
        body = self.contents[start:]
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(self.server.on_the_way(body))

    def log_message(self, *args):
        pass


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.weights, server.status, server.starts, server.on_the_way = WEIGHTS, 200, [], bytes
        server.files, server.gguf_status, server.paths, server.errors = {}, 200, [], []
        monkeypatch.setattr("assistant.models.fetch.RETRY_SECONDS", (0, 0))
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("CUECARD_CACHE", str(tmp_path))
        yield server
        server.shutdown()


def copy(downloaded, output):
    shutil.copy(downloaded / "weights", output / "model")


def fetch(build=copy, progress=quietly):
    return (ensure_model("toy", "maker/toy", ["weights"], build, progress) / "model").read_bytes()


def press_ctrl_c(step):
    if step.done:
        raise KeyboardInterrupt


def test_first_use_announces_its_size_and_keeps_only_the_model(hub, tmp_path):
    steps = []
    assert fetch(progress=steps.append) == WEIGHTS
    assert "3 MB" in steps[0].label
    assert steps[-1].done == steps[-1].total == len(WEIGHTS)
    assert [path.name for path in tmp_path.iterdir() if path.is_dir()] == ["toy"]


def test_a_hub_file_is_fetched_once_and_a_missing_one_is_named(hub):
    name, file = model_file("hf:maker/toy/small/toy-Q4.gguf", quietly)
    assert (name, file.read_bytes()) == ("toy-Q4", WEIGHTS)
    hub.status = 404
    assert model_file("hf:maker/toy/small/toy-Q4.gguf", quietly) == (name, file)
    with pytest.raises(CuecardError, match="exists and is public"):
        model_file("hf:other/toy/small/toy-Q4.gguf", quietly)


def test_a_ready_model_needs_no_hub(hub):
    fetch()
    hub.status = 500
    assert fetch() == WEIGHTS


def test_an_interrupted_download_continues_where_it_stopped(hub):
    with pytest.raises(KeyboardInterrupt):
        fetch(progress=press_ctrl_c)
    assert not has_model("toy")
    assert fetch() == WEIGHTS
    assert hub.starts == [0, 1 << 20]


def test_a_partial_download_of_an_older_version_is_discarded(hub):
    with pytest.raises(KeyboardInterrupt):
        fetch(progress=press_ctrl_c)
    hub.weights = WEIGHTS[::-1]
    assert fetch() == WEIGHTS[::-1]


@pytest.mark.parametrize(
    ("fault", "message"), [(lambda body: body[:500_000], "connection"), (lambda body: body[::-1], "damaged")]
)
def test_a_dropped_or_damaged_download_is_refused_and_can_be_retried(hub, fault, message):
    hub.on_the_way = fault
    with pytest.raises(CuecardError, match=message):
        fetch()
    hub.on_the_way = bytes
    assert fetch() == WEIGHTS


def test_too_little_space_is_refused_before_downloading(hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=1_000_000))
    with pytest.raises(CuecardError, match="needs 6 MB free"):
        fetch()
    assert hub.starts == []


def test_a_disk_that_fills_during_conversion_leaves_no_model_and_keeps_the_download(hub):
    def fill(downloaded, output):
        (output / "model").write_bytes(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    with pytest.raises(CuecardError, match="disk filled up"):
        fetch(fill)
    assert not has_model("toy")
    assert fetch() == WEIGHTS
    assert hub.starts == [0]


def test_a_refusing_hub_is_reported_with_its_status(hub):
    hub.status = 403
    with pytest.raises(CuecardError, match="HTTP 403"):
        fetch()


def test_no_network_says_to_check_the_connection(hub, monkeypatch):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv("HF_ENDPOINT", f"http://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(CuecardError, match="internet connection"):
            fetch()


def test_a_connection_that_keeps_dropping_is_continued_while_it_makes_progress(hub):
    hub.weights, hub.on_the_way = WEIGHTS * 2, lambda body: body[:1_100_000]
    steps = []
    assert fetch(progress=steps.append) == WEIGHTS * 2
    assert hub.starts == [megabytes << 20 for megabytes in range(6)]
    assert steps[-1].done == steps[-1].total


def test_a_busy_hub_is_tried_again_but_not_for_ever(hub):
    hub.errors = [503] * 3 + [429, 502]
    with pytest.raises(CuecardError, match="try again later"):
        fetch()
    assert len(hub.starts) == 3
    assert fetch() == WEIGHTS


def test_a_refused_download_is_not_tried_again(hub):
    hub.errors = [403]
    with pytest.raises(CuecardError, match="HTTP 403"):
        fetch()
    assert hub.starts == [0]


def test_the_built_in_model_is_the_makers_own_file_and_needs_room_only_for_that(hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=len(WEIGHTS)))
    steps = []
    assert not is_on_this_machine("builtin")
    _, file = model_file("builtin", steps.append)
    assert hub.paths == ["/ibm-granite/granite-3.3-2b-instruct-GGUF/resolve/main/granite-3.3-2b-instruct-Q4_0.gguf"]
    assert file.read_bytes() == WEIGHTS
    assert "(3 MB; 3 MB is kept)" in steps[0].label
    assert template_file(file).is_file()
    assert is_on_this_machine("builtin")


def test_a_passing_fault_does_not_start_the_larger_download(hub):
    hub.errors = [503] * 3
    with pytest.raises(CuecardError, match="try again later"):
        model_file("builtin", quietly)
    assert all(path.endswith(".gguf") for path in hub.paths)


def shard(name, values):
    entry = {"dtype": "F32", "shape": values.shape, "data_offsets": [0, values.nbytes]}
    header = json.dumps({name: entry}).encode()
    return len(header).to_bytes(8, "little") + header + values.tobytes()


@pytest.fixture
def granite_weights(hub, monkeypatch):
    """The hub refuses the GGUF file, and has a two-tensor Granite whose query rows hold their own numbers."""
    config = {
        **dict.fromkeys(("num_hidden_layers", "num_key_value_heads"), 1),
        **dict.fromkeys(("hidden_size", "intermediate_size", "max_position_embeddings"), 32),
        **dict.fromkeys(("bos_token_id", "eos_token_id"), 0),
        "model_type": "granite",
        "vocab_size": 4,
        "num_attention_heads": 8,
        "rms_norm_eps": 1e-5,
        "rope_theta": 1e7,
        "attention_multiplier": 0.5,
        "embedding_multiplier": 12.0,
        "residual_multiplier": 0.25,
        "logits_scaling": 8.0,
    }
    tokenizer = {
        "model": {"vocab": {"a": 0, "b": 1, "ab": 2}, "merges": [["a", "b"]]},
        "added_tokens": [{"id": 3, "content": "<|start_of_role|>", "special": True}],
    }
    rows = np.arange(32, dtype="<f4").repeat(32).reshape(32, 32)
    hub.gguf_status = 403
    hub.files = {
        "config.json": json.dumps(config).encode(),
        "tokenizer.json": json.dumps(tokenizer).encode(),
        "tokenizer_config.json": b'{"chat_template": "turns"}',
        "model-00001-of-00002.safetensors": shard("model.embed_tokens.weight", rows[:4]),
        "model-00002-of-00002.safetensors": shard("model.layers.0.self_attn.q_proj.weight", rows),
    }
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=2 * 10**9))


def test_granite_is_converted_from_its_shards_where_the_hub_refuses_the_makers_file(granite_weights):
    steps = []
    _, file = model_file("builtin", steps.append)
    assert "1.5 GB is kept" in steps[1].label
    assert template_file(file).is_file()

    model = gguf.GGUFReader(file)
    expected = {
        "general.architecture": "granite",
        "granite.attention.scale": 0.5,
        "granite.embedding_scale": 12,
        "granite.residual_scale": 0.25,
        "granite.logit_scale": 8,
        "tokenizer.ggml.pre": "refact",
        "tokenizer.ggml.tokens": ["a", "b", "ab", "<|start_of_role|>"],
        "tokenizer.ggml.token_type": [gguf.TokenType.NORMAL] * 3 + [gguf.TokenType.CONTROL],
    }
    assert {key: model.fields[key].contents() for key in expected} == expected
    embeddings, query = model.tensors
    assert (embeddings.name, query.name) == ("token_embd.weight", "blk.0.attn_q.weight")
    assert gguf.dequantize(query.data, query.tensor_type)[:8, 0].tolist() == [0, 2, 1, 3, 4, 6, 5, 7]


def test_converting_needs_room_for_the_result_as_well_as_the_download(hub, granite_weights, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda folder: SimpleNamespace(free=10**9))
    with pytest.raises(CuecardError, match=r"needs 1\.5 GB free"):
        model_file("builtin", quietly)
    assert hub.paths == []
