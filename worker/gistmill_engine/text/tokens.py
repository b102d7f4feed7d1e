"""The words of a list of texts, in order, as flat arrays."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, count, pairwise

import numpy as np

from gistmill_engine.arrays import Flags, Integers, Scores
from gistmill_engine.text import characters
from gistmill_engine.text.characters import Codes, Kinds
from gistmill_engine.text.glossary import Fact, Glossary, glossary_of

# Thai and its neighbours, for which no dictionary is at hand.
_LETTERS_IN_AN_UNSPACED_WORD = 4
# As a string, a word takes ten times the memory that it does as a number.
_WORDS_AT_A_TIME = 50_000
_JOINERS = characters.code_points("'’" + characters.JOINERS)[:, None]


@dataclass(frozen=True)
class Tokens:
    """Every word, stop words included. Row r has the tokens offsets[r] to offsets[r + 1].

    Where a script has no spaces, a token is a short run of characters and overlaps the next.
    """

    # The rows, with a line break before, between and after them, and where each starts in that.
    text: str
    codes: Codes
    kinds: Kinds
    row_starts: Integers
    offsets: Integers
    # For each token: its place in `text`, and its index into `forms`.
    starts: Integers
    ends: Integers
    ids: Integers
    # The distinct words in lower case, and each one's index into `terms`: -1 for a stop word.
    forms: list[str]
    form_ids: dict[str, int]
    form_columns: Integers
    terms: list[str]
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
    def capitalized(self) -> Flags:
        return np.asarray(self.kinds[self.starts] == characters.CAPITAL)

    @cached_property
    def attached(self) -> Flags:
        """Whether a token follows one of its row with only white space or a hyphen between."""
        gaps = self.starts[1:] - self.ends[:-1]
        after, before = self.kinds[self.ends[:-1]], self.kinds[self.starts[1:] - 1]
        spaced = (gaps <= 2) & (after == characters.SPACE) & (before == characters.SPACE)
        attached = np.zeros(len(self.ids), dtype=bool)
        attached[1:] = (gaps <= 0) | spaced | ((gaps == 1) & (after == characters.HYPHEN))
        attached[1:] &= self.rows[1:] == self.rows[:-1]
        return attached

    @cached_property
    def repeated(self) -> Flags:
        """Whether a token says again the one before it in its row."""
        repeated = np.zeros(len(self.ids), dtype=bool)
        repeated[1:] = (self.ids[1:] == self.ids[:-1]) & (self.rows[1:] == self.rows[:-1])
        return repeated

    def are(self, words: Iterable[str]) -> Flags:
        """Whether each token is one of a few lower-case words."""
        listed = np.zeros(len(self.forms), dtype=bool)
        for word in self.form_ids.keys() & words:
            listed[self.form_ids[word]] = True
        return listed[self.ids]

    def surface(self, first: int, last: int | None = None) -> str:
        """One token as it is written, or the text from token `first` through token `last`."""
        return self.text[self.starts[first] : self.ends[first if last is None else last]]

    def word_counts(self) -> Integers:
        """Each row's length, as `count_words` measures it."""
        before = _word_starts(self.kinds).searchsorted(self.row_starts)
        return before[1:] - before[:-1]


def tokenize(texts: Sequence[str], language: str) -> Tokens:
    text = "\n".join(["", *texts, ""])
    row_starts = (np.array([0, *map(len, texts)]) + 1).cumsum()
    codes = characters.code_points(text)
    kinds = characters.kinds_of(codes)
    inside = _inside_words(codes, kinds)
    words: Iterable[str]
    if kinds.max() >= characters.UNSPACED:
        starts, ends = _unspaced_spans(codes, kinds, inside, language)
        spans = zip(starts.tolist(), ends.tolist(), strict=True)
        words = (text[start:end].lower() for start, end in spans)
    else:
        edges = (inside[1:] != inside[:-1]).nonzero()[0] + 1
        starts, ends = edges.reshape(-1, 2).T.copy()
        cuts = pairwise([*starts[::_WORDS_AT_A_TIME].tolist(), len(text)])
        words = chain.from_iterable(_words(codes[a:b], inside[a:b]) for a, b in cuts)
    form_ids, ids = _number(words)
    forms, glossary = list(form_ids), glossary_of(language)
    entries = glossary.entries_of(forms)
    terms, columns = _number(["", *map(glossary.terms.__getitem__, entries)])
    form_columns = columns[1:] - 1
    offsets = starts.searchsorted(row_starts)
    return Tokens(
        text,
        codes,
        kinds,
        row_starts,
        offsets,
        starts,
        ends,
        ids,
        forms,
        form_ids,
        form_columns,
        list(terms)[1:],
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
        end = text.find("\n", start + 10 * _WORDS_AT_A_TIME) + 1 or len(text)
        kinds = characters.kinds_of(characters.code_points(" " + text[start:end]))
        words, start = words + len(_word_starts(kinds)), end
    return words


def _words(codes: Codes, inside: Flags) -> list[str]:
    spaced = np.where(inside, codes, np.uint32(ord(" ")))
    return spaced.tobytes().decode("utf-32-le").lower().split()


def _number(words: Iterable[str]) -> tuple[dict[str, int], Integers]:
    """The distinct words as they first appear, and each word's index among them."""
    index: defaultdict[str, int] = defaultdict(count().__next__)
    ids = np.fromiter(map(index.__getitem__, words), dtype=np.int64)
    index.default_factory = None
    return index, ids


def _word_starts(kinds: Kinds) -> Integers:
    """`kinds` begins with a space."""
    before, here = kinds[:-1], kinds[1:]
    starts = (before == characters.SPACE) & (here != characters.SPACE)
    if kinds.max() >= characters.UNSPACED:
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
    mark, before, after = codes[at], kinds[at - 1], kinds[at + 1]
    stop = mark == ord(".")
    joins = (stop | (mark == ord(","))) & (before == characters.DIGIT) & (after == characters.DIGIT)
    joins |= stop & ~inside[at - 2] & ~inside[at + 2]
    joins |= (mark == _JOINERS).any(axis=0)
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
