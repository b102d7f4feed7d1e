"""Multipart submissions: files go straight to disk, and the other parts are fields."""

import re
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass, field
from io import BytesIO
from pathlib import Path, PureWindowsPath
from typing import BinaryIO, cast

from fastapi import Request
from fastapi.concurrency import run_in_threadpool
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header

from gistmill_api.bodies import limited, parse_json
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.fields import storable
from gistmill_shared.schemas.submissions import MAX_SOURCES
from gistmill_shared.settings import Settings

_MAX_PARTS = 2 * MAX_SOURCES + 100
_FILE_NAME = re.compile(rb"[^\n]{1,200}\.[A-Za-z][A-Za-z0-9]{1,4}")


@dataclass
class FormSource:
    """An upload's name and file, or else a `text` or `url` in `fields`, beside any `title`."""

    fields: dict[str, object] = field(default_factory=dict)
    name: str = ""
    file: Path | None = None


@dataclass
class Form:
    sources: list[FormSource] = field(default_factory=list)
    fields: dict[str, object] = field(default_factory=dict)


class _Parts(ExitStack):
    """The parser's callbacks."""

    def __init__(self, folder: Path, field_bytes: int) -> None:
        super().__init__()
        self.form = Form()
        self.is_whole = False
        self._folder = folder
        self._field_bytes = field_bytes
        self._count = 0
        self._header = self._value = self._disposition = b""
        self._name = ""
        self._upload = FormSource()
        self._output: BinaryIO = BytesIO()

    def header_field(self, data: bytes, start: int, end: int) -> None:
        self._header += data[start:end]

    def header_value(self, data: bytes, start: int, end: int) -> None:
        self._value += data[start:end]

    def header_end(self) -> None:
        if self._header.lower() == b"content-disposition":
            self._disposition = self._value
        self._header = self._value = b""

    def headers_finished(self) -> None:
        self._count += 1
        if self._count > _MAX_PARTS:
            raise _too_many()
        details = parse_options_header(self._disposition)[1]
        self._disposition = b""
        self._name = _label(details.get(b"name", b""))
        if self._name == "file":
            path = self._folder / str(self._count)
            name = PureWindowsPath(_label(details.get(b"filename", b""))).name
            self._upload = FormSource(name=" ".join(name.split())[-255:], file=path)
            self._output = self.enter_context(path.open("wb"))
        else:
            self._output = BytesIO()

    def part_data(self, data: bytes, start: int, end: int) -> None:
        if self._name != "file":
            self._field_bytes -= end - start
            if self._field_bytes < 0:
                raise GistmillError("too_large", "The form's fields are too long. Use a `file`.")
        self._output.write(memoryview(data)[start:end])

    def part_end(self) -> None:
        if isinstance(self._output, BytesIO):
            self._set_field(self._output.getvalue())
        else:
            self._output.close()
            self._add_upload(self._upload)

    def end(self) -> None:
        self.is_whole = True
        if include := self.form.fields.get("include"):
            self.form.fields["include"] = ",".join(cast(list[str], include))

    def _add_upload(self, upload: FormSource) -> None:
        if not upload.name and upload.file:
            with upload.file.open("rb") as opened:
                head = opened.read(256)
            if not head:  # Browsers send the file box that was left empty.
                return
            if _FILE_NAME.fullmatch(head):
                raise GistmillError(
                    "invalid_request",
                    f"`file` holds only a name. With curl, write -F file=@{_label(head)}",
                )
            upload.name = "upload"
        self._add_source(upload)

    def _add_source(self, source: FormSource) -> None:
        if "title" in self.form.fields:
            source.fields["title"] = self.form.fields.pop("title")
        self.form.sources.append(source)

    def _set_field(self, raw: bytes) -> None:
        name, form = self._name, self.form
        try:
            value = storable(raw.decode())
        except UnicodeDecodeError:
            message = f"`{name}` is not UTF-8. A document goes in a `file` part."
            raise GistmillError("invalid_request", message) from None
        if not value:  # Browsers send the boxes that were left empty.
            return
        # A title belongs to the source before it, or else to the first.
        fields = form.sources[-1].fields if name == "title" and form.sources else form.fields
        if name in ("text", "url"):
            self._add_source(FormSource({name: value}))
        elif name in ("include", "questions", "vocabulary"):
            cast(list[str], fields.setdefault(name, [])).append(value)
        elif name in fields:
            raise GistmillError("invalid_request", f"`{name}` is given twice.")
        elif name == "metadata":
            try:
                fields["metadata"] = parse_json(value)
            except (ValueError, RecursionError):
                raise GistmillError("invalid_request", "`metadata` is not JSON.") from None
        else:
            fields[name] = value


def _too_many() -> GistmillError:
    return GistmillError("too_large", f"Send at most {MAX_SOURCES:,} sources in one job.")


def _label(raw: bytes) -> str:
    return storable(raw.decode(errors="replace"))


async def read_form(
    request: Request, folder: Path, settings: Settings, count: Callable[[int], None]
) -> Form:
    """`count` is told the size of each piece before it is written, and may refuse it."""
    boundary = parse_options_header(request.headers["content-type"])[1].get(b"boundary")
    damaged = GistmillError("invalid_request", "The multipart body is damaged or cut short.")
    if not boundary:
        raise damaged
    with _Parts(folder, settings.max_json_bytes) as parts:
        try:
            parser = MultipartParser(
                boundary,
                {
                    "on_header_field": parts.header_field,
                    "on_header_value": parts.header_value,
                    "on_header_end": parts.header_end,
                    "on_headers_finished": parts.headers_finished,
                    "on_part_data": parts.part_data,
                    "on_part_end": parts.part_end,
                    "on_end": parts.end,
                },
            )
            async for chunk in limited(request, settings, "max_upload_bytes"):
                count(len(chunk))
                await run_in_threadpool(parser.write, chunk)
        except FormParserError:
            raise damaged from None
    if not parts.is_whole:
        raise damaged
    if len(parts.form.sources) > MAX_SOURCES:
        raise _too_many()
    return parts.form
