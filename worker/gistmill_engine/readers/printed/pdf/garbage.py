"""Recognising a text layer that does not say what the page shows."""

import re
import string
import unicodedata
from functools import cache
from itertools import pairwise

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.printed.layout.lines import Line

# Fonts made before Unicode draw Hindi with Latin codes. These are its commonest words in them.
_LEGACY_HINDI = frozenset(["ds", "dh", "dk", "dks", "esa", "gS", "gSa", "vkSj", "ls", "ij", "fd"])
# No language is written mostly in these: controls, private codes, symbols and accented letters.
_MEANINGLESS = lazy("[\0-\x08\x0e-\x1f!-'*+;-@\\[-^{-\x9f\xa1-\xff\ue000-\uf8ff\ufffd]")
_INDIC_WORD = lazy(r"\S*[\u0900-\u0d7f]\S*")
_INDIC_LETTER = lazy("[\u0900-\u0d7f]")
# The scripts of India share one layout of 128 codes each, with the vowel signs at the same place.
_SCRIPT_LANGUAGES = ["hi", "bn", "pa", "gu", "or", "ta", "te", "kn", "ml"]
_VOWEL_SIGNS = "".join(
    f"{chr(base + 0x3E)}-{chr(base + 0x4C)}" for base in range(0x900, 0xD80, 0x80)
)
_MISSPELLED = lazy(
    f"^[{_VOWEL_SIGNS}\u0901-\u0903\u094d]|[\u093e-\u094d\u0902][\u093e-\u094d]"
    "|[\0-\x1f\x80-\x9f\xc0-\u036f\ue000-\uf8ff\ufffd]|[\u0900-\u0963][A-Za-z<>@^]+[\u0900-\u0963]"
)
_NOT_LETTERS = bytes(set(range(256)) - set(string.ascii_letters.encode()))
_MATHEMATICS = lazy("[=∀-⋿]")
_UNMAPPED = "[\0-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]"
_BEYOND_LATIN = "[\u0180-\u1dff\u3040-\ud7ff\ufb50-\ufefc]"
_DOUBTFUL = lazy(f"(?:{_UNMAPPED}|{_BEYOND_LATIN}){{3}}")
_ARABIC = "[\u0621-\u064a\u066e-\u06d3\ufb50-\ufdff\ufe70-\ufefc]"
_ARABIC_LETTER, _HANGUL, _HAN = map(lazy, (_ARABIC, "[가-힣]", "[一-鿿]"))
# A sign of another kind within a word, or a letter that only ever ends one.
_BROKEN_ARABIC = lazy(
    f"{_ARABIC}(?:[A-Za-z!#$%&*<=>@^\xc0-\u052f\ufffd\ue000-\uf8ff\0-\x08]{{1,2}}|ة){_ARABIC}"
)
# A page that has less garbage than this has lost only a symbol or two.
_LEAST_LOSS = 25


def is_garbage(text: str) -> bool:
    sample = text[len(text) // 4 :][:600] if len(text) > 800 else text
    return _looks_wrong(sample) and _looks_wrong(text) if sample.isascii() else _looks_wrong(text)


def language_shown(text: str) -> str | None:
    """The language of a page with a garbage text layer, where the garbage gives it away."""
    if len(letters := _INDIC_LETTER.findall(text)) > 20:
        return _SCRIPT_LANGUAGES[(ord(sorted(letters)[len(letters) // 2]) - 0x900) // 0x80]
    for language, letter in (("ko", _HANGUL), ("ar", _ARABIC_LETTER)):
        if len(letter.findall(text)) > 0.3 * len(text):
            return language
    return "hi" if _is_legacy_hindi(text) else None


def legible(lines: list[Line], text: str) -> list[Line]:
    """Without those in a font whose characters mean nothing. `text` is the whole page's."""
    if (text.isascii() and "\1" not in text and "\0" not in text) or not _DOUBTFUL.search(text):
        return lines
    lost = {
        id(line): len(line.text)
        for line in lines
        if _DOUBTFUL.search(line.text) and _is_unmapped(line.text)
    }
    return (
        [line for line in lines if id(line) not in lost]
        if sum(lost.values()) >= _LEAST_LOSS
        else lines
    )


def _is_unmapped(text: str) -> bool:
    signs = re.findall(_UNMAPPED, text)
    # A rule or a row of dots is one sign, over and over.
    is_writing = len(set(signs)) > 4 or "\0" in signs or "\ufffd" in signs
    return (is_writing and len(signs) > max(7, 0.6 * len(text))) or _is_jumbled(text)


def _is_jumbled(text: str) -> bool:
    """Under a wrong character map, letters beyond Latin come in an order that no language has."""
    # Korean is written in about a fifth of its possible syllables, and Chinese in a third of its.
    for letter, is_common, most in (
        (_HANGUL, _is_common_hangul, 0.2),
        (_HAN, _is_common_han, 0.35),
    ):
        found = letter.findall(text)
        if len(found) >= 15 and sum(map(is_common, found)) < (1 - most) * len(found):
            return True
    words = [word for word in text.split() if _DOUBTFUL.search(word)]
    if len(words) < 3 and sum(map(len, words)) < 20:
        return False
    if len(_BROKEN_ARABIC.findall(text)) > max(2, 0.1 * len(words)):
        return True
    pairs = [(a, b) for word in words for a, b in pairwise(word) if a > "\u017f" < b]
    odd = sum((a.islower() and b.isupper()) or _are_of_two_scripts(a, b) for a, b in pairs)
    return odd > max(3, 0.15 * len(pairs)) and 4 * sum(map(len, words)) > len(text)


def _are_of_two_scripts(first: str, second: str) -> bool:
    scripts = {_script(first), _script(second)}
    return len(scripts) == 2 and "" not in scripts


@cache
def _script(sign: str) -> str:
    """Empty for what goes with any script."""
    category = unicodedata.category(sign)
    if category not in ("Cn", "Ll", "Lu", "Lo"):
        return ""
    if "\u3040" <= sign <= "\u9fff" or sign >= "\uff00":
        return "EAST ASIAN"
    return unicodedata.name(sign, "NONE").partition(" ")[0].replace("HANGUL", "EAST ASIAN")


@cache
def _is_common_hangul(syllable: str) -> bool:
    return len(syllable.encode("euc_kr")) == 2


@cache
def _is_common_han(sign: str) -> bool:
    # Big5 has its rare characters after its common ones.
    is_traditional = b"" < sign.encode("big5", "ignore") < b"\xc7"
    return is_traditional or any(sign.encode(name, "ignore") for name in ("gb2312", "shift_jis"))


def _looks_wrong(text: str) -> bool:
    inked = len(text) - text.count(" ") - 2 * text.count("\n")
    if inked < 20:
        return False
    encoded = text.encode("ascii", "ignore")
    letters = encoded.translate(None, _NOT_LETTERS)
    if len(encoded) < 0.8 * len(text) and _is_jumbled(text[len(text) // 4 :][:400]):
        return True
    if len(encoded) < 0.9 * len(text) and _INDIC_LETTER.search(text):
        return _is_broken_indic(_INDIC_WORD.findall(text))
    if len(letters) < 0.7 * inked:
        odd = _MEANINGLESS.findall(text)
        if len(odd) > 0.4 * inked and (len(set(odd)) > 7 or not set(odd).isdisjoint("\0\ufffd")):
            return True
    if len(letters) < max(80, 0.5 * inked):
        return False
    # Under a wrong character map, Latin letters stand for others, and few of them are vowels.
    vowels = 1 - len(letters.translate(None, b"aeiouyAEIOUY")) / len(letters)
    if vowels < 0.22 and len(_MATHEMATICS.findall(text)) < 0.01 * inked:
        return True
    return vowels < 0.32 and _is_legacy_hindi(text)


def _is_legacy_hindi(text: str) -> bool:
    words = text.split()
    found = [word for word in words if word in _LEGACY_HINDI]
    return len(set(found)) > 2 and len(found) > 0.05 * len(words)


def _is_broken_indic(words: list[str]) -> bool:
    """Its vowel signs are out of place, its conjuncts lost, or its words cut into syllables."""
    if len(words) < 8:
        return False
    misspelled = sum(bool(_MISSPELLED.search(word)) for word in words)
    return misspelled > max(1, 0.02 * len(words)) or sum(map(len, words)) < 3.3 * len(words)
