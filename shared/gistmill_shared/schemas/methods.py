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
    "abstractive": MethodEntry(
        "auto", writer="seq2seq.rewrite", is_english_only=True, is_judged=True
    ),
    "hybrid": MethodEntry("auto", writer="seq2seq.rewrite", is_english_only=True, is_judged=True),
    "written": MethodEntry("auto", writer="chat.writer", is_judged=True),
}
QUOTING_METHODS = tuple(name for name, entry in METHODS.items() if not entry.writer)

if TYPE_CHECKING:
    Method = str
else:
    Method = Literal[*METHODS]
