"""Loading a model into ONNX Runtime."""

from pathlib import Path
from typing import Any

from gistmill_engine import overrides


def load_onnx(file: Path) -> Any:
    """Each run takes one core, and several threads may run it at once."""
    # Unless this is set before it loads, ONNX Runtime reports its use to Microsoft.
    with overrides.variable("ORT_DISABLE_TELEMETRY", "1"):
        from onnxruntime import InferenceSession, SessionOptions

        options = SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = False
        return InferenceSession(str(file), options, ["CPUExecutionProvider"])
