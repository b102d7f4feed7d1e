"""Small models that read text: they give a sentence a vector, or judge a pair of texts."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from gistmill_engine.context import Context
from gistmill_engine.models.allocator import unpacked_weights
from gistmill_engine.models.hub import download
from gistmill_engine.models.store import ensure_model

Floats = NDArray[np.float32]
Pair = tuple[str, str]
# Told what share of the texts is done.
Progress = Callable[[float], None]

# With more at once, a batch no longer fits the processor's cache, and takes 30 MB more.
_BATCH_TOKENS = 256
# No token is nearly this long, so a text cut here still fills its window.
_CHARACTERS_IN_A_TOKEN = 12


class Published(NamedTuple):
    repository: str
    megabytes: int
    purpose: str
    # Tokens that it reads at once. The rest of a text is cut off.
    window: int
    # Models of one family and window share a tokenizer. XLM-R's takes 280 MB.
    family: str | None = None
    # Between a classifier's last two layers.
    activation: Callable[[Floats], Floats] = np.tanh


def _gelu(values: Floats) -> Floats:
    return np.asarray(values / 2 * (1 + np.tanh(0.7978846 * (values + 0.044715 * values**3))))


ENCODERS = {
    "minilm": Published(
        "sentence-transformers/all-MiniLM-L6-v2", 91, "likeness of English sentences", 128
    ),
    "minilm-multilingual": Published(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        480,
        "likeness of sentences in many languages",
        256,
        "xlm-r",
    ),
    "minilm-reranker": Published(
        "cross-encoder/ms-marco-MiniLM-L6-v2", 92, "questions in English", 256
    ),
    "minilm-reranker-multilingual": Published(
        "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1",
        488,
        "questions in many languages",
        256,
        "xlm-r",
    ),
    "electra-qnli": Published(
        "cross-encoder/qnli-electra-base", 439, "questions in English", 160, activation=_gelu
    ),
    "minilm-nli": Published(
        "cross-encoder/nli-MiniLM2-L6-H768", 330, "checking written sentences", 512
    ),
}


class Encoder:
    def __init__(self, folder: Path, published: Published, device: str, threads: int) -> None:
        import ctranslate2

        with unpacked_weights():
            self._model = ctranslate2.Encoder(
                str(folder), device, compute_type="int8", inter_threads=threads, intra_threads=1
            )
        self._tokenizer = _tokenizer(folder, published)
        self._threads, self._activation = threads, published.activation
        self._longest = published.window * _CHARACTERS_IN_A_TOKEN
        with np.load(folder / "head.npz") as head:
            self._head: dict[str, Floats] = dict(head)

    def vectors(self, texts: Sequence[str], progress: Progress | None = None) -> Floats:
        """One row of length 1 for each text, so that a dot product is a cosine."""
        inputs = [(text,) for text in texts]
        means = self._each(inputs, lambda states: states.mean(axis=0), progress)
        return np.array([mean / np.linalg.norm(mean) for mean in means], dtype=np.float32)

    def pair_logits(self, pairs: Sequence[Pair], progress: Progress | None = None) -> Floats:
        """One row for each pair, with a column for each of the model's labels."""

        def judge(states: Floats) -> Floats:
            return self._apply("output", self._activation(self._apply("pooler", states[0])))

        return np.array(self._each(pairs, judge, progress), dtype=np.float32)

    def _apply(self, layer: str, values: Floats) -> Floats:
        return values @ self._head[f"{layer}_weight"].T + self._head[f"{layer}_bias"]

    def _each(
        self,
        inputs: Sequence[tuple[str, ...]],
        reduce: Callable[[Floats], Floats],
        progress: Progress | None,
    ) -> list[Floats]:
        """What `reduce` makes of the last hidden states of each input's tokens."""
        from ctranslate2 import Device

        tokens = [
            self._tokenizer.encode(*(text[: self._longest] for text in texts)) for texts in inputs
        ]

        def run(batch: list[int]) -> dict[int, Floats]:
            output = self._model.forward_batch(
                [tokens[index].ids for index in batch],
                token_type_ids=[tokens[index].type_ids for index in batch],
            )
            hidden = np.asarray(output.last_hidden_state.to_device(Device.cpu))
            return {
                index: reduce(states[: len(tokens[index])])
                for index, states in zip(batch, hidden, strict=True)
            }

        results: dict[int, Floats] = {}
        # A batch to a core: cores that share one spin while they wait for each other.
        pool = ThreadPoolExecutor(self._threads)
        try:
            for done in pool.map(run, _batches([len(each) for each in tokens])):
                results |= done
                if progress:
                    progress(len(results) / len(tokens))
        finally:
            pool.shutdown(cancel_futures=True)
        return [results[index] for index in range(len(tokens))]


def load_encoder(name: str, context: Context) -> Encoder:
    """Installed on first use, and then kept loaded. Raises `missing_model`, at once if it was
    tried lately, so call it only where a job can carry on without."""
    settings = context.settings
    folder = encoder_folder(name, context, is_optional=True)
    return _loaded(folder, ENCODERS[name], settings.device, settings.cores)


def encoder_folder(name: str, context: Context, is_optional: bool = False) -> Path:
    build = partial(_build, ENCODERS[name].repository, context)
    return ensure_model(name, build, context, is_optional=is_optional)


_loaded = cache(Encoder)
_tokenizers: dict[object, Any] = {}


def _tokenizer(folder: Path, published: Published) -> Any:
    from tokenizers import Tokenizer

    key = published.family or folder, published.window
    if key not in _tokenizers:
        tokenizer: Any = Tokenizer.from_file(str(folder / "tokenizer.json"))
        # So that "[SEP]" in a user's text is only text.
        tokenizer.encode_special_tokens = True
        tokenizer.no_padding()
        tokenizer.enable_truncation(published.window)
        _tokenizers[key] = tokenizer
    return _tokenizers[key]


def _build(repository: str, context: Context, source: Path, target: Path) -> None:
    from gistmill_engine.models.encoder_conversion import FILES, convert

    download(repository, FILES, source, context)
    convert(source, target)


def _batches(lengths: list[int]) -> Iterator[list[int]]:
    """Indexes, grouped by length so that little is padding."""
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if batch and (len(batch) + 1) * lengths[index] > _BATCH_TOKENS:
            yield batch
            batch = []
        batch.append(index)
    if batch:
        yield batch
