import pytest

from assistant import Models
from assistant.context import Context
from assistant.models.chat import ModelError
from assistant.narrator.questions import Reply, ask
from memory.story_file import NewLine, StoryFile
from rules_core.decisions import Command
from rules_core.errors import CuecardError
from rules_core.table import DIRECTOR

SESSION = [
    ("Wren", "I bury the silver under the apple tree."),
    ("Hobbes", "Wren, I forge the passports in my attic."),
    ("Director", "Odo comes down the stairs. He carries a harpoon."),
    ("Wren", "Hobbes, where do you stable the mule?"),
    ("Hobbes", "Behind the tannery."),
    ("Wren", "Did the ferry sink?"),
]


class CapableChat:
    capable = True

    def __init__(self, reply):
        self.reply, self.prompts = reply, []

    def structured(self, purpose, messages, schema, **options):
        self.prompts.append(messages[-1][1])
        if self.reply is None:
            raise ModelError("The server is down.")
        return schema(**self.reply)


@pytest.fixture
def context(tmp_path):
    seating = [Command(seat=DIRECTOR, move="add_writer", values={"name": "Player"})]
    with StoryFile.create(tmp_path / "asked.cuecard", 1, {}, seating) as file:
        file.add_source("night-1", "session", "1", [NewLine(*line) for line in SESSION])
        context = Context(file, Models("none"))
        yield context
        context.close()


def add_card(context, **values):
    context.file.apply(
        Command(seat=DIRECTOR, move="add_card", values={"kind": "person", **values}), context.file.version
    )


def with_chat(monkeypatch, reply):
    chat = CapableChat(reply)
    monkeypatch.setattr(Models, "chat", chat)
    return chat


@pytest.mark.parametrize(
    ("question", "number"),
    [
        ("Where did Wren bury the silver?", 1),
        ("where did wren bury the silver", 1),
        ("Who forges passports?", 2),
        ("What does Hob forge?", 2),
        ("What does Odo carry?", 3),
    ],
)
def test_the_answer_quotes_its_line_with_the_speaker(context, question, number):
    reply = ask(context, question, DIRECTOR)
    assert reply.answer == ": ".join(SESSION[number - 1])
    assert (reply.evidence[0].source, reply.evidence[0].first_line) == ("night-1", number)


@pytest.mark.parametrize(
    "question",
    [
        "Where did Hobbes bury the silver?",
        "Where does Wren forge passports?",
        "Where did Zorblat bury the silver?",
        "Who is the queen?",
        "Did the ferry sink?",
    ],
)
def test_what_was_only_asked_or_is_true_of_somebody_else_is_declined(context, question):
    assert ask(context, question, DIRECTOR) == Reply(None, ())


def test_a_cards_fact_answers_but_a_secret_one_only_for_the_director(context):
    add_card(context, name="Brother Ulm", fact="Brews plum brandy.", secret="yes")
    assert ask(context, "What does Ulm brew?", DIRECTOR).answer == "Brother Ulm: Brews plum brandy."
    assert ask(context, "What does Ulm brew?", context.writer).answer is None


def test_a_secret_source_answers_only_for_the_director(context):
    context.file.add_source("plans", "notes", "2", [NewLine("", "The mayor poisoned the well.")], secret=True)
    assert ask(context, "Who poisoned the well?", DIRECTOR).answer == "The mayor poisoned the well."
    assert ask(context, "Who poisoned the well?", context.writer).answer is None


def test_a_played_line_answers_until_it_is_undone(start_story):
    story = start_story()
    line = "I hide my flute in the rain barrel."
    list(story.describe(story.pending()[0], line))
    assert line in ask(story._context, "Where did I hide my flute?", story.seat).answer
    while any(each.text == line for each in story.script()):
        story.undo()
    assert ask(story._context, "Where did I hide my flute?", story.seat).answer is None


def test_the_built_in_model_is_not_started_for_a_question(context, monkeypatch):
    monkeypatch.setattr(Models, "chat", property(lambda _: pytest.fail("The chat model was opened.")))
    context.models = Models("builtin")
    context.models.embedder = context.models.reranker = None
    assert ask(context, "Who forges passports?", DIRECTOR).answer


def test_a_capable_model_words_the_answer_and_sees_no_secret(context, monkeypatch):
    add_card(context, name="Ulm", fact="Forges passports for the crown.", secret="yes")
    chat = with_chat(monkeypatch, {"answer": "Hobbes does.", "evidence": [1]})
    reply = ask(context, "Who forges passports?", context.writer)
    assert (reply.answer, [hit.first_line for hit in reply.evidence]) == ("Hobbes does.", [2])
    assert "crown" not in chat.prompts[0]


def test_a_capable_model_may_decline(context, monkeypatch):
    with_chat(monkeypatch, {"answer": None, "evidence": []})
    assert ask(context, "Who forges passports?", DIRECTOR).answer is None


@pytest.mark.parametrize("reply", [None, {"answer": "Ulm.", "evidence": []}, {"answer": "Ulm.", "evidence": [1, 99]}])
def test_a_failed_or_uncited_answer_gives_way_to_the_quotation(context, monkeypatch, reply):
    with_chat(monkeypatch, reply)
    assert ask(context, "Who forges passports?", DIRECTOR).answer == ": ".join(SESSION[1])


@pytest.mark.parametrize("question", ["", " ?! ", "why " * 200])
def test_a_blank_or_huge_question_is_refused(context, question):
    with pytest.raises(CuecardError, match="question"):
        ask(context, question, DIRECTOR)


@pytest.mark.real_models
def test_with_the_reranker_a_paraphrase_is_answered_and_a_swap_is_declined(context):
    context.models = Models("tiny")
    assert ask(context, "Where is Wren's silver hidden?", DIRECTOR).answer == ": ".join(SESSION[0])
    assert ask(context, "Where does Hobbes stable the mule?", DIRECTOR).answer == ": ".join(SESSION[4])
    assert ask(context, "Where is Hobbes's silver hidden?", DIRECTOR).answer is None
