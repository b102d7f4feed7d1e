"""The `gistmill` command. Each subcommand imports what it needs only when it runs."""

import sys
from collections.abc import Iterable, Sequence
from importlib import import_module
from io import TextIOWrapper
from typing import Annotated

import typer

from gistmill.commands.flags import with_option_flags
from gistmill.commands.terminal import coded, complain, exit_code
from gistmill_shared.errors import GistmillError

_EXAMPLES = """\b
Examples:
  gistmill summarize report.pdf --sentences 5
  gistmill serve
  gistmill summarize talk.mp4 --server http://127.0.0.1:8000
"""
# The module of each subcommand, which has a function of the same name or an `app` of its own.
_MODULES = {
    "summarize": "summarize",
    "evaluate": "evaluate",
    "corpus-table": "corpus_table",
    "mcp": "mcp",
    **dict.fromkeys(("serve", "worker", "migrate"), "service"),
    **dict.fromkeys(("backup", "restore"), "backup"),
    **{name: name for name in ("jobs", "keys", "models")},
}


def build_app(names: Iterable[str] = _MODULES, typed: Sequence[str] | None = None) -> typer.Typer:
    app = typer.Typer(
        callback=_common,
        help="Summaries of text, articles, documents, audio and video.",
        epilog=_EXAMPLES,
        no_args_is_help=True,
        context_settings={"help_option_names": ["-h", "--help"]},
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for name in names:
        module = import_module(f"{__name__}.{_MODULES[name]}")
        if hasattr(module, "app"):
            app.add_typer(module.app, name=name)
        else:
            command = getattr(module, name.replace("-", "_"))
            if name == "summarize":
                command = with_option_flags(command, typed)
            app.command(epilog=getattr(module, "EXAMPLES", None))(command)
    return app


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print("gistmill", version("gistmill"))
        raise typer.Exit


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
    # Setting up the others would take longer than a short summary.
    app = build_app(_MODULES.keys() & sys.argv[1:2] or _MODULES, sys.argv[2:])
    try:
        app(prog_name="gistmill")
    except (GistmillError, OSError) as cause:
        complain(error := coded(cause))
        sys.exit(exit_code(error))
