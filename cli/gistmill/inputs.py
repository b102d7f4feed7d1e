"""What a caller hands over to be summarized, here or on a server."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.fields import parse
from gistmill_shared.schemas.submissions import SubmittedSource

Input = Path | SubmittedSource
# A string is text. It is never opened as a file or fetched, since it may be a stranger's.
Given = str | Input | Sequence[str | Input] | None
Urls = str | Sequence[str] | None

WHAT_TO_GIVE = "Give a text, a Path or a list of those as the first argument, or give `url`."
_NAME_OR_ADDRESS = re.compile(
    r"https?://[!-~]+|[\w./\\:~()-]+\.(pdf|docx?|pptx|odt|epub|rtf|txt|md|html?|csv|srt|vtt|mp[34]|m4a|wav)",
    re.I,
)


def gather(given: Given, urls: Urls, title: str | None) -> list[Input]:
    listed = given if isinstance(given, list | tuple) else [] if given is None else [given]
    return [_checked(item, title) for item in listed] + [
        parse(SubmittedSource, {"url": url, "title": title})
        for url in ([urls] if isinstance(urls, str) else urls or [])
    ]


def _checked(item: object, title: str | None) -> Input:
    match item:
        case str() if len(item) < 2000 and _NAME_OR_ADDRESS.fullmatch(item):
            way = f"url={item!r}" if "://" in item else f"Path({item!r})"
            raise GistmillError("invalid_request", f"A string is the text itself. Pass {way}.")
        case str():
            return parse(SubmittedSource, {"text": item, "title": title})
        case Path() if item.is_dir():
            raise GistmillError("invalid_request", f"{item} is a folder. Pass the files in it.")
        case Path() if not item.is_file():
            raise GistmillError("not_found", f"There is no file {item}.")
        case Path() if not os.access(item, os.R_OK):
            raise GistmillError("not_found", f"You have no permission to read {item}.")
        case Path() | SubmittedSource():
            return item
    raise GistmillError("invalid_request", WHAT_TO_GIVE)


def files_in(folder: Path, leaving_out: Path | None = None) -> Iterator[Path]:
    """At any depth and in order, without hidden files and folders."""
    unwanted = leaving_out and leaving_out.resolve()

    def wanted(parent: str, names: list[str]) -> list[str]:
        return sorted(n for n in names if n[0] != "." and Path(parent, n).resolve() != unwanted)

    for parent, folders, files in os.walk(folder):
        folders[:] = wanted(parent, folders)
        yield from (Path(parent, name) for name in wanted(parent, files))
