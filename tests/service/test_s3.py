import sys
from http.server import BaseHTTPRequestHandler

import httpx2
import pytest
from obstore.store import S3Store

from dev.processes import Process, free_port, wait_until
from dev.stack import Stack
from gistmill_shared.store.bucket import Bucket
from tests import samples
from tests.calls import result_of, upload


def use_s3(monkeypatch, endpoint):
    credentials = {"ACCESS_KEY_ID": "test", "SECRET_ACCESS_KEY": "test", "REGION": "us-east-1"}
    for name, value in (credentials | {"ENDPOINT_URL": endpoint}).items():
        monkeypatch.setenv(f"AWS_{name}", value)


def test_readiness_names_a_bucket_that_denies_writes(web, monkeypatch):
    class Denying(BaseHTTPRequestHandler):
        denies = False

        def answer(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            is_denied = self.denies and self.command == "PUT"
            self.send_response(403 if is_denied else 200)
            self.send_header("ETag", '"1"')
            self.end_headers()
            if self.command == "POST":
                self.wfile.write(b"<DeleteResult><Deleted><Key>k</Key></Deleted></DeleteResult>")

        do_PUT = do_POST = do_DELETE = answer  # noqa: N815

    web.RequestHandlerClass = Denying
    use_s3(monkeypatch, web.url)
    with Stack("embedded", storage_url="s3://bucket", quick_workers=1) as stack:
        Denying.denies = True
        wait_until(lambda: not stack.is_ready())
        assert "file storage (403 Forbidden)" in stack.http.get("/readyz").json()["detail"]


@pytest.fixture
def server(tmp_path, monkeypatch):
    port = free_port()
    use_s3(monkeypatch, endpoint := f"http://127.0.0.1:{port}")
    moto = Process([sys.executable, "-m", "moto.server", "-p", str(port)], tmp_path / "log")
    moto.start()
    wait_until(lambda: "Running on" in moto.log.read_text())
    httpx2.put(f"{endpoint}/bucket", trust_env=False, timeout=60).raise_for_status()
    yield moto
    moto.kill()


def test_a_file_too_large_for_one_request_needs_no_multipart_upload(server, tmp_path, monkeypatch):
    monkeypatch.setattr("gistmill_shared.store.bucket.PART_BYTES", 10)
    bucket, file = Bucket("s3://bucket"), tmp_path / "file"
    for size in (0, 10, 20, 25):
        file.write_bytes(content := bytes(range(size)))
        bucket.put("key", file)
        assert bucket.size("key") == size
        assert bucket.local_file("key", tmp_path / "scratch").read_bytes() == content
        for start, end in ((0, 3), (8, 22), (10, 20)):
            assert b"".join(bucket.stream("key", start, end)) == content[start:end]
        bucket.delete("key")
        assert list(bucket.listing()) == []
    assert "uploads" not in server.log.read_text()


def test_api_and_workers_share_nothing_but_s3(server, tmp_path):
    with Stack("cluster", storage_url="s3://bucket/gistmill", quick_workers=1) as stack:
        bucket = S3Store("bucket", client_options={"allow_http": True})
        api = stack.processes["api"]
        api.stop()
        stack.environment["GISTMILL_DATA_DIR"] = str(tmp_path / "the-api-alone")
        stack.launch("api", api.command).wait_for(stack.is_ready)

        job = upload(stack, "moon.mp3", samples.JFK.read_bytes())
        assert "moon" in result_of(stack, job)["summary"]
        media = stack.http.get(f"/v1/jobs/{job['id']}/media", headers={"Range": "bytes=7-70"})
        assert media.content == samples.JFK.read_bytes()[7:71]
        (stored,) = bucket.list().collect()
        assert stored["path"].startswith("gistmill/")
        stack.http.delete(f"/v1/jobs/{job['id']}")
        assert bucket.list().collect() == []

        server.kill()
        refused = stack.http.post("/v1/jobs", files={"file": ("a.txt", b"Hi.")})
        assert (refused.status_code, refused.json()["code"]) == (503, "unavailable")
        logged = next(line for line in stack.logs().splitlines() if "file store failed" in line)
        assert "Connection refused" in logged
        assert refused.headers["x-request-id"] in logged
