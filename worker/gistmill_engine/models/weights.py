"""Filling CTranslate2's layers from a safetensors checkpoint, with no PyTorch."""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open


class Weights:
    """A checkpoint whose layers are named as in BART and Whisper."""

    def __init__(self, file: Path) -> None:
        tensors: Any = safe_open(file, framework="numpy")
        self._tensors, self._names = tensors, set(tensors.keys())

    def __getitem__(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._tensors.get_tensor(name), dtype=np.float32)

    def fill_linear(self, layer: Any, *names: str) -> None:
        """Several names make one fused layer."""
        weights = [self[f"{name}.weight"] for name in names]
        layer.weight = np.concatenate(weights)
        if any(f"{name}.bias" in self._names for name in names):
            layer.bias = np.concatenate(
                [
                    self[f"{name}.bias"]
                    if f"{name}.bias" in self._names
                    else np.zeros(len(weight), np.float32)
                    for name, weight in zip(names, weights, strict=True)
                ]
            )

    def fill_norm(self, layer: Any, name: str) -> None:
        layer.gamma, layer.beta = self[f"{name}.weight"], self[f"{name}.bias"]

    def fill_layers(self, stack: Any, prefix: str) -> None:
        """Fill an encoder's or a decoder's attention and feed-forward layers."""
        for index, layer in enumerate(stack.layer):
            name = f"{prefix}.layers.{index}"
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
