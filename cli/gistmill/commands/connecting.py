"""Finding the key for a server that the command talks to."""

from typing import TYPE_CHECKING, Annotated

import typer

from gistmill_shared.errors import GistmillError

if TYPE_CHECKING:
    from gistmill.client import Client

Key = Annotated[
    str | None,
    typer.Option(
        envvar="GISTMILL_API_KEY",
        metavar="KEY",
        help="The server's key. That of `gistmill serve` here is found by itself.",
    ),
]


def connect(server: str, key: str | None) -> "Client":
    from gistmill.client import Client
    from gistmill.session import address_of

    host = address_of(server).host
    # The key that `serve` made is for this machine's server, and is sent to no other.
    if not key and host in ("127.0.0.1", "::1", "localhost"):
        from gistmill_shared.settings import load_settings

        file = load_settings().data_dir / "api_key"
        key = file.read_text() if file.is_file() else None
    if not key:
        raise GistmillError("unauthorized", f"Set GISTMILL_API_KEY to a key of {server}.")
    return Client(server, key, retries=3)
