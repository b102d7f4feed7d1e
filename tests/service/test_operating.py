import json
import stat

from prometheus_client.parser import text_string_to_metric_families

from dev.processes import wait_until
from tests import samples
from tests.calls import ended, held_job, submit, upload


def metric(stack, name, **labels):
    families = text_string_to_metric_families(stack.http.get("/metrics").text)
    found = (sample for family in families for sample in family.samples if sample.name == name)
    return sum(sample.value for sample in found if labels.items() <= sample.labels.items())


def test_metrics_count_what_the_workers_did(stack, web):
    failures = metric(stack, "gistmill_job_failures_total", code="no_text")
    ended(stack, upload(stack, "empty.txt", b""))
    wait_until(lambda: metric(stack, "gistmill_job_failures_total", code="no_text") > failures)
    job, release = held_job(stack, web)
    assert metric(stack, "gistmill_jobs_running") == 1
    release.set()
    ended(stack, job)
    wait_until(lambda: metric(stack, "gistmill_stage_seconds_count", stage="fetching"))
    assert metric(stack, "gistmill_queue_depth", queue="quick") == 0


def test_the_log_has_ids_and_no_secrets(stack):
    body = {"text": "The vault opens with zanzibar.", "password": "hunter-two", "query": "quokka"}
    response = stack.http.post("/v1/jobs?wait=60", json=body)
    stack.http.post("/v1/jobs", json=body | {"words": "zanzibar"})
    stack.http.get('/v1/jobs/a%0A{"message":"forged"}')
    wait_until(lambda: "forged" in stack.logs())
    lines = [json.loads(line) for line in stack.logs().splitlines() if line.startswith("{")]
    ids = {"job": response.json()["id"], "request": response.headers["x-request-id"]}
    assert any(ids.items() <= line.items() for line in lines)
    assert all(line["message"] != "forged" for line in lines)
    webhook_secret = stack.http.get("/v1/webhooks/secret").json()["secret"]
    for secret in ("zanzibar", "hunter-two", "quokka", stack.key, webhook_secret):
        assert secret not in stack.logs()


def test_stored_files_are_readable_by_their_owner_alone(stack):
    ended(stack, upload(stack, "notes.txt", samples.ARTICLE.encode()))
    for path in (stack.data_dir, *(stack.data_dir / "files").iterdir(), *stack.data_dir.iterdir()):
        assert not path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO), path


def test_delete_leaves_no_byte_in_the_data_folder(stack):
    marker = b"Xylophones haunt quiet zeppelins."
    jobs = [submit(stack, text=marker.decode()), upload(stack, "a.txt", marker)]
    for job in jobs:
        ended(stack, job)
        stack.http.delete(f"/v1/jobs/{job['id']}")
    files = [file for file in stack.data_dir.rglob("*") if file.is_file()]
    assert [file.name for file in files if b"zeppelins" in file.read_bytes()] == []


def test_readiness_names_what_is_missing(stack):
    assert stack.http.get("/readyz").json() == {"status": "ready", "missing": []}
    files = stack.data_dir / "files"
    moved = files.rename(stack.folder / "moved")
    try:
        response = stack.http.get("/readyz")
    finally:
        moved.rename(files)
    assert (response.status_code, response.json()["detail"]) == (
        503,
        "Cannot use the file storage.",
    )
