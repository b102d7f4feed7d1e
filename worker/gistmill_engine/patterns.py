"""Regular expressions that are compiled when they are first used.

The modules that every summary imports have well over a hundred. Most texts need few of them, and
compiling the rest would take a command that starts cold longer than the summary does.
"""

import re
from typing import cast


class _Lazy:
    def __init__(self, pattern: str, flags: int) -> None:
        self.pattern, self._flags = pattern, flags

    def __getattr__(self, name: str) -> object:
        found = vars(self)[name] = getattr(re.compile(self.pattern, self._flags), name)
        return found


def lazy(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Call its methods. The functions of `re` do not take it."""
    return cast(re.Pattern[str], _Lazy(pattern, flags))
