"""What becomes of raised, lowered, struck and hidden text, whichever format it was set in.

A reader passes each run through `marked`, and each paragraph through `settled`, since what a
raised figure means depends on the words around it.
"""

import re
from typing import Literal

from gistmill_engine.patterns import lazy

# Struck-out text is withdrawn, and so is as "unseen" as hidden text.
Look = Literal["plain", "raised", "lowered", "unseen"]

# Brackets that no ordinary text has. They are printable, or trafilatura would drop them.
BRACKETS: dict[Look, tuple[str, str]] = {"raised": ("⸌", "⸍"), "lowered": ("⸜", "⸝")}

_SUPERSCRIPTS = str.maketrans("0123456789+-−–=()n", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁼⁽⁾ⁿ")
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_FRACTION = lazy(r"⸌(\d+)(?:⸍[/⁄∕]|[/⁄∕]⸍)(?:⸜(\d+)⸝|(?=\d))")
_SHIFTED = lazy(r"⸌([^⸌⸍]*)⸍|⸜([^⸜⸝]*)⸝")
_STRAY = lazy("[⸌⸍⸜⸝]")
_EXPONENT = lazy(r"[-+−–]?(?:\d+(?:[.,/]\d+)?|\d*[a-z](?:[-+−–]\d+)?)")
_NOTE_MARK = lazy(r"[\[(]?(?:[1-9]\d{0,2}(?: ?[,–-] ?\d{1,3})*|[a-z]|[*†‡§]{1,3})[\])]?")
_FLAT = lazy(r"[ao]|e|st|nd|rd|th")
_LAST_WORD = lazy(r"(?P<count>\d )?(?P<word>[^\W\d]+)$")
_NEVER_A_BASE = lazy(r"(?:[.,;:!?%”’\"»。，、；]|\b(?:19|20)\d\d|\d,\d{3}|[^\W\d]{3}\))$")
_AMOUNT = lazy(r"[$£€¥₹] ?[\d.,]*\d$")
_SIGNS = ("+", "-", "−", "–")
_CONTEXT = 24


def marked(text: str, look: Look) -> str:
    if look == "plain":
        return text
    if look == "unseen":
        return ""
    opening, closing = BRACKETS[look]
    return opening + text + closing


def settled(text: str) -> str:
    """Powers in superscript, fractions with a stroke, and no note marks."""
    if text.isascii() or not ("⸌" in text or "⸜" in text):
        return text
    text = _FRACTION.sub(_fraction, text.replace("⸍⸌", "").replace("⸝⸜", ""))
    return _STRAY.sub("", _SHIFTED.sub(_shifted, text))


def raised(before: str, text: str) -> str:
    """Raised `text`, as it reads after `before`. Where in doubt, it stays a superscript."""
    if _is_note_mark(before, text):
        return ""
    is_figures = text in _SIGNS or (any(map(str.isdigit, text)) and not any(map(str.isalpha, text)))
    is_power = before[-1:].isalnum() and _EXPONENT.fullmatch(text) and not _FLAT.fullmatch(text)
    return superscript(text) if is_figures or is_power else text


def superscript(text: str) -> str:
    shown = text.translate(_SUPERSCRIPTS)
    if not any(letter.isascii() and letter not in ", " for letter in shown):
        return shown
    return f"^{text}" if _EXPONENT.fullmatch(text) else f"^({text})"


def lowered(before: str, text: str) -> str:
    """ "CO2" is what people type and search for. Only after a figure would it change a number."""
    return text.translate(_SUBSCRIPTS) if before[-1:].isdigit() else text


def _is_note_mark(before: str, text: str) -> bool:
    if not _NOTE_MARK.fullmatch(text) or (before[-1:].isdigit() and _FLAT.fullmatch(text)):
        return False
    if text[0] in "[*†‡§" or (text[0] == "(" and text[1:-1].isdigit()):
        return bool(before.strip())
    if _AMOUNT.search(before):
        # Prices are also set with their cents raised.
        return len(text) != 2 or "." in before[-3:]
    if last := _LAST_WORD.search(before):
        length = len(last["word"])
        is_unit = length < 4 or (last["count"] and text in ("2", "3"))
        return not (is_unit or text.isalpha()) or (length > 1 and "," in text)
    return bool(_NEVER_A_BASE.search(before)) and not (text.isalpha() and before[-2:-1].isdigit())


def _fraction(found: re.Match[str]) -> str:
    """One and three quarters is not 13/4."""
    space = " " if found.string[found.start() - 1 : found.start()].isdigit() else ""
    return f"{space}{found[1]}/{found[2] or ''}"


def _shifted(found: re.Match[str]) -> str:
    before = _STRAY.sub("", found.string[max(found.start() - _CONTEXT, 0) : found.start()])
    whole = found[1] or found[2] or ""
    if not (text := whole.strip()) or len(text) > _CONTEXT:
        return whole
    return whole.replace(text, (raised if found[1] else lowered)(before, text))
