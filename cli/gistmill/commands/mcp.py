"""`gistmill mcp`."""

from typing import Annotated

import typer

from gistmill.commands.connecting import Key, connect


def mcp(
    server: Annotated[
        str | None, typer.Option(metavar="URL", help="Run the jobs there, not here.")
    ] = None,
    key: Key = None,
) -> None:
    """Serve an assistant over standard input and output (Model Context Protocol)."""
    from gistmill.mcp_jobs import LocalJobs, RemoteJobs, serve

    if server is None:
        serve(LocalJobs())
    else:
        with connect(server, key) as client:
            serve(RemoteJobs(client))
