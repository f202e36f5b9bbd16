"""Prompt templates: a system message and worked examples, which stay fixed so that the model keeps them warm."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Literal

from pydantic import BaseModel

Message = tuple[Literal["system", "user", "assistant"], str]


class Template(BaseModel):
    system: str
    examples: list[tuple[str, str]] = []

    def messages(self, request: str) -> list[Message]:
        messages: list[Message] = [("system", self.system.strip())]
        for asked, answered in self.examples:
            messages += [("user", asked), ("assistant", answered)]
        return [*messages, ("user", request)]


@cache
def template(name: str) -> Template:
    file = files("prompts") / "templates" / f"{name}.toml"
    return Template.model_validate(tomllib.loads(file.read_text(encoding="utf-8")))
