"""The `gistmill` command. Each subcommand imports what it needs only when it runs."""

import sys

import typer

from gistmill.commands import corpus_table, evaluate, keys, service, summarize
from gistmill_shared.errors import GistmillError

app = typer.Typer(
    help="Summaries of text, articles, documents, audio and video.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.command()(summarize.summarize)
app.command()(evaluate.evaluate)
app.command()(corpus_table.corpus_table)
app.command()(service.serve)
app.command()(service.worker)
app.command()(service.migrate)
app.add_typer(keys.app, name="keys")


def main() -> None:
    try:
        app(prog_name="gistmill")
    except GistmillError as error:
        sys.exit(f"gistmill: {error.message} ({error.code})")
