"""`gistmill jobs`."""

import sys
from itertools import islice
from typing import Annotated

import typer

from gistmill.commands.connecting import Key, connect
from gistmill.commands.terminal import note, readable
from gistmill_shared.control_characters import escaped, one_line
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.jobs import Job, Status

app = typer.Typer(
    help="List, search, show, rename and cancel a server's jobs.", no_args_is_help=True
)

_LOCAL = "http://127.0.0.1:8000"
Server = Annotated[str, typer.Option(envvar="GISTMILL_SERVER", metavar="URL")]
AsJson = Annotated[bool, typer.Option("--json", help="Print each job as a line of JSON.")]


@app.command("list")
def list_(
    status: Status | None = None,
    query: Annotated[str | None, typer.Option(metavar="WORDS", help="In its name or text.")] = None,
    limit: Annotated[int, typer.Option(min=1)] = 20,
    as_json: AsJson = False,
    server: Server = _LOCAL,
    key: Key = None,
) -> None:
    """Show the newest jobs."""
    with connect(server, key) as client:
        for job in islice(client.jobs(status, query=query, page_size=min(limit, 1000)), limit):
            print(escaped(job.model_dump_json()) if as_json else _line(job))


@app.command()
def show(job: str, as_json: AsJson = False, server: Server = _LOCAL, key: Key = None) -> None:
    """Show a job, with its summary or the cause of its failure."""
    with connect(server, key) as client:
        found = client.get(job)
    print(escaped(found.model_dump_json()) if as_json else _line(found))
    if found.error and not as_json:
        print(one_line(f"{found.error.message} ({found.error.code})"))
    if found.result and not as_json:
        sys.stdout.write("\n" + readable(found.result))


@app.command()
def cancel(job: str, server: Server = _LOCAL, key: Key = None) -> None:
    """Stop a job."""
    with connect(server, key) as client:
        found = client.cancel(job)
    print(_line(found))
    if found.status != "canceled":
        note("It had already ended, so nothing was canceled.")


@app.command()
def rename(
    job: str,
    name: Annotated[str | None, typer.Argument()] = None,
    speaker: Annotated[
        list[str] | None, typer.Option(metavar="OLD=NEW", help='Such as "Speaker 1=Ana".')
    ] = None,
    server: Server = _LOCAL,
    key: Key = None,
) -> None:
    """Rename a job, or its speakers."""
    names = dict(pair.partition("=")[::2] for pair in speaker or ())
    if not (name or names) or not all(names.values()):
        raise GistmillError("invalid_request", "Give a new name, or --speaker OLD=NEW.")
    with connect(server, key) as client:
        print(_line(client.rename(job, name, speaker_names=names)))


def _line(job: Job) -> str:
    state = f"{job.stage} {job.progress:.0%}" if job.stage else job.status
    return (
        f"{job.id}  {job.created_at.astimezone():%Y-%m-%d %H:%M}  {state:9}  {one_line(job.name)}"
    )
