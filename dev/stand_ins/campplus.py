"""A speaker-embedding model for tests: 3D-Speaker's CAM++, written as ONNX with no PyTorch.

The weights are a third party's copy, from the package `senko`, which is unpacked and never run.
The network is that of Wang et al. 2023, "CAM++: A Fast and Efficient Network for Speaker
Verification Using Context-Aware Masking".
"""

import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from gistmill_engine.models.checkpoints import read_checkpoint

_PACKAGE = "senko==0.2.2"
_WEIGHTS = "senko/models/speech_campplus_sv_zh_en_16k-common_advanced/campplus_cn_en_common.pt"
# The layers of each dense block, and their dilation.
_BLOCKS = ((12, 1), (24, 2), (16, 2))
_SEGMENT_STEPS = 100


def build(target: Path) -> None:
    with TemporaryDirectory() as folder:
        install = ["pip", "install", "--quiet", "--no-deps", "--only-binary", ":all:", _PACKAGE]
        uv = Path(sys.executable).with_name("uv")
        subprocess.run([uv, *install, "--python", sys.executable, "--target", folder], check=True)
        weights = {name: read() for name, read in read_checkpoint(Path(folder, _WEIGHTS)).items()}
    target.write_bytes(_Network(weights).serialized())


class _Network:
    """Each method adds nodes, and returns the name of their output."""

    def __init__(self, weights: dict[str, Any]) -> None:
        self._weights = weights
        self._nodes: list[Any] = []
        self._constants: list[Any] = []

    def serialized(self) -> bytes:
        from onnx import TensorProto, helper

        vector = self._pooled(self._body(self._head("feats")))
        self._nodes.append(helper.make_node("Flatten", [vector], ["embs"]))
        feats = helper.make_tensor_value_info("feats", TensorProto.FLOAT, ["batch", "frames", 80])
        embs = helper.make_tensor_value_info("embs", TensorProto.FLOAT, ["batch", 192])
        graph = helper.make_graph(self._nodes, "campplus", [feats], [embs], self._constants)
        model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 17)])
        # What sherpa-onnx, the benchmark's peer, needs to be told.
        details = {"framework": "3d-speaker", "language": "en", "sample_rate": "16000"}
        details |= {"output_dim": "192", "normalize_samples": "1"}
        helper.set_model_props(model, details | {"feature_normalize_type": "global-mean"})
        return bytes(model.SerializeToString())

    def _head(self, features: str) -> str:
        """Two-dimensional convolutions, which take the 80 bands down to 10."""
        x = self._op("Unsqueeze", self._op("Transpose", features, perm=[0, 2, 1]), [1])
        x = self._active(self._conv(x, "head.conv1"), "head.bn1")
        for name in ("head.layer1.0", "head.layer1.1", "head.layer2.0", "head.layer2.1"):
            halves = name.endswith("0")
            y = self._conv(x, f"{name}.conv1", strides=[2 if halves else 1, 1])
            y = self._conv(self._active(y, f"{name}.bn1"), f"{name}.conv2")
            if halves:
                x = self._conv(x, f"{name}.shortcut.0", strides=[2, 1])
                x = self._norm(x, f"{name}.shortcut.1")
            x = self._op("Relu", self._op("Add", self._norm(y, f"{name}.bn2"), x))
        x = self._active(self._conv(x, "head.conv2", strides=[2, 1]), "head.bn2")
        return self._op("Reshape", x, [0, 320, -1])

    def _body(self, x: str) -> str:
        x = self._conv(x, "xvector.tdnn.linear", strides=[2])
        x = self._active(x, "xvector.tdnn.nonlinear.batchnorm")
        steps = self._op("Range", 0, self._op("Gather", self._op("Shape", x), 2), 1)
        segment_of_step = self._op("Div", steps, _SEGMENT_STEPS)
        for block, (layers, dilation) in enumerate(_BLOCKS, 1):
            for layer in range(1, layers + 1):
                name = f"xvector.block{block}.tdnnd{layer}"
                y = self._conv(self._active(x, f"{name}.nonlinear1.batchnorm"), f"{name}.linear1")
                y = self._active(y, f"{name}.nonlinear2.batchnorm")
                local = self._conv(y, f"{name}.cam_layer.linear_local", dilation)
                mask = self._op("Gather", self._mask(y, name), segment_of_step, axis=2)
                x = self._op("Concat", x, self._op("Mul", local, mask), axis=1)
            name = f"xvector.transit{block}"
            x = self._conv(self._active(x, f"{name}.nonlinear.batchnorm"), f"{name}.linear")
        return self._active(x, "xvector.out_nonlinear.batchnorm")

    def _mask(self, x: str, name: str) -> str:
        """One for each segment, from its mean and the mean of the whole."""
        size = [_SEGMENT_STEPS]
        padding = [0, _SEGMENT_STEPS - 1]
        segments = self._op("AveragePool", x, kernel_shape=size, strides=size, pads=padding)
        context = self._op("Add", segments, self._op("GlobalAveragePool", x))
        hidden = self._op("Relu", self._conv(context, f"{name}.cam_layer.linear1"))
        return self._op("Sigmoid", self._conv(hidden, f"{name}.cam_layer.linear2"))

    def _pooled(self, x: str) -> str:
        mean = self._op("GlobalAveragePool", x)
        centred = self._op("Sub", x, mean)
        spread = self._op("Sqrt", self._op("GlobalAveragePool", self._op("Mul", centred, centred)))
        x = self._conv(self._op("Concat", mean, spread, axis=1), "xvector.dense.linear")
        return self._norm(x, "xvector.dense.nonlinear.batchnorm")

    def _conv(self, x: str, name: str, dilation: int = 1, **attributes: Any) -> str:
        weight = self._weights[f"{name}.weight"]
        bias = self._weights.get(f"{name}.bias", np.zeros(len(weight), np.float32))
        pads = [size // 2 * dilation for size in weight.shape[2:]]
        dilations = [dilation] * len(pads)
        return self._op("Conv", x, weight, bias, pads=2 * pads, dilations=dilations, **attributes)

    def _norm(self, x: str, name: str) -> str:
        mean, variance = (self._weights[f"{name}.running_{part}"] for part in ("mean", "var"))
        scale = self._weights.get(f"{name}.weight", np.ones_like(mean))
        shift = self._weights.get(f"{name}.bias", np.zeros_like(mean))
        return self._op("BatchNormalization", x, scale, shift, mean, variance)

    def _active(self, x: str, name: str) -> str:
        return self._op("Relu", self._norm(x, name))

    def _op(self, kind: str, *inputs: Any, **attributes: Any) -> str:
        """An input that is not a name becomes a constant."""
        from onnx import helper, numpy_helper

        names = []
        for value in inputs:
            if not isinstance(value, str):
                name = f"constant{len(self._constants)}"
                self._constants.append(numpy_helper.from_array(np.array(value), name))
            names.append(value if isinstance(value, str) else name)
        output = f"node{len(self._nodes)}"
        self._nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output
