"""`gistmill serve`, `worker` and `migrate`."""

from typing import Annotated

import typer

from gistmill_shared.errors import GistmillError


def serve(
    host: Annotated[
        str, typer.Option(metavar="ADDRESS", help="The address to listen on.")
    ] = "127.0.0.1",
    port: Annotated[
        int, typer.Option(min=0, max=65535, metavar="N", help="0 takes a free one.")
    ] = 8000,
) -> None:
    """Run the API, the web page and any embedded workers."""
    from gistmill.serving import run_server

    run_server(host, port)


def worker(
    queues: Annotated[str, typer.Option(help="Comma-separated.")] = "quick,slow,webhooks",
    concurrency: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Jobs at once on each queue.")
    ] = None,
) -> None:
    """Run a Celery worker of a cluster."""
    from gistmill.opening import allow_many_sockets, open_database
    from gistmill_shared.logs import start_logging
    from gistmill_shared.schemas.jobs import Queue
    from gistmill_shared.settings import load_settings

    settings = load_settings()
    known: dict[Queue, int] = {
        "quick": concurrency or settings.quick_workers,
        "slow": concurrency or settings.slow_workers,
        "webhooks": 1,
    }
    asked = set(queues.replace(",", " ").split())
    if not asked or asked - set(known):
        raise GistmillError("invalid_request", f"--queues takes any of {', '.join(known)}.")
    slots = {queue: count for queue, count in known.items() if queue in asked}
    # First, since it refuses to load without a cluster's settings.
    from gistmill_worker.cluster import run_workers

    start_logging()
    allow_many_sockets()
    open_database(settings).close()
    run_workers(slots)


def migrate() -> None:
    """Upgrade the database to this release."""
    from gistmill.opening import open_database

    open_database(upgrade=True)
