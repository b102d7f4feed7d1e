"""Showing anydoc what it would pass over: a title, and hidden, deleted and raised text.

It reports only whether a run is bold, italic or struck. So before it reads a file, hidden and
deleted text is restyled as struck, and raised text as italic, which nothing else then is. Where
that cannot be done, the characters themselves are changed.
"""

import struct
from collections.abc import Callable, Sequence
from io import BytesIO
from typing import NamedTuple

# The level of heading that the title is given, which is the last that anydoc has.
TITLE_LEVEL = 6


class Restyled(NamedTuple):
    data: bytes
    italic_is_raised: bool = False
    # From what anydoc reads to text that `runs.settled` takes.
    restore: Callable[[str], str] = str


def with_streams_changed(
    data: bytes, names: Sequence[str], change: Callable[..., None]
) -> bytes | None:
    """A compound file, whose streams `change` alters in place and leaves as long as they were."""
    from olefile import OleFileIO

    file = BytesIO(data)
    try:
        with OleFileIO(file, write_mode=True) as compound:
            old = [
                compound.openstream(name).read() if compound.exists(name) else b"" for name in names
            ]
            new = list(map(bytearray, old))
            change(*new)
            for name, before, after in zip(names, old, new, strict=True):
                if after != before:
                    compound.write_stream(name, bytes(after))
            return file.getvalue()
    except (OSError, ValueError, IndexError, struct.error):
        # Whether it is locked or damaged, and how badly, is for anydoc to say.
        return None
