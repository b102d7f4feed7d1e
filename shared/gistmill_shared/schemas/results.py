"""What a summary consists of."""

from collections.abc import Iterable, Iterator
from typing import Literal

from pydantic import Field

from gistmill_shared.schemas.fields import Open, Schema
from gistmill_shared.schemas.methods import Method

Tone = Literal["positive", "negative", "neutral"]

Style = Literal["paragraph", "bullets"]


def unwrapped(text: str) -> str:
    """A stretch of a source's text, on one line."""
    return " ".join(text.split())


def set_out(lines: Iterable[str], style: Style) -> str:
    """A summary's sentences as a paragraph, or as a list with one to a line."""
    return "\n".join(f"- {line}" for line in lines) if style == "bullets" else " ".join(lines)


class Span(Schema):
    """A scored stretch of one source's extracted text, counted in code points."""

    source: int
    start: int
    end: int
    score: float


class Sentence(Span):
    """A sentence of the summary. Its place is null where the source has no such thing."""

    text: str
    unquoted: str | None = Field(
        default=None,
        exclude_if=lambda text: text is None,
        description="Only where `text` has an email's `>` marks or a speaker's hesitations: it, "
        "without them.",
    )
    page: int | None = None
    start_time: float | None = None
    end_time: float | None = None
    speaker: str | None = None
    sent_at: str | None = Field(
        default=None,
        exclude_if=lambda time: time is None,
        description="Only in mail and chats: in ISO 8601, or as written if that is ambiguous.",
    )
    attachment: str | None = Field(
        default=None,
        exclude_if=lambda name: name is None,
        description="Only in an email's attachment: its name.",
    )
    heading: str | None = Field(
        default=None, description="The nearest heading or clause title above it."
    )
    sentiment: float | None = Field(
        default=None, description="With `include=sentiment`: 0 is complaint, and 1 is praise."
    )

    @property
    def line(self) -> str:
        """As the summary has it: on one line, and with no marks of a quoted email."""
        return self.unquoted or unwrapped(self.text)


class Keyword(Schema):
    text: str
    score: float


class SourceInfo(Schema):
    name: str
    format: str
    title: str | None = None
    author: str | None = None
    date: str | None = None
    words: int
    pages: int | None = None
    duration: float | None = None
    read_by: str
    text: str | None = Field(
        default=None,
        exclude_if=lambda text: text is None,
        description="The extracted text. Left out over HTTP, where `/text` has it.",
    )


class Notice(Schema):
    """A stable code, and a message that names the cause."""

    code: str
    message: str


class Chapter(Schema):
    title: str
    summary: str
    source: int
    start: int
    end: int
    page: int | None = None
    start_time: float | None = None
    end_time: float | None = None
    sections: list["Chapter"] = []

    def flattened(self, depth: int = 0) -> Iterator[tuple[int, "Chapter"]]:
        """This chapter and all within it, in reading order, each with how deep it lies."""
        yield depth, self
        for section in self.sections:
            yield from section.flattened(depth + 1)


class Sentiment(Schema):
    """Scores run from 0 (complaint) to 1 (praise). Text with no opinion is near 0.5."""

    label: Open[Tone]
    score: float
    sections: list[Span]
    most_positive: list[Sentence]
    most_negative: list[Sentence]


class Minute(Schema):
    """A decision or an action. `owner` and `due` are in the source's words, or null."""

    text: str
    owner: str | None = None
    due: str | None = None
    sentences: list[Sentence]


class Minutes(Schema):
    decisions: list[Minute]
    actions: list[Minute]
    reversed: list[Minute] = Field(default=[], description="Decisions and actions undone later.")


class Member(Schema):
    """A whole row, message or source."""

    source: int
    start: int
    end: int


class Theme(Schema):
    title: str
    text: str | None = Field(default=None, description="With `written`: it, in a sentence.")
    count: int
    share: float = Field(description="Of all the rows, messages or sources.")
    sentiment: Open[Tone] | None = Field(description="Null unless the text is English.")
    sentences: list[Sentence] = Field(description="Typical quotes, the most typical first.")
    members: list[Member]


class Generated(Schema):
    """A rewritten sentence, and its evidence."""

    text: str
    support: list[int] = Field(description="Indexes into `sentences`.")
    unsupported: list[str] = Field(description="Names and numbers that the source does not have.")
    replaced: Notice | None = Field(
        default=None, description="Why `text` is the source's own, where the model's failed."
    )


class Answer(Schema):
    name: str | None = Field(default=None, description="Set for a template's question.")
    question: str
    answered: bool
    text: str | None = Field(description="Null where nothing in the text answers the question.")
    sentences: list[Sentence] = Field(
        description="Up to three, the best first. With no answer, the nearest misses."
    )


class Result(Schema):
    summary: str
    method: Open[Method]
    style: Open[Style] = "paragraph"
    language: str
    sentences: list[Sentence]
    keywords: list[Keyword]
    sources: list[SourceInfo]
    warnings: list[Notice] = []
    scores: list[Span] | None = None
    chapters: list[Chapter] | None = None
    sentiment: Sentiment | None = None
    minutes: Minutes | None = None
    themes: list[Theme] | None = None
    generated: list[Generated] | None = None
    answers: list[Answer] | None = None
