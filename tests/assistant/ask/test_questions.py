import json

import pytest
from langchain_core.retrievers import BaseRetriever

from assistant import Cast, Command, CuecardError, Models, Story
from assistant.models.reader import Span
from assistant.recap.established import Cited, Established
from memory.story_file import NewLine

RAIN = ("Matt", "The rain keeps falling on the roofs and gutters, hour after hour, as the long evening wears on. " * 4)
SESSION = [
    ("Ann", "I bury the silver under the apple tree."),
    RAIN,
    ("Ben", "I forge the passports in my attic."),
    RAIN,
    ("Matt", "Odo comes down the stairs. He carries a harpoon."),
    RAIN,
    ("Ann", "Hobbes, where do you stable the mule?"),
    ("Ben", "Behind the tannery."),
]
CAST = Cast(director="Matt", plays=(("Ann", "Wren"), ("Ben", "Hobbes")))


@pytest.fixture
def story():
    with Story.create("asked", Models("none"), director="human", writers=("Player",)) as story:
        story._file.add_source("night-1", "session", "1", [NewLine(*line) for line in SESSION])
        story.set_cast(CAST)
        yield story


@pytest.fixture
def capable(story, wire):
    """Connect a model that gives these replies, and return the requests that it gets."""
    models = Models(f"openai:toy@{wire.url}")
    models.embedder = models.reranker = models.reader = None
    story._context.models = models

    def connect(*replies):
        blank = {"answer": None, "evidence": [], "read": [], "search": []}
        wire.replies = [
            wire.says(json.dumps(blank | each)) if each is not None else wire.fails(400) for each in replies
        ]
        return lambda: [body["messages"][-1]["content"] for body in wire.bodies]

    with models:
        yield connect


class Sure:
    """A reranker and a reader that are certain of some words, wherever they are."""

    def __init__(self, words):
        self.words = words

    def score(self, query, texts):
        return [9.0 if self.words in text else -9.0 for text in texts]

    def span(self, question, text):
        at = text.find(self.words)
        return Span(at, at + len(self.words), 9.0) if at >= 0 else Span(0, 1, -9.0)


def add_card(story, **values):
    list(story.play(Command(seat="director", move="add_card", values={"kind": "person", **values})))


@pytest.mark.parametrize(
    ("question", "number", "quotation"),
    [
        ("Where did Wren bury the silver?", 1, "Wren: I bury the silver under the apple tree."),
        ("where did wren bury the silver", 1, "Wren: I bury the silver under the apple tree."),
        ("What does Hobbes forge?", 3, "Hobbes: I forge the passports in my attic."),
        ("What does Odo carry?", 5, "Odo comes down the stairs. He carries a harpoon."),
        ("Where does Hobbes stable the mule?", 8, "Hobbes: Behind the tannery."),
    ],
)
def test_the_answer_quotes_its_lines_with_characters_for_players(story, question, number, quotation):
    reply = story.ask(question)
    best = reply.evidence[0]
    assert reply.quoted and quotation in reply.answer and quotation in best.text
    assert best.source == "night-1" and best.first_line <= number <= best.last_line
    assert not any(player in hit.text for hit in reply.evidence for player in ("Ann:", "Ben:", "Matt:"))


@pytest.mark.parametrize("question", ["Where did Hobbes bury the silver?", "Who stole the queen's golden harpoon?"])
def test_with_no_answer_the_nearest_lines_are_still_shown(story, question):
    reply = story.ask(question)
    assert reply.answer is None and reply.evidence


def test_a_long_speech_is_trimmed_to_the_part_that_answers(story):
    speech = f"{RAIN[1] * 3}The ferry leaves at noon. {RAIN[1] * 3}"
    story._file.add_source("night-2", "session", "2", [NewLine("Matt", speech)])
    best = story.ask("When does the ferry leave?").evidence[0].text
    assert "at noon" in best and len(best.split()) < 90


@pytest.mark.parametrize(
    ("question", "words", "answer"),
    [
        ("Where did Wren bury the silver?", "under the apple tree", "Under the apple tree"),
        ("Did Wren bury the silver?", "under the apple tree", None),
        ("Where did Zorblat bury the silver?", "under the apple tree", None),
        ("Where did Hobbes bury the silver?", "under the apple tree", None),
        ("Whose is the silver?", "the silver", None),
    ],
)
def test_words_are_given_only_where_they_can_answer_the_question(story, question, words, answer):
    story._context.models.reranker = story._context.models.reader = Sure(words)
    reply = story.ask(question)
    assert (None if reply.quoted else reply.answer) == answer
    assert words in reply.evidence[0].text and words in reply.marked[0]


def test_a_secret_card_source_or_line_answers_only_for_the_director(story):
    add_card(story, name="Brother Ulm", fact="Brews plum brandy.", secret="yes")
    story._file.add_source("plans", "notes", "2", [NewLine("", "The mayor poisoned the well.")], secret=True)
    story.share_line(story.line(8, "night-1").id, shared=False)
    for question, secret in {
        "What does Ulm brew?": "brandy",
        "Who poisoned the well?": "mayor",
        "Stable?": "tan",
    }.items():
        assert secret in story.ask(question).answer
        assert secret not in " ".join(hit.text for hit in story.ask(question, "Player").evidence)


def test_a_card_that_quotes_a_player_names_their_character(story):
    add_card(story, name="The Attic", fact="Ben: My attic is damp.", line=story.line(3, "night-1").id)
    assert story.ask("Is the attic damp?").answer == "The Attic: Hobbes: My attic is damp."


def test_a_recaps_sentence_answers_and_cites_its_lines(story, monkeypatch):
    told = Established([Cited("Wren hid the loot in the orchard.", "night-1", (1,))], [])
    monkeypatch.setattr("assistant.ask.evidence.established", lambda *_: told)
    best = story.ask("Who hid the loot?").evidence[0]
    assert (best.text, best.source, best.first_line) == ("Recap: Wren hid the loot in the orchard.", "night-1", 1)


def test_a_played_line_answers_until_it_is_undone(start_story):
    story = start_story()
    line = "I hide my flute in the rain barrel."
    list(story.describe(story.pending()[0], line))
    assert line in story.ask("Where did I hide my flute?").answer
    while any(each.text == line for each in story.script()):
        story.undo()
    assert "flute" not in str(story.ask("Where did I hide my flute?"))


def test_the_built_in_model_is_not_started_for_a_question(story, monkeypatch):
    monkeypatch.setattr(Models, "chat", property(lambda _: pytest.fail("The chat model was opened.")))
    models = story._context.models = Models("builtin")
    models.embedder = models.reranker = models.reader = None
    assert story.ask("Who forges passports?").answer


def test_a_capable_model_words_the_answer_and_sees_no_secret(story, capable):
    add_card(story, name="Ulm", fact="Forges passports for the crown.", secret="yes")
    story.share_line(story.line(1, "night-1").id, shared=False)
    requests = capable({"read": [1], "search": ["silver crown"]}, {"answer": "Hobbes does.", "evidence": [2]})
    reply = story.ask("Who forges passports?", "Player")
    assert (reply.answer, reply.quoted, [hit.first_line for hit in reply.evidence]) == ("Hobbes does.", False, [3])
    assert not any("for the crown" in each or "apple" in each for each in requests())


@pytest.mark.parametrize("step", [{"read": [1]}, {"search": ["stable mule"]}])
def test_a_capable_model_may_read_the_scene_or_search_again(story, capable, step):
    requests = capable(step, {})
    reply = story.ask("Where is the silver?")
    assert ["tannery" in each for each in requests()] == [False, True]
    assert reply.answer is None and "silver" in reply.evidence[0].text


def test_a_model_that_keeps_looking_is_stopped(story, capable):
    requests = capable({"read": [1]})
    assert story.ask("Where is the silver?").answer is None and len(requests()) == 4


@pytest.mark.parametrize("reply", [None, {"answer": "Ulm."}, {"answer": "Ulm.", "evidence": [1, 99]}])
def test_a_failed_or_uncited_answer_gives_way_to_the_quotation(story, capable, reply):
    capable(reply)
    got = story.ask("Who forges passports?")
    assert got.quoted and "I forge the passports" in got.answer


@pytest.mark.parametrize("question", ["", " ?! ", "why " * 200])
def test_a_blank_or_huge_question_is_refused(story, question):
    with pytest.raises(CuecardError, match="question"):
        story.ask(question)


def test_the_retriever_gives_a_seats_hits_as_documents(story):
    add_card(story, name="Ulm", fact="Forges passports.", secret="yes")
    retriever = story.retriever(limit=1, seat="Player")
    [found], [hit] = retriever.invoke("forges passports"), story.recall("forges passports", 1, "Player")
    assert isinstance(retriever, BaseRetriever) and "Ulm" not in str(found)
    assert {"text": found.page_content, **found.metadata} == hit.model_dump()


def test_a_question_is_never_traced(story, monkeypatch):
    from langsmith import tracing_context

    monkeypatch.setattr(
        "langchain_core.tracers.langchain.LangChainTracer.__init__", lambda *_, **__: pytest.fail("Traced")
    )
    with tracing_context(enabled=True):
        assert story.ask("Who forges passports?").answer


def test_the_terminal_shows_the_nearest_lines_and_opens_a_citation(story, cuecard):
    shown = cuecard("do", "asked", "ask", "Where did Hobbes bury the silver?").out
    assert shown.startswith("No answer was found.") and "apple tree" in shown
    cited = shown.partition("[")[2].partition("]")[0]
    assert "Wren: I bury the silver" in cuecard("do", "asked", "cite", cited).out
    [reply] = cuecard("do", "asked", "ask", "Who is the queen?", "--json").json
    assert reply == {"type": "answer", "text": None, "quoted": False, "evidence": []}


@pytest.mark.real_models
def test_with_the_real_models_a_plain_question_gets_words_and_a_swapped_one_none(story):
    with Models("tiny") as story._context.models:
        assert story.ask("What does Odo carry?").answer.casefold().endswith("harpoon")
        assert "apple tree" in story.ask("Where is Wren's silver hidden?").evidence[0].text
        assert story.ask("Where is Hobbes's silver hidden?").answer is None
