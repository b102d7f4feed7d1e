"""Converting a BART or T5 checkpoint to CTranslate2 int8, a layer at a time."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import Activation, TransformerSpec
from tokenizers import ByteLevelBPETokenizer, Tokenizer
from tokenizers.processors import RobertaProcessing

from gistmill_engine.models.weights import Weights, shrink

FAMILIES = ("bart", "t5")

_ACTIVATIONS = {
    "gelu": Activation.GELU,
    "gelu_new": Activation.GELUTanh,
    "gated-gelu": Activation.GELUTanh,
    "relu": Activation.RELU,
}


def convert(source: Path, weights_file: str, target: Path) -> None:
    config = json.loads((source / "config.json").read_bytes())
    try:
        tokenizer = _tokenizer(source)
    except Exception as error:  # The library raises nothing more exact.
        raise ValueError(f"its tokenizer is damaged ({error})") from error
    size = config["vocab_size"]
    tokens = [tokenizer.id_to_token(index) or f"<unused{index}>" for index in range(size)]
    weights = Weights(source / weights_file)
    if config["model_type"] == "bart":
        spec = _bart(config, weights)
        prompting = {"window": config["max_position_embeddings"], "prompt": "", "opening": ["<s>"]}
    else:
        spec = _t5(config, weights)
        prompting = {
            "window": config.get("n_positions", 512),
            "prompt": "summarize: ",
            "opening": [],
        }
    spec.config.decoder_start_token = tokens[config["decoder_start_token_id"]]
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens)
    spec.validate()
    spec.optimize()
    spec.save(str(target))
    tokenizer.save(str(target / "tokenizer.json"))
    (target / "habits.json").write_text(json.dumps(prompting))


def _tokenizer(source: Path) -> Any:
    if (source / "tokenizer.json").is_file():
        tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    else:
        tokenizer = ByteLevelBPETokenizer(str(source / "vocab.json"), str(source / "merges.txt"))
        tokenizer.add_special_tokens(["<s>", "<pad>", "</s>", "<unk>"])
        tokenizer.post_processor = RobertaProcessing(("</s>", 2), ("<s>", 0))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    return tokenizer


def _fill_embeddings(spec: Any, weights: Weights, *names: str) -> None:
    """A checkpoint keeps the table that its parts share under any one of their `names`."""
    shared = next((name for name in names if f"{name}.weight" in weights), names[0])
    for layer in (*spec.encoder.embeddings, spec.decoder.embeddings):
        layer.weight = weights[f"{shared}.weight"]
        shrink(layer)
    head = "lm_head" if "lm_head.weight" in weights else shared
    spec.decoder.projection.weight = weights[f"{head}.weight"]
    if "final_logits_bias" in weights:
        spec.decoder.projection.bias = weights["final_logits_bias"].ravel()
    shrink(spec.decoder.projection)


def _bart(config: dict[str, Any], weights: Weights) -> Any:
    spec = TransformerSpec.from_config(
        (config["encoder_layers"], config["decoder_layers"]),
        config["encoder_attention_heads"],
        pre_norm=False,
        activation=_ACTIVATIONS[config["activation_function"]],
        layernorm_embedding=True,
    )
    _fill_embeddings(
        spec, weights, "model.shared", "model.decoder.embed_tokens", "model.encoder.embed_tokens"
    )
    for stack, prefix in ((spec.encoder, "model.encoder"), (spec.decoder, "model.decoder")):
        stack.scale_embeddings = config.get("scale_embedding", False)
        # BART counts positions from 2.
        stack.position_encodings.encodings = weights[f"{prefix}.embed_positions.weight"][2:]
        weights.fill_norm(stack.layernorm_embedding, f"{prefix}.layernorm_embedding")
        for index, layer in enumerate(stack.layer):
            weights.fill_layer(layer, f"{prefix}.layers.{index}")
            shrink(layer)
    return spec


def _t5(config: dict[str, Any], weights: Weights) -> Any:
    feed_forward = config.get("feed_forward_proj", "relu")
    spec = TransformerSpec.from_config(
        (config["num_layers"], config.get("num_decoder_layers") or config["num_layers"]),
        config["num_heads"],
        activation=_ACTIVATIONS[feed_forward],
        ffn_glu=feed_forward.startswith("gated"),
        relative_attention_bias=True,
        rms_norm=True,
    )
    spec.config.bos_token = "<pad>"
    _fill_embeddings(spec, weights, "shared", "decoder.embed_tokens", "encoder.embed_tokens")
    if config.get("scale_decoder_outputs", config.get("tie_word_embeddings", True)):
        spec.decoder.scale_outputs = config["d_model"] ** -0.5
    distance = np.int32(config.get("relative_attention_max_distance", 128))
    for stack, prefix in ((spec.encoder, "encoder"), (spec.decoder, "decoder")):
        stack.scale_embeddings = False
        stack.layer_norm.gamma = weights[f"{prefix}.final_layer_norm.weight"]
        bias = weights[f"{prefix}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        for index, layer in enumerate(stack.layer):
            layer.self_attention.relative_attention_bias = bias
            layer.self_attention.relative_attention_max_distance = distance
            _fill_t5_block(layer, weights, f"{prefix}.block.{index}.layer")
            shrink(layer)
    return spec


def _fill_t5_block(layer: Any, weights: Weights, name: str) -> None:
    attentions = [(layer.self_attention, "SelfAttention", ["qkv", "o"])]
    if hasattr(layer, "attention"):
        attentions.append((layer.attention, "EncDecAttention", ["q", "kv", "o"]))
    for index, (attention, kind, groups) in enumerate(attentions):
        attention.queries_scale = 1.0
        attention.layer_norm.gamma = weights[f"{name}.{index}.layer_norm.weight"]
        for linear, group in zip(attention.linear, groups, strict=True):
            weights.fill_linear(linear, *(f"{name}.{index}.{kind}.{part}" for part in group))
    name = f"{name}.{len(attentions)}"
    layer.ffn.layer_norm.gamma = weights[f"{name}.layer_norm.weight"]
    if hasattr(layer.ffn, "linear_0_noact"):
        weights.fill_linear(layer.ffn.linear_0, f"{name}.DenseReluDense.wi_0")
        weights.fill_linear(layer.ffn.linear_0_noact, f"{name}.DenseReluDense.wi_1")
    else:
        weights.fill_linear(layer.ffn.linear_0, f"{name}.DenseReluDense.wi")
    weights.fill_linear(layer.ffn.linear_1, f"{name}.DenseReluDense.wo")
