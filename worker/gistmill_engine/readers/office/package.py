"""Zip packages of XML parts, opened within the limits and with no entity ever resolved."""

import posixpath
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from typing import Any
from urllib.parse import unquote
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from lxml import etree

from gistmill_engine.context import Context
from gistmill_engine.readers import limits
from gistmill_engine.readers.damage import raise_if_system_failure
from gistmill_engine.readers.detection import CHAT_PART, not_a_document
from gistmill_shared.errors import GistmillError

Element = Any

MAX_TAGS = 10_000_000
_CHUNK_BYTES = 65_536
# A part of up to this many is unpacked only once.
_KEPT_CHUNKS = 8
# Whoever stops at an element has had little more than that parsed.
_FEED_BYTES = 8192
_DEEPEST = 4
_ROOTS = {"document": "docx", "presentation": "pptx", "workbook": "spreadsheet"}
_MEDIA = (".png", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".mp3", ".m4a", ".mp4", ".mov", ".wmv")
_PROPERTY_PARTS = ("docProps/core.xml", "meta.xml")
_DETAILS = {"title": "title", "creator": "author", "created": "date", "date": "date"}
# Office programs use no zip password and no other method, which zipfile cannot bound.
_METHODS = (ZIP_STORED, ZIP_DEFLATED)
_DAMAGE = (BadZipFile, EOFError, zlib.error, NotImplementedError, UnicodeError, OSError)


class Package:
    def __init__(self, archive: ZipFile, name: str, context: Context) -> None:
        self._archive = archive
        self._name = name
        self._context = context
        # Part names ignore case, and some Windows programs write them with backslashes.
        self._parts = {
            part.filename.replace("\\", "/").lower(): part for part in archive.infolist()
        }
        self._spent: Counter[str] = Counter()
        self._depth = 0

    def __contains__(self, part: str) -> bool:
        return part.lower() in self._parts

    def names(self) -> list[str]:
        return sorted(self._parts)

    def check_whole(self) -> None:
        """Apply the limits to all that a reader might unpack. Pictures and sound are not."""
        self.check_parts([name for name in self._parts if not name.endswith(_MEDIA)])

    def check_parts(self, names: Iterable[str]) -> None:
        size = sum(self._parts[name].file_size for name in names)
        limits.check_unpacked(size, self._name, self._context.settings)
        limits.pace(size, "zip", self._context)

    def chunks(self, part: str) -> Iterator[bytes]:
        entry = self._parts.get(part.lower())
        if not entry or entry.flag_bits & 1 or entry.compress_type not in _METHODS:
            raise damaged(self._name)
        with _unzipping(self._name), self._archive.open(entry) as stream:
            while chunk := stream.read(_CHUNK_BYTES):
                yield chunk

    def elements(self, part: str, *names: str) -> Iterator[Element]:
        """Each element with one of these local names, as it closes; with no names, the root."""
        kept = self._checked(part)
        # Only after "<!", which UTF-16 spells with NULs, can an entity be declared.
        if kept is None or b"<!" in kept or b"\0" in kept[:4]:
            self.root_name(part)
        parser = _parser(events=["end"] if names else [], tag=[f"{{*}}{name}" for name in names])
        starts = range(0, len(kept or ""), _FEED_BYTES)
        for chunk in (kept[at : at + _FEED_BYTES] for at in starts) if kept else self.chunks(part):
            parser.feed(chunk)
            yield from (element for _, element in parser.read_events())
        root = parser.close()
        if not names:
            yield root

    def root(self, part: str) -> Element:
        return next(self.elements(part))

    def read(self, part: str) -> bytes:
        return self._checked(part) or b"".join(self.chunks(part))

    def repacked(self, changed: dict[str, bytes]) -> bytes:
        """With these parts changed, and without its pictures."""
        output = BytesIO()
        with ZipFile(output, "w") as archive:
            for name, entry in self._parts.items():
                if not name.endswith(_MEDIA):
                    archive.writestr(
                        entry.filename, changed.get(name) or b"".join(self.chunks(name))
                    )
        return output.getvalue()

    def inner(self, data: bytes) -> "Package":
        """A package that is a part of this one, and counts towards the same limits."""
        with _unzipping(self._name):
            inner = Package(ZipFile(BytesIO(data)), self._name, self._context)
        inner._spent, inner._depth = self._spent, self._depth + 1
        if inner._depth > _DEEPEST:
            raise damaged(self._name)
        inner.check_whole()
        return inner

    def _checked(self, part: str) -> bytes | None:
        """Refuses in a second what would take minutes to parse. Returns the part if it is small."""
        kept: list[bytes] = []
        for chunk in self.chunks(part):
            self._spent.update(bytes=len(chunk), tags=chunk.count(b"<"))
            limits.check_unpacked(self._spent["bytes"], self._name, self._context.settings)
            limits.check_tags(self._spent["tags"], MAX_TAGS, self._name)
            kept[_KEPT_CHUNKS:] = [chunk]
        return None if len(kept) > _KEPT_CHUNKS else b"".join(kept)

    def root_name(self, part: str) -> str:
        parser = _parser(events=["start"])
        for chunk in self.chunks(part):
            # Small feeds stop before the body, where any entity would be used.
            for start in range(0, len(chunk), 64):
                parser.feed(chunk[start : start + 64])
                for _, root in parser.read_events():
                    dtd = root.getroottree().docinfo.internalDTD
                    if dtd is not None and dtd.entities():
                        raise GistmillError(
                            "corrupt_file",
                            f"{self._name} declares XML entities, which are never resolved. "
                            "Open it and save it again.",
                        )
                    return local_name(root)
        raise damaged(self._name)

    def links(self, part: str) -> dict[str, tuple[str, str]]:
        """The parts that `part` refers to, as id: (kind, part). The package itself is ""."""
        folder, name = posixpath.split(part)
        listing = posixpath.join(folder, "_rels", f"{name}.rels")
        found = {}
        for link in self.root(listing) if listing in self else []:
            path = posixpath.join("/", folder, link.get("Target", "").replace("\\", "/"))
            path = posixpath.normpath(path).lstrip("/")
            target = path if path in self else unquote(path)
            if link.get("TargetMode") != "External" and target in self:
                found[link.get("Id")] = link.get("Type", "").rpartition("/")[2], target
        return found

    def linked(self, part: str, kind: str) -> str | None:
        return next((target for found, target in self.links(part).values() if found == kind), None)

    def main_part(self) -> str:
        return self.linked("", "officeDocument") or "word/document.xml"

    def details(self) -> dict[str, str]:
        """The title, author and date that the file gives for itself."""
        parts = (name for name in self._parts if name.endswith(".opf"))
        part = next(parts, None) or next(filter(self.__contains__, _PROPERTY_PARTS), None)
        found: dict[str, str] = {}
        for element in self.root(part).iter(etree.Element) if part else []:
            if (detail := _DETAILS.get(local_name(element))) and (element.text or "").strip():
                found.setdefault(detail, element.text.strip()[: 10 if detail == "date" else None])
        return found


def _parser(**options: Any) -> Any:
    return etree.XMLPullParser(
        resolve_entities=False, no_network=True, remove_comments=True, remove_pis=True, **options
    )


def local_name(element: Element) -> str:
    """Strict and Transitional files differ in their namespaces alone."""
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element, name: str) -> str | None:
    """An attribute that has a namespace, whichever it is."""
    if element is None:
        return None
    ending = "}" + name
    for key, value in element.items():
        if key.endswith(ending):
            return str(value)
    return None


@contextmanager
def opened(file: Path, name: str, context: Context) -> Iterator[Package]:
    # ZipFile would keep its own file open for a part that an error left half read.
    with file.open("rb") as stream:
        with _unzipping(name):
            archive = ZipFile(stream)
        try:
            with archive:
                yield Package(archive, name, context)
        except etree.XMLSyntaxError as error:
            raise damaged(name) from error


@contextmanager
def _unzipping(name: str) -> Iterator[None]:
    """Only around zipfile's own calls: from a reader, the same errors would be its own faults."""
    try:
        yield
    except _DAMAGE as error:
        raise_if_system_failure(error)
        raise damaged(name) from error


def damaged(name: str) -> GistmillError:
    return GistmillError("corrupt_file", f"{name} is damaged or cut short. Save or send it again.")


def locked(name: str) -> GistmillError:
    message = f"{name} is locked, and `password` opens only PDFs. Send an unlocked copy."
    return GistmillError("password_required", message)


def format_within(file: Path, name: str, context: Context) -> str:
    with opened(file, name, context) as package:
        is_ooxml = "[Content_Types].xml" in package or package.main_part() in package
        if not (is_ooxml or "mimetype" in package or "META-INF/container.xml" in package):
            if any(map(CHAT_PART.search, package.names())):
                return "chats"
            raise not_a_document(name)
        package.check_whole()
        if is_ooxml:
            return _ROOTS.get(package.root_name(package.main_part()), "office")
        kind = next(package.chunks("mimetype"), b"") if "mimetype" in package else b""
        if b"spreadsheet" in kind:
            return "spreadsheet"
        if b"opendocument.text" in kind or b"opendocument.presentation" in kind:
            return "opendocument"
        return "epub" if "META-INF/container.xml" in package else "office"
