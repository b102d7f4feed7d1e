import gzip
import socket
import threading
import zlib
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import brotli
import pytest

from dev.loopback import Reply
from gistmill_engine.context import Context, HttpRequest, Source
from gistmill_engine.fetch.links import download_links, exchange, fetch
from gistmill_engine.readers import read_file
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.engine_settings import EngineSettings
from gistmill_shared.schemas.options import Options
from tests import samples
from tests.reading import texts


@pytest.fixture
def get(tmp_path):
    def get(url, **settings):
        context = Context(EngineSettings(allow_networks=["127.0.0.1/32"], **settings), tmp_path)
        return read_file(fetch(Source(url, url=url), context), Options(), context)

    return get


@pytest.fixture
def failure(get):
    def failure(url, **settings):
        with pytest.raises(GistmillError) as raised:
            get(url, **settings)
        return raised.value

    return failure


def endless(opening, piece, pause=0):
    """A route that sends until the client hangs up."""

    def route(handler):
        handler.wfile.write(opening)
        while not threading.Event().wait(pause):
            handler.wfile.write(piece)

    return route


OK = b"HTTP/1.0 200 OK\r\n\r\n"


@pytest.mark.parametrize(
    ("coding", "compress"),
    [
        ("gzip", gzip.compress),
        ("X-Gzip", gzip.compress),
        ("deflate", zlib.compress),
        ("br", brotli.compress),
        ("none", bytes),
    ],
)
def test_a_compressed_page_is_read(get, web, coding, compress):
    url = web.serve("/", Reply(compress(samples.page()), headers={"Content-Encoding": coding}))
    assert texts(get(url)) == samples.SENTENCES


@pytest.mark.parametrize(
    ("text", "encoding", "declared"),
    [
        ("Да.", "koi8-r", "KOI8-R"),
        ("It’s 5 €.", "cp1252", "iso-8859-1"),
        ("It’s 5 €.", "utf-8", "iso-8859-1"),
        ("It’s 5 €.", "utf-8", "zlib"),
    ],
)
def test_the_declared_character_set_is_read_as_browsers_mean_it(get, web, text, encoding, declared):
    headers = {"Content-Type": f"text/html; charset={declared}"}
    assert (
        get(web.serve("/", Reply(f"<p>{text}</p>".encode(encoding), headers=headers))).text == text
    )


@pytest.mark.parametrize("declared", ["application/octet-stream", "text/html"])
def test_a_linked_document_is_read_by_its_content(get, web, declared):
    url = web.serve("/a.html", Reply(samples.pdf(), headers={"Content-Type": declared}))
    assert get(url).format == "pdf"


def test_redirects_are_followed_with_cookies_and_their_bodies_are_not_read(get, web):
    web.serve("/article", Reply(samples.page()))
    web.serve("/short", Reply(b"<meta http-equiv='refresh' content='0; URL=/article'>"))
    moved = b"HTTP/1.0 302 Found\r\nLocation: short\r\nSet-Cookie: seen=1\r\n\r\n"
    assert texts(get(web.serve("/start", endless(moved, b"x", 0.01)))) == samples.SENTENCES
    assert web.received[-1].headers["cookie"] == "seen=1"


def test_a_redirect_loop_ends(failure, web):
    error = failure(web.serve("/", Reply(status=301, headers={"Location": "/"})))
    assert (error.code, error.retry_after) == ("fetch_failed", None)
    assert "redirects" in error.message


@pytest.mark.parametrize(
    ("status", "cause"), [(404, "no such page"), (403, "denies access"), (402, "paywall")]
)
def test_a_refusal_has_its_own_cause_and_is_not_retried(failure, web, status, cause):
    error = failure(web.serve("/", Reply(samples.page(), status)))
    assert (error.code, error.retry_after) == ("fetch_failed", None)
    assert str(status) in error.message
    assert cause in error.message


@pytest.mark.parametrize(
    ("status", "header", "delay"),
    [(429, "17", 17), (503, "0", 1), (500, "", 3), (502, "soon", 3), (429, "9" * 400, None)],
    ids=["seconds", "zero", "absent", "nonsense", "for-ever"],
)
def test_a_passing_failure_says_when_to_retry(failure, web, status, header, delay):
    error = failure(web.serve("/", Reply(status=status, headers={"Retry-After": header})))
    assert (error.code, error.retry_after) == ("fetch_failed", delay)


def test_retry_after_may_be_a_date(failure, web):
    date = format_datetime(datetime.now(UTC) + timedelta(hours=1), usegmt=True)
    error = failure(web.serve("/", Reply(status=503, headers={"Retry-After": date})))
    assert 3000 < error.retry_after <= 3600


def test_a_download_cut_short_is_retried_and_never_summarized(failure, web):
    error = failure(web.serve("/", Reply(samples.page(), headers={"Content-Length": "9000"})))
    assert error.code == "fetch_failed"
    assert error.retry_after


def test_a_closed_port_is_a_failed_fetch(failure):
    with socket.socket() as unheard:
        unheard.bind(("127.0.0.1", 0))
        assert failure(f"http://127.0.0.1:{unheard.getsockname()[1]}/").code == "fetch_failed"


@pytest.mark.parametrize("opening", [OK, b"HTTP/1.0 200 OK\r\nX-Slow: "], ids=["body", "headers"])
def test_a_dripping_server_times_out(failure, web, opening):
    url = web.serve("/", endless(opening, b"a", 0.02))
    assert failure(url, fetch_timeout_seconds=0.3).code == "timeout"


@pytest.mark.parametrize(
    ("route", "setting"),
    [
        (Reply(headers={"Content-Length": str(2**40)}), "max_upload_bytes"),
        (endless(OK, bytes(range(256)) * 64), "max_upload_bytes"),
        (endless(OK + b"%PDF-1.7", bytes(16_384)), "max_document_bytes"),
        (endless(OK, samples.page() * 20), "max_text_characters"),
        (
            Reply(gzip.compress(bytes(2**24)), headers={"Content-Encoding": "gzip"}),
            "max_unpacked_bytes",
        ),
    ],
    ids=["declared", "recording", "document", "page", "compressed"],
)
def test_an_oversized_body_is_refused_while_it_arrives(failure, web, route, setting):
    error = failure(web.serve("/", route), **{setting: 200_000})
    assert error.code == "too_large"
    assert f"GISTMILL_{setting.upper()}" in error.message


def test_a_compression_that_cannot_be_undone_is_named(failure, web):
    error = failure(
        web.serve("/", Reply(b"\x1f\x9d\x90", headers={"Content-Encoding": "compress"}))
    )
    assert (error.code, "compressed as compress" in error.message) == ("fetch_failed", True)


def test_a_part_of_a_page_never_passes_for_the_whole(get, failure, web):
    page = samples.page()
    for headers in ({"Content-Range": f"bytes 0-{len(page) - 1}/{len(page) * 2}"}, {}):
        error = failure(web.serve("/", Reply(page, 206, headers)))
        assert (error.code, "only a part" in error.message) == ("fetch_failed", True)
    whole = {"Content-Range": f"bytes 0-{len(page) - 1}/{len(page)}"}
    assert texts(get(web.serve("/", Reply(page, 206, whole)))) == samples.SENTENCES


def test_a_forwarding_page_passes_its_cookie_to_its_own_site(get, web):
    web.serve("/article", Reply(samples.page()))
    page = b"<meta http-equiv='refresh' content='0; URL=/article'>"
    get(web.serve("/", Reply(page, headers={"Set-Cookie": "seen=1"})))
    assert web.received[-1].headers["cookie"] == "seen=1"


def test_the_user_agent_carries_the_operators_contact(get, web):
    get(web.serve("/", Reply(samples.page())), contact="mailto:ops@example.com")
    agent = web.received[0].headers["user-agent"]
    assert agent == "Mozilla/5.0 (compatible; Gistmill; +mailto:ops@example.com)"
    with pytest.raises(ValueError, match="contact"):
        EngineSettings(contact="ops\r\nX-Other: 1")


def test_links_are_downloaded_at_once_and_each_fails_alone(context, web):
    both = threading.Barrier(2)
    held = web.serve("/", lambda _: Reply(samples.page()) if both.wait(60) >= 0 else None)
    urls = [held, f"{web.url}/gone", held]
    got = download_links(
        [Source(url, url=url, position=at) for at, url in enumerate(urls)], context
    )
    assert [bool(source.file) for source in got] == [True, False, True]
    assert "404" in got[1].failure.message


def test_an_exchange_gives_the_answer_as_it_came(context, web):
    url = web.serve("/", Reply(b"elsewhere", 302, {"Location": "/other"}))
    reply = exchange(HttpRequest("POST", url, {"X-Asked": "1"}, b"which?"), context)
    assert (reply.status, reply.body, dict(reply.headers)["location"]) == (
        302,
        b"elsewhere",
        "/other",
    )
    assert [(seen.body, seen.headers["x-asked"]) for seen in web.received] == [(b"which?", "1")]
