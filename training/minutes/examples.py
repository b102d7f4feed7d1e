"""Conversations whose sentences are labelled A (action), D (decision), - (neither) or ? (unknown).

`labels.tsv` is model-labelled, and knows each sentence of a real meeting or thread by a hash. It
says whether a reader would keep the sentence in the minutes, and `a` or `d` that one might.
"""

import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from dev.records import records
from gistmill_engine.context import Source
from gistmill_engine.insights.minutes.cues import TASK
from gistmill_engine.insights.minutes.talk import Line, lines_of
from gistmill_engine.readers import read_text
from gistmill_engine.readers.builder import DocumentBuilder
from gistmill_engine.text.analysis import Analysis, analyse
from training.texts import as_uploaded, key_of

_FOLDER = Path(__file__).parent
_LABELLED = ("meeting", "mailing_list_thread")
# People talk in these as they do in meetings, and settle nothing.
_IDLE = ("podcast_or_interview", "lecture_or_talk", "earnings_call")
_CHARACTERS_OF_IDLE_TALK = 20_000
_TELLING = TASK | {"propose", "settled"}


class Conversation(NamedTuple):
    origin: str
    analysis: Analysis
    lines: list[Line]
    # What each line states, by AMI's annotators where they had a say.
    labels: list[str]
    # Whether a reader would keep it.
    verdicts: list[str]


def all_conversations(data: Path) -> list[Conversation]:
    """AMI's come first, in their order."""
    meetings = map(_ami, records(data / "minutes/ami.train.jsonl.gz"))
    return [*meetings, *_real(data), *_research(data), *_written()]


def analysed(text: str) -> Analysis:
    return analyse([read_text(Source("text", text=text))], "en")


@cache
def _known() -> dict[str, str]:
    return dict(row.split("\t") for row in (_FOLDER / "labels.tsv").read_text().splitlines())


def _judged(origin: str, analysis: Analysis) -> Conversation:
    lines = lines_of(analysis)
    verdicts = [_known().get(key_of(analysis.texts[line.sentence]), "?") for line in lines]
    labels = [
        "?"
        if line.label or own in "ad"
        else "-"
        if own == "?" and not line.cues & _TELLING
        else own
        for line, own in zip(lines, verdicts, strict=True)
    ]
    return Conversation(origin, analysis, lines, labels, verdicts)


def _ami(meeting: dict[str, Any]) -> Conversation:
    judged = _judged("ami", analysis := analysed(meeting["text"]))
    labels = ["-"] * analysis.sentence_count
    for label, key in (("D", "decisions"), ("A", "actions")):
        for start, end in (span for item in meeting[key] for span in item["evidence"]):
            for row in ((analysis.starts < end) & (analysis.ends > start)).nonzero()[0]:
                labels[row] = label
    return judged._replace(labels=[labels[line.sentence] for line in judged.lines])


def _real(data: Path) -> Iterator[Conversation]:
    for record in records(data / "work/corpus/documents.jsonl.gz"):
        text, name = record.get("text"), record["name"]
        if text and record["kind"] in _LABELLED:
            yield _judged("real", analyse([as_uploaded(name, text)], "en"))
        elif text and record["kind"] in _IDLE:
            analysis = analyse([as_uploaded(name, text[:_CHARACTERS_OF_IDLE_TALK])], "en")
            lines = lines_of(analysis)
            yield Conversation("idle", analysis, lines, ["-"] * len(lines), ["-"] * len(lines))


def _research(data: Path) -> Iterator[Conversation]:
    """Real, rambling meetings."""
    for record in records(data / "summaries/meetings.train.jsonl.gz"):
        if re.search(r"^(?:Grad|PhD) [A-Z]:", record["text"], re.MULTILINE):
            yield _judged("research", analysed(record["text"]))


def _written() -> Iterator[Conversation]:
    for conversation in (_FOLDER / "conversations.txt").read_text().strip().split("\n\n")[1:]:
        builder, rows = DocumentBuilder(), conversation.splitlines()
        for row in rows:
            speaker, _, text = row[2:].partition(": ")
            builder.add(text, speaker=speaker)
        analysis = analyse([builder.build(name="talk", format="txt", read_by="text")], "en")
        lines = lines_of(analysis)
        labels = [rows[line.block[1]][0] for line in lines]
        yield Conversation("written", analysis, lines, labels, labels)
