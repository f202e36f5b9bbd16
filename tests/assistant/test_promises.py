"""What released programs rely on. Add to fixtures/public.json as the surface grows, and never take from it."""

import dataclasses
import inspect
import json
import re
from pathlib import Path

import pytest
import typer

import assistant
from assistant.cli.main import app

ROOT = Path(__file__).parents[2]
MANUAL = (ROOT / "docs" / "api.md").read_text(encoding="utf-8")
MILL = ROOT / "tests" / "fixtures" / "mill.txt"
SHAPES = dict(re.findall(r"^\| `(\w+)` \| (.*) \|$", MANUAL.partition("## `--json`")[2], re.M))


def parameters(function):
    """As "name", or "name=" if it is optional, with a star before one that can only be given by name."""
    given = inspect.signature(function).parameters.values()
    return [
        "*" * (each.kind >= each.VAR_POSITIONAL)
        + each.name
        + "=" * (each.default is not each.empty or each.kind in (2, 4))
        for each in given
        if each.name not in ("self", "cls")
    ]


def members(kind):
    ours = [base for base in kind.__mro__ if base.__module__.partition(".")[0] in ("assistant", "rules_core")]
    names = [name for base in ours for name in vars(base) if not name.startswith(("_", "model_"))]
    names += ["__init__"] * (kind in (assistant.Models, assistant.Refusal))
    found = {name: parameters(each) if callable(each := getattr(kind, name, None)) else None for name in names}
    fields = [each.name for each in dataclasses.fields(kind)] if dataclasses.is_dataclass(kind) else []
    return {**dict.fromkeys([*fields, *getattr(kind, "model_fields", ())]), **found}


def surface():
    table = typer.main.get_command(app)
    found = {
        f"{name}.{member}": taken
        for name in assistant.__all__
        for member, taken in members(getattr(assistant, name)).items()
    }
    for name, command in {"": table, **table.commands}.items():
        found[f"cuecard {name}".strip()] = [
            "*" * each.opts[0].startswith("-") + each.opts[0] + "=" * (not each.required) for each in command.params
        ]
    return dict(sorted(found.items()))


def test_whatever_was_promised_can_still_be_called_in_the_same_way():
    now, promised = surface(), json.loads((ROOT / "tests" / "fixtures" / "public.json").read_text(encoding="utf-8"))
    assert now.keys() - promised.keys() == set(), "this becomes a promise: make it private, or add it to public.json"
    for name, before in promised.items():
        assert name in now and (before is None) == (now[name] is None), name
        placed = [each for each in before or () if not each.startswith("*")]
        assert (now[name] or [])[: len(placed)] == placed and set(before or ()) <= set(now[name] or ()), name
        assert all(each.endswith("=") for each in set(now[name] or ()) - set(before or ())), name


def test_the_manual_names_every_class_method_and_command():
    wanted = {*assistant.__all__, *members(assistant.Story), *typer.main.get_command(app).commands}
    assert wanted - set(re.findall(r"`(\w+)", MANUAL)) == set()


def test_the_manuals_example_runs(capsys):
    exec(MANUAL.partition("```python")[2].partition("```")[0], {})
    assert "\noutcome " in capsys.readouterr().out


def has(value, path):
    key, _, rest = path.partition(".")
    inner = value[key.removesuffix("[]")]
    return not rest or (len(inner) > 0 and all(has(each, rest) for each in inner))


@pytest.mark.parametrize("command", SHAPES)
def test_a_commands_json_has_the_fields_that_the_manual_shows(command, cuecard, start_story, tmp_path):
    story = start_story()
    story.add(MILL)
    called = {"purpose": "write", "messages": [], "reply": "", "prompt_tokens": 1, "seconds": 0, "error": None}
    story._file.log_exchange(called)
    story.edit_line(story.line().id, "Fog.")  # which makes a backup
    arguments = {
        "play": ["demo", "--auto"],
        "suggest": ["demo", "Ida picks the lock"],
        "extra": ["demo", "a clerk"],
        "transcribe": [MILL],
        "add": ["demo", MILL],
        "recall": ["demo", "wolves"],
        "do": ["demo", "cards"],
        "odds": ["screenplay", "d8", "--difficulty", "5"],
        "export": ["demo", "--format", "fountain", "--output", tmp_path / "demo.fountain"],
        "import": [story.export("json", tmp_path / "demo.json"), "copy"],
        "branch": ["demo", "other"],
        "doctor": [],
    }.get(command, ["demo"])
    run = cuecard(command, *arguments, "--json", lines=["I wait."])
    printed = [line for line in run.json if line.get("type") != "decision"]
    assert run.status == 0 and printed
    assert [path for path in re.findall(r"`(.+?)`", SHAPES[command]) for line in printed if not has(line, path)] == []
