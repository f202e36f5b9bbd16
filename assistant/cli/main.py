"""The `cuecard` command."""

import io
import sys
from collections.abc import Iterable
from typing import Annotated

import typer

from assistant import CuecardError
from assistant.cli.add import add
from assistant.cli.backups import backups, branch, restore
from assistant.cli.doctor import doctor
from assistant.cli.exchanges import exchanges
from assistant.cli.export import export, import_story
from assistant.cli.extra import extra
from assistant.cli.opening import opened
from assistant.cli.options import (
    AsJson,
    Model,
    StoryName,
)
from assistant.cli.play import play
from assistant.cli.questions import Questions, SlashCommand
from assistant.cli.recap import recap
from assistant.cli.screen import Screen
from assistant.cli.sheets import show_hits, show_view
from assistant.cli.slash import Slash
from assistant.cli.slash_director import show_suggestions
from assistant.cli.slash_prep import show_prep
from assistant.cli.table import table
from assistant.cli.transcribe import transcribe
from assistant.host import directing, stories

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"max_content_width": 110},
)
app.callback(invoke_without_command=True)(table)

Viewer = Annotated[str | None, typer.Option("--seat", help="Whose view: director, or a player's name.")]


app.command()(play)
app.command()(add)
app.command()(recap)
app.command()(transcribe)
app.command()(extra)
app.command()(exchanges)
app.command()(doctor)
app.command()(export)
app.command("import")(import_story)
app.command()(backups)
app.command()(restore)
app.command()(branch)


@app.command()
def suggest(
    name: StoryName,
    text: Annotated[str, typer.Argument(help="What the character does. Not needed if a roll is open.")] = "",
    result: Annotated[
        str | None, typer.Option(help="success, mixed, stalemate, failure, or a result as odds names it.")
    ] = None,
    model: Model = None,
    as_json: AsJson = False,
) -> None:
    """Offer three outcomes to choose from. Nothing is rolled or recorded."""
    screen = Screen(as_json)
    with opened(name, screen, model) as seat:
        show_suggestions(seat, screen, text, result)


@app.command()
def show(name: StoryName, viewer: Viewer = None, as_json: AsJson = False) -> None:
    """Show the sheets, the pools and the pending decision, and to a Director their prep."""
    screen = Screen(as_json)
    with opened(name, screen) as seat:
        view, pending = seat.story.view(viewer), seat.story.pending()
        prep = directing.prep(seat, viewer)
        if as_json:
            decisions = [decision.model_dump(mode="json") for decision in pending]
            shown = {**view.model_dump(mode="json"), "pending": decisions, "events": seat.story.version}
            screen.json(shown | ({"prep": prep.summary()} if prep else {}))
            return
        show_view(screen, view)
        if prep and view.game:
            screen.say("")
            show_prep(screen, prep, whole=False)
        for decision in pending[:1]:
            screen.say(f"Waiting for: {decision.prompt}", "bold cyan")


@app.command()
def recall(
    name: StoryName,
    query: Annotated[str | None, typer.Argument(help="Without it, a query on each line of standard input.")] = None,
    limit: Annotated[int, typer.Option(help="How many hits.")] = 5,
    viewer: Viewer = None,
    model: Model = None,
    as_json: AsJson = False,
) -> None:
    """Search the story."""
    screen = Screen(as_json)
    with opened(name, screen, model) as seat:
        if query is not None and not query.strip():
            raise CuecardError("The query is empty. Say what to look for.")
        queries: Iterable[str] = sys.stdin if query is None else [query]
        for each in queries:
            hits = seat.story.recall(each, limit, viewer)
            if as_json:
                screen.json({"hits": [hit.model_dump() for hit in hits]})
            else:
                show_hits(screen, hits)


@app.command()
def do(
    name: StoryName,
    words: Annotated[list[str], typer.Argument(metavar="COMMAND...", help="A slash command, with or without its /.")],
    model: Model = None,
    as_json: AsJson = False,
) -> None:
    """Run one command of play, such as cards, ask, rename or strike. The story needs no game."""
    screen = Screen(as_json)
    with opened(name, screen, model) as seat:
        try:
            Slash(seat, screen, Questions(seat, screen, auto=True)).run("/" + " ".join(words).removeprefix("/"))
        except (EOFError, SlashCommand):
            raise CuecardError("That needed an answer, and nothing was changed. Run it again in a terminal.") from None


@app.command()
def odds(
    game: Annotated[str, typer.Argument(help=" or ".join(stories.GAME_TITLES))],
    dice: Annotated[str, typer.Argument(help="A die such as d8+1, or the size of a pool.")],
    difficulty: Annotated[int | None, typer.Option(help="The number to reach.")] = None,
    threshold: Annotated[int | None, typer.Option(help="The successes aimed for.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print the exact chance of each result."""
    screen = Screen(as_json)
    chances = stories.odds(game, dice, difficulty, threshold)
    if as_json:
        screen.json({result: float(chance) for result, chance in chances.items()})
        return
    for result, chance in chances.items():
        screen.say(f"{result.replace('_', ', '):<18}{float(chance):>7.1%}  {chance}")


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        status = app(standalone_mode=False)
    except CuecardError as error:
        Screen().error(error)
        status = 2
    except typer.TyperException as error:
        Screen().error(CuecardError(f"{error.format_message()} See cuecard --help."))
        status = 2
    sys.exit(status)
