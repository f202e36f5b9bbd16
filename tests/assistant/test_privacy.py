"""strace sees the connections of compiled libraries and child processes too, which a patched socket would not."""

import os
import re
import shutil
import subprocess
import sys
from ipaddress import ip_address
from pathlib import Path

import pytest

from assistant import Models
from assistant.recordings.speech.transcriber import transcriber_of

pytestmark = [pytest.mark.real_models, pytest.mark.skipif(sys.platform != "linux", reason="strace is Linux's")]

FIXTURES = Path(__file__).parent.parent / "fixtures"
_ADDRESS = re.compile(r'sin6?_port=htons\((\d+)\)[^}]*?"([0-9a-f.:]+)"')


def test_with_the_models_cached_play_and_recap_connect_to_nothing_beyond_loopback(tmp_path):
    with Models() as models:
        assert models.chat and models.embedder and models.reranker
        transcriber_of(models).get_ready()
    strace = shutil.which("strace") or pytest.fail("This test needs strace: apt-get install strace")
    # A proxy on loopback would pass for the model's server.
    variables = {name: value for name, value in os.environ.items() if not re.search("proxy|^HF_", name, re.I)}

    def reached(*arguments, typed=""):
        watch = [strace, "-f", "--seccomp-bpf", "-e", "trace=connect,sendto,sendmsg,sendmmsg", "-o", tmp_path / "calls"]
        cuecard = [sys.executable, "-c", "from assistant.cli.main import main; main()", *arguments]
        done = subprocess.run(
            [*watch, *cuecard], input=typed, env=variables, text=True, capture_output=True, check=True
        )
        return done.stdout, set(_ADDRESS.findall((tmp_path / "calls").read_text(errors="replace")))

    typed = f"I punch the smugglers.\n/say {FIXTURES / 'spoken-line.ogg'}\n/ask What sank on Gannet Reach?\n"
    played, in_play = reached("play", "demo", "--auto", typed=typed)
    recapped, in_recap = reached("recap", "demo", FIXTURES / "mill.txt", FIXTURES / "spoken-line.ogg")
    assert "door" in played and "wolves" in recapped
    assert in_play and in_recap, "the built-in model's own server should have been seen"
    # Looking up a name would give it away too, even through a resolver on loopback.
    assert [(port, host) for port, host in in_play | in_recap if port == "53" or not ip_address(host).is_loopback] == []
