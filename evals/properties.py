"""Mix every operation at random, and check four rules.

1. A seat is never sent what it may not see.
2. What a person typed or corrected stays until a person removes it.
3. What is struck or removed is gone from everything that Cuecard keeps, and stays gone.
4. Undo takes an edit back whole.
"""

import argparse
import os
import time
from collections import Counter
from collections.abc import Iterable
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

from assistant import Story
from assistant.models.warming import WarmingModels
from evals import properties_routes as routes
from evals.properties_markers import markers_in
from evals.properties_operations import Effect, NotPossible, Operations
from evals.properties_routes import Whole
from rules_core.errors import CuecardError

WEIGHTS = {
    "play": 14,
    "ask_out_of_character": 2,
    "tell_again": 1,
    "correct_reading": 1,
    "prepare_villain": 1,
    "exclude_topic": 1,
    "add_file": 3,
    "add_changed_file": 4,
    "share_or_hide_source": 3,
    "share_or_hide_line": 4,
    "edit_line": 4,
    "strike_line": 3,
    "remove_source": 1,
    "name_speaker": 2,
    "revise_recap": 4,
    "add_card": 3,
    "add_fact": 2,
    "edit_fact": 2,
    "edit_card": 1,
    "confirm_card": 2,
    "share_or_hide_card": 3,
    "share_or_hide_fact": 3,
    "merge_cards": 2,
    "strike_card": 2,
    "rename": 2,
    "undo": 3,
    "reopen": 2,
    "restore": 3,
    "branch": 1,
    "export_and_import": 1,
}
_OPENING = ("play", "play", "play", "add_file", "add_file", "add_card")
_QUICK_EVERY, _SLOW_EVERY = 4, 20  # steps between the readings of the quick routes, and of recaps and exports


class Broken(Exception):
    """A rule does not hold."""


def run(seed: int, steps: int, counts: Counter[str], *, pdf: bool = True) -> None:
    """One story. Four seeds in a row give each game with each kind of Director. Raises `Broken`."""
    chance, human = Random(seed), seed % 4 > 1
    with (
        TemporaryDirectory() as folder,
        patch.dict(os.environ, CUECARD_HOME=f"{folder}/stories"),
        patch.multiple(WarmingModels, embedder=None, reranker=None),
        WarmingModels("none") as models,
    ):
        story = Story.create(
            "s",
            models,
            game=("screenplay", "keystone")[seed % 2],
            seed=seed,
            director="human" if human else "assistant",
            writers=("Ivy", "Joe") if human else ("Ivy",),
        )
        with story:
            list(story.resume())
        table, done = Operations(chance, Path(folder), models, "s"), []
        try:
            for step in range(1, steps + 1):
                name = (
                    _OPENING[step - 1]
                    if step <= len(_OPENING)
                    else chance.choices(*zip(*WEIGHTS.items(), strict=True))[0]
                )
                table.ledger.step = step
                done.append(name)
                if not _step(table, name, counts):
                    done.pop()
                if step % _QUICK_EVERY == 0:
                    _check_routes(table, counts, slow=step % _SLOW_EVERY == 0 and step < steps, pdf=False)
            _check_routes(table, counts, slow=True, pdf=pdf)
        except Exception as error:
            raise Broken(
                f"Seed {seed}, step {table.ledger.step}: {error}. It followed: {', '.join(done[-12:])}"
            ) from error
        finally:
            table.host.close()


def _step(table: Operations, name: str, counts: Counter[str]) -> bool:
    """Returns whether there was anything to do it to."""
    before = table.whole
    try:
        effect: Effect = getattr(table, name)()
        counts[name] += 1
    except NotPossible:
        return False
    except CuecardError as error:
        counts["refused"] += 1
        if Whole.of(table.story) != before:
            raise Broken(f"a refusal changed the story: {error}") from error
        return True
    after = table.whole = Whole.of(table.story)
    for line in after.lines:
        table.ledger.wordings[line.id] |= markers_in(line.text)
        table.ledger.in_source[line.source] |= markers_in(line)
    table.ledger.card_names |= markers_in(
        [(each.name, each.aliases) for each in after.cards if each.status == "confirmed"]
    )
    lost = before.written() - after.written()
    if wrongly := {
        (kind, marker) for kind, marker in lost if marker not in effect.may_lose or kind not in effect.from_only
    }:
        raise Broken(f"rule 2: {sorted(wrongly)} was lost")
    if missing := table.excluded - set(table.story.treatment.excluded):
        raise Broken(f"rule 2: {sorted(missing)} is no longer excluded")
    if effect.undos and after != before and table.chance.random() < 0.2:
        counts["rule 4"] += 1
        for _ in range(effect.undos):
            table.whole = table.take_back()
            if table.whole == before:
                return True
        differing = [part for part, one, other in zip(Whole._fields, before, table.whole, strict=True) if one != other]
        raise Broken(f"rule 4: undo did not put back the {' and '.join(differing)}")
    return True


def _check_routes(table: Operations, counts: Counter[str], *, slow: bool, pdf: bool) -> None:
    story, gone = table.story, table.ledger.gone
    secret = (table.ledger.secret | table.whole.marked_secret()) - gone

    def check(offered: Iterable[routes.Route], rules: dict[str, set[str]]) -> None:
        for route, read in offered:
            sent = routes.sent_by(read)
            held = markers_in(sent)
            for rule, barred in rules.items():
                counts[rule] += bool(barred)
                if held & barred:
                    at = sent.lower().find(min(held & barred))
                    raise Broken(f"{rule}: {route} held {sent[max(at - 150, 0) : at + 30]!r}")

    sought = [table.chance.choice(sorted(markers)) for markers in (secret, gone) if markers]
    for_players, for_anyone = {"rule 1": secret, "rule 3": gone}, {"rule 3": gone}
    check(routes.quick_routes(table.owner, story._file.state.writers[-1], sought), for_players)
    check(routes.host_routes(table.owner), for_anyone)
    check(routes.kept_files(story) if gone else (), for_anyone)
    if slow:
        for source in ("play", *story.sessions()):
            # The Director's drafts come first, to see that the players are not given them.
            check([("the Director's recap", partial(story.recap, source, players=False))], for_anyone)
        check(routes.slow_routes(story, table.folder, pdf=pdf), for_players)
        check([("JSON export", partial(routes.exported, story, table.folder, "json"))], for_anyone)


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="python -m evals properties", description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--runs", type=int, default=100, help="how many stories")
    parser.add_argument("--steps", type=int, default=60, help="operations tried in each")
    parser.add_argument("--seed", type=int, default=0, help="the first story's")
    options = parser.parse_args(argv)
    counts, began, broken = Counter[str](), time.monotonic(), 0
    for seed in range(options.seed, options.seed + options.runs):
        try:
            run(seed, options.steps, counts, pdf=seed % 5 == 0)
        except Broken as error:
            broken += 1
            print(error, flush=True)
    done = sum(counts[name] for name in WEIGHTS)
    print("\n| Operation | Done |\n| --- | --- |\n" + "\n".join(f"| {name} | {counts[name]:,} |" for name in WEIGHTS))
    print(
        f"\n{options.runs:,} stories and {done:,} operations, with {counts['refused']:,} more refused, "
        f"in {time.monotonic() - began:.0f} s. Replies searched for secrets: {counts['rule 1']:,}. "
        f"Replies and files searched for erased words: {counts['rule 3']:,}. Undos compared: {counts['rule 4']:,}. "
        f"Stories that broke a rule: {broken}."
    )
    return int(bool(broken))
