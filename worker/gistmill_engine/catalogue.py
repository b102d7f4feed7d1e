"""Every large model that can be installed ahead of time, by name."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from gistmill_engine.context import Context
from gistmill_engine.models.encoders import ENCODERS, encoder_folder
from gistmill_engine.readers.speech import vosk_model, whisper_model
from gistmill_engine.readers.speech.speakers import networks
from gistmill_engine.writing.chat import local
from gistmill_engine.writing.seq2seq import folders
from gistmill_shared.errors import GistmillError

_LANGUAGES = {"vosk-en": "English", "vosk-hi": "Hindi"}
_REWRITER_MEGABYTES = {"bart-large-cnn": 1628, "t5-small": 243}


class Installable(NamedTuple):
    purpose: str
    megabytes: int
    install: Callable[[Context], Path]


def catalogue() -> dict[str, Installable]:
    """A model's name is also that of its folder."""
    whispers = {
        f"whisper-{size}": Installable(
            "speech in English" if size.endswith(".en") else "speech in many languages",
            megabytes,
            partial(whisper_model.whisper_folder, size),
        )
        for size, megabytes in whisper_model.SIZES.items()
    }
    vosks = {
        name: Installable(
            f"speech in {_LANGUAGES[name]}",
            round(archive.size / 1e6),
            partial(vosk_model.install_vosk, name),
        )
        for name, archive in vosk_model.PUBLISHED.items()
    }
    speakers = {
        name: Installable("telling speakers apart", megabytes, partial(_speaker_folder, name))
        for name, megabytes in ((networks.TURNS, 6), (networks.VOICES, 29))
    }
    rewriters = {
        name: Installable(
            "rewriting", _REWRITER_MEGABYTES[name], partial(folders.rewriting_folder, name)
        )
        for name in folders.PUBLISHED
    }
    rewriters[local.DEFAULT_NAME] = Installable(
        "written summaries", local.DEFAULT_MEGABYTES, partial(local.model_file, local.DEFAULT_NAME)
    )
    encoders = {
        name: Installable(published.purpose, published.megabytes, partial(encoder_folder, name))
        for name, published in ENCODERS.items()
    }
    return whispers | vosks | speakers | rewriters | encoders


def _speaker_folder(name: str, context: Context) -> Path:
    return networks.model_file(name, context).parent


def install(name: str, context: Context) -> Path:
    """`name` may also be a rewriting model's repository, as owner/name or owner--name."""
    entries = catalogue()
    if name in entries:
        return entries[name].install(context)
    if name.endswith(".gguf"):
        return local.model_file(name, context)
    if "/" in name or "--" in name:
        return folders.rewriting_folder(name, context)
    raise GistmillError(
        "missing_model", f"No model is called {name}. Choose from {', '.join(entries)}."
    )
