"""Keeping down the memory that a model takes, and having the C library reuse large blocks of it.

Whisper's encoder takes and frees 70 MB for each layer. glibc returns every such block to the
kernel, and clearing the pages of the next one costs a third of the encoder's time.
"""

import ctypes
import os
import platform
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from gistmill_engine import overrides
from gistmill_engine.context import Context

_TRIM_THRESHOLD, _MMAP_MAX, _ARENA_MAX = -1, -4, -8


def unpacked_weights() -> AbstractContextManager[None]:
    """On Intel's processors, CTranslate2 would keep a second, rearranged copy of what it loads."""
    return overrides.variable("CT2_PACKED_GEMM", os.environ.get("CT2_PACKED_GEMM", "0"))


def give_back_memory() -> None:
    """glibc keeps small blocks that were freed, though the large ones to come cannot use them."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


@contextmanager
def reusing_memory(context: Context) -> Iterator[None]:
    # glibc has no way to read these settings, or to go back to choosing them itself.
    if not context.owns_process or platform.libc_ver()[0] != "glibc":
        yield
        return
    libc = ctypes.CDLL(None)
    # A thread's own arena cannot hold a block over 64 MB, so new threads share the main one.
    libc.mallopt(_ARENA_MAX, 1)
    libc.mallopt(_MMAP_MAX, 0)
    libc.mallopt(_TRIM_THRESHOLD, 2**30)
    try:
        yield
    finally:
        libc.mallopt(_MMAP_MAX, 65536)
        libc.mallopt(_TRIM_THRESHOLD, 2**24)
        give_back_memory()
