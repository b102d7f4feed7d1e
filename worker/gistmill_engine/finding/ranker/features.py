"""What the networks are told of each term and each sentence. None of it names a word."""

import math
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gistmill_engine.arrays import Scores, probability
from gistmill_engine.finding.ranker.outline import Outline
from gistmill_engine.text import characters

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
        "text_titled": float(outline.in_title.any()),
        "en_text_sentence_length": math.log(words / count),
        "en_text_numbers": np.count_nonzero(outline.numbers) / count,
        "en_text_quotes": np.count_nonzero(outline.marks["quote"]) / count,
        "en_text_brackets": np.count_nonzero(outline.marks["bracket"]) / count,
    }


def of_terms(outline: Outline) -> Features:
    analysis = outline.analysis
    tokens, size = analysis.tokens, len(analysis.terms)
    rows = analysis.entries.rows
    counts, spread = outline.term_counts, analysis.sentence_frequency
    sources = int(outline.source.index[-1]) + 1

    def mean(by_row: NDArray[Any]) -> Scores:
        return analysis.sum_by_term(by_row[rows]) / spread

    def most(by_entry: NDArray[Any]) -> Scores:
        return np.asarray(np.maximum.reduceat(by_entry[outline.by_term], outline.term_starts))

    def share(by_token: NDArray[Any]) -> Scores:
        return np.asarray(np.bincount(owners, by_token, size + 1)[1:] / counts)

    owners, progress, place = tokens.columns + 1, outline.progress[rows], outline.source.place[rows]
    sections = outline.section.index[rows]
    far = (outline.earlier < 0) | (rows - rows[outline.earlier] > 5)
    repeated = np.log(np.maximum(outline.pairs[1], 1))
    repeated[:-1] = np.maximum(repeated[:-1], repeated[1:])
    commoner = np.bincount(spread)[::-1].cumsum()[::-1]
    return {
        "count": np.log(counts),
        "spread": np.log(spread),
        "spread_share": np.log(spread / analysis.sentence_count),
        "rank": np.log(commoner[spread]),
        "bursts": np.log(analysis.sum_by_term(far)),
        "sections": np.log(
            analysis.sum_by_term(outline.new_to_source | (sections != sections[outline.earlier]))
        ),
        "first_place": np.log1p(-most(-1.0 * place)),
        "first_progress": -most(-progress),
        "last_progress": most(progress),
        "mean_progress": analysis.sum_by_term(progress) / spread,
        "early": np.log1p(analysis.sum_by_term(4 / (2 + place)) / sources),
        "opening": np.log1p(analysis.sum_by_term(progress < 0.15)),
        "ending": np.log1p(analysis.sum_by_term(progress > 0.88)),
        "opens_section": np.log1p(analysis.sum_by_term(outline.section.place[rows] < 2)),
        "in_title": outline.in_title,
        "in_headings": outline.in_headings,
        "in_phrases": share(repeated),
        "company": mean(standard(np.log(analysis.words))),
        "quoted": mean(outline.marks["quote"] > 0),
        "in_items": mean(outline.is_item),
        "number": share(tokens.kinds[tokens.starts] == characters.DIGIT),
        "en_bracketed": mean(np.log1p(outline.marks["bracket"])),
        "en_capitalized": share(tokens.capitalized),
        "en_letters": np.log(share(tokens.ends - tokens.starts)),
    }


def of_sentences(outline: Outline) -> Features:
    return _of_place(outline) | _of_form(outline) | _of_content(outline)


def of_importance(outline: Outline, log_odds: Scores) -> Features:
    """From how likely each term is to be in a summary."""
    analysis, importance = outline.analysis, probability(log_odds)
    each = importance[analysis.entries.columns]
    total = analysis.sum_by_row(each)
    by_token = np.concatenate((importance, [0.25]))[analysis.tokens.columns]
    in_pairs = np.zeros(len(by_token))
    in_pairs[1:] = by_token[1:] * by_token[:-1]
    in_pairs *= np.log1p(outline.pairs[1])
    size = outline.token_counts + 6
    density = standard(total / size)
    return {
        "importance": standard(total),
        "density": density,
        "mean_importance": standard(total / (analysis.lengths + 2)),
        "peak_importance": standard(analysis.sum_by_row(each * each * each) / size),
        "new_importance": standard(analysis.sum_by_row(each * outline.new_to_source) / size),
        "rare_importance": standard(analysis.sum_by_row(each * analysis.weights)),
        "pair_importance": standard(analysis.sum_tokens(in_pairs) / size),
        "density_before": np.concatenate(([0], density[:-1])),
        "density_after": np.concatenate((density[1:], [0])),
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
    sections_before = section.index - section.index[np.arange(len(words)) - source.place]
    sections_after = section.index[np.arange(len(words)) + source.left] - section.index
    speakers = outline.speakers * outline.is_spoken
    spoken = np.bincount(speakers, words) / words.sum()
    spoken[0] = 0
    return {
        "place": np.log1p(source.place),
        "lead": 1 / (1 + source.place),
        "progress": outline.progress,
        "words_before": np.log(outline.words_before + 20),
        "left": np.log1p(np.minimum(source.left, 100)),
        "place_in_section": np.log1p(np.minimum(section.place, 40)),
        "left_in_section": np.log1p(np.minimum(section.left, 40)),
        "first_section": sections_before == 0,
        "sections_after": np.minimum(sections_after, 3),
        "is_item": outline.is_item,
        "speaker_share": spoken[speakers],
        # Paragraphs in the written training texts say more of how they were scraped.
        "turn_length": np.log(block.size) * (speakers > 0),
        "opens_turn": (block.place == 0) & (speakers > 0),
    }


def _of_form(outline: Outline) -> Features:
    analysis, marks, size = outline.analysis, outline.marks, outline.token_counts
    tokens = analysis.tokens
    first = tokens.row_starts[:-1]
    length = np.log(size)
    return {
        "relative_length": np.log(size * size.sum() / (size @ size)),
        "terms_share": standard(analysis.lengths / (size + 2)),
        "quotes": np.minimum(marks["quote"], 3),
        "opens_with_mark": tokens.kinds[first] == characters.SYMBOL,
        "brackets": np.log1p(marks["bracket"]),
        "colons": np.minimum(marks["colon"], 2),
        "symbols": np.minimum(marks["symbol"] / size, 0.3),
        "numbers": outline.numbers / size,
        "question": outline.is_question,
        "en_length": length,
        "en_length_before": np.concatenate(([3], length[:-1])),
        "en_length_after": np.concatenate((length[1:], [3])),
        "en_commas": marks["comma"] / size,
        "en_capitals": analysis.sum_tokens(tokens.capitalized) / size,
        "en_letters": np.minimum(analysis.sum_tokens(tokens.ends - tokens.starts) / size, 9),
        "en_stutters": outline.stutters / size,
        "en_opens_in_lower_case": tokens.kinds[first] == characters.LETTER,
        "en_full_stop": outline.closing == ord("."),
    }


def _of_content(outline: Outline) -> Features:
    analysis = outline.analysis
    rows, columns, _, offsets = analysis.entries
    by_row = analysis.sum_by_row
    terms, size = offsets[1:] - offsets[:-1] + 2, outline.token_counts + 6

    def likeness(to: NDArray[Any]) -> Scores:
        return standard(analysis.likeness_to_others(to))

    new, spread = outline.new_to_source, analysis.sentence_frequency[columns]
    _, pair_counts, first_pairs = outline.pairs
    repeats = np.log(np.maximum(pair_counts, 1))
    in_runs = np.zeros(len(repeats))
    in_runs[1:] = np.minimum(repeats[1:], repeats[:-1])
    carried = by_row(~new & (rows - rows[outline.earlier] == 1))
    titled = by_row(outline.in_title[columns])
    return {
        "like_all": likeness(np.ones(len(terms))),
        "like_lead": likeness(outline.source.place < 3),
        "like_opening": likeness(outline.progress < 0.15),
        "like_ending": likeness(outline.progress > 0.88),
        "like_section_leads": likeness(outline.section.place < 2),
        "of_title": titled / max(outline.in_title.sum(), 1),
        "title_share": titled / terms,
        "heading_share": by_row(outline.in_headings[columns]) / terms,
        "new_share": by_row(new) / terms,
        "new_and_repeated": standard(by_row(new * np.log(spread)) / size),
        "lone_share": standard(by_row(spread == 1) / terms),
        "carried_over": carried / terms,
        "carried_on": np.concatenate((carried[1:], [0])) / terms,
        "repeated_terms": (analysis.lengths + 2 - terms) / terms,
        "repeated_pairs": standard(analysis.sum_tokens(repeats) / size),
        "repeated_runs": standard(analysis.sum_tokens(in_runs) / size),
        "new_repeated_pairs": standard(analysis.sum_tokens(repeats * first_pairs) / size),
    }


def standard(values: NDArray[Any]) -> Scores:
    """In standard deviations from this text's mean, so that texts of every size compare."""
    centred: Scores = values - np.add.reduce(values) / len(values)
    return centred / (math.sqrt(centred.dot(centred) / len(values)) + 1e-6)
