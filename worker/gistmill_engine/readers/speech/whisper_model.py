"""Converting one of OpenAI's Whisper checkpoints to CTranslate2 int8."""

import json
import shutil
from functools import partial
from pathlib import Path

from gistmill_engine.context import Context
from gistmill_engine.models.hub import download
from gistmill_engine.models.store import ensure_model

# The megabytes that each size downloads, from the least accurate to the most.
SIZES = {
    "tiny.en": 154,
    "tiny": 154,
    "base.en": 293,
    "base": 293,
    "small.en": 970,
    "small": 970,
    "medium.en": 3058,
    "medium": 3058,
    "large-v3-turbo": 1621,
    "large-v3": 3090,
}


def whisper_folder(size: str, context: Context, is_optional: bool = False) -> Path:
    build = partial(_build, size, context)
    return ensure_model(f"whisper-{size}", build, context, is_optional=is_optional)


def is_installed(size: str, context: Context) -> bool:
    return (context.settings.model_dir / f"whisper-{size}").is_dir()


def _build(size: str, context: Context, source: Path, target: Path) -> None:
    from ctranslate2.specs import WhisperSpec
    from tokenizers import Tokenizer

    from gistmill_engine.models.weights import Weights, shrink

    files = ("config.json", "generation_config.json", "model.safetensors", "tokenizer.json")
    download(f"openai/whisper-{size}", files, source, context)
    config, generation = (json.loads((source / file).read_bytes()) for file in files[:2])
    weights = Weights(source / "model.safetensors")
    spec = WhisperSpec(
        config["encoder_layers"],
        config["encoder_attention_heads"],
        config["decoder_layers"],
        config["decoder_attention_heads"],
    )
    for stack, prefix in ((spec.encoder, "model.encoder"), (spec.decoder, "model.decoder")):
        for index, layer in enumerate(stack.layer):
            weights.fill_layer(layer, f"{prefix}.layers.{index}")
            shrink(layer)
        weights.fill_norm(stack.layer_norm, f"{prefix}.layer_norm")
        stack.position_encodings.encodings = weights[f"{prefix}.embed_positions.weight"]
    weights.fill_linear(spec.encoder.conv1, "model.encoder.conv1")
    weights.fill_linear(spec.encoder.conv2, "model.encoder.conv2")
    weights.fill_linear(spec.decoder.projection, "model.decoder.embed_tokens")
    # Read again, since quantizing changes an array in place.
    spec.decoder.embeddings.weight = weights["model.decoder.embed_tokens.weight"]
    for layer in (
        spec.encoder.conv1,
        spec.encoder.conv2,
        spec.decoder.projection,
        spec.decoder.embeddings,
    ):
        shrink(layer)

    ids = Tokenizer.from_file(str(source / "tokenizer.json")).get_vocab()
    tokens = sorted(ids, key=ids.__getitem__)
    tokens += [f"<|{step * 0.02:.2f}|>" for step in range(config["vocab_size"] - len(tokens))]
    spec.register_vocabulary(tokens)
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.config.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    spec.validate()
    spec.optimize()
    spec.save(str(target))
    shutil.copy(source / "tokenizer.json", target)
