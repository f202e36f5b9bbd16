import numpy as np
import pytest

from assistant.models.embedder import embedder_is_cached, open_embedder
from assistant.progress import quietly


@pytest.fixture
def embedder():
    return open_embedder(quietly)


def test_an_empty_cache_has_no_embedder(tmp_path, monkeypatch):
    monkeypatch.setenv("CUECARD_CACHE", str(tmp_path))
    assert not embedder_is_cached()


@pytest.mark.real_models
def test_meaning_counts_for_more_than_shared_words(embedder):
    question, answer, other = embedder.embed(
        ["Who owes money?", "Mara is deep in debt to the harbour bank.", "Who lit the lantern?"]
    )
    assert question @ answer > question @ other
    assert embedder_is_cached()


@pytest.mark.real_models
def test_a_vector_does_not_depend_on_its_batch(embedder):
    texts = [f"Door {number} " + "creaks " * (number * 7 % 40) for number in range(20)]
    alone = np.concatenate([embedder.embed([text]) for text in texts])
    np.testing.assert_allclose(embedder.embed(texts), alone, atol=1e-5)


@pytest.mark.real_models
def test_any_text_gives_a_unit_row(embedder):
    vectors = embedder.embed(["", "  ", "🎲 灯", "stray \udcff byte", "rope " * 200_000])
    assert vectors.dtype == np.float32
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), np.ones(5), atol=1e-5)
    assert embedder.embed([]).shape == (0, 384)


@pytest.mark.real_models
def test_only_the_first_256_tokens_count(embedder):
    one, other = embedder.embed(["rope " * 254 + "lantern", "rope " * 254 + "harbour"])
    np.testing.assert_allclose(one, other, atol=1e-6)
