"""Clients that are silent, slow or greedy."""

import json
import select
import signal
import socket
from contextlib import ExitStack, suppress
from http.client import HTTPResponse

import pytest

from dev.processes import send_signal, wait_until
from dev.stack import Stack
from gistmill_api.bodies import json_of
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.fields import parse
from gistmill_shared.schemas.submissions import Submission
from tests.faults.held_jobs import scratch

pytestmark = pytest.mark.xdist_group("connections")
PART = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.txt"\r\n\r\n'


@pytest.fixture(scope="module")
def stack():
    limits = {"client_timeout_seconds": 3, "max_stored_bytes": 100_000, "quick_workers": 1}
    with Stack("embedded", max_json_bytes=100_000, **limits) as running:
        yield running


def connect(stack, sent=b""):
    connection = socket.create_connection(("127.0.0.1", stack.port), timeout=60)
    connection.sendall(sent)
    return connection


def chunk(data):
    return b"%x\r\n%s\r\n" % (len(data), data)


def uploading(stack, size, key=None):
    head = (
        f"POST /v1/jobs HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer {key or stack.key}\r\n"
        "Transfer-Encoding: chunked\r\nContent-Type: multipart/form-data; boundary=b\r\n\r\n"
    )
    return connect(stack, head.encode() + chunk(PART + b"x" * size))


def problem_from(connection):
    with HTTPResponse(connection) as response:
        response.begin()
        return response.status, json.load(response)["code"]


def test_connections_that_go_quiet_are_closed(stack):
    with ExitStack() as connections:
        silent, half_sent, answered, refused, stalled = map(
            connections.enter_context,
            [
                connect(stack),
                connect(stack, b"GET /healthz HTTP/1.1\r\nHo"),
                connect(stack, b"GET /nothing HTTP/1.1\r\nHost: test\r\n\r\n"),
                uploading(stack, 10, key="wrong"),
                uploading(stack, 10),
            ],
        )
        assert [problem_from(each)[0] for each in (answered, refused)] == [404, 401]
        answered.sendall(b"G")
        refused.sendall(chunk(b"more"))
        assert problem_from(stalled) == (408, "timeout")
        for connection in (silent, half_sent, answered, refused, stalled):
            with suppress(ConnectionResetError):
                assert connection.recv(1) == b""
    wait_until(lambda: not scratch(stack))


@pytest.mark.skipif(not hasattr(socket, "TCP_USER_TIMEOUT"), reason="Only Linux has this limit")
def test_a_client_that_stops_reading_is_cut_off(stack):
    request = b"GET /swagger/swagger-ui-bundle.js HTTP/1.1\r\nHost: test\r\n\r\n"
    server = stack.processes["api"].family()[0]
    with connect(stack, request * 20) as connection:
        own = connection.getsockname()

        def is_held():
            return any(each.raddr == own for each in server.net_connections())

        wait_until(is_held)
        wait_until(lambda: not is_held(), what="the server to hang up")


def test_uploads_count_against_the_quota_while_they_arrive(stack):
    with uploading(stack, 60_000):
        wait_until(lambda: any(f.stat().st_size for f in stack.data_dir.glob("scratch/*/1")))
        with uploading(stack, 60_000) as second:
            assert problem_from(second) == (429, "rate_limited")
    wait_until(lambda: not scratch(stack))
    assert stack.http.post("/v1/jobs", files={"file": ("a.txt", b"x" * 60_000)}).is_success


def test_json_counts_against_the_quota_while_it_arrives(stack):
    head = (
        f"POST /v1/jobs HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer {stack.key}\r\n"
        "Transfer-Encoding: chunked\r\n\r\n"
    )
    with ExitStack() as opened:
        sent = head.encode() + chunk(b" " * 90_000)
        connections = [opened.enter_context(connect(stack, sent)) for _ in range(3)]
        answered, _, _ = select.select(connections, [], [], 60)
        assert problem_from(answered[0]) == (429, "rate_limited")


def test_an_upload_that_a_shutdown_cuts_off_is_told_to_try_again():
    with Stack("embedded", quick_workers=1) as stack, uploading(stack, 10) as connection:
        wait_until(lambda: scratch(stack))
        send_signal(stack.processes["api"].family()[:1], signal.SIGTERM)
        assert problem_from(connection) == (503, "unavailable")


@pytest.mark.parametrize("value", ["0", "[]", '""', "9" * 4000])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_json_with_very_many_values_is_refused_unparsed(value, encoding):
    body = '{"text": "\\\\", "metadata": [' + f"{value}," * (3_000_000 // (len(value) + 1))
    with pytest.raises(GistmillError, match="Keep `metadata` small"):
        json_of(body.encode(encoding))


def test_what_is_inside_a_long_text_is_not_taken_for_values():
    body = {"text": '"a", [1], \\' * 600_000}
    assert json_of(json.dumps(body, indent=2).encode()) == body


@pytest.mark.parametrize("name", ["include", "questions", "vocabulary", "sources"])
def test_a_long_list_is_refused_at_its_first_fault(name):
    with pytest.raises(GistmillError, match=rf"^`{name}\.0`[^;]*$"):
        parse(Submission, {"text": "Rain.", name: [1] * 500})


def test_very_many_faults_or_terms_are_not_listed():
    with pytest.raises(GistmillError, match="30,000 names or values are wrong"):
        parse(Submission, {f"option{number}": 1 for number in range(30_000)})
    with pytest.raises(GistmillError, match="at most 500 terms"):
        parse(Submission, {"text": "Rain.", "vocabulary": "Ana," * 30_000})
