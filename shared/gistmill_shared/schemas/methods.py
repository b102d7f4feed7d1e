"""The one list of methods. The API reads it too, so it is not in the engine."""

from typing import TYPE_CHECKING, Literal, NamedTuple


class MethodEntry(NamedTuple):
    """Names modules of `gistmill_engine`, which are imported on first use."""

    # In `finding.methods`, with a `score(analysis, context)`.
    scorer: str
    # In `writing`, with a `write(brief)`. None: it quotes.
    writer: str | None = None
    is_english_only: bool = False
    # Its scores are the ranker's, whose judge gives boilerplate next to nothing.
    is_judged: bool = False
    # Its writer is given the whole text, and not what the scores choose.
    reads_all: bool = False
    # Its writer follows instructions, so it can also translate, make lists and word answers.
    is_instructed: bool = False


_BY_SEQ2SEQ = MethodEntry("auto", writer="seq2seq.rewrite", is_english_only=True, is_judged=True)
METHODS = {
    "auto": MethodEntry("auto", is_judged=True),
    "tfidf": MethodEntry("tfidf"),
    "corpus-tfidf": MethodEntry("corpus_tfidf", is_english_only=True),
    "frequency": MethodEntry("frequency"),
    "textrank": MethodEntry("textrank"),
    "luhn": MethodEntry("luhn"),
    "lsa": MethodEntry("lsa"),
    "lda": MethodEntry("lda"),
    "naive-bayes": MethodEntry("naive_bayes", is_english_only=True),
    "lead": MethodEntry("lead"),
    "abstractive": _BY_SEQ2SEQ._replace(reads_all=True),
    "hybrid": _BY_SEQ2SEQ,
    "written": MethodEntry("auto", writer="chat.writer", is_judged=True, is_instructed=True),
}
QUOTING_METHODS = tuple(name for name, entry in METHODS.items() if not entry.writer)

if TYPE_CHECKING:
    Method = str
else:
    Method = Literal[*METHODS]
