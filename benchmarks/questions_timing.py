"""Times questions in this process, for benchmarks.questions. A peer's interpreter runs it too."""

import json
import re
import resource
import sys
import time
from collections.abc import Callable
from importlib import import_module
from pathlib import Path

Ask = Callable[[str, str], object]

_QUESTIONS = (
    "Who are their main rivals?",
    "How much cash do they have?",
    "Did any customers leave?",
    "When will the new product ship?",
    "Why did margins change?",
)


def _ours() -> Ask:
    import gistmill

    return lambda text, question: gistmill.summarize(text, questions=[question])


def _peer() -> Ask:
    """The usual retrieve and rerank, with our encoder, our reranker and as many candidates."""
    library = import_module("sentence_transformers")
    encoder = library.SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2")
    reranker = library.CrossEncoder("cross-encoder/ms-marco-MiniLM-L6-v2")
    vectors = {}

    def ask(text: str, question: str) -> object:
        sentences = re.split(r"(?<=[.?!])\s+", text)
        if text not in vectors:
            vectors[text] = encoder.encode(sentences)
        [hits] = library.util.semantic_search(encoder.encode(question), vectors[text], top_k=30)
        return reranker.rank(question, [sentences[hit["corpus_id"]] for hit in hits])

    return ask


def main() -> None:
    name, file = sys.argv[1:]
    text = Path(file).read_text(encoding="utf-8")
    ask = _ours() if name == "gistmill" else _peer()
    ask(text, _QUESTIONS[0])
    cold = time.process_time()
    for question in _QUESTIONS[1:]:
        ask(text, question)
    later = time.process_time()
    # Not the same text, so that nothing kept of it is used.
    ask(f"{text} Thank you.", _QUESTIONS[0])
    warm = time.process_time() - later
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6
    print(json.dumps([cold, warm, (later - cold) / len(_QUESTIONS[1:]), peak]))


if __name__ == "__main__":
    main()
