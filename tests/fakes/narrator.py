"""A story on a scripted chat server, which answers each kind of call from its own queue."""

import json
from collections import defaultdict
from contextlib import ExitStack

import pytest

from assistant import Models
from prompts.template import template

READING = {"kind": "other", "target": "", "trait": "", "doubtful": False, "clears_obstacle": False, "response": "wait"}
DEFAULTS = {
    "read": READING,
    "plan": {"reveal": [], "directions": ""},
    "note": {"facts": [], "contradictions": []},
    "confirm_move": "action",
}


class ScriptedModel:
    def __init__(self, wire):
        self.wire, self.queued, self.asked = wire, defaultdict(list), defaultdict(list)
        wire.replies = [self.reply]

    def will(self, purpose, *replies):
        self.queued[purpose] += replies

    def reads(self, **reading):
        self.will("read", READING | reading)

    def prompt(self, purpose="write"):
        return "\n".join(message["content"] for message in self.asked[purpose][-1])

    def reply(self, handler):
        messages = handler.body["messages"]
        purpose = next((name for name in DEFAULTS if template(name).system.strip() in messages[0]["content"]), "write")
        purpose = "json" if purpose == "write" and "response_format" in handler.body else purpose
        self.asked[purpose].append(messages)
        fresh = f"Gull{'s' * len(self.asked[purpose])} cry."
        reply = self.queued[purpose].pop(0) if self.queued[purpose] else DEFAULTS.get(purpose, fresh)
        if not callable(reply):
            text = reply if isinstance(reply, str) else json.dumps(reply)
            reply = self.wire.says(*(text[at : at + 5] for at in range(0, len(text), 5)))
        reply(handler)


@pytest.fixture
def narrated(wire, configure, start_story, monkeypatch):
    """Start a story, and return it with its model. A `small` one is not capable, and can continue a text."""
    monkeypatch.setattr(Models, "embedder", None)
    with ExitStack() as opened:

        def start(*, small=False, **setup):
            configure(f'[models."llamacpp:toy"]\ncapable = {str(not small).lower()}\ncontext = 16000\n')
            model, models = ScriptedModel(wire), opened.enter_context(Models(f"llamacpp:toy@{wire.url}"))
            models.show_rejected = True
            assert models.capable != small
            story = start_story(models=models, **setup)
            story.settle()  # The opening's notes must not take a reply that a test queues.
            return story, model

        yield start
