import pytest

from assistant.models.reader import open_reader
from assistant.progress import quietly


@pytest.mark.real_models
def test_the_words_that_answer_are_picked_and_a_text_without_them_has_no_margin():
    reader, question = open_reader(quietly), "Who keeps the lighthouse?"
    text = "The tide is out. Odo Marsh is the keeper of the lighthouse."
    span = reader.span(question, text)
    assert text[span.start : span.end] == "Odo Marsh" and span.margin > 3
    assert all(reader.span(question, other).margin < 0 for other in ("The tide is out.", "", "\udcff rope " * 5000))
