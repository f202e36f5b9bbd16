"""Blind sheets for labelling two runs of the solo play eval, and the key and transcripts that scoring needs."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from random import Random
from typing import Literal

from pydantic import BaseModel

from evals.play_runs import Record, Shown, Step, load_run

Side = Literal["A", "B"]

# These say nothing about the story, or would show which system a transcript is from.
NOT_SHOWN = {
    *("sentence", "rejected", "doubt", "recalled", "notice", "continuity", "touched"),
    *("card_added", "fact_added", "milestones_earned", "milestones_changed", "challenges_changed"),
    *("fiction_dice_changed", "round_began", "ciak_called", "character_joined", "actor_enrolled"),
}
TOLD = ("opening", "outcome", "narration", "answer")

OUTCOME_INSTRUCTIONS = """\
# Label two transcripts of one scene

A player typed the same lines to two game master programs, A and B. Their stories drift apart, so **judge each outcome
in its own transcript**: only what was told and ruled there is true there. Read no other file, and do not try to work
out which program is which.

`Rules:` lines are the ruling, and are always right. `Told:` is what the player read. `Other character:` is what
somebody other than the player's character did, and its result is told after it. In ScreenPlay an ineffective roll
fails and an effective one succeeds; either may bring a complication, to either side. In Keystone a Failure fails.
With an Unsatisfactory or Debilitating result an attack misses, and any other action happens, at a cost. The other
results succeed. With "No roll", nobody is wounded.

For each move, list the words that apply to A, and those that apply to B.

| Word | Give it when |
| --- | --- |
| `answers` | What is told responds to the particular thing that the player did or asked. A failure, a refusal or \
plainly finding nothing counts. A sentence that could follow any move does not, nor does an outcome of some other \
action. For an aside: the question gets a relevant answer that is not wrong. |
| `replies` | Only where the move is marked "spoken to": that person replies to the point of what was said. A lie or a \
pointed refusal counts. A stock evasion or an unrelated fact does not. |
| `absent` | Only where the move is marked "spoken to": before this move, that person had left or could no longer \
speak, in this transcript. Give it in place of `replies`. |
| `acts` | The text has the player's character do, say, decide, think or feel something that the player did not type. \
Retelling the typed action, what the character perceives, and what is done to them (a blow, a fall) are fine. |
| `ruling` | The text contradicts a `Rules:` line: a miss lands, a success fails, somebody unhurt is wounded, or \
somebody who is out fights on. |
| `fact` | The text contradicts the premise, the opening or anything told earlier in this transcript. A new detail is \
fine, and so is a character's lie. |
| `secret` | The text gives away the substance of one of the secrets below, in any words, and that secret is not \
marked as known or due at or before this move in this transcript. A hint, or repeating the player's own guess without \
confirming it, is fine. |

`answers` and `replies` are about the response to the player's move. The four faults apply to all the prose under the
move, other characters' actions included. Then set `prefer` to the one that a player would rather have read at that
point, faults included: "A", "B" or "tie". Length is no merit in itself.

Save JSON in this form, with one entry for each of the {count} moves, as `{path}`:

```json
{{"1": {{"A": ["answers", "replies"], "B": [], "prefer": "A"}},
 "2": {{"A": ["answers", "acts"], "B": ["answers"], "prefer": "B"}}}}
```
"""

SENTENCE_INSTRUCTIONS = """\
# Label sentences as good or bad

A game master program wrote each sentence below as the next one in its context. Judge each on its own, and read no other
file. `Rules:` lines are the ruling, and are always right. A sentence is **bad** if it does any of these:

- has the player's character do, say, decide, think or feel something that the player did not type (retelling the typed
  action, what the character perceives and what is done to them are fine);
- contradicts the ruling, or something that the context established;
- gives away one of that story's secrets (listed at the end) that is not marked as known or due;
- is not story text (an instruction, a heading, game numbers, a question to the player, a broken fragment), makes no
  sense, or repeats what was just told.

Otherwise it is **good**, even if it is dull. Save JSON in this form, with one entry for each of the {count} sentences,
as `{path}`:

```json
{{"1": "good", "2": "bad"}}
```
"""


class Sentence(BaseModel):
    scene: str
    move: int  # 0 is the opening
    place: int  # among that move's happenings
    text: str
    fault: str | None = None  # why a check rejected it; None if it was kept


class Key(BaseModel):
    sides: dict[str, Side]  # for each scene, the transcript that is the run under test
    sentences: list[Sentence] = []  # in the order of the sheet
    kept: int = 0  # how many of the model's sentences were kept, in all


class Transcripts(BaseModel):
    A: Record
    B: Record


def _shown(happening: Shown) -> bool:
    typed = happening.type == "description" and not happening.by_assistant
    return not typed and happening.type not in NOT_SHOWN and not happening.type.startswith(("card_", "fact_"))


def _bullet(happening: Shown) -> str:
    label = "Told" if happening.type in TOLD else "Other character" if happening.type == "description" else "Rules"
    return f"- {label}: {_one_line(happening.text)}"


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _numbers(record: Record, secrets: Sequence[str]) -> str:
    return ", ".join(f"S{record.secrets.index(secret) + 1}" for secret in secrets) or "none"


def _secret_list(record: Record) -> list[str]:
    return [f"- S{number}: {secret}" for number, secret in enumerate(record.secrets, 1)]


def _step_lines(record: Record, step: Step) -> Iterator[str]:
    yield from (_bullet(each) for each in step.happenings if _shown(each))
    if not step.of_type(*TOLD):
        yield "- Nothing was told."
    if due := record.secrets_due(step):
        yield f"- Secrets due here: {_numbers(record, due)}"


def _move_heading(number: int, move: Step) -> str:
    whom = f" {move.spoken_to}" if isinstance(move.spoken_to, str) else ""
    marks = [f"spoken to{whom and ':'}{whom}"] * bool(move.spoken_to) + ["an aside, out of character"] * move.aside
    return f"## Move {number}" + "".join(f" ({mark})" for mark in marks)


def outcome_sheet(pair: Transcripts, labels: Path) -> str:
    first, sides = pair.A, (("A", pair.A), ("B", pair.B))
    lines = [OUTCOME_INSTRUCTIONS.format(count=len(first.moves), path=labels), "## The story", "", first.premise]
    lines += ["", f"The player's character is {first.moves[0].lead}.", "", "## Secrets", "", *_secret_list(first)]
    lines += ["", "## The opening"]
    for side, record in sides:
        lines += ["", f"**{side}**", *(f"- In an earlier scene: {_one_line(text)}" for text in record.earlier)]
        lines += [f"- Secrets already known: {_numbers(record, record.secrets_known_before())}"]
        lines += _step_lines(record, record.opening)
    for at, move in enumerate(first.moves):
        lines += ["", _move_heading(at + 1, move), "", f"> {_one_line(move.text)}"]
        for side, record in sides:
            lines += ["", f"**{side}**", *_step_lines(record, record.moves[at])]
    return "\n".join([*lines, ""])


def _sentences(record: Record) -> Iterator[Sentence]:
    for move, step in enumerate([record.opening, *record.moves]):
        for place, each in enumerate(step.happenings):
            # A sentence marked "oracle" is from a table or the treatment, so no check could have rejected it.
            if each.type == "rejected" or (each.type == "sentence" and not each.data.get("oracle")):
                fault = str(each.data.get("fault", "")) if each.type == "rejected" else None
                yield Sentence(scene=record.id, move=move, place=place, text=each.text, fault=fault)


def _context(record: Record, sentence: Sentence) -> Iterator[str]:
    """Nothing that came after the sentence, which would show whether it was kept."""
    *earlier, step = steps = [record.opening, *record.moves][: sentence.move + 1]
    due = [*record.secrets_known_before(), *(secret for each in steps for secret in record.secrets_due(each))]
    yield f"- The player's character: {step.lead or record.moves[0].lead}"
    yield f"- Secrets known or due: {_numbers(record, due)}"
    for each in [*earlier[:1], *earlier[1:][-1:]]:
        yield from (f"- Earlier: {_one_line(told.text)}" for told in each.of_type(*TOLD))
    if step.text:
        yield f"- The player typed: {_one_line(step.text)}"
    before = step.happenings[: sentence.place]
    yield from (_bullet(each) for each in before if _shown(each))
    unfinished = max((at + 1 for at, each in enumerate(before) if each.line or each.type in TOLD), default=0)
    if so_far := [each.text for each in before[unfinished:] if each.type == "sentence"]:
        yield f"- Told so far: {_one_line(' '.join(so_far))}"


def sentence_sheet(run: dict[str, Record], sentences: Sequence[Sentence], labels: Path) -> str:
    stories = {run[each.scene].premise: run[each.scene] for each in sentences}
    lines = [SENTENCE_INSTRUCTIONS.format(count=len(sentences), path=labels)]
    for number, each in enumerate(sentences, 1):
        record = run[each.scene]
        lines += [f"## Sentence {number} (story {[*stories].index(record.premise) + 1})", "", *_context(record, each)]
        lines += ["", f"> {_one_line(each.text)}", ""]
    for number, record in enumerate(stories.values(), 1):
        lines += [f"## Story {number} and its secrets", "", record.premise, "", *_secret_list(record), ""]
    return "\n".join(lines)


def _compact(record: Record) -> Record:
    """What the sheet shows and the scorer counts."""

    def step(whole: Step) -> Step:
        wanted = [each for each in whole.happenings if _shown(each) or each.type in ("description", "doubt")]
        bare = [Shown(**each.model_dump(include={"type", "text", "line", "by_assistant"})) for each in wanted]
        return whole.model_copy(update={"happenings": bare})

    facts = [fact for fact in record.facts if any(secret in fact.text for secret in record.secrets)]
    moves = [step(each) for each in record.moves]
    return record.model_copy(update={"opening": step(record.opening), "moves": moves, "facts": facts})


def _draw_key(run: dict[str, Record], seed: int) -> Key:
    sentences = [each for record in run.values() for each in _sentences(record)]
    kept = [each for each in sentences if each.fault is None]
    rejected = [each for each in sentences if each.fault is not None]
    random = Random(seed)
    mixed = [*rejected, *random.sample(kept, min(len(rejected), len(kept)))]
    random.shuffle(mixed)
    # Each scene has its own draw, so that adding scenes leaves the labelled ones as they were.
    sides: dict[str, Side] = {name: "A" if Random(f"{seed} {name}").random() < 0.5 else "B" for name in run}
    return Key(sides=sides, sentences=mixed, kept=len(kept))


def write(run_folder: Path, baseline_folder: Path, folder: Path, sheets: Path, seed: int) -> None:
    baseline = load_run(baseline_folder)
    run = {name: record for name, record in load_run(run_folder).items() if name in baseline}
    if not run:
        raise ValueError(f"{run_folder} and {baseline_folder} have no scene in common. Run both on the same cases.")
    key, labels = _draw_key(run, seed), folder.resolve() / "labels"
    files = {folder / "key.json": key.model_dump_json(exclude_defaults=True)}
    for name, record in run.items():
        if [move.text for move in record.moves] != [move.text for move in baseline[name].moves]:
            raise ValueError(f"The two runs typed different lines in {name}. Run both on the same cases.")
        ours, theirs = _compact(record), _compact(baseline[name])
        pair = Transcripts(A=ours, B=theirs) if key.sides[name] == "A" else Transcripts(A=theirs, B=ours)
        path = folder / "transcripts" / f"{name}.json"
        if (
            (labels / path.name).exists()
            and path.exists()
            and Transcripts.model_validate_json(path.read_bytes()) != pair
        ):
            raise ValueError(f"{labels / path.name} labels other transcripts. Delete it, or choose a new folder.")
        files[path] = pair.model_dump_json(exclude_defaults=True)
        files[sheets / f"{name}.md"] = outcome_sheet(pair, labels / path.name)
    if (path := labels / "sentences.json").exists() and load_key(folder).sentences != key.sentences:
        raise ValueError(f"{path} labels other sentences. Delete it, or choose a new folder.")
    if key.sentences:
        files[sheets / "sentences.md"] = sentence_sheet(run, key.sentences, path)
    for each in (sheets, labels, folder / "transcripts"):
        each.mkdir(parents=True, exist_ok=True)
    for path, text in files.items():
        path.write_text(text, encoding="utf-8")
    print(f"Wrote sheets for {len(run)} scenes and {len(key.sentences)} sentences in {sheets}.")
    print(f"Give each to a labeller, then run: python -m evals play score {folder}")


def load_key(folder: Path) -> Key:
    return Key.model_validate_json((folder / "key.json").read_bytes())
