"""How well a text answers a question, with the ms-marco-MiniLM-L6-v2 cross-encoder on CTranslate2."""

import json
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from assistant.models.fetch import ensure_model, has_model
from assistant.models.weights import Weights
from assistant.progress import Progress

_NAME = "ms-marco-MiniLM-L6-v2"
_REPO = f"cross-encoder/{_NAME}"
_FILES = ("config.json", "tokenizer.json", "model.safetensors")
_MAX_TOKENS = 256
# Far more than 256 tokens of prose; it spares the tokenizer the rest of a huge paste.
_MAX_CHARACTERS = 10_000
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
        pairs = [self._tokenizer.encode(_readable(query), _readable(text)) for text in texts]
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


def _readable(text: str) -> str:
    # The tokenizer refuses the lone surrogates that a terminal makes of stray bytes.
    return text[:_MAX_CHARACTERS].encode(errors="replace").decode()


def _convert(downloaded: Path, output: Path) -> None:
    """BERT's layers become an int8 encoder; the pooler and classifier are small enough to stay as they are."""
    from ctranslate2.specs import Activation, TransformerEncoderModelSpec, TransformerEncoderSpec
    from ctranslate2.specs.common_spec import EmbeddingsMerge
    from tokenizers import Tokenizer

    config = json.loads((downloaded / "config.json").read_bytes())
    weights = Weights(downloaded / "model.safetensors")
    encoder = TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=EmbeddingsMerge.ADD,
    )
    _fill_encoder(encoder, weights)
    spec = TransformerEncoderModelSpec(encoder)
    spec.config.unk_token = "[UNK]"
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    ids: dict[str, int] = Tokenizer.from_file(str(downloaded / "tokenizer.json")).get_vocab()
    spec.register_vocabulary(sorted(ids, key=ids.__getitem__))
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(output))
    shutil.copyfile(downloaded / "tokenizer.json", output / "tokenizer.json")
    np.savez(
        output / "head.npz",
        pooler=weights["bert.pooler.dense.weight"],
        pooler_bias=weights["bert.pooler.dense.bias"],
        classifier=weights["classifier.weight"][0],
        classifier_bias=weights["classifier.bias"][0],
    )


def _fill_encoder(encoder: Any, weights: Weights) -> None:
    def linear(target: Any, *names: str) -> None:
        target.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        target.bias = np.concatenate([weights[f"{name}.bias"] for name in names])

    def norm(target: Any, name: str) -> None:
        target.gamma, target.beta = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]

    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights["bert.embeddings.word_embeddings.weight"]
    encoder.embeddings[1].weight = weights["bert.embeddings.token_type_embeddings.weight"]
    encoder.position_encodings.encodings = weights["bert.embeddings.position_embeddings.weight"]
    norm(encoder.layernorm_embedding, "bert.embeddings")
    for number, layer in enumerate(encoder.layer):
        name = f"bert.encoder.layer.{number}"
        attention = layer.self_attention
        linear(attention.linear[0], *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        linear(attention.linear[1], f"{name}.attention.output.dense")
        norm(attention.layer_norm, f"{name}.attention.output")
        linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{name}.output.dense")
        norm(layer.ffn.layer_norm, f"{name}.output")
