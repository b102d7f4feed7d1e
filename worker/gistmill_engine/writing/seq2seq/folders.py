"""Finding the rewriting model that the settings name, and installing it on first use."""

import hashlib
import json
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from gistmill_engine.context import Context
from gistmill_engine.models.hub import download
from gistmill_engine.models.store import ensure_model
from gistmill_shared.errors import GistmillError

PUBLISHED = {"bart-large-cnn": "facebook/bart-large-cnn", "t5-small": "google-t5/t5-small"}

# What a checkpoint has beside its configuration. Older ones have only the second of each.
_TOKENIZERS = (["tokenizer.json"], ["vocab.json", "merges.txt"])
_WEIGHTS = (["model.safetensors"], ["pytorch_model.bin"])


def rewriting_folder(model: str, context: Context) -> Path:
    """`model` is a short name, a repository on Hugging Face, or a local folder."""
    local = Path(model).expanduser()
    if model in PUBLISHED or not local.is_dir():
        if model.startswith(("/", ".", "~")):
            raise unusable(model, "there is no such folder")
        repository = PUBLISHED.get(model, model)
        names = (name for name, known in PUBLISHED.items() if known == repository)
        name = next(names, repository.replace("/", "--"))
        return ensure_model(name, partial(_fetch, repository.replace("--", "/"), context), context)
    if (local / "habits.json").is_file():
        return local
    # Named for its files' sizes and dates, so that a model trained again is converted again.
    stamps = sorted(
        (str(f), f.stat().st_size, f.stat().st_mtime) for f in local.resolve().iterdir()
    )
    name = f"local-{hashlib.sha256(repr(stamps).encode()).hexdigest()[:12]}"
    return ensure_model(name, lambda _, target: _build(model, local, target, _present), context)


def unusable(model: str, cause: object) -> GistmillError:
    return GistmillError(
        "missing_model",
        f"{model} cannot be used for rewriting: {cause}. Set GISTMILL_REWRITING_MODEL to a BART or "
        "T5 summarizer, as a repository on Hugging Face or a local folder.",
    )


def _fetch(repository: str, context: Context, source: Path, target: Path) -> None:
    _build(repository, source, target, lambda files, to: download(repository, files, to, context))


def _present(files: Sequence[str], folder: Path) -> None:
    for file in files:
        (folder / file).stat()


def _build(
    model: str, source: Path, target: Path, obtain: Callable[[Sequence[str], Path], None]
) -> None:
    from safetensors import SafetensorError

    from gistmill_engine.writing.seq2seq.conversion import FAMILIES, convert

    def either(usual: list[str], older: list[str]) -> list[str]:
        try:
            obtain(usual, source)
        except OSError as error:
            try:
                obtain(older, source)
            except OSError:
                raise error from None
            return older
        return usual

    try:
        obtain(["config.json"], source)
        family = json.loads((source / "config.json").read_bytes()).get("model_type")
        if family not in FAMILIES:
            raise ValueError(f"its kind is {family}")
        either(*_TOKENIZERS)
        convert(source, either(*_WEIGHTS)[0], target)
    except KeyError as error:
        raise unusable(model, f"it lacks {error}") from error
    except (FileNotFoundError, SafetensorError, TypeError, ValueError) as error:
        raise unusable(model, error) from error
