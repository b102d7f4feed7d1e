"""A thread in plain text: its messages, who wrote each, and what in them is new."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property
from itertools import dropwhile, pairwise, zip_longest
from typing import NamedTuple

from gistmill_engine.patterns import lazy
from gistmill_engine.readers.mail import headers
from gistmill_engine.readers.mail.signatures import closing_starts, is_notice, is_sign_off
from gistmill_engine.text.blocks import find_blocks
from gistmill_engine.text.quoting import find_marks, without_marks
from gistmill_shared.schemas.documents import Block

_RULE = lazy(r"[-_=]{2,}[^-_=]{0,40}[-_=]{2,}|.{0,40}(?:forwarded message|transféré ?):?", re.I)
_WORD = lazy(r"[\u2e80-\ud7ff]|\w+")
_SHINGLE, _MOSTLY = 4, 0.7
_LONGEST_HEADER = 40


class _TextLine(NamedTuple):
    start: int
    end: int
    # How many times it is quoted, and the line without those marks.
    depth: int
    text: str


@dataclass
class Message:
    """Its lines are in `text`, which the other messages of a thread may share."""

    text: str
    sender: str | None = None
    date: str = ""
    subject: str = ""
    # It stands inside another message, so it may be a copy.
    is_quoted: bool = False
    # Those that it quotes with marks, newest first.
    quotes: list["Message"] = field(default_factory=list)
    # Each is a run of its lines that no other message breaks.
    stretches: list[list[_TextLine]] = field(default_factory=list)
    blocks: list[Block] = field(default_factory=list)

    @cached_property
    def time(self) -> datetime | None:
        return headers.time_of(self.date)

    @property
    def sent_at(self) -> str | None:
        return self.time.isoformat() if self.time else self.date[:100] or None

    def words_of(self, block: Block) -> str:
        return without_marks(self.text, block, block.start, block.end)


def split(text: str, sender: str | None = None, date: str = "") -> list[Message]:
    """The messages that are not quoted with marks, as they stand. The first has no header."""
    lines, messages = list(_lines(text)), [Message(text, sender, date)]
    # Who is writing at each depth of quoting.
    writing, last, index = {0: messages[0]}, None, 0
    # Whatever introduces a message has a colon, in a label, a time or at its end.
    colons = (at for at, line in enumerate(lines) if ":" in line.text or "：" in line.text)
    near_colons = {at - above for at in colons for above in range(4)}
    while index < len(lines):
        if index in near_colons and (opening := _opening(text, lines, index)):
            (index, depth, new), last = opening, None
            writing = {own: message for own, message in writing.items() if own < depth} | {
                depth: new
            }
            (messages[-1].quotes if depth else messages).append(new)
            continue
        line, index = lines[index], index + 1
        if line.depth not in writing and line.text:
            writing[line.depth] = Message(text, is_quoted=True)
            messages[-1].quotes.append(writing[line.depth])
        if line.text and (message := writing[line.depth]) is not last:
            (last := message).stretches.append([])
        if last and last is writing.get(line.depth):
            last.stretches[-1].append(line)
    return messages


def oldest_first(messages: Sequence[Message]) -> list[Message]:
    """Of one text. A reply has the older messages below it, and a digest has them above."""
    first, *rest = messages
    times = [own.time for own in rest if own.time] if len(rest) > 1 else []
    # Most steps, since a clock may be wrong, or a zone left out.
    trend = sum((utc(a) < utc(b)) - (utc(a) > utc(b)) for a, b in pairwise(times))
    # With no dates to go by, only a text that opens with a reply is taken for newest first.
    opens_with_reply = first.stretches or any(own.is_quoted for own in rest)
    ordered = messages[::-1] if trend < 0 or (not trend and opens_with_reply) else messages
    if len(times) == len(rest) and all(time.tzinfo for time in times):
        dated = sorted(rest, key=lambda own: own.time or 0)
        ordered = [first, *dated] if ordered[0] is first else [*dated, first]
    return [own for message in ordered for own in (*message.quotes[::-1], message)]


def utc(time: datetime) -> datetime:
    return time if time.tzinfo else time.replace(tzinfo=UTC)


def find_what_is_new(messages: Sequence[Message]) -> None:
    """Fill each one's blocks: its closing as an aside, and nothing that is a copy."""
    seen: dict[int, str | None] = {}
    is_alone = sum(bool(message.stretches) for message in messages) == 1
    if is_alone:
        for message in messages:
            message.blocks = list(_blocks(message, is_alone))
        return
    # Originals first, so that it is the copies which are left out.
    for message in sorted(messages, key=lambda own: own.is_quoted):
        for block in _blocks(message, is_alone):
            words = _WORD.findall(message.words_of(block).lower())
            shingles = list(map(hash, zip_longest(*(words[at:] for at in range(_SHINGLE)))))
            # The last few are cut short, and stand only for a block that is so short itself.
            whole = shingles[: max(len(words) - _SHINGLE + 1, 1)]
            known = [own for own in whole if own in seen]
            # Anyone may say what another has said. Only a quotation of it is a copy.
            if message.is_quoted and len(known) > _MOSTLY * len(whole):
                continue
            is_repeat = len(words) > 2 * _SHINGLE and len(known) == len(whole)
            if not (is_repeat and all(seen[own] == message.sender for own in known)):
                seen |= dict.fromkeys(shingles, message.sender)
                message.blocks.append(block)
        if all(block.kind == "aside" for block in message.blocks) and message.is_quoted:
            message.blocks = []


def _blocks(message: Message, is_alone: bool) -> Iterator[Block]:
    for lines in message.stretches:
        closing = closing_starts([line.text for line in lines], message.sender)
        said = list(dropwhile(lambda line: not line.text, reversed(lines[:closing])))[::-1]
        if said:
            at = said[0].start
            found = find_blocks(message.text[at : said[-1].end], said[0].depth > 0)
            for start, end, kind, speaker in found:
                block = Block(at + start, at + end, kind, (is_alone and speaker) or message.sender)
                words = message.words_of(block)[:3000]
                # A message's short lines are no headings of the messages that follow.
                is_stray = kind == "heading" and not is_alone
                is_aside = is_stray or is_notice(words) or is_sign_off(words, message.sender)
                yield block._replace(kind="aside") if is_aside else block
        for line in lines[closing:]:
            if line.text:
                start = message.text.index(line.text, line.start)
                yield Block(start, start + len(line.text), "aside", message.sender)


def _lines(text: str) -> Iterator[_TextLine]:
    marks, start = find_marks(text), 0
    for whole in text.split("\n"):
        end, line = start + len(whole), whole.lstrip(" \t\ufeff")
        mark = marks.get(end - len(line), "")
        yield _TextLine(start, end, mark.count(">"), line[len(mark) :].strip())
        start = end + 1


def _opening(text: str, lines: Sequence[_TextLine], index: int) -> tuple[int, int, Message] | None:
    """If a message is introduced here: the index of its first line, its depth, and the message."""
    line = lines[index]
    if not line.text:
        return None
    if found := _header(lines, index):
        after, fields = found
        sender, depth = headers.sender_name(fields["from"]), lines[after - 1].depth
        is_quoted = depth > 0 or not headers.field(line.text)
        return (
            after,
            depth,
            Message(text, sender, fields.get("date", ""), fields.get("subject", ""), is_quoted),
        )
    if "@" in line.text and (
        shown := headers.shown_header([own.text for own in lines[index : index + 8]])
    ):
        count, sender, date = shown
        return index + count, line.depth, Message(text, headers.sender_name(sender), date)
    # A long one is wrapped.
    for after in range(index + 1, min(index + 3, len(lines))):
        if not lines[after - 1].text.endswith((":", "：")):
            continue
        depth = next((own.depth for own in lines[after : after + 3] if own.text), line.depth)
        said = " ".join(own.text for own in lines[index:after])
        is_one = after == index + 1 or said[:3] in ("On ", "Le ", "Am ", "El ", "Op ")
        if is_one and (who := headers.attribution(said, is_over_quote=depth > line.depth)):
            message = Message(text, headers.sender_name(who[0]), who[1], is_quoted=True)
            return after, max(depth, line.depth), message
    return None


def _header(lines: Sequence[_TextLine], index: int) -> tuple[int, dict[str, str]] | None:
    """A block of lines such as From and Date, with any rule above it."""
    fields: dict[str, str] = {}
    after, kind = index, ""
    for at in range(index, min(index + _LONGEST_HEADER, len(lines))):
        line = lines[at].text
        if (found := headers.field(line)) and (found[0] == "other" or found[0] not in fields):
            kind, after = found[0], at + 1
            fields[kind] = found[1]
        elif at == index and not _RULE.fullmatch(line):
            return None
        elif at == after and fields and line and at + 1 < len(lines):
            # A wrapped value, if another field follows.
            if not (headers.field(lines[at + 1].text) or ("@" in line and kind == "other")):
                break
            fields[kind], after = f"{fields[kind]} {line}", at + 1
        elif at > index and (line or (fields and at > after)):
            break
    return (after, fields) if fields.get("from") and fields.keys() & {"date", "subject"} else None
