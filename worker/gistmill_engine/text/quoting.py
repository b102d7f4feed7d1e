"""The ">" marks of a quoted email, told apart from the sign for "more than"."""

import re

from gistmill_engine.patterns import lazy
from gistmill_shared.schemas.documents import Block

_MARKED_LINES = lazy(r"^(?:[ \t\ufeff]*>.*\n?)+", re.MULTILINE)
# With no space after it, a single one is a mark only before words.
_MARKS = lazy(
    r"""^[ \t\ufeff]*( >[> \t]*+(?=[^\S\n]*$)
    | (?:>[ \t]*)*>(?:(?<=>>)(?=[^\s>])|(?=[^\s\d>=$£€¥.+−-]|--)|[ \t]+(?=\S)) )""",
    re.MULTILINE | re.VERBOSE,
)
_INNER_MARKS = lazy(r"(?<=\n)[ \t]*(?:[>|][ \t]*)+")
# Some people quote with bars. So that no table is taken for that, the first follows "wrote:".
_FIRST_BAR = lazy(r"(?:wrote|writes|écrit ?|schrieb.{0,100}):[ \t\r]*\n[\s>]*+\|")
_BARS = lazy(r"^[ \t]*+(?:[>|](?![^\s>|])[ \t]*+)++(?!.*\|[ \t\r]*$)", re.MULTILINE)
_BLANK_LINE = lazy(r"\n\s*\n")
_QUANTITY = lazy(r"\s*> *[-−+$£€¥.]?\d")
_LOWER_CASE = lazy(r"\s*> *[a-zα-ω]")
_UNFINISHED = lazy(r"[\w(][ \t\r]*\n\Z")


def find_marks(text: str, is_quotation: bool = False) -> dict[int, str]:
    """The marks that open each quoted line, by their offset, with any bar written as ">"."""
    if "|" in text:
        text = _without_bars(text, is_quotation)
    marks: dict[int, str] = {}
    quoted, end = is_quotation, 0
    for run in _MARKED_LINES.finditer(text) if ">" in text else ():
        before, end = text[end : run.start()], run.end()
        # A mail program that wraps a quoted line again leaves its last words with no mark.
        goes_on = quoted and not _BLANK_LINE.search(f"\n{before}")
        if quoted := goes_on or not _compares(run[0].splitlines(), before):
            marks |= {found.start(1): found[1] for found in _MARKS.finditer(text, *run.span())}
    return marks


def without_marks(text: str, block: Block, start: int, end: int) -> str:
    """This stretch of a block, with spaces for any marks inside it, so that offsets still hold."""
    stretch = text[start:end]
    if "\n" in stretch and {">", "|"} & {*text[text.rfind("\n", 0, block.start) + 1 : block.start]}:
        return _INNER_MARKS.sub(lambda marks: " " * len(marks[0]), stretch)
    return stretch


def _without_bars(text: str, is_quotation: bool) -> str:
    first = _FIRST_BAR.search(text)
    start = 0 if is_quotation else first.start() if first else len(text)
    return text[:start] + _BARS.sub(lambda bars: bars[0].replace("|", ">"), text[start:])


def _compares(lines: list[str], before: str) -> bool:
    if before.rstrip().endswith("wrote:"):
        return False
    is_wrapped = len(lines) == 1 and _LOWER_CASE.match(lines[0]) and _UNFINISHED.search(before[-9:])
    return bool(is_wrapped) or all(map(_QUANTITY.match, lines))
