"""Text split and counted once, for every method and extra to share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, pairwise, starmap
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gistmill_engine.arrays import Flags, Integers, Scores, matrix, runs_in
from gistmill_engine.text import characters, hesitations
from gistmill_engine.text.clauses import Clauses
from gistmill_engine.text.corpus import shipped_table
from gistmill_engine.text.language import language_of
from gistmill_engine.text.quoting import without_marks
from gistmill_engine.text.sentences import split_block
from gistmill_engine.text.tokens import Tokens, tokenize
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import BlockKind, Document

PROSE: tuple[BlockKind, ...] = ("paragraph", "item")
# Each takes about 2 kB to summarize, however short it is. Prose at the limit on text has 300,000.
MOST_SENTENCES = 1_000_000
# Steps that take many times the memory of their text go through a long one in pieces.
SENTENCES_AT_A_TIME = 4096


class Heading(NamedTuple):
    text: str
    source: int
    start: int
    # The first sentence after it. That is in a later source, or past the last, if none follows.
    row: int


class Entries(NamedTuple):
    """The cells of the sentence-by-term matrix that are not 0, by row and then by column."""

    rows: Integers
    columns: Integers
    counts: Scores
    # Row r has the entries offsets[r] to offsets[r + 1].
    offsets: Integers


@dataclass(frozen=True, eq=False)
class Analysis:
    """The candidate sentences of all the documents, in source order, one to a row.

    There is at least one. Only `matrix_of` may load SciPy, which most methods do without.
    """

    documents: Sequence[Document]
    language: str
    texts: list[str]
    sources: Integers
    starts: Integers
    ends: Integers
    # Each sentence's index into its document's blocks.
    blocks: Integers
    tokens: Tokens

    @cached_property
    def sentence_count(self) -> int:
        return len(self.texts)

    @cached_property
    def terms(self) -> list[str]:
        return self.tokens.terms

    @cached_property
    def has_messages(self) -> bool:
        """Whether some of it is mail or a chat."""
        return any(document.parts for document in self.documents)

    @cached_property
    def is_verbatim(self) -> bool:
        """Whether it is English speech that was taken down with its hesitations."""
        has_any = any(word in self.tokens.form_ids for word in hesitations.HESITATIONS)
        return has_any and self.language == "en" and hesitations.is_verbatim(self.texts)

    @cached_property
    def words(self) -> Integers:
        return np.maximum(self.tokens.word_counts(), 1)

    @cached_property
    def entries(self) -> Entries:
        tokens, width = self.tokens, max(len(self.terms), 1)
        cells = (tokens.rows * width + tokens.columns).compress(tokens.content)
        cells.sort()
        firsts, counts = runs_in(cells)
        rows, columns = np.divmod(cells[firsts], width)
        offsets = rows.searchsorted(np.arange(self.sentence_count + 1))
        return Entries(rows, columns, counts.astype(np.float64), offsets)

    def sum_by_row(self, values: NDArray[np.generic]) -> Scores:
        """Each sentence's total of a value that is given for every one of `entries`."""
        return _totals(self.entries.rows, values, self.sentence_count)

    def sum_by_term(self, values: NDArray[np.generic]) -> Scores:
        """Each term's total of a value that is given for every one of `entries`."""
        return _totals(self.entries.columns, values, len(self.terms))

    def sum_tokens(self, values: NDArray[np.generic]) -> Scores:
        """Each sentence's total of a value that is given for every token."""
        return _totals(self.tokens.rows, values, self.sentence_count)

    @cached_property
    def lengths(self) -> Scores:
        """Terms in each sentence."""
        return self.sum_by_row(self.entries.counts)

    @cached_property
    def sentence_frequency(self) -> Integers:
        """Sentences that have each term."""
        return np.bincount(self.entries.columns, minlength=len(self.terms))

    @cached_property
    def idf(self) -> Scores:
        """Each term's IDF among these sentences."""
        return np.log1p(self.sentence_count / self.sentence_frequency)

    @cached_property
    def rarity(self) -> Scores:
        """Each term's IDF in the shipped English corpus."""
        return self.tokens.of_terms(_rarity)

    @cached_property
    def weights(self) -> Scores:
        """TF-IDF for each of `entries`, scaled so that every row has length 1."""
        rows, columns, counts, _ = self.entries
        weighted = counts * self.idf[columns]
        return np.asarray(weighted / np.sqrt(self.sum_by_row(weighted * weighted))[rows])

    @cached_property
    def originals(self) -> Integers:
        """The first row that says the same as each row, whatever its case, spacing and quotes."""
        first: dict[str, int] = {}
        kinds, row_starts = self.tokens.kinds, self.tokens.row_starts

        def keys_from(row: int) -> list[str]:
            end = min(row + SENTENCES_AT_A_TIME, self.sentence_count)
            kept = kinds[row_starts[row] : row_starts[end] - 1] != characters.SPACE
            kept[row_starts[row + 1 : end] - (row_starts[row] + 1)] = True
            codes = characters.code_points("\n".join(self.texts[row:end])).compress(kept)
            text = str(codes.data, "utf-32-le", "surrogatepass").lower()
            text = text.replace("‘", "'").replace("’", "'").replace("“", '"').replace("”", '"')
            return text.split("\n")

        rows = range(0, self.sentence_count, SENTENCES_AT_A_TIME)
        keys = chain.from_iterable(map(keys_from, rows))
        return np.fromiter(map(first.setdefault, keys, range(self.sentence_count)), np.int64)

    @cached_property
    def distinct(self) -> Flags:
        """False for a sentence that repeats an earlier one."""
        return np.asarray(self.originals == np.arange(self.sentence_count))

    @cached_property
    def source_rows(self) -> list[slice]:
        """Each document's sentences, which may be none."""
        bounds = self.sources.searchsorted(np.arange(len(self.documents) + 1))
        return list(starmap(slice, pairwise(bounds.tolist())))

    @cached_property
    def headings(self) -> list[Heading]:
        headings = []
        for source, (document, rows) in enumerate(
            zip(self.documents, self.source_rows, strict=True)
        ):
            for start, end, kind, _ in document.blocks:
                if kind == "heading":
                    row = rows.start + int(self.starts[rows].searchsorted(start))
                    headings.append(Heading(document.text[start:end], source, start, row))
        return headings

    def heading_of(self, row: int) -> str | None:
        """The nearest heading or clause title above the sentence."""
        source = self.sources.item(row)
        if source not in self._clauses:
            starts = self.starts[self.source_rows[source]].tolist()
            self._clauses[source] = Clauses(self.documents[source], starts)
        return self._clauses[source].title_at(self.starts.item(row))

    @cached_property
    def _clauses(self) -> dict[int, Clauses]:
        return {}

    @cached_property
    def titles(self) -> list[str | None]:
        """Each document's own title, or else the heading that it opens with."""
        return [document.title or _opening_heading(document) for document in self.documents]

    def likeness_to(self, row: int) -> Scores:
        """Every sentence's cosine with this one."""
        entries = self.entries
        own = slice(entries.offsets[row], entries.offsets[row + 1])
        vector = np.zeros(len(self.terms))
        vector[entries.columns[own]] = self.weights[own]
        return self.sum_by_row(self.weights * vector[entries.columns])

    def likeness_to_others(self, times: NDArray[Any]) -> Scores:
        """Every sentence's total cosine with the other sentences, each counted so many `times`."""
        own = self.weights * times[self.entries.rows]
        return self.sum_by_row(self.weights * (self.sum_by_term(own)[self.entries.columns] - own))

    def columns_of(self, text: str) -> Integers:
        """The distinct terms of a title or query that some sentence has too."""
        found = map(self.tokens.term_ids.get, tokenize([text], self.language).terms)
        return np.array(sorted(column for column in found if column is not None), dtype=np.int64)

    def matrix_of(self, values: Scores) -> Any:
        """A row for each sentence and a column for each term, with a value for each entry."""
        shape = self.sentence_count, len(self.terms)
        return matrix(values, self.entries.rows, self.entries.columns, shape)


def analyse(documents: Sequence[Document], language: str | None = None) -> Analysis:
    language = language_of(documents, language)
    places = _candidates(documents, language, strict=True) or _candidates(documents, language)
    if not places:
        raise GistmillError("no_text", "There is no text to summarize, only white space.")
    return _analysis_of(documents, language, places)


def with_asides(analysis: Analysis) -> Analysis:
    """With rows for headings, table rows and the like too, which can answer a question."""
    documents, language = analysis.documents, analysis.language
    columns = (analysis.sources, analysis.blocks, analysis.starts, analysis.ends)
    places = set(zip(*(column.tolist() for column in columns), strict=True))
    places |= {
        (source, index, start, end)
        for source, document in enumerate(documents)
        for index, block in enumerate(document.blocks)
        if block.kind not in PROSE
        for start, end in split_block(document, block, language)
    }
    if len(places) == analysis.sentence_count:
        return analysis
    return _analysis_of(documents, language, sorted(places))


def _analysis_of(
    documents: Sequence[Document], language: str, places: list[tuple[int, int, int, int]]
) -> Analysis:
    texts = [
        without_marks(documents[source].text, documents[source].blocks[block], start, end)
        for source, block, start, end in places
    ]
    table = np.fromiter(chain.from_iterable(places), np.int64, 4 * len(places))
    sources, blocks, starts, ends = table.reshape(-1, 4).T.copy()
    tokens = tokenize(texts, language)
    return Analysis(documents, language, texts, sources, starts, ends, blocks, tokens)


def _candidates(
    documents: Sequence[Document], language: str, strict: bool = False
) -> list[tuple[int, int, int, int]]:
    """Source, block, start and end. If `strict`, only of prose that has a word in it."""
    places = (
        (source, index, start, end)
        for source, document in enumerate(documents)
        for index, block in enumerate(document.blocks)
        if not strict or block.kind in PROSE
        for start, end in split_block(document, block, language)
        if not strict or document.text[start].isalnum() or _has_word(document.text[start:end])
    )
    kept = list(islice(places, MOST_SENTENCES + 1))
    if len(kept) > MOST_SENTENCES:
        message = f"The text has over {MOST_SENTENCES:,} sentences or rows. Split it."
        raise GistmillError("too_large", message)
    return kept


def _rarity(words: list[str], terms: list[str]) -> Scores:
    return shipped_table().idf(terms)


def _totals(owners: Integers, values: NDArray[Any], count: int) -> Scores:
    # Of no values at all, NumPy would give integers.
    return np.bincount(owners, values, count) if len(owners) else np.zeros(count)  # type: ignore[return-value]


def _has_word(text: str) -> bool:
    return any(map(str.isalnum, text))


def _opening_heading(document: Document) -> str | None:
    if not document.blocks or document.blocks[0].kind != "heading":
        return None
    return document.text[document.blocks[0].start : document.blocks[0].end]
