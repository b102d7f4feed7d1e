"""`gistmill summarize`."""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from gistmill.local import summarize_sources
from gistmill_engine.context import Source
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.fields import parse
from gistmill_shared.schemas.options import Options


def summarize(
    sources: Annotated[list[str], typer.Argument(help="Files, URLs, or - for standard input.")],
    percent: float | None = None,
    sentences: int | None = None,
    words: int | None = None,
    seconds: float | None = None,
    min_score: float | None = None,
    method: str | None = None,
    language: str | None = None,
    speech_engine: str | None = None,
    password: str | None = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the whole Result.")] = False,
) -> None:
    """Summarize files, URLs or standard input, with no server."""
    flags = locals()
    given = {name: flags[name] for name in Options.model_fields if flags.get(name) is not None}
    with TemporaryDirectory(prefix="gistmill-") as folder:
        opened = [_source(name, position, Path(folder)) for position, name in enumerate(sources)]
        result = summarize_sources(opened, parse(Options, given))
    print(result.model_dump_json(indent=2) if as_json else result.summary)


def _source(name: str, position: int, folder: Path) -> Source:
    if name.startswith(("http://", "https://")):
        return Source(name, url=name, position=position)
    file = folder / "standard input" if name == "-" else Path(name)
    if name == "-":
        with file.open("wb") as copy:
            shutil.copyfileobj(sys.stdin.buffer, copy)
    if not file.is_file():
        raise GistmillError("not_found", f"There is no file {name}.")
    return Source(file.name, file=file, position=position)
