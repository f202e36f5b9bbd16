"""How well a text answers a question, with the ms-marco-MiniLM-L6-v2 cross-encoder on CTranslate2."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from assistant.models import bert
from assistant.models.fetch import ensure_model, has_model
from assistant.progress import Progress

_NAME = "ms-marco-MiniLM-L6-v2"
_REPO = f"cross-encoder/{_NAME}"
_FILES = (*bert.FILES, "tokenizer.json")
_MAX_TOKENS = 256
_BATCH_SIZE = 8


class Reranker:
    """Reads a query and a text together, which is slower and sharper than comparing their vectors."""

    def __init__(self, folder: Path) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        # A second thread spins while it waits, which costs more than it gains when the chat model has a core.
        self._encoder = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=1)
        with np.load(folder / "head.npz") as head:
            self._head = dict(head)

    def score(self, query: str, texts: Sequence[str]) -> list[float]:
        """A logit for each text, in order: about -11 if it is unrelated, and above 0 if it answers the query."""
        pairs = [self._tokenizer.encode(bert.readable(query), bert.readable(text)) for text in texts]
        by_length = sorted(range(len(pairs)), key=lambda row: len(pairs[row]))
        scores = np.empty(len(pairs))
        for first in range(0, len(pairs), _BATCH_SIZE):
            rows = by_length[first : first + _BATCH_SIZE]
            output = self._encoder.forward_batch(
                [pairs[row].ids for row in rows], token_type_ids=[pairs[row].type_ids for row in rows]
            )
            opening = np.asarray(output.last_hidden_state)[:, 0]
            pooled = np.tanh(opening @ self._head["pooler"].T + self._head["pooler_bias"])
            scores[rows] = pooled @ self._head["classifier"] + self._head["classifier_bias"]
        return [float(score) for score in scores]


def open_reranker(progress: Progress) -> Reranker:
    """The reranker, downloaded and converted on first use."""
    return Reranker(ensure_model(_NAME, _REPO, _FILES, _convert, progress))


def reranker_is_cached() -> bool:
    """Whether `open_reranker` can work offline."""
    return has_model(_NAME)


def _convert(downloaded: Path, output: Path) -> None:
    """The pooler and classifier are small enough to stay as they are."""
    weights = bert.convert_encoder(downloaded, output)
    np.savez(
        output / "head.npz",
        pooler=weights["bert.pooler.dense.weight"],
        pooler_bias=weights["bert.pooler.dense.bias"],
        classifier=weights["classifier.weight"][0],
        classifier_bias=weights["classifier.bias"][0],
    )
