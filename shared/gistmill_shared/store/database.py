"""Connections to SQLite or PostgreSQL, and the few places where the two differ."""

import re
import select
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from typing import Any, TypeVar

from sqlalchemy import (
    Connection,
    Double,
    Engine,
    Table,
    create_engine,
    event,
    exc,
    make_url,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.pool import ConnectionPoolEntry
from sqlalchemy.sql.functions import FunctionElement

from gistmill_shared.errors import GistmillError
from gistmill_shared.settings import Settings
from gistmill_shared.store.reserve import Reserve

# The database is away, full or busy: the same statement may work later.
# PostgreSQL counts a transaction that timed out, and a write to a standby, as internal errors.
OUTAGE = (exc.OperationalError, exc.InterfaceError, exc.InternalError, exc.TimeoutError)
_CONNECTION_LIMITS = {"connect_timeout": 3, "tcp_user_timeout": 10_000, "keepalives_idle": 10}
FILE_NAME = "gistmill.db"
_OLDEST_SQLITE = (3, 35)
_BUSY_SECONDS = 10
_ERASING_MILLISECONDS = 100
_FRESH_SECONDS = 0.1
_PING_MILLISECONDS = 5000

T = TypeVar("T")


class Now(FunctionElement[float]):
    """The database's clock, so that workers with different clocks agree on leases."""

    type = Double()
    inherit_cache = True


@compiles(Now, "postgresql")
def _now_in_postgresql(*_: Any, **__: Any) -> str:
    return "date_part('epoch', statement_timestamp())"


@compiles(Now, "sqlite")
def _now_in_sqlite(*_: Any, **__: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"


class Database:
    """The job store's connections."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.is_postgresql = settings.database_url is not None
        connect = _postgresql if self.is_postgresql else _sqlite
        self.engine = connect(settings, durable=True)
        self._unsynced_engine = connect(settings, durable=False)
        # SQLite makes a second writer sleep and retry. Queueing on a lock is much quicker.
        self._turn: AbstractContextManager[object] = (
            nullcontext() if self.is_postgresql else threading.RLock()
        )
        self._reserve = None if self.is_postgresql else Reserve(settings.data_dir / FILE_NAME)
        # An earlier process may have left some.
        self._has_traces = True

    def read(self) -> Connection:
        """A connection outside any transaction."""
        return self.engine.connect()

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """One durable transaction."""
        with self._turn, self.engine.connect() as connection:
            connection.exec_driver_sql("BEGIN" if self.is_postgresql else "BEGIN IMMEDIATE")
            yield connection
            connection.commit()

    @contextmanager
    def write_once(self, *, durable: bool = True) -> Iterator[Connection]:
        """For a write of one statement, which is a transaction by itself.

        One that is not `durable` does not wait for the disk, so a power cut may undo it.
        """
        engine = self.engine if durable else self._unsynced_engine
        with self._turn, engine.connect() as connection:
            yield connection

    def write_to_make_room(self, work: Callable[[Connection], T]) -> T:
        """A transaction that deletes, which works on a full disk too."""
        with self._turn:
            try:
                with self.write() as connection:
                    return work(connection)
            except exc.OperationalError:
                if not self._reserve:
                    raise
            self._reserve.release()
            self.erase_traces()
            with self.write() as connection:
                return work(connection)

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """For reading everything as it stands at one moment."""
        with self.engine.connect() as connection:
            begin = "BEGIN ISOLATION LEVEL REPEATABLE READ" if self.is_postgresql else "BEGIN"
            connection.exec_driver_sql(begin)
            yield connection

    def check(self) -> None:
        """Raises one of `OUTAGE` unless it can be written to."""
        with self.write_once(durable=False) as connection:
            connection.exec_driver_sql("UPDATE installation SET mark = mark WHERE 1 = 0")

    def close(self) -> None:
        self.engine.dispose()
        self._unsynced_engine.dispose()
        if self._reserve:
            self._reserve.release()

    def erase_traces(self) -> None:
        """Empty SQLite's log, which still holds what was just deleted, and shrink its file.

        A long read, such as a backup, prevents that. It is then left to `tend`.
        """
        if self.is_postgresql:
            return
        with self._turn, suppress(*OUTAGE), self.engine.connect() as connection:
            self._has_traces = True
            connection.exec_driver_sql(f"PRAGMA busy_timeout={_ERASING_MILLISECONDS}")
            try:
                is_busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar()
                self._has_traces = bool(is_busy)
            finally:
                connection.exec_driver_sql(f"PRAGMA busy_timeout={_BUSY_SECONDS * 1000}")

    def tend(self) -> None:
        """For the server to call now and then."""
        if self._reserve:
            if self._has_traces:
                self.erase_traces()
            with self._turn:
                self._reserve.fill()

    def make_shrinkable(self) -> None:
        """Rewrite a file that was made without `auto_vacuum`. On a full disk, another time."""
        if not self.is_postgresql:
            with suppress(*OUTAGE), self.write_once() as connection:
                if not connection.exec_driver_sql("PRAGMA auto_vacuum").scalar():
                    connection.exec_driver_sql("PRAGMA auto_vacuum=FULL")
                    connection.exec_driver_sql("VACUUM")

    def upsert(self, table: Table) -> postgresql.Insert | sqlite.Insert:
        return postgresql.insert(table) if self.is_postgresql else sqlite.insert(table)


def connection_options(settings: Settings) -> dict[str, Any]:
    """PostgreSQL's own parser reads the URL, so all that it allows works, such as several hosts."""
    from psycopg import ProgrammingError
    from psycopg.conninfo import conninfo_to_dict

    url = re.sub(r"^postgres(ql)?\+\w+:", "postgresql:", settings.database_url or "")
    try:
        given = conninfo_to_dict(url)
    except ProgrammingError:
        # Its message would quote the password.
        message = "GISTMILL_DATABASE_URL is not like postgresql://user:password@host/database."
        raise GistmillError("invalid_request", message) from None
    primary = {"target_session_attrs": "read-write"} if "," in str(given.get("host")) else {}
    return _CONNECTION_LIMITS | primary | given


def _postgresql(settings: Settings, *, durable: bool) -> Engine:
    engine = create_engine(
        "postgresql+psycopg://",
        isolation_level="AUTOCOMMIT",
        hide_parameters=True,
        pool_size=10,
        pool_timeout=10,
        pool_use_lifo=True,
        connect_args=connection_options(settings),
    )
    # A process that freezes in mid-transaction must not keep its rows locked.
    session = {"idle_in_transaction_session_timeout": f"{max(settings.lease_seconds, 10):.0f}s"}
    if not durable:
        # A queue fills and empties faster than its statistics, so plan once, along its index.
        session |= {
            "synchronous_commit": "off",
            "plan_cache_mode": "force_generic_plan",
            "enable_seqscan": "off",
            "enable_sort": "off",
            "enable_hashjoin": "off",
            "jit": "off",
        }

    @event.listens_for(engine, "connect")
    def configure(connection: Any, record: ConnectionPoolEntry) -> None:
        record.info["used"] = time.monotonic()
        connection.execute(";".join(f"SET {name} = '{value}'" for name, value in session.items()))

    # A server that stops says so on each connection. One that vanishes takes more than a moment
    # to replace. So a connection that is silent and was just used is spared the round trip.
    @event.listens_for(engine, "checkout")
    def ping(connection: Any, record: ConnectionPoolEntry, _: object) -> None:
        unread = select.poll()
        unread.register(connection, select.POLLIN)
        if unread.poll(0) or time.monotonic() - record.info["used"] > _FRESH_SECONDS:
            # Not `execute`, which would wait for ever on a server that is frozen.
            wire = connection.pgconn
            try:
                wire.send_query(b"")
                while wire.is_busy() and unread.poll(_PING_MILLISECONDS):
                    wire.consume_input()
                if wire.is_busy() or any(own.error_message for own in iter(wire.get_result, None)):
                    raise exc.InvalidatePoolError
            except engine.dialect.loaded_dbapi.Error as error:
                raise exc.InvalidatePoolError from error
        record.info["used"] = time.monotonic()

    return engine


def _sqlite(settings: Settings, *, durable: bool) -> Engine:
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise GistmillError(
            "unavailable",
            f"This Python has SQLite {sqlite3.sqlite_version}, and jobs need 3.35 or later. "
            "Use a newer Python or system, or PostgreSQL.",
        )
    settings.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    file = settings.data_dir / FILE_NAME
    if not file.exists():
        file.touch(mode=0o600)
    engine = create_engine(
        make_url("sqlite://").set(database=str(file)),
        isolation_level="AUTOCOMMIT",
        hide_parameters=True,
        pool_size=10,
        pool_use_lifo=True,
        connect_args={"timeout": _BUSY_SECONDS},
    )

    @event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        for pragma in (
            "journal_mode=WAL",
            "synchronous=FULL" if durable else "synchronous=NORMAL",
            "foreign_keys=ON",
            "secure_delete=ON",
        ):
            connection.execute(f"PRAGMA {pragma}")

    return engine
