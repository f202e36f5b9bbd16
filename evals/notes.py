"""How much of a page of prep is understood, and whether anything is made up."""

import argparse
import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from assistant import Models, Story
from assistant.text import stems
from prompts.treatment import Treatment

CASES = Path(__file__).parent / "cases"
SAME = 0.5  # the share of the shorter text's words that the other must have

Item = tuple[str, str, str]  # its kind, whose it is, and its words


def alike(one: str, other: str) -> bool:
    mine, theirs = stems(one), stems(other)
    return bool(mine and theirs) and len(mine & theirs) >= SAME * min(len(mine), len(theirs))


def wanted(page: dict[str, Any]) -> Iterator[Item]:
    for each in page["cast"]:
        yield "person", "", each["name"]
        yield from ((kind, each["name"], each[kind]) for kind in ("wants", "secret") if each[kind])
    yield from (("scene", "", each["place"]) for each in page["scenes"])
    clues = [*(clue for each in page["scenes"] for clue in each["clues"]), *page["loose_clues"]]
    yield from (("clue", "", clue) for clue in clues)
    yield from (("clock", f"{each['filled']}/{each['size']}", each["name"]) for each in page["clocks"])
    yield from (("table", str(each["rows"]), each["name"]) for each in page["tables"])


def understood(plan: Treatment) -> Iterator[Item]:
    for member in plan.cast:
        yield "person", "", member.name
        yield from [("wants", member.name, member.want)] * bool(member.want)
        yield from [("secret", member.name, " ".join(member.says))] * bool(member.says)
    yield from (("scene", "", scene.place) for scene in plan.scenes)
    yield from (("clue", "", clue.fact) for clue in (*(c for each in plan.scenes for c in each.finds), *plan.clues))
    yield from (("clock", f"{each.filled}/{each.size}", each.name) for each in plan.clocks)
    yield from (("table", str(len(each.rows)), each.name) for each in plan.tables)


def compare(page: dict[str, Any], plan: Treatment) -> tuple[list[Item], list[Item]]:
    """The items that were missed, and those that the key does not have. A clock or table must have the right size."""
    missed, left = [], list(understood(plan))
    for kind, whose, words in wanted(page):
        same = [each for each in left if each[0] == kind and (each[1] == whose or alike(each[1], whose))]
        best = max(same, key=lambda each: len(stems(each[2]) & stems(words)), default=None)
        if best and alike(best[2], words):
            left.remove(best)
        else:
            missed.append((kind, whose, words))
    return missed, left


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m evals notes", description=__doc__)
    parser.add_argument("--model", default="none")
    parser.add_argument("--verbose", action="store_true", help="list what was missed, and what the key lacks")
    parser.add_argument("--cases", default="notes", choices=("notes", "notes_seen"), help="notes_seen were tuned on")
    given = parser.parse_args(argv)
    pages = tomllib.loads((CASES / f"{given.cases}.toml").read_text(encoding="utf-8"))["pages"]
    total, lost, extra, invented = Counter[str](), Counter[str](), 0, 0
    with Models(given.model) as models, ThreadPoolExecutor(8 if models.capable else 1) as pool:
        paths = [CASES / given.cases / page["file"] for page in pages]
        plans = pool.map(lambda path: Story.draft(models, treatment=str(path)).treatment(), paths)
        for page, path, plan in zip(pages, paths, plans, strict=True):
            missed, left = compare(page, plan)
            written = set(re.findall(r"[^\W_]+", path.read_text(encoding="utf-8").casefold()))
            made_up = [each for each in understood(plan) if set(re.findall(r"[^\W_]+", each[2].casefold())) - written]
            total.update(kinds := [kind for kind, _, _ in wanted(page)])
            lost.update(kind for kind, _, _ in missed)
            extra, invented = extra + len(left), invented + len(made_up)
            print(f"{page['file']}: {len(kinds) - len(missed)} of {len(kinds)}, and {len(left)} not in the key")
            for sign, items in (("missed", missed), ("extra", left), ("invented", made_up)) if given.verbose else ():
                print(*(f"  {sign}: {each}\n" for each in items), sep="", end="")
    print(", ".join(f"{kind} {count - lost[kind]}/{count}" for kind, count in total.items()))
    found = total.total() - lost.total()
    print(f"Found {found} of {total.total()} ({found / total.total():.0%}). Not in the key: {extra}.", end=" ")
    print(f"With words that are not on the page: {invented}.")
    return 0
