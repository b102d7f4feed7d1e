"""Recognising a text layer that does not say what the page shows."""

import re
import string

# Fonts made before Unicode draw Hindi with Latin codes. These are its commonest words in them.
_LEGACY_HINDI = frozenset(["ds", "dh", "dk", "dks", "esa", "gS", "gSa", "vkSj", "ls", "ij", "fd"])
# No language is written mostly in these: controls, private codes, symbols and accented letters.
_MEANINGLESS = re.compile("[\0-\x08\x0e-\x1f!-'*+;-@\\[-^{-\x9f\xa1-\xff\ue000-\uf8ff\ufffd]")
_INDIC_WORD = re.compile(r"\S*[\u0900-\u0d7f]\S*")
_INDIC_LETTER = re.compile("[\u0900-\u0d7f]")
# The scripts of India share one layout of 128 codes each, with the vowel signs at the same place.
_SCRIPT_LANGUAGES = ["hi", "bn", "pa", "gu", "or", "ta", "te", "kn", "ml"]
_VOWEL_SIGNS = "".join(
    f"{chr(base + 0x3E)}-{chr(base + 0x4C)}" for base in range(0x900, 0xD80, 0x80)
)
_MISSPELLED = re.compile(
    f"^[{_VOWEL_SIGNS}\u0901-\u0903\u094d]|[\u093e-\u094d\u0902][\u093e-\u094d]"
    "|[\0-\x1f\x80-\x9f\xc0-\u036f\ue000-\uf8ff\ufffd]|[\u0900-\u0963][A-Za-z<>@^]+[\u0900-\u0963]"
)
_NOT_LETTERS = bytes(set(range(256)) - set(string.ascii_letters.encode()))
_MATHEMATICS = re.compile("[=∀-⋿]")


def is_garbage(text: str) -> bool:
    sample = text[len(text) // 4 :][:600] if len(text) > 800 else text
    return _looks_wrong(sample) and _looks_wrong(text) if sample.isascii() else _looks_wrong(text)


def language_shown(text: str) -> str | None:
    """The language of a page with a garbage text layer, where the garbage gives it away."""
    if len(letters := _INDIC_LETTER.findall(text)) > 20:
        return _SCRIPT_LANGUAGES[(ord(sorted(letters)[len(letters) // 2]) - 0x900) // 0x80]
    return "hi" if _is_legacy_hindi(text) else None


def _looks_wrong(text: str) -> bool:
    inked = len(text) - text.count(" ") - 2 * text.count("\n")
    if inked < 20:
        return False
    encoded = text.encode("ascii", "ignore")
    letters = encoded.translate(None, _NOT_LETTERS)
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
