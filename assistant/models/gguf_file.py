"""Converting Granite's or SmolLM2's safetensors into the GGUF file that llama.cpp runs."""

import json
import math
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Precision
from numpy.typing import NDArray

from assistant.models.weights import Weights
from assistant.progress import Progress, Step

_EMBEDDINGS = "model.embed_tokens.weight"
# llama.cpp's name for the way each architecture's built-in model splits text before merging tokens.
_PRE_TOKENIZERS = {"granite": "refact", "llama": "smollm"}


def write_gguf(downloaded: Path, target: Path, name: str, precision: str, progress: Progress) -> None:
    """Convert one tensor at a time. `precision` names the matrices' GGML type, such as Q4_0."""
    config = _read_json(downloaded / "config.json")
    weights = Weights(*sorted(downloaded.glob("*.safetensors")))
    gguf_names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    precisions = {tensor: _precision_of(tensor, weights.shape(tensor), Precision[precision]) for tensor in weights}
    writer = gguf.GGUFWriter(target, config["model_type"])
    try:
        writer.add_name(name)
        _describe_network(writer, config)
        _describe_tokenizer(writer, downloaded, config)
        for tensor, kind in precisions.items():
            shape = weights.shape(tensor)
            size = math.prod(gguf.quant_shape_to_byte_shape(shape, kind))
            gguf_name = gguf_names.get_name(tensor, try_suffixes=(".weight",)) or tensor
            writer.add_tensor_info(gguf_name, shape, np.dtype(np.float32), size, kind)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for done, (tensor, kind) in enumerate(precisions.items(), 1):
            values = weights[tensor]
            if tensor.endswith("q_proj.weight"):
                values = _interleave_rotary_halves(values, config["num_attention_heads"])
            elif tensor.endswith("k_proj.weight"):
                values = _interleave_rotary_halves(values, config["num_key_value_heads"])
            writer.write_tensor_data(gguf.quantize(values, kind))
            progress(Step(f"Converting {name}", done, len(precisions)))
    finally:
        writer.close()


def _precision_of(tensor: str, shape: tuple[int, ...], matrices: Precision) -> Precision:
    if len(shape) == 1:
        return Precision.F32
    # The embeddings are also the output layer, where rounding shows most.
    return Precision.Q8_0 if tensor == _EMBEDDINGS else matrices


def _interleave_rotary_halves(values: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """Transformers rotates a head's first half against its second; llama.cpp rotates neighbouring rows."""
    return values.reshape(heads, 2, -1, values.shape[1]).swapaxes(1, 2).reshape(values.shape)


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    if config["model_type"] == "granite":
        writer.add_attention_scale(config["attention_multiplier"])
        writer.add_embedding_scale(config["embedding_multiplier"])
        writer.add_residual_scale(config["residual_multiplier"])
        writer.add_logit_scale(config["logits_scaling"])


def _describe_tokenizer(writer: gguf.GGUFWriter, downloaded: Path, config: dict[str, Any]) -> None:
    tokenizer = _read_json(downloaded / "tokenizer.json")
    vocabulary = tokenizer["model"]["vocab"] | {added["content"]: added["id"] for added in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {added["content"] for added in tokenizer["added_tokens"] if added["special"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_PRE_TOKENIZERS[config["model_type"]])
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(_read_json(downloaded / "tokenizer_config.json")["chat_template"])


def _read_json(path: Path) -> Any:
    return json.loads(path.read_bytes())
