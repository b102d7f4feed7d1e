"""Other summarizers, set up as their own documentation shows."""

from functools import cache
from importlib import import_module
from typing import Any

from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer
from sumy.nlp.stemmers import Stemmer
from sumy.nlp.tokenizers import Tokenizer
from sumy.parsers.plaintext import PlaintextParser
from sumy.utils import get_stop_words

SUMY_METHODS = {
    "lexrank": "lex_rank.LexRankSummarizer",
    "lsa": "lsa.LsaSummarizer",
    "luhn": "luhn.LuhnSummarizer",
    "sumbasic": "sum_basic.SumBasicSummarizer",
    "textrank": "text_rank.TextRankSummarizer",
}


class _OfflineTokenizer(Tokenizer):  # type: ignore[misc]
    """sumy's own, with Punkt's default parameters in place of the ones NLTK would download."""

    def _get_sentence_tokenizer(self, language: str) -> Any:
        return PunktSentenceTokenizer()

    def _get_word_tokenizer(self, language: str) -> Any:
        return NLTKWordTokenizer()


@cache
def _sumy(method: str) -> tuple[Any, Any]:
    module, name = SUMY_METHODS[method].split(".")
    summarizer = getattr(import_module(f"sumy.summarizers.{module}"), name)(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    return summarizer, _OfflineTokenizer("english")


def sumy_summary(text: str, method: str = "luhn", sentences: Any = 3) -> list[str]:
    """`sentences` is a count, or a function that picks from the sentences ranked best first."""
    summarizer, tokenizer = _sumy(method)
    document = PlaintextParser.from_string(text, tokenizer).document
    return [str(sentence) for sentence in summarizer(document, sentences)]


def summa_summary(text: str) -> str:
    from summa.summarizer import summarize

    return str(summarize(text))
