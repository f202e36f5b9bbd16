"""Use an installed `cuecard`, given by its path, as far from the checkout as a user would."""

import json
import subprocess
import sys
import tempfile
import urllib.error
import urllib.request
from pathlib import Path

TALK = """\
Ann: After three days on the road, you all arrive at the village of Harrowmere.
Ben: I knock on the door of the mill.
Ann: Suddenly wolves burst from the trees and attack the mill.
"""


def run(*arguments: str, typed: str = "") -> list[dict[str, object]]:
    done = subprocess.run(
        [sys.argv[1], *arguments, "--json"], input=typed, stdout=subprocess.PIPE, text=True, check=True
    )
    return [json.loads(line) for line in done.stdout.splitlines()]


def check(folder: Path) -> None:
    played = run("play", "demo", "--model", "none", "--auto", typed="I look at the crates.\n")
    assert any(each["type"] == "outcome" for each in played), "play printed no outcome"
    (folder / "talk.txt").write_text(TALK, encoding="utf-8")
    assert "wolves" in str(run("recap", "demo", str(folder / "talk.txt"), "--model", "none")), "the recap is empty"
    run("export", "demo", "--format", "pdf", "--output", str(folder / "demo.pdf"))
    assert (folder / "demo.pdf").read_bytes().startswith(b"%PDF"), "the export is no PDF"
    command = [sys.argv[1], "--no-browser", "--port", "0", "--model", "none", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as table:
        try:
            address = json.loads(table.stdout.readline())["url"]
            url = address.partition("?")[0]
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPCookieProcessor())
            try:
                refusal = direct.open(url, timeout=60)
            except urllib.error.HTTPError as error:
                refusal = error
            assert refusal.status == 401 and b"?token=" in refusal.read(), "the table does not ask for its token"
            direct.open(address, timeout=60).close()
            pages = {"": b"js/main.js", "js/main.js": b"import", "css/base.css": b"body", "api/stories": b"low-water"}
            for page, wanted in {**pages, "fonts/Courier%20Prime.ttf": b"Courier"}.items():
                assert wanted in direct.open(url + page, timeout=60).read(), f"the table lacks /{page}"
        finally:
            table.terminate()


with tempfile.TemporaryDirectory() as scratch:
    check(Path(scratch))
