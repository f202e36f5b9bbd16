"""What released programs rely on: the names that the manual shows. Add to fixtures/public.json as they grow."""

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
STORY_METHODS = MANUAL.partition("| To | Methods |")[2].partition("\n\n")[0]
ATTRIBUTES = {"Story": {"name"}, "Refusal": {"rule"}}  # set when one is made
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
    """Those that the manual shows: for `Story` in its section, and for another class in its row."""
    name = kind.__name__
    row = next((line for line in MANUAL.splitlines() if re.match(rf"\| (`\w+`, )?`{name}\b", line)), "")
    shown = set(re.findall(r"`(\w+)", STORY_METHODS if name == "Story" else row.partition("` | ")[2]))
    fields = getattr(kind, "model_fields", getattr(kind, "__dataclass_fields__", {})).keys()
    found = dict.fromkeys(shown & (fields | ATTRIBUTES.get(name, set())))
    for member in [*filter(shown.__contains__, dir(kind)), *["__init__"] * (name == "Models")]:
        found[member] = parameters(each) if callable(each := getattr(kind, member)) else None
    return found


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
    assert now.keys() - promised.keys() == set(), "the manual now promises this: add it to public.json"
    for name, before in promised.items():
        assert name in now and (before is None) == (now[name] is None), name
        placed = [each for each in before or () if not each.startswith("*")]
        assert (now[name] or [])[: len(placed)] == placed and set(before or ()) <= set(now[name] or ()), name
        assert all(each.endswith("=") for each in set(now[name] or ()) - set(before or ())), name


def test_the_manual_names_every_class_method_and_command():
    wanted = {
        *assistant.__all__,
        *(name for name in vars(assistant.Story) if name[0] != "_"),
        *typer.main.get_command(app).commands,
    }
    assert wanted - set(re.findall(r"`(\w+)", MANUAL)) == set()


def test_every_public_member_has_a_docstring():
    for name in assistant.__all__:
        kind = getattr(assistant, name)
        assert vars(kind)["__doc__"], name
        for member in members(kind).keys() & set(dir(kind)) - {"__init__"}:
            assert inspect.getdoc(getattr(kind, member)), f"{name}.{member}"


@pytest.mark.parametrize("example", re.findall(r"```python\n(.*?)```", MANUAL, re.S))
def test_each_example_in_the_manual_prints_what_it_says(example, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(example, {})
    printed, promised = capsys.readouterr().out.splitlines(), re.findall(r"  # → (.*)", example)
    assert promised and [line for line in promised if line not in printed] == []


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
