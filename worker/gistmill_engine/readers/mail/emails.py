"""Emails, however they were stored, laid out as one conversation with their attachments."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime

from lxml import etree

from gistmill_engine.context import Context, Source
from gistmill_engine.readers import limits, read_file
from gistmill_engine.readers.builder import DocumentBuilder
from gistmill_engine.readers.detection import format_of
from gistmill_engine.readers.mail import threads
from gistmill_engine.readers.mail.headers import sender_name
from gistmill_engine.readers.mail.pasted import add_message, title_of
from gistmill_engine.readers.web.markup import parse_html, passages_of
from gistmill_engine.readers.web.shown import keep_shown
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.fields import storable
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.results import Notice

MAX_ATTACHMENTS = 1000
_DEEPEST = 5
# Stand for the two ends of a quotation while a page becomes text.
_QUOTE, _UNQUOTE = "\ue000", "\ue001"
_NOT_READING = (".ics", ".vcf", ".p7s", ".asc", ".sig")


@dataclass
class Email:
    sender: str
    # As in a Date header.
    date: str
    subject: str
    body: str
    # Each one's name and bytes.
    attachments: list[tuple[str, bytes]] = field(default_factory=list)


def body_of(plain: str | None, page: str | None, name: str) -> str:
    """The plain form, unless it only stands in for the page."""
    if not page or (plain and len(plain) > len(page) / 2):
        return plain or ""
    shown = "\n".join(_page_lines(page, name))
    return plain if plain and len(plain.split()) > len(shown.split()) / 2 else shown


def _page_lines(page: str, name: str) -> Iterator[str]:
    """As a plain email would have them, with its marks for what is quoted."""
    tree = parse_html(page, name)
    keep_shown(tree)
    for quote in list(tree.iter("blockquote")):
        quote.text = _QUOTE + (quote.text or "")
        etree.SubElement(quote, "p").text = _UNQUOTE
    depth = 0
    for passage in passages_of(tree):
        depth += passage.text.count(_QUOTE)
        marks = ">" * depth + " " * bool(depth)
        text = passage.text.replace(_QUOTE, "").replace(_UNQUOTE, "").strip()
        for line in text.splitlines():
            yield marks + ("- " if passage.kind == "item" else "") + line.strip()
        if text:
            yield marks
        depth = max(depth - passage.text.count(_UNQUOTE), 0)


def lay_out(
    emails: Iterable[Email], source: Source, format: str, options: Options, context: Context
) -> Document:
    """Oldest first, each followed by its attachments."""
    split = [(own, threads.split(own.body, sender_name(own.sender), own.date)) for own in emails]
    if len(split) > 1:
        never = datetime.max.replace(tzinfo=UTC)
        split.sort(key=lambda pair: threads.utc(pair[1][0].time or never))
    for _, (_, *inside) in split:
        for message in inside:
            message.is_quoted = True
    ordered = [(email, threads.oldest_first(messages), messages[0]) for email, messages in split]
    threads.find_what_is_new([message for _, messages, _ in ordered for message in messages])
    builder, attachments = DocumentBuilder(), _Attachments(source, options, context)
    subjects = [title_of(storable(email.subject)) for email, _ in split]
    is_one_thread = len(set(subjects)) == 1
    for index, (email, messages, own) in enumerate(ordered):
        if not is_one_thread and (index == 0 or subjects[index] != subjects[index - 1]):
            builder.add(subjects[index] or "", "heading", level=1)
        for message in messages:
            add_message(builder, message)
        for name, document in attachments.read(email.attachments):
            builder.attach(document, name, own.sent_at)
        limits.check_length(builder.length, source.name, context.settings)
        context.progress("reading", index / len(ordered))
    first = ordered[0][2] if len(ordered) == 1 else None
    return builder.build(
        name=source.name,
        format=format,
        read_by="+".join(sorted({"email", *attachments.readers})),
        title=subjects[0] if is_one_thread else None,
        author=first and first.sender,
        date=first.time.date().isoformat() if first and first.time else None,
        warnings=attachments.warnings,
    )


class _Attachments:
    def __init__(self, source: Source, options: Options, context: Context) -> None:
        self.warnings: list[Notice] = []
        self.readers: set[str] = set()
        self._source, self._seen = source, set[bytes]()
        self._options = Options(language=options.language, password=options.password)
        self._depth, self._context = source.depth + 1, context

    def read(self, attachments: Sequence[tuple[str, bytes]]) -> Iterator[tuple[str, Document]]:
        """Each file once, however many replies carry it."""
        for name, data in attachments:
            digest = hashlib.sha256(data).digest()
            if digest in self._seen or name.lower().endswith(_NOT_READING):
                continue
            self._seen.add(digest)
            if len(self._seen) > MAX_ATTACHMENTS or self._depth > _DEEPEST:
                limit = f"{MAX_ATTACHMENTS:,} attachments, or they are nested over {_DEEPEST} deep"
                raise GistmillError("too_large", f"{self._source.name} has over {limit}. Split it.")
            name = storable(" ".join(name.split())[-255:]) or "attachment"
            try:
                document = self._read(name, data)
            except GistmillError as error:
                # Such as a photograph.
                if error.code != "no_text":
                    message = f"An attachment of {self._source.name} is left out. {error.message}"
                    self.warnings.append(Notice(code="unread_attachment", message=message))
                continue
            self.warnings += document.warnings
            self.readers.update(document.read_by.split("+"))
            yield name, document

    def _read(self, name: str, data: bytes) -> Document:
        file = self._context.scratch() / f"attachment-{self._source.position}-{self._depth}"
        file.write_bytes(data)
        try:
            if format_of(file, name) == "recording":
                message = f"{name} is not a document. If it is a recording, send it by itself."
                raise GistmillError("unsupported_format", message)
            attached = Source(name, file=file, position=self._source.position, depth=self._depth)
            return read_file(attached, self._options, self._context)
        finally:
            file.unlink()
