"""The ways to run a cluster, and the proxy."""

import re
import socket
import ssl
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import httpx2
import pytest
import trustme
import yaml

from dev.install import ROOT, find_program
from dev.loopback import Reply
from dev.processes import Process, free_port, wait_until
from dev.servers import Postgres, Redis
from dev.stack import Stack
from tests import samples
from tests.calls import held_job, result_of, upload
from tests.docs.examples import activated, blocks, only_block, replaced, run

pytestmark = pytest.mark.xdist_group("docs")


def test_a_cluster_on_your_own_servers_works_every_queue(web):
    # Never entered, so it starts nothing itself: it lends a folder, a port, a key and a client.
    stack = Stack("cluster")
    with ExitStack() as running:
        running.callback(stack.close)
        postgres, redis = Postgres(stack.folder / "postgres"), Redis(stack.folder / "redis")
        for server in (postgres, redis):
            running.callback(server.stop)
            server.start()
        ours = {
            "postgresql://gistmill:PASSWORD@db.example.com/gistmill": postgres.database("gistmill"),
            "redis://:PASSWORD@redis.example.com/0": redis.url,
            "--port 8000": f"--port {stack.port}",
        }
        stack.environment = activated(stack.environment)
        script = "trap 'kill $(jobs -p)' EXIT\n" + replaced(only_block("sh cluster"), ours)
        shell = stack.launch("shell", ["bash", "-ec", script])
        running.callback(shell.kill)
        shell.wait_for(stack.is_ready)

        hook = web.serve("/hook", Reply())
        job = upload(stack, "report.pdf", samples.pdf(), reader="ocr", webhook_url=hook)
        assert result_of(stack, job)["sources"][0]["read_by"] == "tesseract"
        wait_until(lambda: web.received)


def test_the_docker_commands_suit_the_compose_file(tmp_path):
    """Tests have no Docker. They run what comes before it, and what it would run."""
    compose = (ROOT / "docker-compose.yml").read_text()
    prepare, start, make_key = only_block("sh docker").splitlines()
    run("sh", prepare, tmp_path)
    given = re.findall(r"^(\w+)=[0-9a-f]{48}$", (tmp_path / ".env").read_text(), re.MULTILINE)
    assert set(given) == set(re.findall(r"\$\{(\w+):\?", compose))
    assert start.startswith("docker compose up ")
    service, command = re.fullmatch(r"docker compose exec (\S+) (.*)", make_key).groups()
    assert "build" in yaml.safe_load(compose)["services"][service]
    assert any(command in block.code for block in blocks("sh"))


@contextmanager
def nginx(folder, upstream):
    """The manual's server block, with our own port, certificate and log."""
    authority, port = trustme.CA(), free_port()
    certificate = authority.issue_cert("127.0.0.1")
    certificate.cert_chain_pems[0].write_to_path(folder / "gistmill.pem")
    certificate.private_key_pem.write_to_path(folder / "gistmill.key")
    ours = {
        "listen 443": f"listen 127.0.0.1:{port}",
        "http://127.0.0.1:8000": upstream,
        "/etc/ssl": folder,
        "/var/log/nginx": folder,
    }
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (folder / "nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; error_log stderr; events {}\n"
        "http { access_log access.log;\n"
        + "".join(f"{kind}_temp_path {kind};\n" for kind in kinds)
        + replaced(only_block("nginx"), ours)
        + "}"
    )
    proxy = Process([find_program("nginx"), "-p", str(folder), "-c", "nginx.conf"], folder / "log")
    authority.configure_trust(trust := ssl.create_default_context())
    proxy.start()
    try:
        proxy.wait_for((folder / "nginx.pid").exists)
        url = f"https://127.0.0.1:{port}"
        with httpx2.Client(base_url=url, verify=trust, timeout=90, trust_env=False) as http:
            yield SimpleNamespace(http=http, port=port, trust=trust)
    finally:
        proxy.kill()


@pytest.fixture
def proxy(service, tmp_path):
    with nginx(tmp_path, service.url) as running:
        running.http.headers["Authorization"] = f"Bearer {service.key}"
        yield running


def test_nginx_passes_an_upload_over_its_own_default_limit(proxy):
    padded = samples.pdf() + b"\n" * 2**21
    assert result_of(proxy, upload(proxy, "report.pdf", padded))["sources"][0]["pages"] == 2


def test_nginx_streams_so_that_a_wrong_key_is_refused_before_the_upload(proxy):
    with (
        socket.create_connection(("127.0.0.1", proxy.port), timeout=30) as plain,
        proxy.trust.wrap_socket(plain, server_hostname="127.0.0.1") as connection,
    ):
        connection.sendall(b"POST /v1/jobs HTTP/1.1\r\nHost: a\r\nContent-Length: 9000000\r\n\r\n-")
        assert connection.recv(100).startswith(b"HTTP/1.1 401")


def test_nginx_holds_a_long_poll_until_the_job_ends(proxy, web):
    assert int(re.search(r"proxy_read_timeout (\d+)s;", only_block("nginx"))[1]) > 60
    job, release = held_job(proxy, web)
    with ThreadPoolExecutor() as pool:
        poll = pool.submit(proxy.http.get, f"/v1/jobs/{job['id']}?wait=60")
        try:
            assert proxy.http.get(f"/v1/jobs/{job['id']}?wait=0.5").json()["status"] == "running"
            assert not poll.done()
        finally:
            release.set()
        assert poll.result().json()["status"] == "succeeded"


def test_nginx_logs_no_media_token_even_when_gistmill_fails(tmp_path, web):
    address = "/v1/jobs/job_1/media?token=secret"
    web.serve(address, lambda _: None)
    with nginx(tmp_path, web.url) as proxy:
        assert proxy.http.get(address).status_code == 502
    logs = list(tmp_path.glob("*log"))
    assert logs
    assert not any("secret" in log.read_text() for log in logs)
