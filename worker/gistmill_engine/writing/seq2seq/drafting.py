"""Having the model read all of a text, and boil it down until it is of the length wanted."""

from collections.abc import Sequence
from itertools import accumulate

from gistmill_engine.models.encoders import Progress
from gistmill_engine.writing.seq2seq.model import TOKENS_IN_A_WORD, Seq2Seq
from gistmill_engine.writing.seq2seq.parts import Seam, Tokenized, cut, size_of
from gistmill_engine.writing.wording import sentences_of

# What these models write well at one go. A longer summary is a passage for each part of the text.
PASSAGE_WORDS = 60
_OVERFLOW_WORDS = 40
# Each round reads about a tenth of what the one before it read.
_SHARE_OF_A_ROUND = 0.85


def passage_count(words: int) -> int:
    return max(round(words / PASSAGE_WORDS), 1)


def draft(
    model: Seq2Seq, lines: Sequence[Tokenized], words: int, progress: Progress
) -> list[list[str]]:
    """The sentences of each passage, about `words` words in all."""
    wanted = passage_count(words)
    parts = cut(lines, wanted, model.room)
    done = 0.0

    def write(parts: list[list[Tokenized]], words: float, share: float) -> list[list[str]]:
        nonlocal done
        step = (1 - done) * share / len(parts)
        # A part with nothing to take out stays as it is.
        long = [size_of(part) > words * TOKENS_IN_A_WORD for part in parts]
        tokens = [[token for line in part for token in line.tokens] for part in parts]
        written = model.write(
            [own for own, is_long in zip(tokens, long, strict=True) if is_long], words
        )
        passages = []
        for part, is_long in zip(parts, long, strict=True):
            texts = sentences_of(*next(written)) if is_long else [line.text for line in part]
            passages.append([text for text in texts if text])
            done += step
            progress(min(done, 1))
        return passages

    def shorten(parts: list[list[Tokenized]], words: float, share: float) -> list[Tokenized]:
        return [
            Tokenized(text, model.tokens(text), Seam.SENTENCE if position else Seam.PARAGRAPH)
            for passage in write(parts, words, share)
            for position, text in enumerate(passage)
        ]

    if wanted == 1 and len(parts) == 2:
        # Shortening only the overflow saves a pass, and the model reads the rest at first hand.
        space = model.room - model.most_tokens(_OVERFLOW_WORDS)
        kept = sum(size <= space for size in accumulate(len(line.tokens) for line in lines))
        overflow = shorten(cut(lines[kept:], 1, model.room), _OVERFLOW_WORDS, 0.4)
        parts = cut([*lines[:kept], *overflow], 1, model.room)
    while len(parts) > wanted:
        parts = cut(shorten(parts, PASSAGE_WORDS, _SHARE_OF_A_ROUND), wanted, model.room)
    return write(parts, words / len(parts), 1) if parts else []
