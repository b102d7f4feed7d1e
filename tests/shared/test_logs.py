import json
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing

import psycopg
import pytest

from gistmill_shared.errors import GistmillError
from gistmill_shared.logs import describe

PRIVATE = "the merger closes on Friday"


def test_each_cause_is_shown_in_turn_without_its_message(tmp_path):
    def read():
        try:
            (tmp_path / PRIVATE).read_text()
        except OSError:
            raise KeyError(PRIVATE) from None

    def summarize():
        try:
            read()
        except KeyError as error:
            error.add_note(PRIVATE)
            raise GistmillError("corrupt_file", PRIVATE) from error

    with pytest.raises(GistmillError) as raised:
        summarize()
    described = describe(raised.value)
    assert [line for line in described.splitlines() if not line.startswith(" ")] == [
        "gistmill_shared.errors.GistmillError: code corrupt_file",
        "Caused by KeyError",
        "Caused by FileNotFoundError: errno 2, No such file or directory",
    ]
    assert "in read_text" in described
    assert PRIVATE not in described


def test_a_database_error_is_shown_by_its_code():
    with closing(sqlite3.connect(":memory:")) as database, pytest.raises(sqlite3.Error) as raised:
        database.execute(PRIVATE)
    assert "sqlite_errorname SQLITE_ERROR" in describe(raised.value)
    assert describe(psycopg.errors.DiskFull(PRIVATE)) == "psycopg.errors.DiskFull: sqlstate 53100\n"


def test_a_failed_connection_says_why():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(psycopg.OperationalError) as raised:
            psycopg.connect(host="127.0.0.1", port=deaf.getsockname()[1], password=PRIVATE)
    assert "Connection refused" in describe(raised.value)
    assert PRIVATE not in describe(raised.value)


def test_a_group_shows_its_members_and_a_loop_of_causes_ends():
    group = ExceptionGroup(PRIVATE, [OSError(PRIVATE, PRIVATE), ValueError(PRIVATE)])
    group.exceptions[0].__cause__ = group
    assert describe(group) == "ExceptionGroup\nCaused by OSError\nCaused by ValueError\n"


def test_a_log_line_carries_the_causes():
    script = """
import logging, sys
from gistmill_shared.logs import start_logging
start_logging()
error = RuntimeError(sys.argv[1])
error.__cause__ = KeyError(sys.argv[1])
logging.getLogger("gistmill").error("It failed", exc_info=error)
"""
    run = subprocess.run([sys.executable, "-c", script, PRIVATE], capture_output=True, check=True)
    line = json.loads(run.stderr)
    assert line["error"] == "RuntimeError"
    assert line["traceback"] == "RuntimeError\nCaused by KeyError\n"
