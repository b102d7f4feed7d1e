"""SmolLM2-Instruct (Apache-2.0) as a GGUF file, written from its makers' checkpoint."""

import json
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gistmill_engine.models.hub import download

_FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]


def build(size: str, target: Path) -> None:
    """`size` is 135M, 360M or 1.7B."""
    with TemporaryDirectory(dir=target.parent) as folder:
        download(f"HuggingFaceTB/SmolLM2-{size}-Instruct", _FILES, Path(folder))
        _convert(Path(folder), target)


def _convert(source: Path, target: Path) -> None:
    import gguf

    config, tokenizer, chat = (json.loads((source / name).read_bytes()) for name in _FILES[:3])
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])

    vocabulary, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    special = {token["content"] for token in tokenizer["added_tokens"]}
    tokens = sorted(vocabulary, key=vocabulary.get)
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for name, weights in _tensors(source / "model.safetensors"):
        if count := heads.get(name.split(".")[-2]):
            # llama.cpp rotates neighbouring pairs of a head, and the checkpoint its two halves.
            halves = weights.reshape(count, 2, -1, weights.shape[1])
            weights = halves.swapaxes(1, 2).reshape(weights.shape)
        kind = gguf.GGMLQuantizationType["Q8_0" if weights.ndim == 2 else "F32"]
        renamed = names.get_name(name, try_suffixes=[".weight"])
        writer.add_tensor(renamed or name, gguf.quantize(weights, kind), raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _tensors(file: Path) -> Iterator[tuple[str, NDArray[Any]]]:
    """NumPy has no bfloat16, which is the upper half of a float32."""
    from safetensors import deserialize

    tensors = deserialize(file.read_bytes())  # type: ignore[no-untyped-call]
    for name, tensor in sorted(tensors):
        halves = np.frombuffer(tensor["data"], np.uint16).reshape(tensor["shape"])
        yield name, (halves.astype(np.uint32) << 16).view(np.float32)
