"""A row of the analysis as a Sentence: its text, offsets, page, times and speaker."""

from gistmill_engine.arrays import Scores
from gistmill_engine.text.analysis import Analysis
from gistmill_engine.text.hesitations import as_reported
from gistmill_shared.schemas.results import Sentence, Span, unwrapped


def sentence_at(analysis: Analysis, row: int, score: float) -> Sentence:
    source = analysis.sources.item(row)
    start, end = analysis.starts.item(row), analysis.ends.item(row)
    document = analysis.documents[source]
    start_time, end_time = document.times_of(start, end)
    text = document.text[start:end]
    part = document.part_at(start)
    line = analysis.texts[row]
    line = as_reported(line) if analysis.is_verbatim else unwrapped(line)
    return Sentence(
        sent_at=part.sent_at,
        attachment=part.attachment,
        text=text,
        unquoted=None if line == text or line == unwrapped(text) else line,
        score=round(float(score), 4),
        source=source,
        start=start,
        end=end,
        page=document.page_at(start),
        start_time=start_time,
        end_time=end_time,
        speaker=document.speaker_at(start),
        heading=analysis.heading_of(row),
    )


def oldest_first(analysis: Analysis, rows: list[int]) -> list[int]:
    """Source order, except in a pasted thread, whose text often has the newest message first."""

    def place(row: int) -> tuple[int, int]:
        source = int(analysis.sources[row])
        return source, analysis.documents[source].part_at(int(analysis.starts[row])).rank

    return sorted(rows, key=place) if analysis.has_messages else rows


def scored_spans(analysis: Analysis, scores: Scores) -> list[Span]:
    """Every sentence's place and score."""
    columns = (analysis.sources, analysis.starts, analysis.ends, scores)
    return [
        Span(source=source, start=start, end=end, score=round(score, 4))
        for source, start, end, score in zip(*(column.tolist() for column in columns), strict=True)
    ]
