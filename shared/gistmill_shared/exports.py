"""A result as plain text or Markdown, its answers as CSV, and a transcript as subtitles."""

import re
from collections.abc import Callable, Iterator
from typing import Literal

from gistmill_shared.answer_table import Row, answer_table
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.results import (
    Answer,
    Chapter,
    Minute,
    Minutes,
    Result,
    Sentence,
    Theme,
    set_out,
    unwrapped,
)

Format = Literal["txt", "md", "csv", "srt", "vtt"]

MEDIA_TYPES: dict[Format, str] = {
    "txt": "text/plain",
    "md": "text/markdown",
    "csv": "text/csv",
    "srt": "application/x-subrip",
    "vtt": "text/vtt",
}
NO_ANSWER = "No answer was found."
NEEDS_QUESTIONS = "`csv` is a table of answers, so it needs `questions` or a `template`."
_NO_MINUTES = "None found."
_NO_THEMES = "Nothing is said often enough to be a theme."
_MARKUP = re.compile(r"[\\`*_\[\]<>&#|~]|^[-+=]")
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm][ey])\b")
_LIST_NUMBER = re.compile(r"^\d+(?=[.)](?: |$))")


def export(format: Format, result: Result, document: Callable[[], Document | None]) -> str:
    """`document` is called only for subtitles."""
    if format == "txt":
        answers = [f"{own.question}\n{own.text or NO_ANSWER}" for own in result.answers or ()]
        return "\n\n".join([result.summary, *answers, *map("\n".join, plain_lists(result))]) + "\n"
    if format == "csv":
        if not result.answers:
            raise GistmillError("unsupported_option", NEEDS_QUESTIONS)
        names = ", ".join(source.name for source in result.sources)
        return answer_table([Row(names, result.answers)])
    if format == "md":
        return _markdown(result)
    timed = document()
    if not (timed and timed.cues):
        raise GistmillError(
            "unsupported_option", f"`{format}` needs a recording or subtitles. Use `txt` or `md`."
        )
    from gistmill_shared import captions

    return captions.srt(timed) if format == "srt" else captions.vtt(timed)


def place(result: Result, part: Sentence | Chapter, with_speaker: bool = True) -> str:
    """Where a sentence or a chapter is, such as "report.pdf, p. 3" or "12:05, Ana"."""
    details = [result.sources[part.source].name] if len(result.sources) > 1 else []
    if isinstance(part, Sentence) and part.attachment:
        details.append(part.attachment)
    if part.page:
        details.append(f"p. {part.page}")
    if part.start_time is not None:
        minutes, seconds = divmod(int(part.start_time), 60)
        hours = f"{minutes // 60}:{minutes % 60:02}" if minutes >= 60 else minutes
        details.append(f"{hours}:{seconds:02}")
    if isinstance(part, Sentence) and part.speaker and with_speaker:
        details.append(part.speaker)
    if isinstance(part, Sentence) and part.sent_at and not part.attachment:
        details.append(part.sent_at.partition("T")[0])
    return ", ".join(details)


def answer_place(result: Result, answer: Answer) -> str:
    """Where its best sentence is, with the heading. Empty if there is no answer."""
    if not answer.answered:
        return ""
    best = answer.sentences[0]
    return ", ".join(filter(None, [place(result, best), best.heading]))


def plain_lists(result: Result) -> Iterator[list[str]]:
    """The lines of the decisions, the actions and the themes, each under its heading."""
    for heading, minutes in _minute_lists(result.minutes) if result.minutes else ():
        lines = []
        for minute in minutes:
            text = ": ".join(filter(None, [_owner_and_due(minute), minute.text]))
            where = _minute_place(result, minute)
            lines.append(f"- [{where}] {text}" if where else f"- {text}")
        yield [f"{heading}:", *(lines or [_NO_MINUTES])]
    if result.themes is not None:
        lines = [
            f"- {theme.title}: {_theme_figures(theme)}. "
            + (theme.text or f"“{theme.sentences[0].line}”")
            for theme in result.themes
        ]
        yield ["Themes:", *(lines or [_NO_THEMES])]


def _minute_lists(minutes: Minutes) -> list[tuple[str, list[Minute]]]:
    return [("Decisions", minutes.decisions), ("Actions", minutes.actions)]


def _owner_and_due(minute: Minute) -> str:
    """Such as "Ana, due Friday". Empty if it has neither."""
    return ", ".join(filter(None, [minute.owner, minute.due and f"due {minute.due}"]))


def _minute_place(result: Result, minute: Minute) -> str:
    """Where its date was given, since "tomorrow" counts from then, and who its "I" or "me" is."""
    dated = [own for own in minute.sentences if minute.due and minute.due in own.line]
    first = minute.sentences[0]
    where = place(result, (dated or [first])[-1], with_speaker=False)
    if where and dated and dated[-1].sent_at:
        where = f"as of {where}"
    words = minute.text.rpartition("”: ")[2]
    said = max(minute.sentences, key=lambda own: len(set(own.line.split()) & set(words.split())))
    if _FIRST_PERSON.search(words) and said.speaker not in (None, minute.owner):
        return ", ".join(filter(None, [f"said by {said.speaker}", where]))
    return where


def _theme_figures(theme: Theme) -> str:
    return ", ".join(filter(None, [f"{theme.count:,} ({theme.share:.0%})", theme.sentiment]))


def _minute(result: Result, minute: Minute) -> str:
    lead, where = _literal(_owner_and_due(minute)), _literal(_minute_place(result, minute))
    return f"- {lead and f'**{lead}**: '}{_literal(minute.text)}{where and f' ({where})'}"


def _markdown(result: Result) -> str:
    def item(text: str, part: Sentence | Chapter) -> str:
        where = place(result, part)
        return f"- {text} ({_literal(where)})" if where else f"- {text}"

    first = result.sources[0]
    title = first.title or first.name
    if len(result.sources) > 1 or title == "text":
        title = "Minutes" if result.minutes else "Summary"
    elif result.minutes and not re.search("(?i)minutes|notes", title):
        title = f"Minutes: {title}"
    lines = [f"# {_literal(title)}", ""]
    sentences = result.sentences
    if result.minutes:
        for heading, minutes in _minute_lists(result.minutes):
            listed = [_minute(result, minute) for minute in minutes]
            lines += [f"## {heading}", "", *(listed or [_NO_MINUTES]), ""]
        # Whoever is sent the minutes should not find a plan that was dropped among them.
        undone = {(s.source, s.start) for each in result.minutes.reversed for s in each.sentences}
        sentences = [own for own in sentences if (own.source, own.start) not in undone]
    if result.themes is not None:
        lines += ["## Themes", ""] + [_NO_THEMES] * (not result.themes)
        for theme in result.themes:
            told = f". {_literal(theme.text)}" if theme.text else ""
            lines.append(f"- **{_literal(theme.title)}**: {_theme_figures(theme)}{told}")
            lines += ["  " + item(f"“{_literal(own.line)}”", own) for own in theme.sentences]
        lines.append("")
    if len(lines) > 2:
        lines += ["## Summary", ""]
    if result.generated:
        written = set_out((_literal(own.text) for own in result.generated), result.style)
        lines += [written, "", "## Evidence", ""]
    lines += [item(_literal(sentence.line), sentence) for sentence in sentences]
    if result.answers:
        lines += ["", "## Answers", ""]
        for answer in result.answers:
            said = f"**{_literal(answer.question)}** {_literal(answer.text or NO_ANSWER)}"
            where = answer_place(result, answer)
            lines.append(f"- {said} ({_literal(where)})" if where else f"- {said}")
    if result.chapters:
        lines += ["", "## Chapters", ""]
        lines += [
            "  " * depth + item(f"**{_literal(part.title)}**: {_literal(part.summary)}", part)
            for chapter in result.chapters
            for depth, part in chapter.flattened()
        ]
    if result.keywords:
        lines += ["", "Keywords: " + ", ".join(_literal(word.text) for word in result.keywords)]
    return "\n".join(lines) + "\n"


def _literal(text: str) -> str:
    """Text that Markdown will show as it is."""
    return _LIST_NUMBER.sub(r"\g<0>\\", _MARKUP.sub(r"\\\g<0>", unwrapped(text)))
