"""How close a summary is to its references."""

import math
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from types import SimpleNamespace

import regex
from nltk.stem.porter import PorterStemmer
from nltk.translate.bleu_score import SmoothingFunction, sentence_bleu
from rouge_score.rouge_scorer import RougeScorer
from rouge_score.tokenize import tokenize as rouge_tokens

METRICS = ("ROUGE-1", "ROUGE-2", "ROUGE-L", "BLEU", "Cosine")

_ROUGES = ["rouge1", "rouge2", "rougeL"]
# Scripts without spaces are compared a character at a time.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_WORD = regex.compile(rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+")
_STEMMER = SimpleNamespace(stem=lru_cache(maxsize=200_000)(PorterStemmer().stem))


def _tokens(text: str, language: str) -> list[str]:
    """rouge-score's own tokens suit English only: it drops every letter outside a to z."""
    return list(rouge_tokens(text, _STEMMER) if language == "en" else _WORD.findall(text.lower()))


def measure(summary: str, references: Sequence[str], language: str) -> list[float]:
    """Each of METRICS, from 0 to 100. Against several references, the best match counts."""
    tokenizer = SimpleNamespace(tokenize=lambda text: _tokens(text, language))
    rouge = RougeScorer(_ROUGES, tokenizer=tokenizer).score_multi(references, summary)
    written, wanted = _tokens(summary, language), [_tokens(text, language) for text in references]
    bleu = sentence_bleu(wanted, written, smoothing_function=SmoothingFunction().method1)
    cosine = max(_cosine(Counter(written), Counter(tokens)) for tokens in wanted)
    return [100.0 * value for value in (*(rouge[name].fmeasure for name in _ROUGES), bleu, cosine)]


def _cosine(one: Counter[str], other: Counter[str]) -> float:
    shared = sum(count * other[token] for token, count in one.items())
    return shared and shared / math.hypot(*one.values()) / math.hypot(*other.values())


def best_sentences(sentences: Sequence[str], reference: str, language: str) -> set[int]:
    """The best extract: sentences added greedily while its words and word pairs match better.

    This is the usual oracle of extractive summarization (Nallapati, Zhai and Zhou 2017).
    """

    def grams(text: str) -> tuple[set[object], set[object]]:
        tokens = _tokens(text, language)
        return set(tokens), set(pairwise(tokens))

    wanted, offered = grams(reference), [grams(sentence) for sentence in sentences]
    held: tuple[set[object], set[object]] = set(), set()

    def match_with(row: int) -> float:
        joined = (have | more for have, more in zip(held, offered[row], strict=True))
        pairs = zip(joined, wanted, strict=True)
        return sum(len(have & want) / (len(have) + len(want) or 1) for have, want in pairs)

    best: set[int] = set()
    match = 0.0
    while offered and match_with(row := max(range(len(offered)), key=match_with)) > match:
        match = match_with(row)
        held = held[0] | offered[row][0], held[1] | offered[row][1]
        best.add(row)
    return best
