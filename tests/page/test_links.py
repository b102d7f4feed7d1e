"""Links whose name or certificate fails. Every server here is the test's own, on loopback."""

import shutil
import ssl
from datetime import UTC, datetime
from pathlib import Path

import pytest
import trustme
from playwright.sync_api import expect

from dev.loopback import LoopbackServer, Reply
from dev.stack import Stack
from tests import calls, samples
from tests.page.actions import button, text_box

pytestmark = pytest.mark.xdist_group("page")

AUTHORITY = trustme.CA()
LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)
HERE = Reply(b"127.0.0.1")


@pytest.fixture(scope="module")
def names():
    with LoopbackServer() as server:
        server.serve("/news.test", HERE)
        yield server


@pytest.fixture(scope="module")
def service(names, tmp_path_factory):
    folder = tmp_path_factory.mktemp("resolver")
    shutil.copy(Path(__file__).parent / "resolver/sitecustomize.py", folder)
    (folder / "port").write_text(str(names.server_port))
    AUTHORITY.cert_pem.write_to_path(folder / "authority.pem")
    stack = Stack("embedded", quick_workers=1)
    stack.environment |= {"PYTHONPATH": str(folder), "SSL_CERT_FILE": str(folder / "authority.pem")}
    with stack, LoopbackServer() as site:
        # With a name that is never sent out, make sure that ours is the server that is asked.
        names.serve("/localhost", HERE)
        calls.ended(stack, calls.submit(stack, url=f"http://localhost:{site.server_port}/"))
        assert names.received
        yield stack


def secure_site(certificate):
    site, tls = LoopbackServer(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    certificate.configure_cert(tls)
    site.socket = tls.wrap_socket(site.socket, server_side=True)
    return site


def summarize(page, link):
    text_box(page).fill(link)
    button(page, "Summarize").click()


def expect_failure(page, cause):
    expect(page.locator("h1")).to_have_text("The link could not be fetched")
    said = page.get_by_role("alert").inner_text()
    assert cause in said
    assert "SSL" not in said
    expect(button(page, "Change and send again")).to_be_visible()


@pytest.mark.parametrize("status", [404, 503], ids=["unknown", "name-server-down"])
def test_a_name_that_is_not_found_can_be_tried_again(page, names, status):
    names.serve("/late.test", Reply(status=status))
    with secure_site(AUTHORITY.issue_cert("late.test")) as site:
        site.serve("/", Reply(samples.page()))
        summarize(page, f"https://late.test:{site.server_port}/")
        expect_failure(page, "the name late.test was not found")
        names.serve("/late.test", HERE)
        button(page, "Try again").click()
        expect(page.locator("h1")).to_have_text("The dam opens")


@pytest.mark.parametrize(
    ("certificate", "cause"),
    [
        (AUTHORITY.issue_cert("other.test"), "its certificate is for another site"),
        (AUTHORITY.issue_cert("news.test", not_after=LONG_AGO), "its certificate has expired"),
        (trustme.CA().issue_cert("news.test"), "its certificate is not trusted"),
    ],
    ids=["mismatched", "expired", "untrusted"],
)
def test_a_bad_certificate_is_named_and_nothing_is_sent(page, certificate, cause):
    with secure_site(certificate) as site:
        summarize(page, f"https://news.test:{site.server_port}/")
        expect_failure(page, cause)
    assert not site.received


def test_a_site_that_does_not_speak_tls_is_named(page, web):
    summarize(page, f"https://news.test:{web.server_port}/")
    expect_failure(page, "no secure connection could be made")
