"""Choosing what transcribes a recording, from the job, the language and what is installed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from gistmill_engine.context import Context
from gistmill_engine.readers.speech.voice import Window
from gistmill_engine.readers.speech.vosk import Vosk
from gistmill_engine.readers.speech.vosk_model import PUBLISHED, vosk_folders
from gistmill_engine.readers.speech.whisper import Whisper
from gistmill_engine.readers.speech.whisper_model import SIZES
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.options import SpeechEngine
from gistmill_shared.schemas.results import Notice

Engine = Vosk | Whisper

# The smallest Whisper thought to write each language well enough to summarize. These are
# estimates: only English, Korean and Hindi were measured. The remaining languages are refused.
_LANGUAGES = {
    "tiny": "en es",
    "base": "ca de fr id it ja ko nl pl pt ru tr zh",
    "small": "ar bg bs cs da el fi gl hr hu mk ms no ro sk sv th tl uk vi",
    "large-v3-turbo": "af az be cy et fa he hi hy is kk kn lt lv mi mr ne nn sl sr sw ta ur",
}
_SMALLEST_SIZE = {code: size for size, codes in _LANGUAGES.items() for code in codes.split()}
# With four workers, the large models come too near a job's 4 GiB.
_MAX_WORKERS, _MAX_LARGE_WORKERS = 4, 2
OPENING_WINDOWS = 4


@dataclass(frozen=True)
class Cores:
    """Whole windows side by side scale better than threads within one, but cost more memory."""

    count: int
    workers: int

    @classmethod
    def for_windows(cls, windows: int, size: str, context: Context) -> Self:
        count = context.settings.cores
        limit = _MAX_LARGE_WORKERS if _is_smaller("small", size) else _MAX_WORKERS
        most = max(min(windows, count, limit), 1)
        return cls(count, max(range(1, most + 1), key=lambda n: (count // n * n, n)))


class Chooser:
    """`opening` is a recording's first windows, from which its language is detected."""

    def __init__(self, opening: Sequence[Window], context: Context) -> None:
        self._opening = opening
        self._context = context
        self._whisper: Whisper | None = None
        self.warnings: list[Notice] = []

    def choose(self, wanted: SpeechEngine, language: str | None) -> Engine:
        settings = self._context.settings
        folders = {} if wanted == "whisper" else vosk_folders(settings)
        if wanted == "vosk":
            if not language and len(folders) > 1:
                language = self.heard_language()
            language = language or next(iter(folders), "en")
            if language not in folders:
                raise _no_vosk_model(language)
        elif not language:
            language = self._detect_or_assume(list(folders))
        if language in folders:
            return Vosk(folders[language], language)
        language = "no" if language == "nb" else language
        whisper = self._whisper_of(whisper_size(language, settings.whisper_model))
        whisper.language = language
        return whisper

    def heard_language(self) -> str:
        size = self._context.settings.whisper_model.removesuffix(".en")
        return self._whisper_of(size).detect_language(self._opening)

    def _confirmed_language(self, vosk_languages: list[str]) -> str:
        language = self.heard_language()
        # The small models confuse neighbours, such as Hindi and Urdu. Ask the one that will write.
        needed = _SMALLEST_SIZE.get(language, "small")
        size = self._context.settings.whisper_model.removesuffix(".en")
        if _is_smaller(size, needed) and language not in vosk_languages:
            language = self._whisper_of(needed).detect_language(self._opening)
        return language

    def _detect_or_assume(self, vosk_languages: list[str]) -> str:
        """A machine with no network and one Vosk model has to take that model's language."""
        try:
            return self._confirmed_language(vosk_languages)
        except GistmillError as error:
            if error.code != "missing_model" or len(vosk_languages) != 1 or self._whisper:
                raise
        message = (
            f"The speech was taken to be in `{vosk_languages[0]}`, since Whisper is not installed "
            "to detect its language. Send `language`, or install whisper-base."
        )
        self.warnings.append(Notice(code="language_assumed", message=message))
        return vosk_languages[0]

    def _whisper_of(self, size: str) -> Whisper:
        if not self._whisper or self._whisper.size != size:
            cores = Cores.for_windows(len(self._opening), size, self._context)
            self._whisper = Whisper(size, cores.count, cores.workers, self._context)
        return self._whisper


def whisper_size(language: str, setting: str) -> str:
    """The size that the operator set, or a larger one where the language needs it."""
    if language not in _SMALLEST_SIZE:
        raise GistmillError(
            "unsupported_language",
            f"Whisper cannot transcribe `{language}` well enough to summarize. Install a Vosk "
            "model for it, or send `language` if the speech is in another.",
        )
    if language == "en":
        return setting
    size, needed = setting.removesuffix(".en"), _SMALLEST_SIZE[language]
    return needed if _is_smaller(size, needed) else size


def _is_smaller(size: str, other: str) -> bool:
    return list(SIZES).index(size) < list(SIZES).index(other)


def _no_vosk_model(language: str) -> GistmillError:
    name = f"vosk-{language}"
    install = f"Run `gistmill models install {name}`, or set" if name in PUBLISHED else "Set"
    return GistmillError(
        "missing_model",
        f"No Vosk model for `{language}` is installed. {install} GISTMILL_VOSK_MODEL to the "
        "folder of one. With speech_engine=auto, none is needed.",
    )
