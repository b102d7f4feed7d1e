"""What the networks are told of each term and each sentence. None of it names a word."""

import math
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gistmill_engine.arrays import Scores, probability
from gistmill_engine.finding.ranker.outline import Outline
from gistmill_engine.text import characters
from gistmill_engine.text.tokens import WORDS_AT_A_TIME

# By name. A single number holds for the whole text. Only English is ranked by `en_` features.
Features = dict[str, NDArray[Any] | float]


def of_text(outline: Outline) -> Features:
    """What tells one kind of text from another."""
    analysis = outline.analysis
    count, words = analysis.sentence_count, float(analysis.words.sum())
    sources = int(outline.source.index[-1]) + 1
    return {
        "text_size": math.log(min(max(count / sources, 5), 1500)),
        "text_spoken": float(outline.is_spoken),
        "text_sections": math.log1p(min((outline.section.index[-1] + 1) / sources - 1, 12)),
        "text_items": np.count_nonzero(outline.is_item) / count,
        "text_titled": float(np.count_nonzero(outline.in_title) > 0),
        "en_text_sentence_length": math.log(words / count),
        "en_text_numbers": np.count_nonzero(outline.numbers) / count,
        "en_text_quotes": np.count_nonzero(outline.marks["quote"]) / count,
        "en_text_brackets": np.count_nonzero(outline.marks["bracket"]) / count,
    }


def of_terms(outline: Outline) -> Features:
    analysis = outline.analysis
    tokens, size = analysis.tokens, len(analysis.terms)
    rows, by_term = analysis.entries.rows, analysis.sum_by_term
    counts, spread = outline.term_counts, analysis.sentence_frequency * 1.0
    sources = int(outline.source.index[-1]) + 1
    progress, place, marks = outline.progress, outline.source.place, outline.marks

    def total(by_row: NDArray[Any]) -> Scores:
        return by_term(by_row[rows])

    def share(by_token: NDArray[Any]) -> Scores:
        return np.bincount(owners, by_token.compress(tokens.content), size) / counts

    # The count of the commoner pair that each token is in.
    repeats = np.maximum(outline.pairs[0], 1)
    np.maximum(repeats[:-1], outline.pairs[0][1:], out=repeats[:-1])
    owners, sections = tokens.columns.compress(tokens.content), outline.section.index[rows]
    in_order, starts = outline.rows_by_term, outline.term_starts
    progress_in_order = progress[in_order]
    commoner = np.bincount(analysis.sentence_frequency)[::-1].cumsum()[::-1]
    log_spread = np.log(spread)
    return {
        "count": np.log(counts),
        "spread": log_spread,
        "spread_share": log_spread - math.log(analysis.sentence_count),
        "rank": np.log(commoner[analysis.sentence_frequency]),
        "bursts": np.log(by_term((outline.earlier < 0) | (outline.gaps > 5))),
        "sections": np.log(
            by_term(outline.new_to_source | (sections != sections[outline.earlier]))
        ),
        "first_place": np.log1p(np.minimum.reduceat(place[in_order], starts)),
        "first_progress": np.minimum.reduceat(progress_in_order, starts),
        "last_progress": np.maximum.reduceat(progress_in_order, starts),
        "mean_progress": total(progress) / spread,
        "early": np.log1p(total(4 / sources / (2 + place))),
        "opening": np.log1p(total(progress < 0.15)),
        "ending": np.log1p(total(progress > 0.88)),
        "opens_section": np.log1p(total(outline.section.place < 2)),
        "in_title": outline.in_title,
        "in_headings": outline.in_headings,
        "in_phrases": np.bincount(owners, np.log(repeats[tokens.content]), size) / counts,
        "company": total(standard(np.log(analysis.words))) / spread,
        "quoted": total(marks["quote"] > 0) / spread,
        "in_items": total(outline.is_item) / spread,
        "number": share(tokens.numeric),
        "en_bracketed": total(np.log1p(marks["bracket"])) / spread,
        "en_capitalized": share(tokens.capitalized),
        "en_letters": np.log(share(tokens.widths)),
    }


def of_sentences(outline: Outline) -> Features:
    return _of_place(outline) | _of_form(outline) | _of_content(outline)


def of_importance(outline: Outline, log_odds: Scores) -> Features:
    """From how likely each term is to be in a summary."""
    analysis, importance = outline.analysis, probability(log_odds)
    of_pairs = _importance_of_pairs(outline, importance)
    each = importance[analysis.entries.columns]
    total = analysis.sum_by_row(each)
    size = outline.token_counts + 6.0
    known = _all_standard(
        importance=total,
        density=total / size,
        mean_importance=total / (analysis.lengths + 2),
        peak_importance=analysis.sum_by_row(each * each * each) / size,
        new_importance=analysis.sum_by_row(each * outline.new_to_source) / size,
        rare_importance=analysis.sum_by_row(each * analysis.weights),
        pair_importance=of_pairs / size,
    )
    density = known["density"]
    return {
        **known,
        "density_before": _before(density, 0),
        "density_after": _after(density, 0),
        "density_nearby": nearby(density, 3),
        "density_around": nearby(density, 12),
        "density_of_section": (
            np.bincount(outline.section.index, density)[outline.section.index]
            / (outline.section.size + 1)
        ),
    }


def of_term_wording(outline: Outline, wording: Scores) -> Features:
    """From the wording of the sentences that have each term, and from how rare it is elsewhere."""
    analysis = outline.analysis
    company = analysis.sum_by_term(np.exp(2 * wording)[analysis.entries.rows])
    return {
        "en_company": np.log(company / analysis.sentence_frequency),
        "en_best_company": np.log(analysis.sum_by_term(np.exp(6 * wording)[analysis.entries.rows])),
        "en_rarity": analysis.rarity,
    }


def of_wording(wording: Scores) -> Features:
    return {"en_wording": wording, "en_wording_nearby": nearby(wording, 3)}


def nearby(values: Scores, reach: int) -> Scores:
    """A mean of the neighbours within `reach`, in which nearer ones count for more."""
    return np.correlate(values, _window(reach), "full")[reach:-reach]


@cache
def _window(reach: int) -> Scores:
    return np.asarray(np.bartlett(2 * reach + 3)[1:-1] / (reach + 1))


def _of_place(outline: Outline) -> Features:
    source, section, block = outline.source, outline.section, outline.block
    words = outline.analysis.words
    firsts = np.arange(len(words)) - source.place
    sections_after = section.index[firsts + source.size - 1] - section.index
    speakers = outline.speakers * outline.is_spoken
    spoken, speaks = np.bincount(speakers, words) / np.add.reduce(words), speakers > 0
    spoken[0] = 0
    return {
        "place": np.log1p(source.place),
        "lead": 1 / (1 + source.place),
        "progress": outline.progress,
        "words_before": np.log(outline.words_before + 20),
        "left": np.log1p(np.minimum(source.left, 100)),
        "place_in_section": np.log1p(np.minimum(section.place, 40)),
        "left_in_section": np.log1p(np.minimum(section.left, 40)),
        "first_section": section.index == section.index[firsts],
        "sections_after": np.minimum(sections_after, 3),
        "is_item": outline.is_item,
        "speaker_share": spoken[speakers],
        # Paragraphs in the written training texts say more of how they were scraped.
        "turn_length": np.log(block.size) * speaks,
        "opens_turn": outline.opens_block & speaks,
    }


def _of_form(outline: Outline) -> Features:
    analysis, marks, size = outline.analysis, outline.marks, outline.token_counts * 1.0
    tokens = analysis.tokens
    first = tokens.kinds[tokens.row_starts[:-1]]
    length = np.log(size)
    return {
        "relative_length": length + math.log(np.add.reduce(size) / size.dot(size)),
        "terms_share": standard(analysis.lengths / (size + 2)),
        "quotes": np.minimum(marks["quote"], 3),
        "opens_with_mark": first == characters.SYMBOL,
        "brackets": np.log1p(marks["bracket"]),
        "colons": np.minimum(marks["colon"], 2),
        "symbols": np.minimum(marks["symbol"] / size, 0.3),
        "numbers": outline.numbers / size,
        "question": outline.is_question,
        "en_length": length,
        "en_length_before": _before(length, 3),
        "en_length_after": _after(length, 3),
        "en_commas": marks["comma"] / size,
        "en_capitals": analysis.sum_tokens(tokens.capitalized) / size,
        "en_letters": np.minimum(analysis.sum_tokens(tokens.widths) / size, 9),
        "en_stutters": outline.stutters / size,
        "en_opens_in_lower_case": first == characters.LETTER,
        "en_full_stop": outline.closing == ord("."),
    }


def _of_content(outline: Outline) -> Features:
    analysis, progress = outline.analysis, outline.progress
    _, columns, _, offsets = analysis.entries
    by_row, likeness = analysis.sum_by_row, analysis.likeness_to_others
    terms, size = offsets[1:] - offsets[:-1] + 2.0, outline.token_counts + 6.0
    new, spread = outline.new_to_source, analysis.sentence_frequency
    repeated_pairs, repeated_runs, new_repeated_pairs = _repeats(outline)
    carried = by_row(~new & (outline.gaps == 1))
    titled = by_row(outline.in_title[columns])
    return {
        "of_title": titled / max(int(np.count_nonzero(outline.in_title)), 1),
        "title_share": titled / terms,
        "heading_share": by_row(outline.in_headings[columns]) / terms,
        "new_share": by_row(new) / terms,
        "carried_over": carried / terms,
        "carried_on": _after(carried, 0) / terms,
        "repeated_terms": (analysis.lengths + 2 - terms) / terms,
        **_all_standard(
            like_all=likeness(np.ones(len(terms))),
            like_lead=likeness(outline.source.place < 3),
            like_opening=likeness(progress < 0.15),
            like_ending=likeness(progress > 0.88),
            like_section_leads=likeness(outline.section.place < 2),
            new_and_repeated=by_row(new * np.log(spread)[columns]) / size,
            lone_share=by_row((spread == 1)[columns]) / terms,
            repeated_pairs=repeated_pairs / size,
            repeated_runs=repeated_runs / size,
            new_repeated_pairs=new_repeated_pairs / size,
        ),
    }


def _importance_of_pairs(outline: Outline, importance: Scores) -> Scores:
    by_term, columns = np.concatenate((importance, [0.25])), outline.analysis.tokens.columns
    each = np.log1p(outline.pairs[0])
    for start in range(1, len(each), WORDS_AT_A_TIME):
        by_token = by_term[columns[start - 1 : start + WORDS_AT_A_TIME]]
        each[start : start + WORDS_AT_A_TIME] *= by_token[1:] * by_token[:-1]
    return outline.analysis.sum_tokens(each)


def _repeats(outline: Outline) -> tuple[Scores, Scores, Scores]:
    """The log of pairs' counts in each sentence: of all, of two running, and of first uses."""
    (counts, is_first), total = outline.pairs, outline.analysis.sum_tokens
    repeats = np.log(np.maximum(counts, 1))
    of_all, of_first = total(repeats), total(repeats * is_first)
    np.minimum(repeats[1:], repeats[:-1], out=repeats[1:])
    return of_all, total(repeats), of_first


def _before(values: Scores, at_the_start: float) -> Scores:
    moved = np.empty(len(values))
    moved[0], moved[1:] = at_the_start, values[:-1]
    return moved


def _after(values: Scores, at_the_end: float) -> Scores:
    return _before(values[::-1], at_the_end)[::-1]


def _all_standard(**features: Scores) -> dict[str, Scores]:
    """Together, since a call costs NumPy more than a short text's sums do."""
    return dict(zip(features, standard(np.array(list(features.values()))), strict=True))


def standard(values: NDArray[Any]) -> Scores:
    """In standard deviations from this text's mean, so that texts of every size compare.

    Of a table, each row by itself.
    """
    count = values.shape[-1]
    centred = values.T - np.add.reduce(values, -1) / count
    deviations = (np.vecdot(centred.T, centred.T) / count) ** 0.5
    centred /= deviations + 1e-6
    return np.asarray(centred).T
