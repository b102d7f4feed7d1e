import json

import pytest

from dev.processes import wait_until
from tests import samples
from tests.calls import ended, held_job, result_of, submit, upload


def test_a_submission_is_accepted_with_its_location(stack):
    metadata = {"order": [1, "é"]}
    body = {"text": samples.ARTICLE, "words": 30, "metadata": metadata, "password": "sesame"}
    response = stack.http.post("/v1/jobs", json=body)
    assert response.status_code == 202
    job = stack.http.get(response.headers["location"] + "?wait=60").json()
    assert (job["status"], job["progress"], job["attempts"]) == ("succeeded", 1, 1)
    assert (job["options"], job["metadata"]) == ({"words": 30}, metadata)
    assert job["name"] == f"{samples.SENTENCES[0]} The dam will…"


def test_wait_answers_200_with_the_result(stack):
    response = stack.http.post("/v1/jobs?wait=60", json={"text": samples.ARTICLE})
    assert response.status_code == 200
    assert len(response.json()["result"]["sentences"]) == 3


@pytest.mark.parametrize(
    ("body", "code", "named"),
    [
        ({"text": " "}, "invalid_request", "empty"),
        ({}, "invalid_request", "`text`"),
        ({"text": "Hi.", "sentence": 3}, "invalid_request", "`sentence`"),
        ({"text": "Hi.", "words": 3, "percent": 5}, "invalid_request", "one length"),
        ({"text": "Hi.", "percent": 0}, "invalid_request", "`percent`"),
        ({"url": "file:///notes.txt"}, "invalid_request", "http"),
        ({"text": "Hi.", "seconds": 30}, "unsupported_option", "`seconds`"),
        ({"text": "Hi.", "reader": "ocr"}, "unsupported_option", "`reader`"),
        ({"text": "Hi.", "column": "review"}, "unsupported_option", "`column`"),
        ({"text": "Hi.", "metadata": json.loads("[" * 300 + "]" * 300)}, "invalid_request", "deep"),
        ({"text": "Hi.", "language": "xx"}, "unsupported_language", "`xx`"),
        ({"text": "Hi.", "language": "de", "balance": True}, "unsupported_language", "English"),
        ([1], "invalid_request", "dictionary"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(stack, body, code, named):
    response = stack.http.post("/v1/jobs", json=body)
    assert (response.status_code, response.json()["code"]) == (422, code)
    assert response.headers["content-type"] == "application/problem+json"
    assert named in response.json()["detail"]


def test_an_option_in_the_address_is_refused_rather_than_ignored(stack):
    response = stack.http.post("/v1/jobs?wait=5&sentences=1", json={"text": samples.ARTICLE})
    assert (response.status_code, response.json()["code"]) == (422, "invalid_request")
    assert "`sentences`" in response.json()["detail"]


def test_half_an_emoji_in_metadata_breaks_no_later_call(stack):
    body = json.dumps({"text": "Hi.", "metadata": {"cut": "\ud83d", "nul": "\0"}})
    job = stack.http.post("/v1/jobs?wait=60", content=body).json()
    assert job["metadata"] == {"cut": "\ufffd", "nul": "\0"}
    assert stack.http.get(f"/v1/jobs/{job['id']}/export").text == "Hi.\n"


def test_a_key_works_until_it_is_revoked(stack):
    key = stack.command("keys", "create", "revoked-soon")
    client = stack.client(key)
    assert client.get("/v1/jobs").json() == {"jobs": [], "next_cursor": None}
    assert key not in stack.command("keys", "list")
    stack.command("keys", "revoke", key)
    assert client.get("/v1/jobs").json()["code"] == "unauthorized"


def test_jobs_are_listed_newest_first_a_page_at_a_time(stack):
    client = stack.client(stack.new_key("lister"))
    ids = [client.post("/v1/jobs?wait=60", json={"text": "Hi."}).json()["id"] for _ in range(3)]
    first = client.get("/v1/jobs?status=&limit=2&cursor=").json()
    second = client.get("/v1/jobs", params={"limit": 2, "cursor": first["next_cursor"]}).json()
    assert [job["id"] for job in first["jobs"] + second["jobs"]] == ids[::-1]
    assert second["next_cursor"] is None
    assert first["jobs"][0]["result"] is None
    assert client.get("/v1/jobs?status=failed").json()["jobs"] == []


def test_a_running_job_can_be_canceled(stack, web):
    job, release = held_job(stack, web)
    assert stack.http.post(f"/v1/jobs/{job['id']}/cancel").json()["status"] == "canceled"
    release.set()
    result_of(stack, submit(stack, text=samples.ARTICLE))
    assert ended(stack, job)["status"] == "canceled"


def test_a_reused_file_goes_only_with_the_last_job_that_has_it(stack):
    content = b"Kept only while needed. " + samples.ARTICLE.encode()

    def is_stored():
        files = (stack.data_dir / "files").rglob("*")
        return any(file.is_file() and file.read_bytes() == content for file in files)

    first = ended(stack, upload(stack, "notes.txt", content))
    second = submit(stack, job=first["id"], sentences=1)
    assert stack.http.delete(f"/v1/jobs/{first['id']}").status_code == 204
    assert stack.http.get(f"/v1/jobs/{first['id']}").status_code == 404
    assert len(result_of(stack, second)["sentences"]) == 1
    assert is_stored()
    stack.http.delete(f"/v1/jobs/{second['id']}")
    wait_until(lambda: not is_stored())


def test_openapi_describes_both_kinds_of_body(stack):
    document = stack.http.get("/openapi.json").json()
    content = document["paths"]["/v1/jobs"]["post"]["requestBody"]["content"]
    assert "file" in document["components"]["schemas"]["Upload"]["properties"]
    example = content["application/json"]["examples"]["text"]["value"]
    assert result_of(stack, submit(stack, **example))["summary"] in example["text"]
