"""Vosk's models: the ones its makers publish, and the ones the operator has installed."""

import atexit
import re
from functools import lru_cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from gistmill_engine.context import Context
from gistmill_engine.models.archive import Archive, unpack
from gistmill_engine.models.store import ensure_model
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.engine_settings import EngineSettings

PUBLISHED = {
    "vosk-en": Archive(
        "https://alphacephei.com/vosk/models/vosk-model-small-en-us-0.15.zip",
        41_205_931,
        "30f26242c4eb449f948e42cb302dd7a686cb29a3423a8367f99ff41780942498",
    ),
    "vosk-hi": Archive(
        "https://alphacephei.com/vosk/models/vosk-model-small-hi-0.22.zip",
        44_458_845,
        "7c50a10866889f0ac21d912c20537a055a597ed09fc1d3e5bcd798f9f0017e48",
    ),
}
_NAME = re.compile(r"vosk-(?:model-)?(?:small-)?([a-z]{2})(?![a-z])")
# The makers name these after a country.
_LANGUAGE_OF_COUNTRY = {"cn": "zh", "vn": "vi", "kz": "kk"}
_FASTER_DECODER = "--beam=8\n--max-active=1000\n--frames-per-chunk=51\n"


def install_vosk(name: str, context: Context) -> Path:
    return ensure_model(name, partial(unpack, PUBLISHED[name], context), context)


def vosk_folders(settings: EngineSettings) -> dict[str, Path]:
    """The installed model of each language. GISTMILL_VOSK_MODEL outranks the model folder."""
    folders = [folder for folder in sorted(settings.model_dir.glob("vosk-*")) if folder.is_dir()]
    if settings.vosk_model:
        folders.append(settings.vosk_model)
    return {_language(folder): folder for folder in folders}


@lru_cache(maxsize=32)
def _language(folder: Path) -> str:
    """By the folder's name, or else by whose commonest words the model knows."""
    if named := _NAME.match(folder.name):
        return _LANGUAGE_OF_COUNTRY.get(named[1], named[1])
    import stopwordsiso

    model = load_vosk(folder)

    def share_known(language: str) -> float:
        words = stopwordsiso.stopwords(language)
        return sum(model.vosk_model_find_word(word) >= 0 for word in words) / (len(words) + 50)

    return str(max(sorted(stopwordsiso.langs()), key=share_known))


@lru_cache(maxsize=1)
def load_vosk(folder: Path) -> Any:
    from vosk import Model, SetLogLevel

    SetLogLevel(-1)
    try:
        with TemporaryDirectory() as view:
            return Model(str(_with_faster_decoder(folder.absolute(), Path(view))))
    except Exception:  # Vosk raises nothing narrower.
        raise GistmillError(
            "missing_model",
            f"The folder {folder.name} holds no Vosk model. Point GISTMILL_VOSK_MODEL at an "
            "unpacked one, or run `gistmill models install vosk-en`.",
        ) from None


# Freed any later, a model finds its library gone and prints a traceback.
atexit.register(load_vosk.cache_clear)


def _with_faster_decoder(folder: Path, view: Path) -> Path:
    """Vosk takes decoder settings only from the model's folder, which is not ours to change."""
    options = folder / "conf/model.conf"
    if not options.is_file():
        # Vosk would fail on a wrong folder too, but then again, noisily, when freeing it.
        (folder / "final.mdl").stat()
        return folder
    (view / "conf").mkdir()
    for entry in {*folder.iterdir(), *options.parent.iterdir()} - {options, options.parent}:
        (view / entry.relative_to(folder)).symlink_to(entry)
    (view / "conf/model.conf").write_text(f"{options.read_text()}\n{_FASTER_DECODER}")
    return view
