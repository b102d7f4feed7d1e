"""The options as keyword arguments, for type checkers and editors. The models define them."""

from collections.abc import Sequence
from typing import TypedDict

from gistmill_shared.schemas.methods import Method
from gistmill_shared.schemas.options import Extra, Reader, Speakers, SpeechEngine
from gistmill_shared.schemas.results import Style


class OptionArguments(TypedDict, total=False):
    percent: float | None
    sentences: int | None
    words: int | None
    seconds: float | None
    min_score: float | None
    method: Method
    query: str | None
    questions: str | Sequence[str]
    template: str | None
    style: Style
    instructions: str | None
    output_language: str | None
    language: str | None
    include: Extra | Sequence[Extra]
    balance: bool
    column: str | None
    speech_engine: SpeechEngine
    speakers: Speakers
    vocabulary: str | Sequence[str]
    reader: Reader
    skip_failed: bool
    password: str | None


class JobArguments(OptionArguments, total=False):
    webhook_url: str | None
    metadata: object
    transient: bool
