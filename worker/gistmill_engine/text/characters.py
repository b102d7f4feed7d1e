"""The kind of each character of a text, as an array, so that no loop has to visit them."""

import sys
import unicodedata

import numpy as np
from numpy.typing import NDArray

Codes = NDArray[np.uint32]
Kinds = NDArray[np.uint8]

# Ordered, so that `kinds >= DIGIT` finds words and `kinds >= UNSPACED` the scripts that are
# written without spaces. UNSPACED itself is Thai, Lao, Khmer and Burmese.
_UNSEEN, SPACE, HYPHEN, SYMBOL, DIGIT, LETTER, CAPITAL, UNSPACED, HIRAGANA, KATAKANA, HAN = range(
    11
)

_SCRIPTS = {
    "CJK": HAN,
    "IDEOGRAPHIC": HAN,
    "HIRAGANA": HIRAGANA,
    "KATAKANA": KATAKANA,
    "KATAKANA-HIRAGANA": KATAKANA,
    **dict.fromkeys(("THAI", "LAO", "KHMER", "MYANMAR"), UNSPACED),
}
# The soft hyphen and the zero-width joiners, which stand inside words.
JOINERS = "\xad\u200c\u200d"

# Filled as characters are met: classing all of Unicode would take a second.
_KINDS = np.zeros(sys.maxunicode + 1, dtype=np.uint8)


def code_points(text: str) -> Codes:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), dtype=np.uint32)


def table_of(members: str) -> NDArray[np.bool_]:
    """Whether each code point is one of these, to `take` from with `mode="clip"`."""
    codes = code_points(members)
    return np.bincount(codes, minlength=int(codes.max()) + 2) > 0


def kinds_of(codes: Codes) -> Kinds:
    kinds = _looked_up(codes)
    if np.count_nonzero(kinds) < len(kinds):
        for code in set(codes[kinds == _UNSEEN].tolist()):
            _KINDS[code] = _kind(chr(code))
        kinds = _looked_up(codes)
    return kinds


def _looked_up(codes: Codes) -> Kinds:
    # `take` is quicker, but first copies the codes at twice their size.
    return _KINDS.take(codes) if len(codes) < 2**20 else _KINDS[codes]


def _kind(character: str) -> int:
    category = unicodedata.category(character)
    if character.isspace():
        return SPACE
    if character in "-‐‑":
        return HYPHEN
    if category == "Nd":
        return DIGIT
    name = unicodedata.name(character, "?").removeprefix("HALFWIDTH ")
    if category[0] not in "LM" or name.startswith("VARIATION"):
        return SYMBOL
    return _SCRIPTS.get(name.split()[0], CAPITAL if character.isupper() else LETTER)
