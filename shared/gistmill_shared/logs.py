"""The service's log: one JSON object a line, or short plain lines on a terminal."""

import json
import logging
import sys
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)

_STANDARD = {*vars(logging.makeLogRecord({})), "message", "color_message", "data"}


class _Formatter(logging.Formatter):
    """Whatever is passed as `extra` becomes a field."""

    def __init__(self, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        fields = {name: value for name, value in vars(record).items() if name not in _STANDARD}
        if request := request_id.get():
            fields["request"] = request
        if record.exc_info and record.exc_info[0]:
            # The exception's own message is left out, since it may quote a document or a secret.
            fields["error"] = record.exc_info[0].__name__
            fields["traceback"] = "".join(traceback.format_tb(record.exc_info[2]))
        time = datetime.fromtimestamp(record.created, UTC)
        if self._as_json:
            head = {"time": time.isoformat(timespec="milliseconds"), "level": record.levelname}
            return json.dumps(head | {"message": record.getMessage()} | fields, default=str)
        details = "".join(f" {name}={value}" for name, value in fields.items())
        return f"{time.astimezone():%H:%M:%S} {record.getMessage()}{details}"


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter(as_json=not sys.stderr.isatty()))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    for package in ("gistmill", "gistmill_api", "gistmill_shared", "gistmill_worker"):
        logging.getLogger(package).setLevel(logging.INFO)
