"""Three outcomes to choose from. They are tried out on a copy of the state, so nothing is rolled or recorded."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import rules_core
from assistant.context import Context
from assistant.models.failures import ModelError, Stopped
from assistant.narrator.brief import Brief
from assistant.narrator.checks import tells
from assistant.narrator.plot import Secret
from assistant.narrator.reading import SPEECH
from assistant.narrator.rulings import in_order, ruling, won
from assistant.narrator.tables import TablesNarrator
from assistant.play.directing import prep_moves
from assistant.play.directing.answers import ANGLES, Answer, chosen_sources, long_answers, short_answer
from assistant.play.directing.rulings import Ruling, rulings_for
from assistant.play.directing.setting import as_sentence
from assistant.play.directing.sources import Cited, Moment, Source, ranked_sources
from assistant.play.outcomes import WROTE, marks_of, outcome_brief
from assistant.progress import Step
from memory.words import PLAY
from prompts.phrases import phrase
from rules_core.asides import Aside
from rules_core.audience import DIRECTOR
from rules_core.decisions import Command, Number, Price
from rules_core.dice import WouldRoll
from rules_core.errors import CuecardError
from rules_core.frozen import LONGEST_NAME, LONGEST_PROSE, Frozen
from rules_core.results import Grade

_DIRECTIONS = ("first", "second", "third")
_LINES_BEFORE = 12
_READ_ALOUD = ("clue", "knows", "table")  # the sources whose own words can stand as an answer


class Suggestion(Frozen):
    text: str
    cost: Price
    result: Grade
    mechanics: tuple[str, ...] = ()  # all that taking it would do, in the rules' words
    sources: tuple[Cited, ...] = ()
    commands: tuple[Command, ...] = ()  # empty if there is no outcome for it to answer
    narration: tuple[Command, ...] = ()  # what would put it in the script all the same
    reveals: tuple[Secret, ...] = ()
    version: int


def suggestions(
    context: Context, narrator: TablesNarrator, text: str, result: str | None, stop: threading.Event
) -> Iterator[Suggestion]:
    """Each as soon as it is written. What cannot be answered is refused at once."""
    if len(text) > LONGEST_PROSE:
        raise CuecardError(f"That is {len(text):,} characters. Cut it to {LONGEST_PROSE:,} or fewer.")
    version, before = context.file.version, _lines_before(context)
    rulings = rulings_for(context, " ".join(text.split()), result, before)
    outcome = rulings[0].outcome
    if context.seat == DIRECTOR and (outcome is None or outcome.seat == DIRECTOR):
        written = _for_the_director(context, rulings, before, stop)
    else:
        written = _for_a_writer(context, narrator, rulings, stop)
    return (_suggestion(context, each, answer, version) for each, answer in zip(rulings, written, strict=False))


def _lines_before(context: Context) -> list[str]:
    """What the microphone has just heard, or else the end of the script."""
    source = next((each.name for each in context.sources() if each.is_live), PLAY)
    lines = context.file.lines(source, last=_LINES_BEFORE, seat=context.seat)
    return [": ".join(filter(None, (line.speaker, " ".join(line.text.split())))) for line in lines]


def _brief(context: Context, ruled: Ruling, variant: int) -> Brief:
    brief = outcome_brief(context, ruled.view, ruled.acts)
    return replace(brief, directions=(*brief.directions, phrase("directions", _DIRECTIONS[variant])), suggested=True)


def _told(narrator: TablesNarrator, brief: Brief) -> str:
    return " ".join(each.text for each in narrator.tell(brief) if each.type == "sentence")


def _for_a_writer(
    context: Context, narrator: TablesNarrator, rulings: Sequence[Ruling], stop: threading.Event
) -> Iterator[Answer]:
    """By the story's narrator, which is given no secret that is not due."""
    for variant, ruled in enumerate(rulings):
        # Only one of the three gives a secret away, so that whoever chooses can keep it.
        brief = narrator.plan(_brief(context, ruled, variant)) if variant == 0 else _brief(context, ruled, variant)
        due = tuple(Source("clue", "Found out", each.fact, secret=each) for each in brief.due)
        text = _told(narrator, brief)
        if stop.is_set():
            return
        yield Answer(text, due, due)


def _for_the_director(
    context: Context, rulings: Sequence[Ruling], before: Sequence[str], stop: threading.Event
) -> Iterator[Answer]:
    """Whatever the model fails to write is made as it would be with no model."""
    moment, chat = _moment(rulings[0], before), context.chat
    ranked = ranked_sources(context, moment)
    worded = [" ".join(filter(None, (ruling(each.view, act) for act in in_order(each.acts)))) for each in rulings]
    chosen, done = chosen_sources(moment, ranked), 0
    try:
        if chat:
            if chat.capable:
                answers = long_answers(context, chat, moment, worded, ranked)
            else:
                angles = zip(ANGLES, worded, chosen, strict=True)
                answers = (short_answer(context, chat, moment, *each) for each in angles)
            while done < len(rulings):
                with chat.stopped_by(stop):  # Not around the yield, after which this thread may make other calls.
                    answer = next(answers, None)
                if answer is None:
                    break
                yield answer if answer.text else _plain(context, rulings[done], done, chosen[done])
                done += 1
    except Stopped:
        return
    except ModelError as error:
        context.models.progress(Step(f"Suggesting without the model. {error}"))
    yield from (_plain(context, rulings[variant], variant, chosen[variant]) for variant in range(done, len(rulings)))


def _moment(ruled: Ruling, before: Sequence[str]) -> Moment:
    names = {each.id: each.name for each in ruled.view.characters if each.seat == DIRECTOR}
    act = next((each for each in ruled.acts if each.result.actor not in names), ruled.acts[0])
    actor = ruled.view.character(act.result.actor).name
    target = names.get(act.listener or "", "")
    listener = target if act.kind in SPEECH else ""
    return Moment(act.result.description, act.kind, actor, listener, target, ruled.view, tuple(before))


def _plain(context: Context, ruled: Ruling, variant: int, source: Source | None) -> Answer:
    """The ruling, with the prep's own words where they can be read out, or else with the oracle's."""
    sources, brief = (source,) if source else (), _brief(context, ruled, variant)
    if source and source.kind in _READ_ALOUD and variant == 0 and won(ruled.acts[0].result):
        words = source.secret.fact if source.secret else source.text
        return Answer(f"{brief.plain} {as_sentence(words)}".strip(), sources, sources)
    return Answer(_told(TablesNarrator(context), brief), sources, sources if source and source.kind == "twist" else ())


def _suggestion(context: Context, ruled: Ruling, answer: Answer, version: int) -> Suggestion:
    rehearsal, outcome, text = ruled.rehearsal, ruled.outcome, answer.text[:LONGEST_PROSE]
    due = tuple(each.secret for each in answer.told if each.secret)
    brief = replace(outcome_brief(context, ruled.view, ruled.acts), due=due)
    # What nobody has played wins nobody over, and sets no pace.
    marks = marks_of(context, brief) if outcome else {each.mark: 1 for each in due}
    marks |= {each.mark: 1 for each in answer.told if each.mark} | {WROTE: version}
    directs = context.seat == DIRECTOR and (outcome is None or outcome.seat == DIRECTOR)
    if outcome:
        rehearsal.make(outcome.answer(text=text))
    elif directs:
        with suppress(CuecardError):  # A line is being rewritten, or the story is over: it can only be read out.
            rehearsal.make(Command(seat=DIRECTOR, move=Aside.name, values={"text": text}))
    if directs and rehearsal.commands:
        due = tuple(prep_moves.as_told(each, text) for each in due)
        text = " ".join([text, *_follow_up(context, ruled, answer)])
    # Nobody's choice is made for them: only the seat that writes the outcome may have acted.
    theirs = {each.seat for each in rehearsal.commands} == {outcome.seat if outcome else DIRECTOR}
    commands = tuple(command.but(marks=marks) for command in rehearsal.commands if theirs)
    return Suggestion(
        text=text,
        cost=dict(+rehearsal.cost),
        result=ruled.acts[0].result.grade,
        mechanics=tuple(rehearsal.mechanics),
        sources=tuple(each.cited for each in answer.sources),
        commands=commands if outcome else (),
        narration=() if outcome else commands,
        reveals=due,
        version=version,
    )


def _follow_up(context: Context, ruled: Ruling, answer: Answer) -> list[str]:
    """Tick the clock that an answer moves on, and buy its twist if the rules sell them. Returns the twist's words."""
    rehearsal = ruled.rehearsal
    for source in [each for each in answer.told if each.clock][:1]:
        for command in prep_moves.tick(context, source.clock, 1):
            rehearsal.make(command, secrets=True)
    twist = next((each for each in answer.told if each.kind == "twist"), None)
    offer = next((each for each in rules_core.actions(rehearsal.state, DIRECTOR) if each.purpose == "twist"), None)
    if twist is None or tells(answer.text, twist.text):
        return []
    words = {"prose": twist.text, "subject": twist.subject[:LONGEST_NAME]}
    with suppress(WouldRoll, CuecardError):
        if offer:
            values: dict[str, object] = {each.name: words[each.role] for each in offer.fields if each.role in words}
            values |= {each.name: each.low for each in offer.fields if isinstance(each, Number)}
            rehearsal.make(offer.answer(**values))
        else:
            rehearsal.make(Command(seat=DIRECTOR, move=Aside.name, values={"text": twist.text}))
        return [twist.text]
    return []
