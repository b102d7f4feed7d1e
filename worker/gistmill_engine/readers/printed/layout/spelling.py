"""Mending what typesetting does to words: breaks at line ends, ligatures and loose accents."""

import unicodedata

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.printed.layout.lines import UNSPACED_LETTER, is_unspaced
from gistmill_engine.text.blocks import ends_sentence

# Stands for a hyphen at a line's end until the whole document can say whether it belongs.
BREAK = "\ufffe"
# Stands for the end of a Korean line, which may or may not be the end of a word.
KOREAN_BREAK = "\ufdd1"
# Stands for a glyph inside a word whose meaning the file does not record: nearly always a ligature.
UNKNOWN = "\uffff"
BULLETS = "•◦▪▫■□●○‣⁃∙·►▶➢➤✓✔❖◆◇"

_MARKER = lazy(rf"[{BULLETS}\ue000-\uf8ff]|\W|\w|\(?\w{{1,3}}[.)]|\[\w+\]|\d+(?:\.\d+)+\.?")
_SPACE_IN_CHINESE = lazy(
    "(?<=[\u3001-\u30ff\u3400-\u9fff\uff00-\uffef]) (?=[\u3001-\u9fff\uff00-\uffef])"
)
_UNUSUAL = lazy(
    "[\0-\x1f\x7f-\x9f\xa8\xad\xb4\xb8\u02c6-\u02dd\u0300-\u036f\u200b↵Ɵ\u2e80-\u2fdf"
    "\ud800-\uf8ff\ufb00-\ufdff\ufe70-\ufeff\ufffd]"
)
_PRESENTATION_FORMS = lazy("[\u2e80-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]+")
# TeX's fonts keep their ligatures at these codes, and old files do not say what they mean.
_TEX_LIGATURES = dict(
    zip("\x0b\x0c\r\x0e\x0f\x1b\x1c\x1d\x1e\x1f", ["ff", "fi", "fl", "ffi", "ffl"] * 2, strict=True)
)
_TEX_LIGATURE = lazy("(?<=[A-Za-z])[\x0b-\x0f\x1b-\x1f]|[\x0b-\x0f\x1b-\x1f](?=[a-z\ufffe])")
_UNKNOWN_LIGATURE = lazy("[\0-\x08↵Ɵ\ue000-\uf8ff\ufffd](?:(?<=[a-z].)|(?=[a-z]{2}))")
_TEX_QUOTES = lazy(r'(?<!\S)\\(\w[^"\\]{0,200})"')
_ACCENTS = dict(
    zip("¨´ˆ˜ˇ˘˚˝¸", "\u0308\u0301\u0302\u0303\u030c\u0306\u030a\u030b\u0327", strict=True)
)
_LOOSE_ACCENT = lazy(r"([¨ˆ˜ˇ˘˚˝¸]|´(?![stdm]\b))([A-Za-zı])")
_LOOSE_GRAVE = lazy(r"(?<=[A-Za-z])`([aeiou])|(?<= )`(a)(?= )")
_UNPRINTABLE = lazy("[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ue000-\uf8ff\ufeff\ufffd]")
_NOT_PROSE = lazy(r"[\d=+<>|{}^_×±−∀-⋿←-⇿⟨⟩Α-ω](?![Α-ωά-ώ])")
_MATHEMATICS = lazy(r"[=<>{}∀-⋿←-⇿]")
_LONG_WORD = lazy(r"[^\W\d]{3,}|[\u0900-\u1fff\u3000-\ud7af]+")


def is_marker(text: str) -> bool:
    """A bullet, or the number of an item or a section."""
    return bool(_MARKER.fullmatch(text))


def is_formula(text: str) -> bool:
    """Or a row of figures: either way, little of it is words."""
    sample = text if len(text) < 240 else text[:80] + text[-160:]
    if len(sample) > 60 and not _NOT_PROSE.search(sample):
        return False
    share = sum(map(len, _LONG_WORD.findall(sample))) / len(sample)
    if _MATHEMATICS.search(sample):
        return share < 0.45
    return share < (0.2 if ends_sentence(text) else 0.4)


def word_count(text: str) -> int:
    words = text.count(" ") + 1
    if 12 * words > len(text) + 6 or text.isascii():
        return words
    return words + len(UNSPACED_LETTER.findall(text)) // 2


def run_on(before: str, after: str) -> str:
    """A line's text, with the ending that leads into the next line."""
    last = before[-1]
    if last in "-\xad‐" and len(before) > 1 and before[-2] not in " -":
        return before[:-1] + (BREAK if last != "\xad" else "")
    if last in "—–/-" and before.rstrip(last)[-1:] not in " ":
        return before
    if "가" <= last <= "힣" and "가" <= after[0] <= "힣":
        return before + KOREAN_BREAK
    return before if is_unspaced(last) and is_unspaced(after[0]) else before + " "


def closed_up(text: str) -> str:
    """Without the spaces that justifying, or Tesseract, puts between Chinese characters."""
    return _SPACE_IN_CHINESE.sub("", text)


def mend_characters(text: str) -> str:
    if "\\" in text:
        text = _TEX_QUOTES.sub(r"“\1”", text)
    if "`" in text:
        text = _LOOSE_GRAVE.sub("\\1\\2\u0300", text)
    if text.isascii() and text.isprintable():
        return text
    if "。" in text:
        text = closed_up(text)
    if not _UNUSUAL.search(text):
        return text
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    text = _TEX_LIGATURE.sub(lambda found: _TEX_LIGATURES[found[0]], text)
    text = _UNKNOWN_LIGATURE.sub(UNKNOWN, text)
    text = _PRESENTATION_FORMS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = _LOOSE_ACCENT.sub(lambda found: found[2].replace("ı", "i") + _ACCENTS[found[1]], text)
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("", text))
