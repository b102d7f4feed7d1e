"""The service's log: one JSON object a line, or short plain lines on a terminal."""

import errno
import json
import logging
import os
import re
import sys
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime
from http import HTTPStatus

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "color_message", "data"}
# Attributes that hold a fixed code: the system's, PostgreSQL's, SQLite's and ours.
_CODES = ("errno", "sqlstate", "sqlite_errorname", "code", "returncode")
# The drivers for PostgreSQL and S3 give the reason for a failed connection only in their message.
_REASONS = (
    *sorted({os.strerror(number) for number in errno.errorcode}),
    *(f"{status} {status.phrase}" for status in HTTPStatus if status >= 400),
    "authentication failed",
    "certificate verify failed",
    "does not exist",
    "failed to resolve host",
    "Name or service not known",
    "missing or not mounted",
    "read-only transaction",
    "timeout expired",
    "too many clients",
)


def describe(error: BaseException) -> str:
    """An error and then each of its causes, with their types, codes and tracebacks.

    A message may quote a document or a secret, so only the stock phrases in it are shown.
    """
    return "Caused by ".join(
        f"{_headline(link)}\n{''.join(traceback.format_tb(link.__traceback__))}"
        for link in _chain(error)
    )


def reason_for(error: BaseException) -> str | None:
    """A stock phrase from the error or its causes, which is safe to show to anyone."""
    return next((reason for link in _chain(error) for reason in _reasons(link)), None)


def _reasons(error: BaseException) -> list[str]:
    message = "".join(traceback.format_exception_only(error))
    return [reason for reason in _REASONS if reason in message]


def _chain(error: BaseException) -> list[BaseException]:
    chain = [error]
    for link in chain:
        causes = [link.__cause__ or link.__context__]
        if isinstance(link, BaseExceptionGroup):
            causes += link.exceptions
        chain += [cause for cause in causes if cause is not None and cause not in chain]
    return chain


def _headline(error: BaseException) -> str:
    kind = f"{type(error).__module__}.{type(error).__qualname__}".removeprefix("builtins.")
    facts = [f"{name} {code}" for name in _CODES if _is_code(code := getattr(error, name, None))]
    facts += _reasons(error)
    return f"{kind}: {', '.join(facts)}" if facts else kind


def _is_code(value: object) -> bool:
    return isinstance(value, int | str) and bool(re.fullmatch(r"-?\w{1,32}", str(value), re.ASCII))


class _Formatter(logging.Formatter):
    """Whatever is passed as `extra` becomes a field."""

    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        fields = {name: value for name, value in vars(record).items() if name not in _STANDARD}
        if request := request_id.get():
            fields["request"] = request
        if record.exc_info and (error := record.exc_info[1]) is not None:
            fields["error"] = type(error).__name__
            fields["traceback"] = describe(error)
        time = datetime.fromtimestamp(record.created, UTC)
        if self._as_json:
            head = {"time": time.isoformat(timespec="milliseconds"), "level": record.levelname}
            return json.dumps(head | {"message": record.getMessage()} | fields, default=str)
        details = "".join(f" {name}={value}" for name, value in fields.items())
        return f"{time.astimezone():%H:%M:%S} {record.getMessage()}{details}"


def start_logging() -> None:
    # Each job logs four lines, and none shows its thread, its process or its place in the code.
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
    logging._srcfile = None
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(as_json=not sys.stderr.isatty()))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    for package in ("gistmill", "gistmill_api", "gistmill_shared", "gistmill_worker"):
        logging.getLogger(package).setLevel(logging.INFO)
