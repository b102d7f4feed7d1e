"""Filling CTranslate2's layers from a checkpoint, with no PyTorch."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gistmill_engine.models.checkpoints import read_checkpoint


def shrink(layer: Any) -> None:
    """To int8, in place. Call it as each layer is filled, so that few floats are ever held."""
    layer.validate()
    layer.optimize(quantization="int8")


class Weights:
    """A checkpoint's tensors, by name."""

    def __init__(self, file: Path) -> None:
        self._tensors = read_checkpoint(file)

    def __contains__(self, name: str) -> bool:
        return name in self._tensors

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        return np.array(self._tensors[name](), dtype=np.float32, order="C")

    def fill_linear(self, layer: Any, *names: str) -> None:
        """Several names make one fused layer."""
        weights = [self[f"{name}.weight"] for name in names]
        layer.weight = np.concatenate(weights)
        if any(f"{name}.bias" in self for name in names):
            layer.bias = np.concatenate(
                [
                    self[f"{name}.bias"]
                    if f"{name}.bias" in self
                    else np.zeros(len(weight), np.float32)
                    for name, weight in zip(names, weights, strict=True)
                ]
            )

    def fill_norm(self, layer: Any, name: str) -> None:
        layer.gamma, layer.beta = self[f"{name}.weight"], self[f"{name}.bias"]

    def fill_layer(self, layer: Any, name: str) -> None:
        """An encoder's or a decoder's layer, whose parts are named as in BART and Whisper."""
        self._fill_attention(layer.self_attention, f"{name}.self_attn", "qkv")
        if hasattr(layer, "attention"):
            self._fill_attention(layer.attention, f"{name}.encoder_attn", "q", "kv")
        self.fill_linear(layer.ffn.linear_0, f"{name}.fc1")
        self.fill_linear(layer.ffn.linear_1, f"{name}.fc2")
        self.fill_norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")

    def _fill_attention(self, attention: Any, name: str, *groups: str) -> None:
        for linear, group in zip(attention.linear, groups, strict=False):
            self.fill_linear(linear, *(f"{name}.{part}_proj" for part in group))
        self.fill_linear(attention.linear[-1], f"{name}.out_proj")
        self.fill_norm(attention.layer_norm, f"{name}_layer_norm")
