"""Whether a line of Korean ends inside a word, as it may with no hyphen to show it."""

import re
from collections import Counter
from collections.abc import Iterable

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.printed.layout.spelling import KOREAN_BREAK

_HALVES = lazy(f"(?<![가-힣])([가-힣]+){KOREAN_BREAK}(?=([가-힣]+))")
_WORD = lazy(f"(?<![가-힣{KOREAN_BREAK}])[가-힣]+(?![가-힣{KOREAN_BREAK}])")
# Particles and endings, which close a word and never stand alone.
_ENDING = lazy(
    "(?:[은는이가을를에의로와과도만고며서다요게면던한할된될인지나해여어아야]|까지|부터|보다|처럼)$"
)
_ONLY_AN_ENDING = lazy(
    "(?:[하되]?(?:[였었았했됐겠]|습니|[합됩입]니|니)?[다고며]|[하되](?:는|여|어|기|지|면|게|도록)[가-힣]?"
    "|[은는을를가의와과도]|(?:에|에서|에게|으로|로|서|까지|부터)[는도의]?|들[은이을의]?|적[인]?|적으로)"
)
_SHORT_WORDS = "그이저및등수더또한두세네각약총큰새후중것때잘안못첫될할된뒤곧즉몇온데줄뿐채"


class KoreanBreaks:
    def __init__(self, texts: Iterable[str]) -> None:
        text = " ".join(texts)
        self._words = set(_WORD.findall(text))
        self._stems = {word[:end] for word in self._words for end in range(2, 9)}
        verdicts = Counter(self._is_inside(*halves) for halves in _HALVES.findall(text))
        # Some programs break lines only between words.
        self._breaks_words = 5 * verdicts[True] >= max(verdicts[False], 1)

    def settle(self, text: str) -> str:
        return _HALVES.sub(self._joined, text).replace(KOREAN_BREAK, " ")

    def _joined(self, halves: re.Match[str]) -> str:
        is_inside = self._breaks_words and self._is_inside(halves[1], halves[2]) is not False
        return halves[1] if is_inside else halves[1] + " "

    def _is_inside(self, first: str, second: str) -> bool | None:
        """None where nothing shows."""
        if first + second[0] in self._stems or _ONLY_AN_ENDING.fullmatch(second):
            return True
        if len(first) == 1:
            return first not in _SHORT_WORDS
        return False if first in self._words or _ENDING.search(first) else None
