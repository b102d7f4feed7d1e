"""`gistmill summarize`: its arguments."""

import os
import shutil
import signal
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer

from gistmill.commands.connecting import Key
from gistmill.commands.flags import given_options
from gistmill.commands.orders import Order, Shape, fulfil, shape_of
from gistmill.commands.terminal import note, progress_bar
from gistmill.inputs import Input, gather
from gistmill_shared.errors import GistmillError
from gistmill_shared.exports import NEEDS_QUESTIONS
from gistmill_shared.schemas.options import Options

EXAMPLES = """\b
Examples:
  gistmill summarize report.pdf --words 150
  gistmill summarize https://example.com/article --query "What does it cost?"
  cat notes.txt | gistmill summarize - --sentences 3 --json
  gistmill summarize talk.mp4 --seconds 180 --output highlights.mp4
  gistmill summarize papers/ --each --format md --output summaries/
  gistmill summarize contracts/ --each --template contract --output terms.csv

\b
Exit codes: 0 done; 1 a source failed; 2 a wrong option;
3 the server or the disk refused or could not be reached; 130 interrupted.
"""


def summarize(
    sources: Annotated[
        list[str], typer.Argument(metavar="SOURCE...", help="Files, URLs, or - for standard input.")
    ],
    *,
    each: Annotated[
        bool, typer.Option("--each", help="One summary for each source. Folders are walked.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="The same as --format json.")] = False,
    format: Annotated[
        Shape | None,
        typer.Option(help="By default, from --output's ending, or a sentence to a line."),
    ] = None,
    target: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="PATH", help="A file; with --each, a folder."),
    ] = None,
    server: Annotated[
        str | None, typer.Option(metavar="URL", help="Have this server do the work.")
    ] = None,
    key: Key = None,
    **flags: Any,
) -> None:
    """Summarize files, URLs or standard input. No server is needed."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if target and target.endswith("/") and not each:
        raise GistmillError("invalid_request", f"Name a file in {target}, or add --each.")
    output = Path(target) if target and target != "-" else None
    options = given_options(flags)
    shape = "json" if as_json else format or (None if each else shape_of(output))
    is_asked = bool(options.get("questions") or options.get("template"))
    if each and not shape and (output.suffix.lower() == ".csv" if output else is_asked):
        shape = "csv"
    if shape == "csv" and not is_asked:
        raise GistmillError("unsupported_option", NEEDS_QUESTIONS)
    if "template" in options and not server:  # So that it is refused once, not for each file.
        from gistmill_shared.settings import load_settings
        from gistmill_shared.templates import load_template

        load_template(options["template"], load_settings().template_dir)
    if shape == "reel":
        options["include"] = sorted({*options.get("include", []), "reel"})
    if "reel" in options.get("include", []) and (shape != "reel" or output is None):
        raise GistmillError("invalid_request", "A reel needs a file: add --output reel.mp4.")
    if not server and options.keys() - Options.model_fields.keys():
        raise GistmillError("invalid_request", "--webhook-url and --metadata need --server.")
    order = Order(options, shape, server, key)
    with TemporaryDirectory(prefix="gistmill-") as folder:
        inputs = [_input(name, Path(folder)) for name in sources]
        if each:
            from gistmill.commands.each import summarize_each

            raise typer.Exit(summarize_each(order, inputs, output))
        for item in inputs:
            if isinstance(item, Path):
                _check_file(item, output)
        with progress_bar() as draw:
            done = fulfil(order, inputs, output, draw)
    for warning in done.warnings:
        note(warning)
    sys.stdout.write(done.printed)


def _check_file(file: Path, output: Path | None) -> None:
    if not os.path.exists(file):  # noqa: PTH110 (Path's raises on a long name)
        raise GistmillError(
            "not_found",
            f"There is no file {str(file)[:200]}. A URL begins with https://, and text goes to "
            "standard input, with - as the source.",
        )
    if file.is_dir():
        raise GistmillError("invalid_request", f"{file} is a folder: add --each.")
    if output and output.exists() and output.samefile(file):
        raise GistmillError("invalid_request", f"--output would overwrite {file}.")


def _input(name: str, folder: Path) -> Input:
    if name.lower().startswith(("http://", "https://")):
        return gather(None, name, None)[0]
    file = Path(name)
    if name != "-" and (not os.path.exists(file) or file.is_file() or file.is_dir()):  # noqa: PTH110
        return file
    # Readers seek, which a pipe cannot.
    copy = folder / ("stdin" if name == "-" else file.name)
    with sys.stdin.buffer if name == "-" else file.open("rb") as pipe, copy.open("wb") as output:
        shutil.copyfileobj(pipe, output)
    return copy
