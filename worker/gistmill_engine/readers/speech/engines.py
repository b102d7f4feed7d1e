"""Choosing what transcribes each language, from the job, the settings and what is installed."""

from collections.abc import Sequence
from threading import RLock

from gistmill_engine.context import Context
from gistmill_engine.readers.speech.languages import opening_language
from gistmill_engine.readers.speech.vocabulary import Vocabulary
from gistmill_engine.readers.speech.voice import Window
from gistmill_engine.readers.speech.vosk import Vosk
from gistmill_engine.readers.speech.vosk_model import PUBLISHED, vosk_folders
from gistmill_engine.readers.speech.whisper import Chances, Whisper
from gistmill_engine.readers.speech.whisper_model import is_installed
from gistmill_engine.readers.speech.whisper_sizes import (
    POOR,
    error_rate,
    is_smaller,
    judging_size,
    usable_sizes,
    whisper_size,
)
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.options import ReadingOptions
from gistmill_shared.schemas.results import Notice

Engine = Vosk | Whisper

OPENING_WINDOWS = 4


class Engines:
    """Loads each model when it is first needed, from any thread."""

    def __init__(self, options: ReadingOptions, context: Context) -> None:
        self._wanted = wanted = options.speech_engine
        self._vocabulary = Vocabulary(options.vocabulary)
        self._context = context
        self._setting = context.settings.whisper_model
        self._vosk_folders = {} if wanted == "whisper" else vosk_folders(context.settings)
        self._writers: dict[str, Engine] = {}
        self._whispers: dict[str, Whisper | GistmillError] = {}
        self._lock = RLock()
        self._can_listen = wanted != "vosk" or len(self._vosk_folders) > 1
        self.warnings: list[Notice] = []

    def writer(self, language: str) -> Engine:
        with self._lock:
            if language not in self._writers:
                self._writers[language] = self._choose(language)
            return self._writers[language]

    def hindrance(self, language: str) -> GistmillError | None:
        """Why the language has no writer, if it has none."""
        try:
            self.writer(language)
        except GistmillError as error:
            if error.code not in ("missing_model", "unsupported_language"):
                raise
            return error
        return None

    def listener(self, language: str) -> Whisper | None:
        """What checks that the speech is still in `language`: if it can, the model that writes it.

        The one encoding of the sound then serves for both.
        """
        if not self._can_listen:
            return None
        writer = self._writers.get(language)
        if isinstance(writer, Whisper) and not writer.size.endswith(".en"):
            return writer
        try:
            return self._usual_listener()
        except GistmillError as error:
            if error.code != "missing_model":
                raise
            return None

    def code_for(self, language: str | None, opening: Sequence[Window]) -> str:
        """The engines' code for the given language, or else for the one that `opening` is in."""
        if language == "nb" and language not in self._vosk_folders:
            return "no"
        return language or self._first_language(opening)

    def _first_language(self, opening: Sequence[Window]) -> str:
        """A machine with no network and one Vosk model has to take that model's language."""
        if not self._can_listen:
            return next(iter(self._vosk_folders), "en")
        try:
            language = self.heard_language(opening)
        except GistmillError as error:
            if error.code != "missing_model" or len(self._vosk_folders) != 1:
                raise
            (language,) = self._vosk_folders
            message = (
                f"The speech was taken to be in `{language}`, since Whisper is not installed to "
                "detect its language. Send `language`, or install whisper-base."
            )
            self.warnings.append(Notice(code="language_assumed", message=message))
            return language
        judge = self._judge(language)
        return opening_language(judge, opening) if judge else language

    def heard_language(self, opening: Sequence[Window]) -> str:
        return opening_language(self._usual_listener(), opening)

    def second_opinion(self, window: Window, language: str) -> Chances | None:
        judge = self._judge(language)
        return judge.languages(window) if judge else None

    def _judge(self, language: str) -> Whisper | None:
        """The small models confuse neighbours, such as Hindi and Urdu. Ask the one that writes."""
        size = judging_size(language, self._setting)
        is_better = is_smaller(self._setting.removesuffix(".en"), size)
        if not is_better or language in self._vosk_folders or self._wanted == "vosk":
            return None
        try:
            return self._whisper(size, is_optional=True)
        except GistmillError as error:
            if error.code != "missing_model":
                raise
            return None

    def _choose(self, language: str) -> Engine:
        if language in self._vosk_folders:
            return Vosk(self._vosk_folders[language], language, self._vocabulary)
        if self._wanted == "vosk":
            raise _no_vosk_model(language)
        size, remedy = whisper_size(language, self._setting), "Check what matters by listening."
        spare = [each for each in usable_sizes(language) if is_installed(each, self._context)]
        try:
            whisper = self._whisper(size, is_optional=bool(spare))
        except GistmillError as error:
            if error.code != "missing_model" or not spare:
                raise
            whisper, remedy = self._whisper(spare[0]), error.message
        if (errors := error_rate(language, whisper.size)) > POOR or whisper.size != size:
            message = f"{whisper.name} gets about {errors}% of words wrong in `{language}`."
            self.warnings.append(
                Notice(code="transcript_unreliable", message=f"{message} {remedy}")
            )
        return whisper

    def _usual_listener(self) -> Whisper:
        return self._whisper(self._setting.removesuffix(".en"), bool(self._vosk_folders))

    def _whisper(self, size: str, is_optional: bool = False) -> Whisper:
        with self._lock:
            if size not in self._whispers:
                try:
                    self._whispers[size] = Whisper(
                        size, self._vocabulary, self._context, is_optional
                    )
                except GistmillError as error:
                    self._whispers[size] = error
            if isinstance(whisper := self._whispers[size], GistmillError):
                raise whisper
            return whisper


def _no_vosk_model(language: str) -> GistmillError:
    name = f"vosk-{language}"
    install = f"Run `gistmill models install {name}`, or set" if name in PUBLISHED else "Set"
    return GistmillError(
        "missing_model",
        f"No Vosk model for `{language}` is installed. {install} GISTMILL_VOSK_MODEL to the "
        "folder of one. With speech_engine=auto, none is needed.",
    )
