"""Mending what typesetting does to words: hyphens at line ends, ligatures and loose accents."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property

from gistmill_engine.readers.pages.lines import UNSPACED, is_unspaced

# Stands for a hyphen at a line's end until the whole document can say whether it belongs.
BREAK = "\ufffe"
BULLETS = "•◦▪▫■□●○‣⁃∙·►▶➢➤✓✔❖◆◇"

_SENTENCE_END = re.compile(r"[.!?…。！？।॥؟۔։።][\"'”’»«)\]）」』]*$")
_MARKER = re.compile(rf"[{BULLETS}\ue000-\uf8ff]|\W|\w|\(?\w{{1,3}}[.)]|\[\w+\]|\d+(?:\.\d+)+\.?")
_UNSPACED = re.compile(f"[{UNSPACED}]")
_SPACE_IN_CHINESE = re.compile("(?<=[\u3001-\u30ff\u3400-\u9fff\uff00-\uffef]) (?=[\u3001-\u9fff])")
_UNUSUAL = re.compile(
    "[\0-\x1f\x7f-\x9f\xa8\xad\xb4\xb8\u02c6-\u02dd\u0300-\u036f\u200b\u2e80-\u2fdf"
    "\ud800-\uf8ff\ufb00-\ufdff\ufe70-\ufeff\ufffd]"
)
_PRESENTATION_FORMS = re.compile("[\u2e80-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]+")
# TeX's fonts keep their ligatures at these codes, and old files do not say what they mean.
_TEX_LIGATURES = dict(
    zip("\x0b\x0c\r\x0e\x0f\x1b\x1c\x1d\x1e\x1f", ["ff", "fi", "fl", "ffi", "ffl"] * 2, strict=True)
)
_TEX_LIGATURE = re.compile("(?<=[A-Za-z])[\x0b-\x0f\x1b-\x1f]|[\x0b-\x0f\x1b-\x1f](?=[a-z\ufffe])")
_TEX_QUOTES = re.compile(r'(?<!\S)\\(\w[^"\\]{0,200})"')
_ACCENTS = dict(
    zip("¨´ˆ˜ˇ˘˚˝¸", "\u0308\u0301\u0302\u0303\u030c\u0306\u030a\u030b\u0327", strict=True)
)
_LOOSE_ACCENT = re.compile(r"([¨ˆ˜ˇ˘˚˝¸]|´(?![stdm]\b))([A-Za-zı])")
_UNPRINTABLE = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ue000-\uf8ff\ufeff\ufffd]")
_WORD_BEFORE = re.compile(r"[\w-]*$")
_WORD_AFTER = re.compile(r"\w*")
_PUNCTUATION = '.,;:!?()[]"“”‘’«»'


def ends_sentence(text: str) -> bool:
    return not text[-1:].isalnum() and bool(_SENTENCE_END.search(text, max(len(text) - 4, 0)))


def is_marker(text: str) -> bool:
    """A bullet, or the number of an item or a section."""
    return bool(_MARKER.fullmatch(text))


def word_count(text: str) -> int:
    words = text.count(" ") + 1
    if 12 * words > len(text) + 6 or text.isascii():
        return words
    return words + len(_UNSPACED.findall(text)) // 2


def run_on(before: str, after: str) -> str:
    """A line's text, with the ending that leads into the next line."""
    last = before[-1]
    if last in "-\xad‐" and len(before) > 1 and before[-2] != " ":
        return before[:-1] + (BREAK if last != "\xad" else "")
    if last in "—–/" and before[-2:-1] != " ":
        return before
    return before if is_unspaced(last) and is_unspaced(after[0]) else before + " "


def mend_characters(text: str) -> str:
    if "\\" in text:
        text = _TEX_QUOTES.sub(r"“\1”", text)
    if text.isascii() and text.isprintable():
        return text
    if " " in text and is_unspaced(text[len(text) // 2]):
        text = _SPACE_IN_CHINESE.sub("", text)
    if not _UNUSUAL.search(text):
        return text
    text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
    text = _TEX_LIGATURE.sub(lambda found: _TEX_LIGATURES[found[0]], text)
    text = _PRESENTATION_FORMS.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    text = _LOOSE_ACCENT.sub(lambda found: found[2].replace("ı", "i") + _ACCENTS[found[1]], text)
    return unicodedata.normalize("NFC", _UNPRINTABLE.sub("", text))


class Hyphens:
    """Settles each hyphen at a line's end by how the document spells the word elsewhere."""

    def __init__(self, texts: Iterable[str]) -> None:
        self._texts = list(texts)

    def settle(self, text: str) -> str:
        if BREAK not in text:
            return text
        settled, *pieces = text.split(BREAK)
        parts = [settled]
        for piece in pieces:
            parts += [self._between(*_halves(parts[-1], piece)), piece]
        return "".join(parts)

    def _between(self, first: str, second: str) -> str:
        if not (first[-1:].isalpha() and second[:1].isalpha()):
            return "-"
        stem, rest = first.rpartition("-")[2].lower(), second.lower()
        if f"{stem}-{rest}" in self._words or f"{first.lower()}-{rest}" in self._words:
            return "" if stem + rest in self._words else "-"
        if stem + rest in self._words:
            return ""
        if rest in ("and", "or", "und", "oder") and len(stem) > 3 and stem in self._words:
            return "- "
        if len(stem) == 1 or "-" in first or second[0].isupper() != first[-1].isupper():
            return "-"
        both_are_words = min(len(stem), len(rest)) > 3 and {stem, rest} <= self._words
        return "-" if both_are_words or not self._breaks_words else ""

    @cached_property
    def _words(self) -> set[str]:
        tokens: set[str] = set()
        for text in self._texts:
            tokens.update(text.split())
        return {token.strip(_PUNCTUATION).lower() for token in tokens}

    @cached_property
    def _breaks_words(self) -> bool:
        """Most word processors never break a word, so there every such hyphen is a real one."""
        halves = [word.split(BREAK, 1) for word in self._words if BREAK in word]
        broken = sum(first + second in self._words for first, second in halves)
        compound = sum(f"{first}-{second}" in self._words for first, second in halves)
        return compound < 2 or 2 * broken >= compound


def _halves(before: str, after: str) -> tuple[str, str]:
    first = _WORD_BEFORE.search(before[-40:].rpartition(" ")[2])
    second = _WORD_AFTER.match(after)
    return first[0] if first else "", second[0] if second else ""
