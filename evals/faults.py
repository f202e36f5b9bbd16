"""Kill Cuecard at random moments, and check that nothing which it had acknowledged is lost."""

import argparse
import json
import os
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

from evals import RUNS, faults_commands, faults_forked


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="python -m evals faults", description=__doc__)
    parser.add_argument("--kills", type=int, default=2000, help="in play, edits, backups, restores and migrations")
    parser.add_argument("--command-kills", type=int, help="of whole commands, which is slower; a tenth by default")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keywords", action="store_true", help="search by keywords alone, and download nothing")
    options = parser.parse_args(argv)
    chance, of_commands = Random(options.seed), options.command_kills
    if of_commands is None:
        of_commands = max(len(faults_commands.WORK), options.kills // 10)
    with TemporaryDirectory() as home, patch.dict(os.environ, CUECARD_HOME=home, CUECARD_MODEL="none"):
        counts, faults = faults_forked.kill(options.kills, chance)
        print("\n| Killed in | Kills | Inside a write | After an acknowledgement | Faults |\n" + "| --- " * 5 + "|")
        for work, count in counts.items():
            print(f"| {work} | {count['kills']} | {count['writing']} | {count['acknowledged']} | {count['faults']} |")
        command_counts, command_faults = faults_commands.kill(of_commands, chance, keywords=options.keywords)
        print("\n| Command | Kills | Inside a write | With the index open | Faults |\n" + "| --- " * 5 + "|")
        for work, count in command_counts.items():
            print(f"| {work} | {count['kills']} | {count['writing']} | {count['indexing']} | {count['faults']} |")
        tries = of_commands // len(faults_commands.WORK)
        lost = sum(faults_commands.plain_save_is_lost(Path(home), chance) for _ in range(tries))
    faults += command_faults
    RUNS.mkdir(exist_ok=True)
    saved = {"counts": counts, "command_counts": command_counts, "faults": faults}
    (RUNS / "faults.json").write_text(json.dumps(saved), encoding="utf-8")
    print(f"\nA JSON file, rewritten at each event, was unreadable after {lost} of {tries} kills.")
    print("\n".join(faults))
    return int(bool(faults))
