import pytest

from assistant import Models
from assistant.models.reranker import open_reranker
from assistant.progress import quietly


def test_playing_with_no_model_downloads_no_reranker():
    assert Models("none").reranker is None


@pytest.mark.real_models
def test_the_text_that_answers_scores_highest_whatever_is_scored_with_it():
    reranker = open_reranker(quietly)
    question = "Who keeps the lighthouse?"
    texts = ["The lighthouse is white.", "Odo Marsh is the keeper of the lighthouse.", "", "\udcff rope " * 5000]
    scores = reranker.score(question, texts)
    assert scores[1] > 0 > max(scores[2:])
    assert scores[1] == max(scores)
    assert reranker.score(question, texts[1:2]) == pytest.approx(scores[1:2], abs=0.2)
    assert reranker.score(question, []) == []
