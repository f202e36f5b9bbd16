import ast
from pathlib import Path

from assistant.web.advice import IN_THE_PAGE

ROOT = Path(__file__).parents[3]


def test_every_piece_of_advice_that_the_page_rewords_is_still_given():
    files = [path for package in ("assistant", "memory", "rules_core") for path in (ROOT / package).rglob("*.py")]
    nodes = (node for path in files if path.name != "advice.py" for node in ast.walk(ast.parse(path.read_bytes())))
    written = "\n".join(str(node.value) for node in nodes if isinstance(node, ast.Constant))
    assert [typed for typed in IN_THE_PAGE if typed not in written] == []


def test_an_error_names_a_control_and_not_a_command(table, tmp_path):
    table.create()
    (tmp_path / "story.json").write_bytes(table.get("/export", format="json").content)
    reply = table.http.post("/api/imports", json={"upload": table.upload(tmp_path / "story.json").json()})
    assert reply.json()["error"].endswith("Give this one another name.")
