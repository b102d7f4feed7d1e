"""What a Python caller hands over to be summarized, here or on a server."""

import os
from collections.abc import Sequence
from pathlib import Path

from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.fields import parse
from gistmill_shared.schemas.submissions import SubmittedSource

Input = Path | SubmittedSource
# A string is always text, never a file's name or an address, whatever it looks like.
Given = str | Input | Sequence[str | Input] | None
Urls = str | Sequence[str] | None


def gather(given: Given, urls: Urls, title: str | None) -> list[Input]:
    listed = given if isinstance(given, list | tuple) else [] if given is None else [given]
    inputs = [
        item if isinstance(item, Input) else parse(SubmittedSource, {"text": item, "title": title})
        for item in listed
    ]
    inputs += [
        parse(SubmittedSource, {"url": url, "title": title})
        for url in ([urls] if isinstance(urls, str) else urls or [])
    ]
    for item in inputs:
        if isinstance(item, Path) and not item.is_file():
            raise GistmillError("not_found", f"There is no file {item}.")
        if isinstance(item, Path) and not os.access(item, os.R_OK):
            raise GistmillError("not_found", f"You have no permission to read {item}.")
    return inputs
