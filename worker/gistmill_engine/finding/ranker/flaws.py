"""What a reader would wince at in a summary, though overlap with a reference does not show it."""

import re

import numpy as np

from gistmill_engine.arrays import Flags, Scores
from gistmill_engine.finding.ranker.outline import Outline
from gistmill_engine.patterns import lazy
from gistmill_engine.text import characters
from gistmill_engine.text.blocks import ends_sentence
from gistmill_engine.text.stop_words import FILLERS

# Each is tried only on the sentences that have one of the words before it.
_FURNITURE = {
    "click scroll subscribe newsletter cookies javascript advertisement": (
        r"\bclick (?:here|through|on the)|scroll down|subscribe (?:to|now|for)|our newsletter"
        r"|(?:we|site) uses? cookies|enable javascript|^advertisement"
    ),
    "follow sign read watch share": (
        r"^\W*(?:follow (?:us|me|@|.{0,40} on (?:twitter|facebook|instagram))|sign up"
        r"|read (?:more|also|the full)|watch\b.*»|(?:read|watch):|share this)"
    ),
    "contributed copyright reserved permission licensed editor's editor’s": (
        r"contributed to this|^copyright\b|rights reserved|(?:used|reprinted) with permission"
        r"|permission to make digital|is licensed under|^editor.s note"
    ),
    "photo photograph image images file credit pictured caption reuters ap afp press": (
        r"^\W*(?:file|photo(?:graph)?|image|credit|caption|pictured)(?: by\b| ?[:-])|getty images"
        r"|\bfile photo|\((?:ap photo|photo|pictured|image)\b|image (?:caption|copyright)"
        r"|\((?:reuters|ap|afp|associated press)[^)]*\)$|^in this [^.]{0,40}photo"
    ),
    "figure fig table section sections organized organised": (
        r"^(?:figure|fig\.|table) ?\d|^(?:in |finally, (?:in )?)?section \d+(?:\.\d+)?,? (?!of\b)"
        r"|is organi[sz]ed as follows"
    ),
    "http https www doi proceedings pp arxiv isbn": (
        r"https?://|\bwww\.|\bdoi[:.]|^in proceedings of|\bpp\. ?\d|arxiv(?::| preprint)|\bisbn\b"
    ),
    "thank thanks grateful grant": (
        r"\b(?:like|wish) to thank|^(?:we )?thank\b|\bwe are grateful"
        r"|supported (?:in part )?by .*grant"
    ),
    "confidential intended error": (
        r"^\W*(?:this (?:e-?mail|message)\b.{0,60}confidential|if you are not the intended"
        r"|if you (?:have )?received this .{0,20}in error)"
    ),
    "striking redesignating": r"\bby (?:striking|redesignating)\b",
}
_FURNITURE_PATTERNS = {
    word: pattern for words, pattern in _FURNITURE.items() for word in words.split()
}
# All that follows one of these headings is back matter, if this share of the text comes before it.
_APPENDIX = lazy(
    r"(?:[\dIVX]+\.? )?(?:appendi(?:x|ces)|annex|addendum|(?:exhibit|schedule) [A-Z]"
    r"|acknowledge?ments?$|end of (?:the )?(?:terms|agreement|document))\b",
    re.IGNORECASE,
)
_MAIN_TEXT = 0.7
# By code point.
_CODE = np.array([0.5 * (chr(code) in "<>{}|\\=") for code in range(128)])


def flaws(outline: Outline) -> Scores:
    """What to take off each sentence's rank. The ranks of a text lie about 1 from their mean."""
    analysis = outline.analysis
    tokens, size = analysis.tokens, outline.token_counts
    first = tokens.kinds[tokens.row_starts[:-1]]
    ended = outline.closing == ord(".")
    ended[~ended] = [ends_sentence(analysis.texts[row]) for row in np.flatnonzero(~ended).tolist()]
    cost = (
        # A missing full stop or capital marks a fragment only in a text that usually has them.
        0.8 * (~ended & _usual(ended))
        + 0.8 * ((first == characters.LETTER) & _usual(first == characters.CAPITAL))
        + 0.4 * np.maximum(6 - size, 0)
        + 0.5 * (analysis.lengths < 3)
        + 0.3 * outline.is_question
        + 3 * (outline.closing == ord(":"))
        + 0.3 * (outline.marks["quote"] % 2)
        + 1.5 * (outline.marks["symbol"] > 0.12 * size + 1)
        + 1.5 * np.minimum(_signs_of_code(outline), 2)
        + 1.5 * (outline.numbers > 0.3 * size + 1)
    )
    appended = np.zeros(len(cost), dtype=bool)
    if analysis.language == "en":
        hesitations = analysis.sum_tokens(tokens.are(FILLERS)) + outline.stutters
        cost += 2.5 * _is_furniture(outline) + np.minimum(3 * hesitations / size, 1)
        for heading in analysis.headings:
            if _APPENDIX.match(heading.text):
                rows = analysis.source_rows[heading.source]
                is_late = heading.row - rows.start > _MAIN_TEXT * (rows.stop - rows.start)
                appended[heading.row : rows.stop] |= is_late
    return np.asarray(cost + 5 * appended)


def _signs_of_code(outline: Outline) -> Scores:
    """Those of markup and of quoted email too."""
    rows, codes = outline.symbols
    signs = _CODE.take(codes, mode="clip")
    return np.asarray(np.bincount(rows, signs, outline.analysis.sentence_count))


def _usual(flags: Flags) -> bool:
    return bool(3 * np.count_nonzero(flags) > len(flags))


def _is_furniture(outline: Outline) -> Flags:
    """Captions, credits, references, calls to click, and signposts to other parts of the text."""
    analysis = outline.analysis
    tokens = analysis.tokens
    found = np.zeros(analysis.sentence_count, dtype=bool)
    suspects = tokens.are(_FURNITURE_PATTERNS)
    for row, form in zip(
        tokens.rows[suspects].tolist(), tokens.ids[suspects].tolist(), strict=True
    ):
        if re.search(_FURNITURE_PATTERNS[tokens.forms[form]], analysis.texts[row].lower()):
            found[row] = True
    return found
