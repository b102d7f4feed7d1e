"""What every writer is given, and how long its summary should be."""

from dataclasses import dataclass, field
from functools import cached_property

from gistmill_engine.arrays import Scores
from gistmill_engine.context import Context
from gistmill_engine.finding.selection import Balance, select
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.writing.checking import Checker
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.methods import METHODS, MethodEntry
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.results import Notice

MOST_SUMMARY_WORDS = 5000
SENTENCE_WORDS = 20
# With no length given: a paragraph, which grows a little with the text.
_WORDS_FOR_EACH_SENTENCE, _FEWEST_SENTENCES, _MOST_SENTENCES = 1000, 3, 6
# A list has more lines than a paragraph has sentences.
_FEWEST_BULLETS = 5


@dataclass(frozen=True)
class Brief:
    analysis: Analysis
    # `auto`'s, turned toward any query.
    scores: Scores
    options: Options
    context: Context
    balance: Balance | None
    # Those that writing gives rise to.
    warnings: list[Notice] = field(default_factory=list)

    @property
    def method(self) -> MethodEntry:
        return METHODS[self.options.method]

    @property
    def language(self) -> str:
        """The one to write in."""
        return self.options.output_language or self.analysis.language

    @cached_property
    def size(self) -> int:
        """The text's words, less its repeats."""
        return int(self.analysis.words[self.analysis.distinct].sum())

    @cached_property
    def is_conversation(self) -> bool:
        """Whether several people speak in it."""
        blocks = (block for document in self.analysis.documents for block in document.blocks)
        return len({block.speaker for block in blocks} - {None}) > 1

    @property
    def has_length(self) -> bool:
        return bool(self.options.words or self.options.sentences or self.options.percent)

    @cached_property
    def length(self) -> Options:
        """The same length, for `auto`."""
        options = self.options
        if self.has_length:
            return Options(
                words=options.words, sentences=options.sentences, percent=options.percent
            )
        count = max(self.size // _WORDS_FOR_EACH_SENTENCE, _FEWEST_SENTENCES)
        if self.method.is_instructed and options.style == "bullets" and not options.query:
            count = max(count, min(_FEWEST_BULLETS, self.analysis.sentence_count // 2))
        return Options(sentences=min(count, _MOST_SENTENCES))

    @cached_property
    def extract(self) -> list[int]:
        """The rows that `auto` would quote."""
        return select(self.analysis, self.scores, self.length, self.balance)

    @cached_property
    def words(self) -> int:
        """About how many to write."""
        words = min(self.options.words or len(self.extract) * SENTENCE_WORDS, self.size)
        if words > MOST_SUMMARY_WORDS:
            raise GistmillError(
                "too_large",
                f"A rewritten summary has at most {MOST_SUMMARY_WORDS:,} words or "
                f"{MOST_SUMMARY_WORDS // SENTENCE_WORDS} sentences. Ask for less, or use `auto`.",
            )
        return words

    @cached_property
    def checker(self) -> Checker:
        return Checker(self.analysis, self.language, self.context, self.warnings)
