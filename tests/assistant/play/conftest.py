from contextlib import ExitStack
from pathlib import Path

import pytest

from assistant import Models, Story
from prompts.treatment import Lead
from tests.fakes.narrator import ScriptedModel

FERRY = Path(__file__).parents[3] / "evals" / "cases" / "directing_tuning" / "notes" / "ferry.md"


@pytest.fixture
def directing():
    """A story from a page of notes, which a person directs, with its first scene open unless `scene` is 0."""
    with ExitStack() as opened:

        def start(models=None, game="screenplay", scene=1):
            Story.create("demo", Models(), game=game, treatment=str(FERRY), director="human", seed=1).close()
            story = opened.enter_context(Story.open("demo", models))
            while (decision := story.pending()[0]).purpose != "scene":
                lead = Lead(name="Rosa", pronoun="she", traits={"Nurse": "healing"})
                enrols = decision.purpose == "enrol"
                list(story.play(decision.answer(sheet=story.lead_sheet(lead))) if enrols else story.delegate(decision))
            if scene:
                list(story.start_scene(scene))
                list(story.play(story.pending()[0].answer(text="The fog lifts.")))
                story.settle()
            return story

        yield start


@pytest.fixture
def scripted(wire, configure, monkeypatch):
    """Models on a scripted chat server, and its script."""
    monkeypatch.setattr(Models, "embedder", None)
    with ExitStack() as opened:

        def connect(*, small=False):
            configure(f'[models."llamacpp:toy"]\ncapable = {str(not small).lower()}\ncontext = 16000\n')
            return opened.enter_context(Models(f"llamacpp:toy@{wire.url}")), ScriptedModel(wire)

        yield connect
