"""What a pile of reviews, tickets or messages is about, and how often."""

from collections import Counter
from collections.abc import Sequence
from statistics import fmean

import numpy as np

from gistmill_engine.arrays import Integers, Scores
from gistmill_engine.context import Context
from gistmill_engine.insights.likeness import Likeness, unit
from gistmill_engine.insights.polarity import positivity, tone_of
from gistmill_engine.insights.themes.grouping import MOST_GROUPS, group, totals_of
from gistmill_engine.insights.themes.members import Piece, pieces_of, plain
from gistmill_engine.insights.themes.titles import titles_of
from gistmill_engine.models.encoders import Floats
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.places import sentence_at
from gistmill_shared.schemas.results import Member, Sentence, Theme, Tone

# Themes are found in this many texts. Each of the rest joins the nearest.
_SAMPLE = 2000
_QUICK_WORDS = 5000
# A member's least cosine with the others of its theme, by meaning and by words.
_FITS = {True: 0.27, False: 0.08}
_SMALLEST_SHARE = 0.005
# How many members of a theme are read for its title and sentiment, and for its quotes.
_READ, _QUOTABLE = 300, 12
_QUOTES = 3
_REPEATS = 0.9


def find_themes(analysis: Analysis, likeness: Likeness, context: Context) -> list[Theme]:
    if analysis.words.sum() > _QUICK_WORDS:
        context.go_slow()
    pieces = pieces_of(analysis)
    copies = Counter(piece.text for piece in pieces if any(map(str.isalpha, piece.text)))
    if copies.total() < 2:
        return []
    distinct = list(copies)
    # Shuffled, so that the first few of any theme are a fair sample of it.
    texts = [distinct[index] for index in np.random.default_rng(0).permutation(len(distinct))]
    centres, groups, fits = _assigned(texts, copies, analysis.language, likeness, context)
    groups[fits < _FITS[likeness.is_by_meaning]] = -1
    group_of = dict(zip(texts, groups.tolist(), strict=True))
    fit_of = dict(zip(texts, fits.tolist(), strict=True))
    members: list[list[Piece]] = [[] for _ in centres]
    for piece in pieces:
        if (number := group_of.get(piece.text, -1)) >= 0:
            members[number].append(piece)
    largest = sorted(range(len(centres)), key=lambda number: -len(members[number]))[:MOST_GROUPS]
    kept = [each for each in largest if len(members[each]) >= max(2, _SMALLEST_SHARE * len(pieces))]
    samples = [[texts[at] for at in np.flatnonzero(groups == each)[:_READ]] for each in kept]
    tones = [_tone(each, copies) if analysis.language == "en" else None for each in samples]
    titles = titles_of(samples, centres[kept], tones, analysis.language, likeness)
    themes = []
    for number, tone, title in zip(kept, tones, titles, strict=True):
        own = members[number]
        typical = sorted({each.text: each for each in own}.values(), key=lambda p: -fit_of[p.text])
        quotes = _quotes(analysis, typical[:_QUOTABLE], centres[number], likeness)
        themes.append(
            Theme(
                title=title or quotes[0].line[:60],
                count=len(own),
                share=round(len(own) / len(pieces), 4),
                sentiment=tone,
                sentences=quotes,
                members=[
                    Member(source=each.source, start=each.start, end=each.end) for each in own
                ],
            )
        )
    return themes


def _tone(texts: Sequence[str], copies: Counter[str]) -> Tone:
    return tone_of(fmean(map(positivity, texts), [copies[text] for text in texts]))


def _alike(likeness: Likeness, language: str) -> float:
    """The cosine of texts on one theme. The multilingual model finds all texts more alike."""
    if not likeness.is_by_meaning:
        return 0.08
    return 0.33 if language == "en" else 0.41


def _assigned(
    texts: Sequence[str], copies: Counter[str], language: str, likeness: Likeness, context: Context
) -> tuple[Floats, Integers, Scores]:
    """The groups' centres, and each text's group and its cosine with the rest of that group."""

    def batch(first: int) -> Floats:
        some = texts[first : first + _SAMPLE]
        return likeness.vectors(
            some,
            lambda done: context.progress("summarizing", (first + done * len(some)) / len(texts)),
        )

    sample = batch(0)
    groups = [group(sample, _alike(likeness, language))]
    weights = np.array([min(copies[text], 3) for text in texts[:_SAMPLE]], np.float32)
    totals = totals_of(sample * weights[:, None], groups[0])
    centres = unit(totals)
    fits = [(sample * unit(totals[groups[0]] - sample)).sum(axis=1)]
    for first in range(_SAMPLE, len(texts), _SAMPLE):
        cosines = batch(first) @ centres.T
        groups.append(cosines.argmax(axis=1))
        fits.append(cosines.max(axis=1))
    return centres, np.concatenate(groups), np.concatenate(fits).astype(np.float64)


def _quotes(
    analysis: Analysis, typical: Sequence[Piece], centre: Floats, likeness: Likeness
) -> list[Sentence]:
    """The sentences nearest the centre, from different members and in different words."""
    owners = {row: piece for piece in typical for row in piece.rows[:_QUOTABLE]}
    rows = list(owners)
    vectors = likeness.vectors([plain(analysis.texts[row]) for row in rows])
    cosines = vectors @ centre
    # A sentence of a word or two tells a reader no more than the title does.
    merit = cosines - 0.04 * (6 - analysis.words[rows]).clip(0)
    chosen: list[int] = []
    for at in np.argsort(-merit, kind="stable").tolist():
        is_new = all(
            owners[rows[at]] != owners[rows[other]] and vectors[at] @ vectors[other] < _REPEATS
            for other in chosen
        )
        if is_new and len(chosen) < _QUOTES:
            chosen.append(at)
    return [sentence_at(analysis, rows[at], min(max(cosines[at], 0), 1)) for at in chosen]
