"""Small models that tests use in place of the large defaults. Each is made once, and kept."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from filelock import FileLock
from platformdirs import user_cache_path

from dev.stand_ins import campplus, smollm


class StandIn(NamedTuple):
    # Rename it when `build` changes, so that the kept one is not used.
    file: str
    build: Callable[[Path], None]


def language_model(size: str) -> StandIn:
    return StandIn(f"smollm2-{size}-instruct-q8_0.gguf".lower(), partial(smollm.build, size))


# By the setting that names each.
STAND_INS = {
    "GISTMILL_LLM_MODEL": language_model("360M"),
    "GISTMILL_SPEAKER_MODEL": StandIn("campplus.onnx", campplus.build),
}


def stand_in(setting: str) -> Path:
    return made(STAND_INS[setting])


def made(model: StandIn) -> Path:
    file = user_cache_path("gistmill", ensure_exists=True) / "stand-ins" / model.file
    file.parent.mkdir(exist_ok=True)
    with FileLock(f"{file}.lock"):
        if not file.exists():
            unfinished = file.with_name(f"unfinished-{file.name}")
            model.build(unfinished)
            unfinished.rename(file)
    return file
