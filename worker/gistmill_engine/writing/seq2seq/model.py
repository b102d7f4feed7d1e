"""A converted model: text to tokens, and tokens to a passage that sums them up."""

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from gistmill_engine.context import Context
from gistmill_engine.models.allocator import unpacked_weights
from gistmill_engine.writing.seq2seq.folders import rewriting_folder, unusable

TOKENS_IN_A_WORD = 4 / 3
# BART's own limits, 56 and 142 tokens, are these shares of the 60 words that it likes to write.
_LEAST, _MOST = 0.7, 1.78
_LONG_SENTENCE_TOKENS = 64
# With more at once, BART passes 1.2 GB.
_BATCH_TOKENS, _BATCH_PARTS = 2048, 4
# T5 has no tokens for these.
_PLAIN = str.maketrans("‘’“”", "''\"\"")


class Draft(NamedTuple):
    text: str
    # The model ran out of room, so the last sentence is unfinished.
    is_cut_off: bool = False


class Seq2Seq:
    def __init__(self, folder: Path, device: str, threads: int) -> None:
        from ctranslate2 import Translator
        from tokenizers import Tokenizer

        with unpacked_weights():
            self._translator = Translator(
                str(folder), device, compute_type="int8", intra_threads=threads
            )
        self._tokenizer: Any = Tokenizer.from_file(str(folder / "tokenizer.json"))
        # So that "</s>" in a user's text is only text.
        self._tokenizer.encode_special_tokens = True
        prompting = json.loads((folder / "habits.json").read_bytes())
        self._opening: list[str] = prompting["opening"]
        self._before = self._opening + (
            self.tokens(prompting["prompt"]) if prompting["prompt"] else []
        )
        # How many of a text's tokens it can read at once.
        self.room: int = prompting["window"] - len(self._before) - 1

    def tokens(self, sentence: str) -> list[str]:
        spaced = " " + " ".join(sentence.translate(_PLAIN).split())
        encoding = self._tokenizer.encode(spaced, add_special_tokens=False)
        return list(map(self._tokenizer.id_to_token, encoding.ids))

    def most_tokens(self, words: float) -> int:
        """The longest that a passage of about `words` words may run."""
        most = max(round(words * TOKENS_IN_A_WORD * _MOST), _LONG_SENTENCE_TOKENS)
        return min(most, self.room // 3)

    def write(self, parts: Sequence[list[str]], words: float) -> Iterator[Draft]:
        """A passage of about `words` words for each part."""
        size = min(max(_BATCH_TOKENS // max(map(len, parts)), 1), _BATCH_PARTS)
        most = self.most_tokens(words)
        for start in range(0, len(parts), size):
            batch = parts[start : start + size]
            # A model that is made to write more than it has read invents the rest.
            least = min(round(words * TOKENS_IN_A_WORD * _LEAST), min(map(len, batch)) // 2, most)
            for tokens in self.generate(batch, least, most):
                ids = list(map(self._tokenizer.token_to_id, tokens))
                yield Draft(self._tokenizer.decode(ids), is_cut_off=tokens[-1] != "</s>")

    def generate(self, batch: Sequence[list[str]], least: int, most: int) -> list[list[str]]:
        """Beam search, with the settings that both families publish for summaries."""
        results: list[Any] = self._translator.translate_batch(
            [[*self._before, *part, "</s>"] for part in batch],
            [self._opening] * len(batch) if self._opening else None,
            beam_size=4,
            length_penalty=2,
            no_repeat_ngram_size=3,
            disable_unk=True,
            return_end_token=True,
            max_input_length=0,
            min_decoding_length=max(least - 1, 1),
            max_decoding_length=most,
        )
        return [result.hypotheses[0] for result in results]


_load = lru_cache(maxsize=1)(Seq2Seq)


def load_model(context: Context) -> Seq2Seq:
    settings = context.settings
    folder = rewriting_folder(settings.rewriting_model, context)
    try:
        return _load(folder, settings.device, settings.cores)
    except (RuntimeError, ValueError) as error:
        raise unusable(settings.rewriting_model, f"on {settings.device}, {error}") from error
