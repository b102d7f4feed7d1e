"""How CSS sets an element's text: hidden, struck, raised or lowered.

Of a style sheet, only rules for one class or id are read, outside any media query. That is how
word processors, e-books and mail programs write them.
"""

import re

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.runs import Look

# By ".class" or "#id".
Looks = dict[str, Look]

_LOOKS: dict[Look, re.Pattern[str]] = {
    "unseen": lazy(
        r"(?<![\w-])(?:display:none|visibility:hidden|mso-hide:all|text-decoration[\w-]*:[^;]*line-through)"
    ),
    "raised": lazy(
        r"vertical-align:(?:super|0?\.[2-9]\d*em|[2-9]\d%)|relative;.*(?<![\w-])top:-0?\.\d+em"
    ),
    "lowered": lazy(r"vertical-align:sub|relative;.*(?<![\w-])top:0?\.[1-9]\d*em"),
}
_OF_INTEREST = lazy("display|visib|line-through|vertical-align|relative|mso-hide")
_COMMENT = lazy(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_BRACE = lazy(r"([{}])")
_SELECTOR = lazy(r"\s*(?:span|p|div|font|td|tr|table|li)?([.#][\w-]+)\s*")
_NAME = lazy(r"[.#][\w-]+")
# A longer sheet is a site's, whose scripts and states show again what one rule hides.
_LONGEST_SHEET = 100_000
_LONGEST_DECLARATIONS = 2000


def look_of(declarations: str) -> Look:
    compact = "".join(declarations[:_LONGEST_DECLARATIONS].split()).lower()
    if not _OF_INTEREST.search(compact):
        return "plain"
    return next((look for look, pattern in _LOOKS.items() if pattern.search(compact)), "plain")


def looks_in(sheet: str) -> Looks:
    """A name that another rule may show again does not count as hidden."""
    if len(sheet) > _LONGEST_SHEET:
        return {}
    looks: Looks = {}
    shown: set[str] = set()
    above: list[str] = []
    *pieces, _ = _BRACE.split(_COMMENT.sub("", sheet))
    for text, brace in zip(pieces[::2], pieces[1::2], strict=True):
        if brace == "{":
            above.append(text.rpartition(";")[2])
        elif above:
            selectors = above.pop()
            if not _OF_INTEREST.search(text):
                continue
            if (look := look_of(text)) == "plain":
                shown.update(
                    _NAME.findall(selectors) if "display" in text or "visib" in text else ()
                )
            elif not above:
                simple = filter(None, map(_SELECTOR.fullmatch, selectors.split(",")))
                looks |= {selector[1]: look for selector in simple}
    return {name: look for name, look in looks.items() if look != "unseen" or name not in shown}
