"""The words of a list of texts, in order, as flat arrays."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, pairwise

import numpy as np
from numpy.typing import NDArray

from gistmill_engine.arrays import Flags, Integers, Scores
from gistmill_engine.text import characters
from gistmill_engine.text.characters import Codes, Kinds
from gistmill_engine.text.glossary import Fact, Glossary, glossary_of

Indexes = NDArray[np.signedinteger]

# Thai and its neighbours, for which no dictionary is at hand.
_LETTERS_IN_AN_UNSPACED_WORD = 4
# As a string, a word takes ten times the memory that it does as a number.
WORDS_AT_A_TIME = 50_000
_JOINERS = characters.table_of("'’" + characters.JOINERS)
# The marks that bind a compound as a hyphen does, in AC/DC, Node.js and max_size.
_BINDERS = characters.table_of("-/.&_@")


@dataclass(frozen=True)
class Tokens:
    """Every word, stop words included. Row r has the tokens offsets[r] to offsets[r + 1].

    Where a script has no spaces, a token is a short run of characters and overlaps the next.
    """

    texts: Sequence[str]
    # The kind of each character of these once `joined`, and where each row starts in that.
    kinds: Kinds
    row_starts: Integers
    offsets: Integers
    # Where the symbols are in it, and their code points.
    symbol_places: Integers
    symbols: Codes
    # For each token: its place in it, its index into `forms`, and if it follows a binding mark.
    starts: Indexes
    ends: Indexes
    ids: Indexes
    after_binder: Flags
    # The distinct words in lower case, and each one's index into `terms`: -1 for a stop word.
    forms: list[str]
    form_ids: dict[str, int]
    form_columns: Integers
    terms: list[str]
    term_ids: dict[str, int]
    # Where each of `forms` is in `glossary`.
    glossary: Glossary
    form_entries: Integers

    def of_forms(self, fact: Fact) -> Scores:
        return self.glossary.values(fact, self.form_entries)

    def of_terms(self, fact: Fact) -> Scores:
        """Of a fact that is the same for all the forms of a term."""
        values = np.empty(len(self.terms) + 1)
        values[self.form_columns] = self.of_forms(fact)
        return values[:-1]

    @cached_property
    def sizes(self) -> Integers:
        """The tokens in each row."""
        return self.offsets[1:] - self.offsets[:-1]

    @cached_property
    def rows(self) -> Integers:
        """Each token's row."""
        return np.arange(len(self.sizes)).repeat(self.sizes)

    @cached_property
    def columns(self) -> Integers:
        """Each token's index into `terms`, or -1 for a stop word."""
        return self.form_columns[self.ids]

    @cached_property
    def content(self) -> Flags:
        """False for a stop word."""
        return self.columns >= 0

    @cached_property
    def capitalized(self) -> Flags:
        return np.asarray(self.kinds[self.starts] == characters.CAPITAL)

    @cached_property
    def numeric(self) -> Flags:
        return np.asarray(self.kinds[self.starts] == characters.DIGIT)

    @property
    def widths(self) -> Indexes:
        """Each token's characters."""
        return self.ends - self.starts

    @cached_property
    def follows(self) -> Flags:
        """Whether a token has another before it in its row."""
        follows = np.zeros(len(self.ids), dtype=bool)
        np.equal(self.rows[1:], self.rows[:-1], out=follows[1:])
        return follows

    @cached_property
    def attached(self) -> Flags:
        """Whether a token follows one of its row with only white space or a hyphen between."""
        ends, starts = self.ends[:-1], self.starts[1:]
        gaps, after, before = starts - ends, self.kinds[ends], self.kinds[starts - 1]
        spaced = (gaps <= 2) & (after == characters.SPACE) & (before == characters.SPACE)
        attached = self.follows.copy()
        attached[1:] &= spaced | (gaps <= (after == characters.HYPHEN))
        return attached

    @cached_property
    def repeated(self) -> Flags:
        """Whether a token says again the one before it in its row."""
        repeated = self.follows.copy()
        repeated[1:] &= self.ids[1:] == self.ids[:-1]
        return repeated

    def are(self, words: Iterable[str]) -> Flags:
        """Whether each token is one of a few lower-case words."""
        listed = np.zeros(len(self.forms), dtype=bool)
        for word in filter(self.form_ids.__contains__, words):
            listed[self.form_ids[word]] = True
        return listed[self.ids]

    def surface(self, first: int, last: int | None = None) -> str:
        """One token as it is written, or the text from token `first` through `last` of its row."""
        row = self.rows.item(first)
        at, end = self.row_starts.item(row), self.ends.item(first if last is None else last)
        return self.texts[row][self.starts.item(first) - at : end - at]

    def word_counts(self) -> Integers:
        """Each row's length, as `count_words` measures it."""
        before = _word_starts(self.kinds).searchsorted(self.row_starts)
        return before[1:] - before[:-1]


def joined(texts: Sequence[str]) -> str:
    """With a line break before, between and after them."""
    return "\n".join(["", *texts, ""])


def tokenize(texts: Sequence[str], language: str) -> Tokens:
    text = joined(texts)
    row_starts = (np.array([0, *map(len, texts)]) + 1).cumsum()
    codes = characters.code_points(text)
    kinds = characters.kinds_of(codes)
    inside = _inside_words(codes, kinds)
    words: Iterable[str]
    if _has_unspaced(kinds):
        starts, ends = _unspaced_spans(codes, kinds, inside, language)
        spans = zip(starts.tolist(), ends.tolist(), strict=True)
        words = (text[start:end].lower() for start, end in spans)
    else:
        edges = (inside[1:] != inside[:-1]).nonzero()[0]
        edges += 1
        starts, ends = edges[::2], edges[1::2]
        cuts = pairwise([*starts[::WORDS_AT_A_TIME].tolist(), len(text)])
        words = chain.from_iterable(_words(codes[a:b], inside[a:b]) for a, b in cuts)
    form_ids, ids = _number(words, {})
    forms, glossary = list(form_ids), glossary_of(language)
    entries = glossary.entries_of(forms)
    term_ids, form_columns = _number(map(glossary.terms.__getitem__, entries), {"": -1})
    del term_ids[""]
    symbol_places = (kinds == characters.SYMBOL).nonzero()[0]
    # The narrower kind halves the memory of a long text, but is slower to index with.
    kind = np.int32 if len(ids) > WORDS_AT_A_TIME else np.int64
    return Tokens(
        texts,
        kinds,
        row_starts,
        starts.searchsorted(row_starts),
        symbol_places,
        codes[symbol_places],
        starts.astype(kind),
        ends.astype(kind),
        ids.astype(kind),
        _BINDERS.take(codes[starts - 1], mode="clip"),
        forms,
        form_ids,
        form_columns,
        list(term_ids),
        term_ids,
        glossary,
        np.fromiter(entries, np.int64, len(entries)),
    )


def terms_of(text: str, language: str) -> list[str]:
    """The terms of a title, a query or any other text, in order."""
    tokens = tokenize([text], language)
    return [tokens.terms[column] for column in tokens.columns.tolist() if column >= 0]


def count_words(text: str) -> int:
    """As a word processor counts: what spaces separate, and each Chinese or Japanese character."""
    words = start = 0
    while start < len(text):
        end = text.find("\n", start + 10 * WORDS_AT_A_TIME) + 1 or len(text)
        kinds = characters.kinds_of(characters.code_points(" " + text[start:end]))
        words, start = words + len(_word_starts(kinds)), end
    return words


def _words(codes: Codes, inside: Flags) -> list[str]:
    spaced = codes * inside
    return str(np.maximum(spaced, ord(" "), out=spaced).data, "utf-32-le").lower().split()


def _number(words: Iterable[str], given: dict[str, int]) -> tuple[dict[str, int], Integers]:
    """The distinct words as they first appear, and each word's index among those not `given`."""
    index = defaultdict(count().__next__, given)
    ids = np.fromiter(map(index.__getitem__, words), dtype=np.int64)
    index.default_factory = None
    return index, ids


def _has_unspaced(kinds: Kinds) -> bool:
    return bool(kinds[kinds.argmax()] >= characters.UNSPACED)


def _word_starts(kinds: Kinds) -> Integers:
    """`kinds` begins with a space."""
    before, here = kinds[:-1], kinds[1:]
    starts = (before == characters.SPACE) & (here != characters.SPACE)
    if _has_unspaced(kinds):
        starts |= (here > characters.UNSPACED) | (
            (before >= characters.UNSPACED)
            & (here >= characters.DIGIT)
            & (here < characters.UNSPACED)
        )
        letters = np.flatnonzero(here == characters.UNSPACED)
        starts[letters[_LETTERS_IN_AN_UNSPACED_WORD::_LETTERS_IN_AN_UNSPACED_WORD]] = True
    return np.asarray(starts.nonzero()[0] + 1)


def _inside_words(codes: Codes, kinds: Kinds) -> Flags:
    """Letters and digits, and the marks that keep don't, 3.14, 1,000 and U.S whole."""
    inside = kinds >= characters.DIGIT
    at = ((kinds[1:-1] == characters.SYMBOL) & inside[:-2] & inside[2:]).nonzero()[0] + 1
    if len(at):
        mark, before, after = codes[at], kinds[at - 1], kinds[at + 1]
        stop, in_a_number = mark == ord("."), np.maximum(before, after) == characters.DIGIT
        joins = ((stop | (mark == ord(","))) & in_a_number) | _JOINERS.take(mark, mode="clip")
        joins |= stop > (inside[at - 2] | inside[at + 2])
        inside[at[joins]] = True
    return inside


def _unspaced_spans(
    codes: Codes, kinds: Kinds, inside: Flags, language: str
) -> tuple[Integers, Integers]:
    """Splits where the script changes, then Han into overlapping pairs and Thai into fours."""
    script = np.where(kinds >= characters.UNSPACED, kinds, inside)
    if language == "zh":
        # A pair that straddles a particle is never a word.
        particles = characters.code_points("的了是在和也都就与及或把被这那")
        script[np.isin(codes, particles)] = characters.HAN + 1
    edges = np.flatnonzero(script[1:] != script[:-1]) + 1
    runs = script[edges[:-1]] > 0
    starts, lengths = edges[:-1][runs], np.diff(edges)[runs]
    widths = np.select(
        [script[starts] == characters.HAN, script[starts] == characters.UNSPACED],
        [2, _LETTERS_IN_AN_UNSPACED_WORD],
        np.where(script[starts] > characters.HAN, 1, lengths),
    ).clip(max=lengths)
    pieces = lengths - widths + 1
    starts = np.repeat(starts - (np.cumsum(pieces) - pieces), pieces) + np.arange(pieces.sum())
    return starts, starts + np.repeat(widths, pieces)
