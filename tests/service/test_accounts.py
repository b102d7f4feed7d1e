import socket

import pytest

from dev.stack import Stack
from tests import samples
from tests.calls import ended, submit

TEXT = {"text": samples.ARTICLE}


def test_someone_elses_job_is_not_found_on_any_route(stack):
    job = ended(stack, submit(stack, **TEXT))
    stranger = stack.client(stack.new_key("stranger"))
    paths = stack.http.get("/openapi.json").json()["paths"]
    routes = [(method, path) for path in paths if "{id}" in path for method in paths[path]]
    assert len(routes) >= 10
    for method, path in routes:
        body = {"name": "Mine"} if method == "patch" else None
        response = stranger.request(method, path.format(id=job["id"]), json=body)
        assert (response.status_code, response.json()["code"]) == (404, "not_found"), path
    assert stranger.post("/v1/jobs", json={"job": job["id"]}).status_code == 404
    assert stranger.post("/v1/jobs/batch", json={"jobs": [{"job": job["id"]}]}).status_code == 404
    assert stranger.get("/v1/jobs").json()["jobs"] == []
    assert ended(stack, job) == job


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Bearer wrong"}])
def test_every_route_of_the_api_needs_a_key(stack, headers):
    anonymous = stack.client("unused")
    del anonymous.headers["Authorization"]
    for path, methods in stack.http.get("/openapi.json").json()["paths"].items():
        if path.startswith("/v1") or path == "/metrics":
            for method in methods:
                response = anonymous.request(method, path.format(id="job_1"), headers=headers)
                assert (response.status_code, response.json()["code"]) == (401, "unauthorized")


def test_the_key_is_checked_before_the_upload_is_read(stack):
    with socket.create_connection(("127.0.0.1", stack.port), timeout=30) as connection:
        connection.sendall(
            b"POST /v1/jobs HTTP/1.1\r\nHost: test\r\nAuthorization: Bearer wrong\r\n"
            b"Content-Type: multipart/form-data; boundary=b\r\nContent-Length: 1000000000\r\n\r\n"
        )
        assert connection.recv(100).startswith(b"HTTP/1.1 401")


def test_two_keys_of_an_account_see_the_same_jobs(stack):
    first, second = (stack.client(stack.new_key("pair")) for _ in range(2))
    job = first.post("/v1/jobs", json=TEXT).json()
    assert second.get(f"/v1/jobs/{job['id']}").status_code == 200


def test_a_made_key_in_the_servers_environment_keeps_its_account_and_can_be_revoked():
    with Stack("embedded", quick_workers=1) as stack:
        submit(stack, **TEXT)
        key = stack.environment["GISTMILL_API_KEY"] = stack.command("keys", "create", "newsroom")
        stack.processes["api"].stop()
        stack.revive()
        client = stack.client(key)
        assert client.get("/v1/jobs").json()["jobs"] == []
        stack.command("keys", "revoke", key)
        assert client.get("/v1/jobs").status_code == 401


def test_cors_is_off_until_it_is_configured(stack):
    response = stack.http.get("/v1/jobs", headers={"Origin": "https://app.example"})
    assert "access-control-allow-origin" not in response.headers
