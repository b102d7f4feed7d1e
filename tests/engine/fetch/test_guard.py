"""Every address here leads to a loopback server that the test itself started."""

import asyncio
import socket
import ssl
from ipaddress import ip_network

import httpx2
import pytest
import trustme

from dev.loopback import LoopbackServer, Reply
from gistmill_engine.context import Context, Source
from gistmill_engine.fetch.links import fetch
from gistmill_shared.errors import GistmillError
from gistmill_shared.network.guard import guarded_client, trusted_certificates
from gistmill_shared.schemas.engine_settings import EngineSettings

ALLOWED = [ip_network("127.0.0.1/32")]


@pytest.fixture
def private():
    """A server outside the allowed network, which no request may reach."""
    with LoopbackServer("127.0.0.2") as server:
        yield server
    assert server.received == []


@pytest.fixture
def names(monkeypatch):
    """Answers for made-up names, given in turn. No name server is ever asked."""
    answers, numeric = {}, socket.getaddrinfo

    def look_up(host, port, *_, **__):
        host = host.decode() if isinstance(host, bytes) else host
        addresses = answers[host].pop(0) if host in answers else [host]
        options = {"type": socket.SOCK_STREAM, "flags": socket.AI_NUMERICHOST}
        return [entry for address in addresses for entry in numeric(address, port, **options)]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    return answers


def get(*urls, networks=ALLOWED):
    async def ask():
        async with guarded_client(EngineSettings(allow_networks=networks), 10) as client:
            return [(await client.get(url)).text for url in urls]

    return asyncio.run(ask())


def refused(*urls, **options):
    with pytest.raises(GistmillError) as raised:
        get(*urls, **options)
    return raised.value.code


SPELLINGS = ["127.0.0.2", "2130706434", "0x7f000002", "127.2", "0177.0.2", "[::ffff:127.0.0.2]"]


@pytest.mark.parametrize("host", [*SPELLINGS, "[::ffff:7f00:2]", "127.0.0.1@127.0.0.2"])
def test_no_spelling_reaches_a_private_server(private, names, host):
    assert refused(f"http://{host}:{private.server_port}/") == "blocked_address"


def test_loopback_is_private_until_it_is_allowed(web):
    url = web.serve("/", Reply(b"open"))
    assert refused(url, networks=[]) == "blocked_address"
    assert web.received == []
    assert get(url) == ["open"]


@pytest.mark.parametrize("host", [*SPELLINGS, "inside.test"])
@pytest.mark.parametrize("by_page", [False, True], ids=["header", "page"])
def test_each_redirect_is_checked(web, private, names, tmp_path, host, by_page):
    names["inside.test"] = [["127.0.0.2"]]
    target = f"http://{host}:{private.server_port}/"
    page = Reply(f'<meta http-equiv="refresh" content="0;url={target}">'.encode())
    web.serve("/second", page if by_page else Reply(status=307, headers={"Location": target}))
    url = web.serve("/first", Reply(status=302, headers={"Location": "/second"}))
    with pytest.raises(GistmillError) as raised:
        fetch(Source(url, url=url), Context(EngineSettings(allow_networks=ALLOWED), tmp_path))
    assert raised.value.code == "blocked_address"


def test_a_redirect_to_a_file_is_not_followed(web, context, tmp_path):
    (file := tmp_path / "private.txt").write_text("The code is 1234.")
    url = web.serve("/", Reply(status=302, headers={"Location": file.as_uri()}))
    with pytest.raises(GistmillError, match="not http or https"):
        fetch(Source(url, url=url), context)


def test_a_name_that_changes_its_answer_is_held_to_the_one_checked(web, names):
    names["shifty.test"] = [["127.0.0.1"], ["127.0.0.2"]]
    web.serve("/", Reply(b"public"))
    url = f"http://shifty.test:{web.server_port}/"
    with socket.create_server(("127.0.0.2", web.server_port)) as private:
        assert get(url) == ["public"]
        assert refused(url) == "blocked_address"
        private.setblocking(False)
        with pytest.raises(BlockingIOError):
            private.accept()
    assert web.received[0].headers["host"] == f"shifty.test:{web.server_port}"


def test_of_a_names_addresses_only_allowed_ones_are_tried(web, names):
    names["mixed.test"] = [["127.0.0.2", "127.0.0.3", "127.0.0.1"]]
    web.serve("/", Reply(b"public"))
    port = web.server_port
    with socket.create_server(("127.0.0.2", port)) as private, socket.socket() as unheard:
        unheard.bind(("127.0.0.3", port))
        networks = [*ALLOWED, ip_network("127.0.0.3/32")]
        assert get(f"http://mixed.test:{port}/", networks=networks) == ["public"]
        private.setblocking(False)
        with pytest.raises(BlockingIOError):
            private.accept()


def test_an_unknown_name_is_named(names):
    with pytest.raises(httpx2.ConnectError, match=r"nowhere\.test was not found"):
        get("http://nowhere.test/")


def test_a_proxy_in_the_environment_is_not_used(web, private, monkeypatch):
    for name in ("http_proxy", "all_proxy"):
        monkeypatch.setenv(name, private.url)
    for name in ("no_proxy", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
    assert get(web.serve("/", Reply(b"direct"))) == ["direct"]


@pytest.fixture
def secure(tmp_path, monkeypatch):
    """A server with a trusted certificate for right.test alone."""
    authority, tls = trustme.CA(), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    authority.issue_cert("right.test").configure_cert(tls)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    trusted_certificates.cache_clear()
    server = LoopbackServer()
    server.socket = tls.wrap_socket(server.socket, server_side=True)
    server.serve("/", Reply(b"secure"))
    with server:
        yield server
    trusted_certificates.cache_clear()


@pytest.mark.parametrize("other", ["wrong.test", "127.0.0.1"])
def test_a_certificate_is_checked_against_the_name_asked_for(secure, names, other):
    names.update({"right.test": [["127.0.0.1"]], "wrong.test": [["127.0.0.1"]]})
    with pytest.raises(httpx2.ConnectError, match="mismatch"):
        get(*(f"https://{host}:{secure.server_port}/" for host in ("right.test", other)))
    assert [got.headers["host"] for got in secure.received] == [f"right.test:{secure.server_port}"]
