"""The `gistmill` command. Each subcommand imports what it needs only when it runs."""

import sys
from io import TextIOWrapper
from typing import Annotated

import typer

from gistmill.commands import (
    backup,
    corpus_table,
    evaluate,
    jobs,
    keys,
    mcp,
    models,
    service,
    summarize,
)
from gistmill.commands.terminal import coded, complain, exit_code
from gistmill_shared.errors import GistmillError

app = typer.Typer(
    help="Summaries of text, articles, documents, audio and video.",
    epilog="""\b
Examples:
  gistmill summarize report.pdf --sentences 5
  gistmill serve
  gistmill summarize talk.mp4 --server http://127.0.0.1:8000
""",
    no_args_is_help=True,
    context_settings={"help_option_names": ["-h", "--help"]},
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command(epilog=summarize.EXAMPLES)(summarize.summarize)
app.command()(evaluate.evaluate)
app.command()(corpus_table.corpus_table)
app.command()(mcp.mcp)
app.command()(service.serve)
app.command()(service.worker)
app.command()(service.migrate)
app.command()(backup.backup)
app.command()(backup.restore)
app.add_typer(jobs.app, name="jobs")
app.add_typer(keys.app, name="keys")
app.add_typer(models.app, name="models")


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("gistmill", version("gistmill"))
        raise typer.Exit


@app.callback()
def _common(
    _: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    pass


def run() -> None:
    # A summary may be in any script, whatever the locale.
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        app(prog_name="gistmill")
    except (GistmillError, OSError) as cause:
        complain(error := coded(cause))
        sys.exit(exit_code(error))
