"""Joining the API to its workers, and telling the user how to begin."""

import math
import shlex
import shutil
import signal
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack
from functools import partial

import uvicorn

from gistmill.opening import allow_many_sockets, only_server, open_database
from gistmill_shared.errors import GistmillError
from gistmill_shared.garbage_collection import spare_collections
from gistmill_shared.logs import start_logging
from gistmill_shared.settings import Settings, load_settings
from gistmill_shared.store import accounts
from gistmill_shared.store.database import Database

_EXAMPLE = (
    '{"text": "The river dam opened on Monday. The dam powers two towns and forty farms. '
    'A band played at noon.", "sentences": 1}'
)


def run_server(host: str, port: int) -> None:
    settings = load_settings()
    start_logging()
    allow_many_sockets()
    database = open_database(settings)
    # uvicorn raises the signal again once it has stopped, and the workers must stop after it.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with ExitStack() as stack:
        listener = stack.enter_context(_listen(host, port))
        if hasattr(socket, "TCP_USER_TIMEOUT"):
            # A client that stops reading would otherwise hold its answer in memory for ever.
            patience = math.ceil(settings.client_timeout_seconds * 1000)
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, patience)
        if settings.broker_url:
            from gistmill_worker.broker import answers, celery_app
            from gistmill_worker.publisher import Publisher
            from gistmill_worker.sweeper import start_sweeping

            start_sweeping(settings, database, [], threading.Event())
            celery = celery_app(settings)
            Publisher(celery, database).start()
            probes = {"redis": partial(answers, celery)}
        else:
            from gistmill_worker.embedded import local_workers

            probes = {name: partial(_is_installed, name) for name in ("ffmpeg", "tesseract")}
            stack.enter_context(only_server(settings))
            stack.enter_context(local_workers(settings, database))
        # Imported last, so that the engine processes start meanwhile.
        from gistmill_api.app import create_app
        from gistmill_api.connections import ImpatientProtocol

        app = create_app(settings, database, probes)
        _greet(settings, database, listener)
        config = uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            http=ImpatientProtocol,
            timeout_keep_alive=math.ceil(settings.client_timeout_seconds),
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=5,
        )
        spare_collections()
        _Server(config, lambda: app.state.waiters.close()).run([listener])


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, answer_waiters: Callable[[], None]) -> None:
        super().__init__(config)
        self._answer_waiters = answer_waiters

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._answer_waiters()
        await super().shutdown(sockets)


def _is_installed(program: str) -> bool:
    return shutil.which(program) is not None


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except OSError as error:
        message = f"Cannot listen on {host}:{port}: {error.strerror}. Try another --port."
        raise GistmillError("unavailable", message) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _greet(settings: Settings, database: Database, listener: socket.socket) -> None:
    if settings.api_key:
        accounts.ensure_account(database, accounts.DEFAULT_ACCOUNT)
        key, shell_key = settings.api_key.get_secret_value(), "$GISTMILL_API_KEY"
    else:
        file = settings.data_dir / "api_key"
        settings.data_dir.mkdir(parents=True, exist_ok=True)
        key = file.read_text().strip() if file.exists() else ""
        if not accounts.account_of(database, key):
            key = accounts.create_key(database, accounts.DEFAULT_ACCOUNT)
            file.write_text(key + "\n")
        shell_key = f"$(cat {shlex.quote(str(file))})"
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    print(f"Gistmill is listening on {url}. Try:\n")
    print(
        f"  curl -sS '{url}/v1/jobs?wait=60' -H \"Authorization: Bearer {shell_key}\" "
        f"-H 'Content-Type: application/json' -d {shlex.quote(_EXAMPLE)}\n"
    )
    if sys.stdout.isatty():
        print(f"Or open the page, signed in: {url}/#key={key}\n")
    sys.stdout.flush()
