"""Converting a BERT or RoBERTa model's layers to an int8 encoder for CTranslate2."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np

from assistant.models.weights import Weights

FILES = ("config.json", "model.safetensors")

# Far more than any of these models reads of prose; it spares the tokenizer the rest of a huge paste.
_MAX_CHARACTERS = 10_000


def readable(text: str) -> str:
    """The tokenizer refuses the lone surrogates that a terminal makes of stray bytes."""
    return text[:_MAX_CHARACTERS].encode(errors="replace").decode()


def convert_encoder(downloaded: Path, output: Path) -> Weights:
    """Needs `FILES` and tokenizer.json. Returns all of the weights, so that the caller can keep its own head."""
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
    _fill_encoder(encoder, weights, config["model_type"])
    spec = TransformerEncoderModelSpec(encoder)
    ids: dict[str, int] = Tokenizer.from_file(str(downloaded / "tokenizer.json")).get_vocab()
    spec.config.unk_token = "[UNK]" if "[UNK]" in ids else "<unk>"
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.register_vocabulary(sorted(ids, key=ids.__getitem__))
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(output))
    shutil.copyfile(downloaded / "tokenizer.json", output / "tokenizer.json")
    return weights


def _fill_encoder(encoder: Any, weights: Weights, family: str) -> None:
    def linear(target: Any, *names: str) -> None:
        target.weight = np.concatenate([weights[f"{name}.weight"] for name in names])
        target.bias = np.concatenate([weights[f"{name}.bias"] for name in names])

    def norm(target: Any, name: str) -> None:
        target.gamma, target.beta = weights[f"{name}.LayerNorm.weight"], weights[f"{name}.LayerNorm.bias"]

    first_position = 2 if family == "roberta" else 0
    encoder.scale_embeddings = False
    encoder.embeddings[0].weight = weights[f"{family}.embeddings.word_embeddings.weight"]
    encoder.embeddings[1].weight = weights[f"{family}.embeddings.token_type_embeddings.weight"]
    encoder.position_encodings.encodings = weights[f"{family}.embeddings.position_embeddings.weight"][first_position:]
    norm(encoder.layernorm_embedding, f"{family}.embeddings")
    for number, layer in enumerate(encoder.layer):
        name = f"{family}.encoder.layer.{number}"
        attention = layer.self_attention
        linear(attention.linear[0], *(f"{name}.attention.self.{part}" for part in ("query", "key", "value")))
        linear(attention.linear[1], f"{name}.attention.output.dense")
        norm(attention.layer_norm, f"{name}.attention.output")
        linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
        linear(layer.ffn.linear_1, f"{name}.output.dense")
        norm(layer.ffn.layer_norm, f"{name}.output")
