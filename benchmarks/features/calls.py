"""One request of Gistmill, put to each of its interfaces.

The process that times the Python call imports this, so it loads no more than that call does.
"""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

if TYPE_CHECKING:
    from gistmill import Client
    from gistmill_shared.exports import Format


class Request(NamedTuple):
    options: dict[str, Any]
    # The command has only files and addresses, so it is given a text as a file.
    given_as: Literal["file", "text", "url"] = "file"
    export: "Format | None" = None

    @property
    def wants_reel(self) -> bool:
        return "reel" in self.options.get("include", ())


def _given(request: Request, sources: Sequence[str]) -> tuple[Any, Sequence[str] | None]:
    """Texts or files, and addresses."""
    if request.given_as == "url":
        return None, sources
    files = list(map(Path, sources))
    return [file.read_text() for file in files] if request.given_as == "text" else files, None


def in_python(request: Request, variables: Mapping[str, str], sources: Sequence[str]) -> None:
    """What `gistmill.summarize` does, which by itself gives neither an export nor a reel."""
    from gistmill.inputs import gather
    from gistmill.local import run
    from gistmill_shared.exports import export
    from gistmill_shared.schemas.options import Options

    os.environ.update(variables)
    with run(gather(*_given(request, sources), None), Options(**request.options)) as outcome:
        if request.export:
            export(request.export, outcome.result, lambda: outcome.documents[0])


def over_http(client: "Client", request: Request, reel: Path, sources: Sequence[str]) -> None:
    from gistmill.client import result_of

    given, urls = _given(request, sources)
    job = client.wait(client.submit(given, url=urls, wait=60, **request.options))
    result_of(job)
    if request.export:
        client.export(job, request.export)
    if request.wants_reel:
        client.reel(job, reel)


def flags(request: Request, reel: Path) -> list[str]:
    found = ["--format", request.export] if request.export else []
    for name, value in request.options.items():
        flag = f"--{name.replace('_', '-')}"
        for own in value if isinstance(value, list) else [value]:
            found += [flag] if own is True else [flag, own]
    return [*found, "--output", str(reel)] if request.wants_reel else found
