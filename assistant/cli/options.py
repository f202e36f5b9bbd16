"""Flags that several commands take."""

from typing import Annotated

import typer

from assistant.models.choice import FORMS

Model = Annotated[
    str | None,
    typer.Option(
        help=f"{FORMS}. The story's text goes to the server that you name.",
        show_default="CUECARD_MODEL, config.toml or builtin",
    ),
]
