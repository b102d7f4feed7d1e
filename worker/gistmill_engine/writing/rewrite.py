"""The methods `abstractive` and `hybrid`: what the model reads, and what is kept of its words."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from gistmill_engine.arrays import Scores
from gistmill_engine.context import Context
from gistmill_engine.finding.selection import Balance, select
from gistmill_engine.models.allocator import reusing_memory
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.language import language_of
from gistmill_engine.writing.drafting import draft, passage_count
from gistmill_engine.writing.evidence import Claim, Evidence, quoted
from gistmill_engine.writing.fitting import fit
from gistmill_engine.writing.parts import Seam, Tokenized, size_of
from gistmill_engine.writing.seq2seq import TOKENS_IN_A_WORD, Seq2Seq, load_model
from gistmill_engine.writing.wording import Capitals, closed
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.results import Generated, unwrapped
from gistmill_shared.schemas.support import check_language

# About 50,000 words, or three minutes of BART on one core.
MOST_CHARACTERS = 300_000
MOST_SUMMARY_WORDS = 5000
_FEWEST_WORDS = 50
_SENTENCE_WORDS = 20
# With no length given: a paragraph, which grows a little with the text.
_WORDS_FOR_EACH_SENTENCE, _FEWEST_SENTENCES, _MOST_SENTENCES = 1000, 3, 6
# The least that `hybrid` reads for each word that it writes.
_READ_FOR_EACH_WORD = 3


def write(
    analysis: Analysis,
    scores: Scores,
    options: Options,
    context: Context,
    balance: Balance | None = None,
) -> tuple[list[int], list[Generated]]:
    """The supporting rows in source order, and the summary's sentences. Scores are `auto`'s."""
    if len(analysis.documents) > 1:
        for document in analysis.documents:
            check_language(options, language_of([document], options.language))
    claims = _claims(analysis, scores, options, context, balance)
    rows = sorted({row for claim in claims for row in claim.rows})
    index = {row: position for position, row in enumerate(rows)}
    return rows, [
        Generated(text=text, support=sorted(map(index.__getitem__, own)), unsupported=unsupported)
        for text, own, unsupported in claims
    ]


def _claims(
    analysis: Analysis, scores: Scores, options: Options, context: Context, balance: Balance | None
) -> list[Claim]:
    everything = np.flatnonzero(analysis.distinct).tolist()
    size = int(analysis.words[everything].sum())
    length = _length(options, size)
    whole = size if length.words else len(everything) if length.sentences else 100
    if (length.words or length.sentences or length.percent or 0) >= whole:
        return _unchanged(analysis, everything)
    extract = select(analysis, scores, length, balance)
    if size < _FEWEST_WORDS or len(extract) == len(everything):
        return _unchanged(analysis, extract)
    words = options.words or len(extract) * _SENTENCE_WORDS
    _check_size(analysis, everything if options.method == "abstractive" else [], words)

    context.go_slow()
    with reusing_memory(context):
        model = load_model(context)
        progress = partial(context.progress, "summarizing")
        progress(0)
        rows = everything
        if options.method == "hybrid":
            rows = _worth_reading(analysis, scores, options, balance, model, words)
        lines = _lines(analysis, rows, model)
        written = draft(model, lines, words, progress)
    misread = {row for row, line in zip(rows, lines, strict=True) if "<unk>" in line.tokens}
    evidence = Evidence(analysis, rows, misread)
    capitals = Capitals(analysis.texts[row] for row in rows)
    passages = [
        [claim for text in passage if (claim := evidence.check(capitals.restore(text)))]
        for passage in written
    ]
    relevance = scores if options.query else None
    if options.query and not any(rows[0] in claim.rows for own in passages for claim in own):
        # The model, which never saw the query, left out the best answer to it.
        passages.insert(0, [quoted(analysis, rows[0])])
    claims = fit(passages, options.words or len(extract), bool(options.words), relevance)
    if options.words:
        return claims or [quoted(analysis, row) for row in extract]
    return _made_up_to(len(extract), claims, analysis, scores, extract)


def _unchanged(analysis: Analysis, rows: Sequence[int]) -> list[Claim]:
    return [Claim(unwrapped(analysis.texts[row]), [row], []) for row in rows]


def _length(options: Options, size: int) -> Options:
    """The same length, for `auto`."""
    if options.words or options.sentences or options.percent:
        return Options(words=options.words, sentences=options.sentences, percent=options.percent)
    if size < _FEWEST_WORDS:
        return Options(percent=100)
    count = size // _WORDS_FOR_EACH_SENTENCE
    return Options(sentences=min(max(count, _FEWEST_SENTENCES), _MOST_SENTENCES))


def _check_size(analysis: Analysis, rows: Sequence[int], words: int) -> None:
    if sum(len(analysis.texts[row]) for row in rows) > MOST_CHARACTERS:
        raise GistmillError(
            "too_large",
            f"`abstractive` reads up to {MOST_CHARACTERS:,} characters, and this text has more. "
            "Use `hybrid`, which takes text of any length.",
        )
    if words > MOST_SUMMARY_WORDS:
        raise GistmillError(
            "too_large",
            f"A rewritten summary has at most {MOST_SUMMARY_WORDS:,} words or "
            f"{MOST_SUMMARY_WORDS // _SENTENCE_WORDS} sentences. Ask for less, or use `auto`.",
        )


def _worth_reading(
    analysis: Analysis,
    scores: Scores,
    options: Options,
    balance: Balance | None,
    model: Seq2Seq,
    words: int,
) -> list[int]:
    """What `auto` would choose to fill the window."""
    budget = words * _READ_FOR_EACH_WORD
    # The model knows nothing of a query or of balance, so it is left less of a choice.
    if not (options.query or balance):
        budget = max(budget, int(model.room / TOKENS_IN_A_WORD))
    room = model.room * passage_count(words)
    while True:
        rows = select(analysis, scores, Options(words=budget), balance)
        size = size_of(_lines(analysis, rows, model))
        if size <= room or len(rows) == 1:
            # It favours what it reads first.
            return sorted(rows, key=lambda row: -scores[row]) if options.query else rows
        budget = max(min(budget, int(analysis.words[rows].sum())) * room // size, 1)


def _lines(analysis: Analysis, rows: Sequence[int], model: Seq2Seq) -> list[Tokenized]:
    sections = np.searchsorted([heading.row for heading in analysis.headings], rows, side="right")
    seams = np.full(len(rows), Seam.SENTENCE)
    for seam, owners in (
        (Seam.PARAGRAPH, analysis.blocks[rows]),
        (Seam.SECTION, sections),
        (Seam.SOURCE, analysis.sources[rows]),
    ):
        seams[1:][np.diff(owners) != 0] = seam
    texts = [closed(analysis.texts[row]) for row in rows]
    return [
        Tokenized(text, model.tokens(text), Seam(seam))
        for text, seam in zip(texts, seams, strict=True)
    ]


def _made_up_to(
    count: int, claims: list[Claim], analysis: Analysis, scores: Scores, extract: list[int]
) -> list[Claim]:
    """Where the model wrote too few sentences, the best of `auto`'s that say something else."""
    used = {row for claim in claims for row in claim.rows}
    told = {claim.rows[0] for claim in claims}
    claims = list(claims)
    spare = sorted(set(extract) - told, key=lambda row: (row in used, -scores[row], row))
    for row in spare[: count - len(claims)]:
        later = (at for at, claim in enumerate(claims) if at and claim.rows[0] > row)
        claims.insert(next(later, len(claims)), quoted(analysis, row))
    return claims
