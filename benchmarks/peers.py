"""Other tools, set up as their own documentation shows.

Each is imported when it is called, so that a peer's cold start and memory are its own.
"""

import os
import subprocess
import sys
import sysconfig
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

SUMY_METHODS = {
    "lexrank": "lex_rank.LexRankSummarizer",
    "lsa": "lsa.LsaSummarizer",
    "luhn": "luhn.LuhnSummarizer",
    "sumbasic": "sum_basic.SumBasicSummarizer",
    "textrank": "text_rank.TextRankSummarizer",
}


@cache
def _sumy(method: str) -> tuple[Any, Any]:
    # NLTK loads these wherever it finds them, which triples its start. sumy needs neither.
    hidden = [name for name in ("scipy", "sklearn") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(hidden))  # type: ignore[arg-type]
    from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer
    from sumy.nlp.stemmers import Stemmer
    from sumy.nlp.tokenizers import Tokenizer
    from sumy.utils import get_stop_words

    for name in hidden:
        del sys.modules[name]

    class OfflineTokenizer(Tokenizer):  # type: ignore[misc]
        """With Punkt's default parameters in place of the ones NLTK would download."""

        def _get_sentence_tokenizer(self, language: str) -> Any:
            return PunktSentenceTokenizer()

        def _get_word_tokenizer(self, language: str) -> Any:
            return NLTKWordTokenizer()

    module, name = SUMY_METHODS[method].split(".")
    summarizer = getattr(import_module(f"sumy.summarizers.{module}"), name)(Stemmer("english"))
    summarizer.stop_words = get_stop_words("english")
    return summarizer, OfflineTokenizer("english")


def sumy_summary(text: str, method: str = "luhn", sentences: Any = 3) -> str:
    """`sentences` is a count, or a function that picks from the sentences ranked best first."""
    summarizer, tokenizer = _sumy(method)
    from sumy.parsers.plaintext import PlaintextParser

    document = PlaintextParser.from_string(text, tokenizer).document
    return " ".join(map(str, summarizer(document, sentences)))


def summa_summary(text: str) -> str:
    from summa.summarizer import summarize

    return str(summarize(text))


def pdfplumber_text(file: Path, password: str | None = None, **settings: Any) -> str:
    import pdfplumber

    texts = []
    with pdfplumber.open(file, password=password) as pdf:
        for page in pdf.pages:
            texts.append(page.extract_text(**settings))
            page.close()
    return "\n".join(texts)


def newspaper_text(file: Path) -> str:
    from newspaper import Article

    # With no address it has nothing to fetch.
    article = Article("", fetch_images=False)
    article.html = file.read_text("utf-8")
    return str(article.parse().text)


@cache
def _faster_whisper(folder: str, threads: int, batched: bool) -> Any:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from faster_whisper import BatchedInferencePipeline, WhisperModel

    model = WhisperModel(folder, "cpu", compute_type="int8", cpu_threads=threads)
    return BatchedInferencePipeline(model) if batched else model


def whisper_segments(
    file: Path, folder: str, threads: int, batched: bool = False, language: str | None = None
) -> list[Any]:
    model = _faster_whisper(folder, threads, batched)
    options = {"beam_size": 1, "vad_filter": True, "word_timestamps": True}
    return list(model.transcribe(str(file), language, **options)[0])


def install_transformers(environment: Path) -> None:
    """In an environment of its own, since PyTorch is too large to be among the project's."""
    if not (environment / "bin/python").exists():
        subprocess.check_call([sys.executable, "-m", "venv", environment])
    if not Path(packages_of(environment), "sentence_transformers").exists():
        pip = [str(environment / "bin/pip"), "--disable-pip-version-check"]
        subprocess.check_call(
            [*pip, "install", "--quiet", "torch==2.13.0", "sentence-transformers"]
        )


def packages_of(environment: Path) -> str:
    return sysconfig.get_path("purelib", "venv", {"base": str(environment)})


@cache
def _transformers(environment: Path, name: str, threads: int) -> tuple[Any, Any]:
    sys.path.insert(0, packages_of(environment))
    import torch
    import transformers

    torch.set_num_threads(threads)
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    model = transformers.AutoModelForSeq2SeqLM.from_pretrained(name)
    return transformers.AutoTokenizer.from_pretrained(name), model


def transformers_summary(text: str, environment: Path, name: str, threads: int) -> str:
    """Call it in a process that has not loaded Gistmill's own versions of the same packages."""
    tokenizer, model = _transformers(environment, name, threads)
    window = model.config.max_position_embeddings
    tokens = tokenizer(
        " ".join(text.split()), return_tensors="pt", truncation=True, max_length=window
    )
    return str(tokenizer.decode(model.generate(**tokens)[0], skip_special_tokens=True))
