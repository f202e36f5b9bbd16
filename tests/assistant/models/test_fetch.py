import errno
import hashlib
import shutil
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from assistant.models.chat_files import model_file
from assistant.models.fetch import ensure_model, has_model
from assistant.progress import quietly
from rules_core.errors import CuecardError

WEIGHTS = bytes(range(256)) * 12_000


class Hub(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.send_response(self.server.status)
        self.send_header("ETag", hashlib.sha256(self.server.weights).hexdigest())
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("Content-Length", str(len(self.server.weights)))
        self.end_headers()

    def do_GET(self):
        start = int(self.headers.get("Range", "bytes=0-")[6:-1])
        self.server.starts.append(start)
        body = self.server.weights[start:]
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
    ("fault", "message"), [(lambda body: body[:1_500_000], "connection"), (lambda body: body[::-1], "damaged")]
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
