"""`gistmill keys`."""

from datetime import UTC, datetime
from typing import Annotated

import typer

app = typer.Typer(help="Create, list and revoke API keys.", no_args_is_help=True)


@app.command()
def create(account: str) -> None:
    """Print a new key for ACCOUNT, which is made if it is new. The key is shown only once."""
    from gistmill.opening import open_database
    from gistmill_shared.store.accounts import create_key

    print(create_key(open_database(), account))


@app.command("list")
def list_() -> None:
    """Show each key's id, account and age."""
    from gistmill.opening import open_database
    from gistmill_shared.store.accounts import list_keys

    for key in list_keys(open_database()):
        created = datetime.fromtimestamp(key.created_at, UTC).strftime("%Y-%m-%d %H:%M UTC")
        print(key.id, key.account, created, "revoked" if key.revoked_at else "active", sep="\t")


@app.command()
def revoke(key: Annotated[str, typer.Argument(help="The key, or its id from `list`.")]) -> None:
    """Stop a key from working, at once."""
    from gistmill.opening import open_database
    from gistmill_shared.store.accounts import revoke_key

    revoke_key(open_database(), key)
