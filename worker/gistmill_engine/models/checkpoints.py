"""Reading one tensor at a time from a safetensors or a PyTorch file, with no PyTorch."""

import math
import pickle
import struct
import zipfile
from collections import OrderedDict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

Tensors = dict[str, Callable[[], NDArray[Any]]]

_STORAGE_TYPES = {"FloatStorage": "<f4", "HalfStorage": "<f2", "LongStorage": "<i8"}


def read_checkpoint(file: Path) -> Tensors:
    """For each tensor's name, a function that reads it."""
    if file.suffix != ".safetensors":
        try:
            return _read_archive(file) if zipfile.is_zipfile(file) else _read_stream(file)
        except (EOFError, pickle.UnpicklingError, struct.error) as error:
            raise ValueError(f"{file.name} is damaged") from error

    # Opened anew each time, since what has been read of an open file counts as memory in use.
    def opened() -> Any:
        return safe_open(file, framework="numpy")

    names = opened().keys()
    return {name: partial(lambda name: opened().get_tensor(name), name) for name in names}


class _Storage(NamedTuple):
    key: str
    dtype: str


class _View(NamedTuple):
    storage: _Storage
    offset: int
    shape: tuple[int, ...]
    strides: tuple[int, ...]


class _TensorUnpickler(pickle.Unpickler):
    """Builds only descriptions of tensors, so a checkpoint cannot run code."""

    def __init__(self, stream: IO[bytes]) -> None:
        super().__init__(stream)
        self.storages: dict[str, _Storage] = {}

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("collections", "OrderedDict"):
            return OrderedDict
        if (module, name) == ("torch._utils", "_rebuild_tensor_v2"):
            return lambda *arguments: _View(*arguments[:4])
        if module == "torch" and name in _STORAGE_TYPES:
            return _STORAGE_TYPES[name]
        raise ValueError(f"its weights hold a {module}.{name}")

    def persistent_load(self, pid: Any) -> _Storage:
        _, dtype, key, *_ = pid
        return self.storages.setdefault(key, _Storage(key, dtype))


def _read_archive(file: Path) -> Tensors:
    """PyTorch's format since 1.6: a ZIP of one pickle and a member for each storage."""
    with zipfile.ZipFile(file) as archive:
        root = archive.namelist()[0].partition("/")[0]
        with archive.open(f"{root}/data.pkl") as stream:
            views = _TensorUnpickler(stream).load()

    def read(storage: _Storage) -> NDArray[Any]:
        with zipfile.ZipFile(file) as archive:
            return np.frombuffer(archive.read(f"{root}/data/{storage.key}"), storage.dtype)

    return {name: partial(_tensor, view, read) for name, view in views.items()}


def _read_stream(file: Path) -> Tensors:
    """The older format: five pickles, then each storage after its length."""
    places: dict[str, tuple[int, int]] = {}
    with file.open("rb") as stream:
        for _ in ("magic number", "version", "system"):
            _TensorUnpickler(stream).load()
        unpickler = _TensorUnpickler(stream)
        views = unpickler.load()
        for key in _TensorUnpickler(stream).load():
            (count,) = struct.unpack("<q", stream.read(8))
            places[key] = count, stream.tell()
            stream.seek(count * np.dtype(unpickler.storages[key].dtype).itemsize, 1)

    def read(storage: _Storage) -> NDArray[Any]:
        count, offset = places[storage.key]
        return np.fromfile(file, storage.dtype, count, offset=offset)

    return {name: partial(_tensor, view, read) for name, view in views.items()}


def _tensor(view: _View, read: Callable[[_Storage], NDArray[Any]]) -> NDArray[Any]:
    values = read(view.storage)[view.offset : view.offset + math.prod(view.shape)]
    strides = [stride * values.itemsize for stride in view.strides]
    return np.ndarray(view.shape, values.dtype, values, strides=strides)
