import json
import stat

from prometheus_client.parser import text_string_to_metric_families
from sqlalchemy import update

from dev.processes import wait_until
from gistmill_shared.store.tables import jobs
from tests import samples
from tests.calls import ended, held_job, submit, upload


def metric(stack, name, **labels):
    families = text_string_to_metric_families(stack.http.get("/metrics").text)
    found = (sample for family in families for sample in family.samples if sample.name == name)
    return sum(sample.value for sample in found if labels.items() <= sample.labels.items())


def files_holding(stack, secret):
    files = [file for file in stack.data_dir.rglob("*") if file.is_file()]
    return [file.name for file in files if secret in file.read_bytes()]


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
    for job in [submit(stack, text=marker.decode()), upload(stack, "a.txt", marker)]:
        ended(stack, job)
        stack.http.delete(f"/v1/jobs/{job['id']}")
    assert files_holding(stack, b"zeppelins") == []


def test_a_canceled_jobs_password_leaves_the_data_folder(stack, web):
    job, release = held_job(stack, web, password="open-sesame-canceled")
    stack.http.post(f"/v1/jobs/{job['id']}/cancel")
    release.set()
    assert files_holding(stack, b"open-sesame-canceled") == []


def test_a_fault_of_the_servers_own_is_a_problem_that_points_to_the_log(stack):
    job = ended(stack, submit(stack, text="Hi."))
    with stack.database.write() as connection:
        connection.execute(update(jobs).filter_by(id=job["id"]).values(options="damaged"))
    response = stack.client(stack.key).get(f"/v1/jobs/{job['id']}")
    stack.http.delete(f"/v1/jobs/{job['id']}")
    assert (response.status_code, response.json()["code"]) == (500, "crashed")
    assert response.headers["x-request-id"] in stack.logs()


def test_readiness_names_what_is_missing(stack):
    assert stack.http.get("/readyz").json() == {"status": "ready", "missing": []}
    assert stack.http.head("/healthz").is_success
    files = stack.data_dir / "files"
    moved = files.rename(stack.folder / "moved")
    try:
        response = stack.http.get("/readyz")
    finally:
        moved.rename(files)
    assert (response.status_code, response.json()["detail"]) == (
        503,
        "Cannot use the file storage (missing or not mounted).",
    )
