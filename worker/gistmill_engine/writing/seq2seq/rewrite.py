"""The methods `abstractive` and `hybrid`: what the model reads, and what is kept of its words."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from gistmill_engine.finding.selection import select
from gistmill_engine.models.allocator import reusing_memory
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.language import language_of
from gistmill_engine.writing.brief import Brief
from gistmill_engine.writing.claims import Claim, quoted, spoken, unchanged
from gistmill_engine.writing.fitting import fit, made_up
from gistmill_engine.writing.seq2seq.drafting import draft, passage_count
from gistmill_engine.writing.seq2seq.model import TOKENS_IN_A_WORD, Seq2Seq, load_model
from gistmill_engine.writing.seq2seq.parts import Seam, Tokenized, size_of
from gistmill_engine.writing.wording import Capitals, closed
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.support import check_language

# About 50,000 words, or three minutes of BART on one core.
MOST_CHARACTERS = 300_000
_FEWEST_WORDS = 50
# The least that `hybrid` reads for each word that it writes.
_READ_FOR_EACH_WORD = 3


def write(brief: Brief) -> list[Claim]:
    analysis, options, context = brief.analysis, brief.options, brief.context
    if len(analysis.documents) > 1:
        for document in analysis.documents:
            check_language(options, language_of([document], options.language))
    rows = np.flatnonzero(analysis.distinct).tolist()
    is_short = brief.size < _FEWEST_WORDS
    if _is_all(brief.length, brief.size, len(rows)) or (is_short and not brief.has_length):
        return unchanged(analysis, rows)
    if is_short or len(brief.extract) == len(rows):
        return unchanged(analysis, brief.extract)
    if brief.method.reads_all:
        _check_size(analysis, rows)
    words = brief.words

    context.go_slow()
    with reusing_memory(context):
        model, checker = load_model(context), brief.checker
        progress = partial(context.progress, "summarizing")
        progress(0)
        if not brief.method.reads_all:
            rows = _worth_reading(brief, model, words)
        lines = tokenized(analysis, rows, model)
        written = draft(model, lines, words, progress)
    misread = {row for row, line in zip(rows, lines, strict=True) if "<unk>" in line.tokens}
    check = checker.against(rows, misread)
    capitals = Capitals(analysis.texts[row] for row in rows)
    passages = [
        [claim for text in passage if (claim := check(capitals.restore(text)))]
        for passage in written
    ]
    if options.query and not any(rows[0] in claim.rows for own in passages for claim in own):
        # The model, which never saw the query, left out the best answer to it.
        passages.insert(0, [quoted(analysis, rows[0])])
    # Whom a pronoun stands for is known only once the sentences before it have been chosen.
    claims: list[Claim] = []
    for claim in fit(brief, passages, brief.scores if options.query else None):
        claims.append(checker.following(claims, claim))
    claims = fit(brief, [[claim] for claim in claims])
    return claims if options.words and claims else made_up(brief, claims, partial(quoted, analysis))


def _is_all(length: Options, words: int, sentences: int) -> bool:
    whole = words if length.words else sentences if length.sentences else 100
    return (length.words or length.sentences or length.percent or 0) >= whole


def _check_size(analysis: Analysis, rows: Sequence[int]) -> None:
    if sum(len(analysis.texts[row]) for row in rows) > MOST_CHARACTERS:
        raise GistmillError(
            "too_large",
            f"`abstractive` reads up to {MOST_CHARACTERS:,} characters, and this text has more. "
            "Use `hybrid`, which takes text of any length.",
        )


def _worth_reading(brief: Brief, model: Seq2Seq, words: int) -> list[int]:
    """What `auto` would choose to fill the window."""
    analysis, scores, options, balance = brief.analysis, brief.scores, brief.options, brief.balance
    budget = words * _READ_FOR_EACH_WORD
    # The model knows nothing of a query, of balance or of what matters in a conversation, so it
    # is left less of a choice.
    if not (options.query or balance or brief.is_conversation):
        budget = max(budget, int(model.room / TOKENS_IN_A_WORD))
    room = model.room * passage_count(words)
    while True:
        rows = select(analysis, scores, Options(words=budget), balance)
        size = size_of(tokenized(analysis, rows, model))
        if size <= room or len(rows) == 1:
            # It favours what it reads first.
            return sorted(rows, key=lambda row: -scores[row]) if options.query else rows
        budget = max(min(budget, int(analysis.words[rows].sum())) * room // size, 1)


def tokenized(analysis: Analysis, rows: Sequence[int], model: Seq2Seq) -> list[Tokenized]:
    sections = np.searchsorted([heading.row for heading in analysis.headings], rows, side="right")
    seams = np.full(len(rows), Seam.SENTENCE)
    for seam, owners in (
        (Seam.PARAGRAPH, analysis.blocks[rows]),
        (Seam.SECTION, sections),
        (Seam.SOURCE, analysis.sources[rows]),
    ):
        seams[1:][np.diff(owners) != 0] = seam
    texts = [closed(spoken(analysis, row)) for row in rows]
    return [
        Tokenized(text, model.tokens(text), Seam(seam))
        for text, seam in zip(texts, seams, strict=True)
    ]
