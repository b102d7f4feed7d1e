"""Converting a BERT, ELECTRA, RoBERTa or XLM-R checkpoint to CTranslate2 int8."""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import TransformerEncoderModelSpec, TransformerEncoderSpec
from ctranslate2.specs.common_spec import Activation, EmbeddingsMerge

from gistmill_engine.models.weights import Weights, shrink

FILES = ("config.json", "tokenizer.json", "model.safetensors")

# The two layers after a classifier's encoder.
_CLASSIFIER = {"pooler": "classifier.dense", "output": "classifier.out_proj"}
_HEADS = {
    "BertForSequenceClassification": {"pooler": "bert.pooler.dense", "output": "classifier"},
    "ElectraForSequenceClassification": _CLASSIFIER,
    "RobertaForSequenceClassification": _CLASSIFIER,
}


def convert(source: Path, target: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    weights = Weights(source / "model.safetensors")
    prefix = next(
        prefix
        for prefix in ("", "bert.", "electra.", "roberta.")
        if f"{prefix}embeddings.word_embeddings.weight" in weights
    )
    encoder = TransformerEncoderSpec(
        config["num_hidden_layers"],
        config["num_attention_heads"],
        pre_norm=False,
        activation=Activation.GELU,
        layernorm_embedding=True,
        num_source_embeddings=2,
        embeddings_merge=EmbeddingsMerge.ADD,
    )
    # RoBERTa's positions start after the number of its padding token.
    first = config["pad_token_id"] + 1 if "roberta" in config["model_type"] else 0
    _fill_embeddings(encoder, weights, f"{prefix}embeddings", first)
    for index, layer in enumerate(encoder.layer):
        _fill_layer(layer, weights, f"{prefix}encoder.layer.{index}")

    spec = TransformerEncoderModelSpec(encoder)
    # The model is given numbers, never tokens, but its format demands a vocabulary.
    spec.register_vocabulary([str(number) for number in range(config["vocab_size"])])
    spec.config.unk_token = spec.config.bos_token = spec.config.eos_token = "0"
    spec.config.layer_norm_epsilon = config["layer_norm_eps"]
    spec.validate()
    spec.optimize()
    spec.save(str(target))
    head: dict[str, Any] = {
        f"{role}_{part}": weights[f"{name}.{part}"]
        for role, name in _HEADS.get(config["architectures"][0].removeprefix("XLM"), {}).items()
        for part in ("weight", "bias")
    }
    np.savez(target / "head.npz", **head)
    shutil.copy(source / "tokenizer.json", target)


def _fill_embeddings(encoder: Any, weights: Weights, name: str, first_position: int) -> None:
    words, types = encoder.embeddings
    encoder.scale_embeddings = False
    words.weight = weights[f"{name}.word_embeddings.weight"]
    types.weight = weights[f"{name}.token_type_embeddings.weight"]
    shrink(words)
    shrink(types)
    positions = weights[f"{name}.position_embeddings.weight"]
    encoder.position_encodings.encodings = positions[first_position:]
    weights.fill_norm(encoder.layernorm_embedding, f"{name}.LayerNorm")


def _fill_layer(layer: Any, weights: Weights, name: str) -> None:
    attention = layer.self_attention
    fused = (f"{name}.attention.self.{part}" for part in ("query", "key", "value"))
    weights.fill_linear(attention.linear[0], *fused)
    weights.fill_linear(attention.linear[1], f"{name}.attention.output.dense")
    weights.fill_norm(attention.layer_norm, f"{name}.attention.output.LayerNorm")
    weights.fill_linear(layer.ffn.linear_0, f"{name}.intermediate.dense")
    weights.fill_linear(layer.ffn.linear_1, f"{name}.output.dense")
    weights.fill_norm(layer.ffn.layer_norm, f"{name}.output.LayerNorm")
    shrink(layer)
