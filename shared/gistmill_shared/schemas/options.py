"""The options of a summary: the same names in JSON, forms, command flags and Python."""

import re
from collections.abc import Callable, Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Field, field_validator, model_validator

from gistmill_shared.schemas.fields import Request, Storable
from gistmill_shared.schemas.methods import Method
from gistmill_shared.schemas.results import Style

Extra = Literal["chapters", "sentiment", "minutes", "themes", "scores", "reel"]
SpeechEngine = Literal["auto", "vosk", "whisper"]
Reader = Literal["auto", "pdfplumber", "docx2txt", "newspaper", "ocr"]

LENGTHS = ("percent", "sentences", "words", "seconds", "min_score")
FOR_WRITTEN = ("instructions", "output_language")
_MOST_SPEAKERS = 50

MAX_QUESTIONS = 50
# With a bound on its length in it, the pattern would take longer to compile than a summary does.
TEMPLATE_NAME, LONGEST_TEMPLATE_NAME = r"^\w[\w .-]*$", 100

Phrase = Annotated[str, Field(min_length=1, max_length=2000), Storable]


def _two_letters(code: object) -> object:
    if isinstance(code, str) and not re.fullmatch("[A-Za-z]{2}", code):
        raise ValueError("Give a two-letter code, such as en or hi")
    return code


def _if_typed(tidy: Callable[[str], object]) -> BeforeValidator:
    return BeforeValidator(lambda value: tidy(value) if isinstance(value, str) else value)


_ANY_CASE = _if_typed(str.lower)
Language = Annotated[str, Field(pattern="^[A-Za-z]{2}$"), _ANY_CASE, BeforeValidator(_two_letters)]
Percent = Annotated[float, Field(gt=0, le=100), _if_typed(lambda text: text.removesuffix("%"))]
Extras = Annotated[
    tuple[Extra, ...],
    Field(max_length=100, fail_fast=True),
    _if_typed(lambda text: text.lower().replace(",", " ").split(maxsplit=100)),
]
TemplateName = Annotated[
    str, Field(pattern=TEMPLATE_NAME, max_length=LONGEST_TEMPLATE_NAME), _ANY_CASE
]
Question = Annotated[Phrase, _if_typed(str.strip)]
Questions = Annotated[
    tuple[Question, ...],
    Field(max_length=MAX_QUESTIONS, fail_fast=True),
    _if_typed(lambda one: [one]),
]


def _speakers(given: object) -> object:
    typed = given.strip().lower() if isinstance(given, str) else given
    if typed not in ("auto", "off") and str(typed) not in map(str, range(1, _MOST_SPEAKERS + 1)):
        raise ValueError(f"Give auto, off, or a number from 1 to {_MOST_SPEAKERS}")
    return typed


def _terms(given: object) -> object:
    """People also type several in one box, with commas or on lines."""
    entries = [given] if isinstance(given, str) else given
    if not isinstance(entries, list | tuple) or not all(isinstance(one, str) for one in entries):
        return given
    if len(typed := "\n".join(entries)) > 100_000:
        raise ValueError("Give at most 500 terms of up to 100 characters")
    terms = (" ".join(term.split()) for term in re.split("[,\n]", typed))
    return list(dict.fromkeys(filter(None, terms)))


Speakers = Annotated[Literal["auto", "off"] | int, BeforeValidator(_speakers)]
Term = Annotated[str, Field(max_length=100), Storable]
Terms = Annotated[tuple[Term, ...], Field(max_length=500, fail_fast=True), BeforeValidator(_terms)]


class ReadingOptions(Request):
    """The options that change what is read from a file. A reuse that changes one reads it again."""

    language: Language | None = Field(None, description="ISO 639-1 code; detected when left out.")
    column: Phrase | None = Field(None, description="The text column of a table.")
    speech_engine: Annotated[SpeechEngine, _ANY_CASE] = Field(
        "auto", description="What transcribes a recording."
    )
    speakers: Speakers = Field(
        "auto", description="How many people speak in a recording, or auto or off."
    )
    vocabulary: Terms = Field((), description="Names and terms to expect in a recording.")
    reader: Annotated[Reader, _ANY_CASE] = Field(
        "auto", description="Read the file with this instead of the default."
    )

    def reading(self) -> dict[str, Any]:
        """Each one's value, as JSON."""
        return self.model_dump(mode="json", include=set(ReadingOptions.model_fields))

    def differ_from(self, read_with: Mapping[str, Any]) -> bool:
        """Whether an option that was given, and that mattered to a reading, has another value."""
        return any(
            value is not None
            and name in self.model_fields_set
            and value != read_with.get(name, value)
            for name, value in self.reading().items()
        )


class Options(ReadingOptions):
    """How to read and summarize. With no length given: 20%, kept within 3 to 12 sentences."""

    percent: Percent | None = Field(
        None, description="Length as a share of the sentences, rounded up."
    )
    sentences: int | None = Field(None, ge=1, le=1_000_000, description="Length in sentences.")
    words: int | None = Field(None, ge=1, le=100_000_000, description="At most this many words.")
    seconds: float | None = Field(
        None, gt=0, le=10_000_000, description="At most this much of a recording or subtitles."
    )
    min_score: float | None = Field(
        None, ge=0, le=1, description="Every sentence that scores at least this share of the best."
    )
    method: Annotated[Method, _ANY_CASE] = Field(
        "auto", description="How sentences are scored or rewritten."
    )
    query: Phrase | None = Field(None, description="Favour what answers this.")
    questions: Questions = Field((), description="Questions to answer, beside the summary.")
    template: TemplateName | None = Field(
        None, description="A stored list of questions, such as contract, earnings or paper."
    )
    style: Annotated[Style, _ANY_CASE] = Field("paragraph", description="How to set it out.")
    instructions: Phrase | None = Field(
        None, description="Your own words to the model. With no method, it means `written`."
    )
    output_language: Language | None = Field(
        None, description="ISO 639-1 code of the summary. With no method, it means `written`."
    )
    include: Extras = Field((), description="Extras to add to the result.")
    balance: bool = Field(
        False, description="Show positive and negative passages in about their proportion."
    )
    skip_failed: bool = Field(
        False, description="Warn of a source that cannot be read, and go on, unless all fail."
    )
    password: Phrase | None = Field(
        None, repr=False, description="For a PDF. Never returned, and erased when the job ends."
    )

    @model_validator(mode="before")
    @classmethod
    def _written_if_implied(cls, values: Any) -> Any:
        is_implied = isinstance(values, dict) and any(map(values.get, FOR_WRITTEN))
        return {"method": "written", **values} if is_implied else values

    @field_validator(*LENGTHS, mode="before")
    @classmethod
    def _no_truth_value(cls, length: object) -> object:
        if isinstance(length, bool):
            raise ValueError("Give a number")
        return length

    @model_validator(mode="after")
    def _one_length(self) -> Self:
        given = [f"`{name}`" for name in LENGTHS if getattr(self, name) is not None]
        if len(given) > 1:
            raise ValueError(f"Give one length, not {' and '.join(given)}")
        return self
