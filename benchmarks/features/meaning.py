"""Questions, themes and written summaries, done the usual way with the same models as ours."""

import os
import re
import sys
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from benchmarks.features.readers import CORES, delimited
from benchmarks.peers import packages_of

QUESTION = "What did the police say?"
_CANDIDATES, _THEMES = 30, 10
# What fits a window of 4,096 tokens with room for the reply.
_CHUNK_WORDS, _REPLY_TOKENS = 1800, 256


@cache
def _library() -> Any:
    sys.path.insert(0, packages_of(Path(os.environ["PEER_TRANSFORMERS"])))
    import_module("torch").set_num_threads(CORES)
    return import_module("sentence_transformers")


@cache
def _encoder() -> Any:
    return _library().SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")


@cache
def _reranker() -> Any:
    return _library().CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2")


def answers(file: Path, questions: Sequence[str]) -> str:
    """Retrieve and rerank."""
    sentences = re.split(r"(?<=[.?!])\s+", file.read_text())
    asked, known = _encoder().encode(questions), _encoder().encode(sentences)
    found = _library().util.semantic_search(asked, known, top_k=_CANDIDATES)
    best = []
    for question, hits in zip(questions, found, strict=True):
        nearest = [sentences[hit["corpus_id"]] for hit in hits]
        best.append(nearest[_reranker().rank(question, nearest)[0]["corpus_id"]])
    return "\n".join(best)


def themes(file: Path) -> str:
    """k-means on sentence vectors. It is told how many themes to find, and titles none."""
    vectors = _encoder().encode(delimited(file).splitlines())
    means = import_module("sklearn.cluster").KMeans(min(_THEMES, len(vectors)), random_state=0)
    return str(means.fit_predict(vectors))


@cache
def _language_model() -> Any:
    import xllamacpp

    own = xllamacpp.CommonParams()
    own.model.path, own.n_ctx, own.n_parallel = os.environ["PEER_LANGUAGE_MODEL"], 4096, 1
    own.cpuparams.n_threads = own.cpuparams_batch.n_threads = CORES
    own.hostnames, own.verbosity = ["127.0.0.1"], -1
    return own, xllamacpp.Server(own)


def map_reduce(file: Path) -> str:
    def summary(words: Sequence[str]) -> list[str]:
        task = f"Write a concise summary of the following:\n\n{' '.join(words)}\n\nSummary:"
        request = {"messages": [{"role": "user", "content": task}], "temperature": 0}
        reply = _language_model()[1].handle_chat_completions(
            request | {"max_tokens": _REPLY_TOKENS}
        )
        return str(reply["choices"][0]["message"]["content"]).split()

    words = file.read_text().split()
    starts = range(0, len(words), _CHUNK_WORDS)
    notes = [word for at in starts for word in summary(words[at : at + _CHUNK_WORDS])]
    return " ".join(summary(notes) if len(starts) > 1 else notes)
