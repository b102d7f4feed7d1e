"""Conversations whose sentences are labelled A (action), D (decision), - (neither) or ? (unknown).

`labels.tsv` is model-labelled, and knows each sentence of a real meeting or thread by a hash.
"""

import re
from collections.abc import Iterator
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
_OUTRIGHT = frozenset({"promise", "taken", "request", "settled"})
_TELLING = TASK | {"propose", "settled"}


class Conversation(NamedTuple):
    origin: str
    lines: list[Line]
    labels: list[str]


def all_conversations(data: Path) -> list[Conversation]:
    meetings = map(_ami, records(data / "minutes/ami.train.jsonl.gz"))
    return [*meetings, *_real(data), *_research(data), *_written()]


def analysed(text: str) -> Analysis:
    return analyse([read_text(Source("text", text=text))], "en")


def _as_uploaded(name: str, text: str) -> Analysis:
    return analyse([as_uploaded(name, text)], "en")


def _ami(meeting: dict[str, Any]) -> Conversation:
    analysis = analysed(meeting["text"])
    labels = ["-"] * analysis.sentence_count
    for label, key in (("D", "decisions"), ("A", "actions")):
        for start, end in (span for item in meeting[key] for span in item["evidence"]):
            for row in ((analysis.starts < end) & (analysis.ends > start)).nonzero()[0]:
                labels[row] = label
    lines = lines_of(analysis)
    return Conversation("ami", lines, [labels[line.sentence] for line in lines])


def _real(data: Path) -> Iterator[Conversation]:
    rows = (_FOLDER / "labels.tsv").read_text().splitlines()
    known = dict(row.split("\t") for row in rows)
    for record in records(data / "work/corpus/documents.jsonl.gz"):
        if not record.get("text") or record["kind"] not in (*_IDLE, *_LABELLED):
            continue
        if record["kind"] in _IDLE:
            lines = lines_of(
                _as_uploaded(record["name"], record["text"][:_CHARACTERS_OF_IDLE_TALK])
            )
            yield Conversation("idle", lines, ["-"] * len(lines))
        else:
            analysis = _as_uploaded(record["name"], record["text"])
            lines = lines_of(analysis)
            labels = [
                known.get(key_of(analysis.texts[line.sentence]))
                or ("?" if line.cues & _TELLING or line.label else "-")
                for line in lines
            ]
            yield Conversation("real", lines, labels)


def _research(data: Path) -> Iterator[Conversation]:
    """Real, rambling meetings. Little is settled in them that is not said outright."""
    for record in records(data / "summaries/meetings.train.jsonl.gz"):
        if re.search(r"^(?:Grad|PhD) [A-Z]:", record["text"], re.MULTILINE):
            lines = lines_of(analysed(record["text"][:_CHARACTERS_OF_IDLE_TALK]))
            labels = ["?" if line.cues & _OUTRIGHT else "-" for line in lines]
            yield Conversation("idle", lines, labels)


def _written() -> Iterator[Conversation]:
    for conversation in (_FOLDER / "conversations.txt").read_text().strip().split("\n\n")[1:]:
        builder, rows = DocumentBuilder(), conversation.splitlines()
        for row in rows:
            speaker, _, text = row[2:].partition(": ")
            builder.add(text, speaker=speaker)
        analysis = analyse([builder.build(name="talk", format="txt", read_by="text")], "en")
        lines = lines_of(analysis)
        yield Conversation("written", lines, [rows[line.block[1]][0] for line in lines])
