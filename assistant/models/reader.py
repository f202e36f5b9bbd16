"""Which words of a text answer a question, with roberta-base-squad2 on CTranslate2."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from assistant.models import bert
from assistant.models.fetch import ensure_model, has_model
from assistant.progress import Progress

_NAME = "roberta-base-squad2"
_REPO = f"deepset/{_NAME}"
_FILES = (*bert.FILES, "vocab.json", "merges.txt")
_KEPT_BYTES = 130_000_000
_MAX_TOKENS = 384
_LONGEST_ANSWER = 25  # tokens


class Span(NamedTuple):
    start: int  # characters into the text
    end: int
    margin: float  # how much likelier it is than that the text has no answer, as a logit


class Reader:
    def __init__(self, folder: Path) -> None:
        import ctranslate2
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        self._encoder = ctranslate2.Encoder(str(folder), compute_type="int8", intra_threads=1)
        with np.load(folder / "head.npz") as head:
            self._weight, self._bias = head["weight"], head["bias"]

    def span(self, question: str, text: str) -> Span:
        """The likeliest answer, however unlikely."""
        pair = self._tokenizer.encode(bert.readable(question), bert.readable(text))
        output = self._encoder.forward_batch([pair.ids], token_type_ids=[[0] * len(pair.ids)])
        starts, ends = (np.asarray(output.last_hidden_state)[0] @ self._weight.T + self._bias).T
        scores = starts[:, None] + ends
        in_text = np.array([part == 1 for part in pair.sequence_ids])
        first, last = np.indices(scores.shape)
        allowed = in_text[:, None] & in_text & (first <= last) & (last < first + _LONGEST_ANSWER)
        possible = np.where(allowed, scores, -np.inf)
        start, end = np.unravel_index(possible.argmax(), scores.shape)
        return Span(pair.offsets[start][0], pair.offsets[end][1], float(possible[start, end] - scores[0, 0]))


def open_reader(progress: Progress) -> Reader:
    """The reader, downloaded and converted on first use."""
    return Reader(ensure_model(_NAME, _REPO, _FILES, _convert, progress, kept=_KEPT_BYTES))


def reader_is_cached() -> bool:
    """Whether `open_reader` can work offline."""
    return has_model(_NAME)


def _convert(downloaded: Path, output: Path) -> None:
    from tokenizers import ByteLevelBPETokenizer
    from tokenizers.processors import RobertaProcessing

    tokenizer = ByteLevelBPETokenizer(str(downloaded / "vocab.json"), str(downloaded / "merges.txt"))
    end, start = ((mark, tokenizer.token_to_id(mark)) for mark in ("</s>", "<s>"))
    tokenizer.post_processor = RobertaProcessing(end, start, add_prefix_space=False)
    tokenizer.save(str(downloaded / "tokenizer.json"))
    weights = bert.convert_encoder(downloaded, output)
    np.savez(output / "head.npz", weight=weights["qa_outputs.weight"], bias=weights["qa_outputs.bias"])
