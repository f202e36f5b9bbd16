"""The `doctor` command."""

import typer
from rich.text import Text

from assistant.cli.options import AsJson, Model, Whisper
from assistant.cli.remedies import WORDING
from assistant.cli.screen import Screen
from assistant.host.doctor import checkup
from assistant.host.types import plain

_STYLES = {"ok": "green", "note": "yellow", "problem": "bold red"}


def doctor(model: Model = None, whisper: Whisper = None, as_json: AsJson = False) -> None:
    """Check the stories, the models and the table, and say what to fix. Nothing is downloaded."""
    from assistant.web.serving import check_browser_and_port

    screen, findings = Screen(as_json), []
    for each in checkup(model, whisper, WORDING, check_browser_and_port):
        findings.append(each)
        if not as_json:
            found = plain(f"{each.check[0].upper()}{each.check[1:]}: {each.text}")
            screen.out.print(Text.assemble((f"{each.status:<9}", _STYLES[each.status]), found))
    sound = all(each.status != "problem" for each in findings)
    if as_json:
        screen.json({"ok": sound, "checks": [each._asdict() for each in findings]})
    raise typer.Exit(0 if sound else 1)
