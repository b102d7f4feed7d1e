import socket
from functools import partial
from itertools import takewhile

import psutil
import pytest

from dev.loopback import Reply
from dev.processes import free_port, wait_until
from dev.stack import GISTMILL, MODES, Stack
from tests.calls import held_job

LIMITS = {
    "max_queued_jobs": 3,
    "max_stored_bytes": 10_000,
    "max_requests_per_minute": 200,
    "max_json_bytes": 20_000,
    "max_upload_bytes": 5000,
    "quick_workers": 1,
    "allow_networks": "127.0.0.1/32",
    "cors_origins": "https://app.example/,https://other.example",
}


@pytest.fixture(
    scope="module",
    params=[pytest.param(mode, marks=pytest.mark.xdist_group(f"limits-{mode}")) for mode in MODES],
)
def strict(request):
    with Stack(request.param, **LIMITS) as stack:
        yield stack


def assert_limited(response, setting):
    assert (response.status_code, response.json()["code"]) == (429, "rate_limited")
    assert setting in response.json()["detail"]
    assert 1 <= int(response.headers["retry-after"]) <= 60


def test_unfinished_jobs_are_limited(strict, web):
    _, release = held_job(strict, web)
    two = {"jobs": [{"url": f"{web.url}/held/0"}] * 2}
    assert_limited(strict.http.post("/v1/jobs/batch", json={"jobs": two["jobs"] * 2}), "QUEUED")
    jobs = strict.http.post("/v1/jobs/batch", json=two).json()["jobs"]
    assert_limited(strict.http.post("/v1/jobs", json={"text": "Hi."}), "MAX_QUEUED_JOBS")
    release.set()
    strict.http.get(f"/v1/jobs/{jobs[0]['id']}?wait=60")
    assert strict.http.post("/v1/jobs?wait=60", json={"text": "Hi."}).status_code == 200


def test_stored_bytes_are_limited_and_a_shared_file_counts_once(strict):
    client = strict.client(strict.new_key("hoarder"))

    page = b"<html><p>Go on.</p><!--" + b"padding" * 500 + b"-->"

    def upload():
        return client.post("/v1/jobs?wait=60", files={"file": ("a.html", page)})

    first, _ = upload().json(), upload()
    again = client.post("/v1/jobs?wait=60", json={"job": first["id"]}).json()
    assert_limited(upload(), "MAX_STORED_BYTES")
    assert_limited(client.post("/v1/jobs", json={"text": "Go on. " * 600}), "MAX_STORED_BYTES")
    with socket.create_connection(("127.0.0.1", strict.port), timeout=30) as unsent:
        unsent.sendall(
            f"POST /v1/jobs HTTP/1.1\r\nHost: test\r\nIdempotency-Key: new\r\n"
            f"Authorization: {client.headers['Authorization']}\r\nContent-Length: 4000\r\n"
            "Content-Type: multipart/form-data; boundary=b\r\n\r\n".encode()
        )
        assert unsent.recv(100).startswith(b"HTTP/1.1 429")
    client.delete(f"/v1/jobs/{first['id']}")
    assert_limited(upload(), "MAX_STORED_BYTES")
    client.delete(f"/v1/jobs/{again['id']}")
    assert upload().status_code == 200


def test_extracted_text_and_results_count_as_stored_until_they_are_deleted(strict, web):
    client = strict.client(strict.new_key("copier"))
    url = web.serve("/notes", Reply("大坝周一启用。".encode() * 200))
    first = client.post("/v1/jobs?wait=60", json={"url": url}).json()
    assert first["status"] == "succeeded"
    again = partial(client.post, "/v1/jobs?wait=60", json={"job": first["id"]})
    reuses = list(takewhile(lambda reply: reply.is_success, (again() for _ in range(60))))
    assert 3 < len(reuses) < 30, "Each adds its result, and not the text"
    assert_limited(again(), "MAX_STORED_BYTES")
    client.delete(f"/v1/jobs/{reuses[0].json()['id']}")
    assert again().status_code == 200


def test_the_request_rate_holds_across_api_processes(strict):
    key = strict.new_key("chatty")
    clients = [strict.client(key), strict.client(key)]
    if strict.mode == "cluster":
        port = free_port()
        second = strict.launch("second-api", [GISTMILL, "serve", "--port", str(port)])
        wait_until(lambda: "listening" in second.log.read_text())
        clients[1].base_url = f"http://127.0.0.1:{port}"
        clients[1].get("/healthz")
    responses = [clients[turn % 2].get("/v1/jobs") for turn in range(210)]
    assert sum(response.is_success for response in responses) == 200
    assert_limited(responses[-1], "MAX_REQUESTS_PER_MINUTE")
    assert strict.http.get("/v1/jobs").is_success


@pytest.mark.parametrize("content_type", ["application/json", "multipart/form-data; boundary=b"])
@pytest.mark.parametrize("chunked", [False, True])
def test_a_body_past_the_limit_gets_413(strict, content_type, chunked):
    body = b'--b\r\nContent-Disposition: form-data; name="file"\r\n\r\n' + b"x" * 30_000
    response = strict.http.post(
        "/v1/jobs",
        content=iter([body]) if chunked else body,
        headers={"Content-Type": content_type},
    )
    assert (response.status_code, response.json()["code"]) == (413, "too_large")


@pytest.mark.parametrize("name", ["url", "webhook_url"])
def test_an_address_outside_the_allowed_networks_is_refused(strict, name):
    body = {name: "http://127.0.0.2:9/"} | ({} if name == "url" else {"text": "Hi."})
    response = strict.http.post("/v1/jobs", json=body)
    assert (response.status_code, response.json()["code"]) == (422, "blocked_address")
    assert "GISTMILL_ALLOW_NETWORKS" in response.json()["detail"]


def test_cors_admits_only_the_listed_origins(strict):
    def allowed(origin):
        asking = {"Origin": origin, "Access-Control-Request-Method": "POST"}
        return strict.http.options("/v1/jobs", headers=asking).headers.get(
            "access-control-allow-origin"
        )

    assert allowed("https://app.example") == "https://app.example"
    assert allowed("https://stranger.example") is None


def test_a_two_gigabyte_upload_does_not_grow_the_api():
    with Stack("embedded", quick_workers=1) as stack:
        api = psutil.Process(stack.processes["api"].pid)
        stack.http.post("/v1/jobs", files={"file": ("warm.txt", b"Hi.")})
        sizes = [api.memory_info().rss]

        def body():
            yield b'--b\r\nContent-Disposition: form-data; name="file"; filename="big"\r\n\r\n'
            for _ in range(256):
                yield bytes(range(256)) * 2**15
                sizes.append(api.memory_info().rss)
            yield b"\r\n--b--\r\n"

        headers = {"Content-Type": "multipart/form-data; boundary=b"}
        assert stack.http.post("/v1/jobs", content=body(), headers=headers).status_code == 202
        assert max(file.stat().st_size for file in (stack.data_dir / "files").iterdir()) == 2**31
        assert max(sizes) - sizes[0] < 32 * 2**20
