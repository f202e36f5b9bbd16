"""Text to vectors, with all-MiniLM-L6-v2 on onnxruntime."""

import os
import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from assistant.models.bert import readable
from assistant.models.fetch import ensure_model, has_model
from assistant.progress import Progress

# onnxruntime reads this once, when it is first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

_NAME = "all-MiniLM-L6-v2"
_REPO = "Xenova/all-MiniLM-L6-v2"
# Not the quantised export: it scales by the whole batch, so a text's vector would depend on its neighbours.
_FILES = ("onnx/model.onnx", "tokenizer.json")
_DIMENSIONS = 384
_MAX_TOKENS = 256
_BATCH_SIZE = 16


class Embedder:
    """Vectors whose dot product says how alike two texts are in meaning."""

    name: str = _NAME

    def __init__(self, folder: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_MAX_TOKENS)
        options = onnxruntime.SessionOptions()
        # Idle threads would otherwise spin on the cores that the chat model needs.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.add_session_config_entry("session.inter_op.allow_spinning", "0")
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            str(folder / "model.onnx"), options, providers=["CPUExecutionProvider"]
        )

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        """One unit row for each text, in order, from its first 256 tokens."""
        tokens: list[list[int]] = [self._tokenizer.encode(readable(text)).ids for text in texts]
        by_length = sorted(range(len(tokens)), key=lambda row: len(tokens[row]))
        vectors = np.empty((len(tokens), _DIMENSIONS), np.float32)
        for first in range(0, len(tokens), _BATCH_SIZE):
            rows = by_length[first : first + _BATCH_SIZE]
            vectors[rows] = self._embed_batch([tokens[row] for row in rows])
        return vectors

    def _embed_batch(self, tokens: list[list[int]]) -> NDArray[np.float32]:
        ids = np.zeros((len(tokens), max(map(len, tokens))), np.int64)
        mask = np.zeros_like(ids)
        for row, text in enumerate(tokens):
            ids[row, : len(text)] = text
            mask[row, : len(text)] = 1
        inputs = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        states = self._session.run(["last_hidden_state"], inputs)[0]
        # The sum points the same way as the mean, and only the direction is kept.
        pooled = (states * mask[:, :, None].astype(np.float32)).sum(axis=1)
        return np.asarray(pooled / np.linalg.norm(pooled, axis=1, keepdims=True), np.float32)


def open_embedder(progress: Progress) -> Embedder:
    """The embedder, downloaded on first use."""
    return Embedder(ensure_model(_NAME, _REPO, _FILES, _keep_files, progress))


def embedder_is_cached() -> bool:
    """Whether `open_embedder` can work offline."""
    return has_model(_NAME)


def _keep_files(downloaded: Path, output: Path) -> None:
    for file in _FILES:
        shutil.copyfile(downloaded / file, output / Path(file).name)
