"""Clients outlive servers: today's against a later server, and the released one against today's."""

import json
import subprocess
import sys
from datetime import UTC, datetime

import pytest
from pydantic import BaseModel
from standardwebhooks import Webhook

import gistmill
from dev.loopback import Reply
from dev.processes import wait_until
from dev.stack import GISTMILL
from gistmill_shared.schemas import jobs
from tests import samples
from tests.released import RELEASED, unpack

NOW = "2030-01-01T00:00:00Z"
PAUSED = {
    "id": "job_1",
    "name": "Dam",
    "status": "paused",
    "stage": "pondering",
    "progress": 0.5,
    "attempts": 1,
    "created_at": NOW,
    "started_at": NOW,
    "finished_at": None,
    "options": {"tone": "dry"},
    "error": None,
    "priority": 3,
}
ARCHIVED = PAUSED | {
    "status": "archived",
    "finished_at": NOW,
    "result": {
        "summary": "It opened.",
        "method": "oracle",
        "language": "en",
        "sentences": [{"source": 0, "start": 0, "end": 10, "score": 1, "text": "It opened."}],
        "keywords": [{"text": "dam", "score": 1, "kind": "noun"}],
        "sources": [{"name": "text", "format": "scroll", "words": 2, "read_by": "eye"}],
        "warnings": [{"code": "too_dry", "message": "It is dry."}],
        "sentiment": {
            "label": "wistful",
            "score": 0.5,
            "sections": [],
            "most_positive": [],
            "most_negative": [],
        },
        "haiku": "Water waits",
    },
}

RELEASED_PROGRAM = """
import sys
from pathlib import Path
import gistmill

url, key, hook, released = sys.argv[1:]
assert gistmill.__file__.startswith(released)
text = Path("article.txt").read_text()
with gistmill.Client(url, key) as client:
    # It cannot read the label `neutral`, which the changelog says.
    extras = ["chapters", "scores"]
    result = client.summarize(text, sentences=2, include=extras, on_progress=print)
    assert len(result.sentences) == 2 and result.chapters and result.scores
    assert client.summarize("I love this kettle.", include="sentiment").sentiment
    for options in ({"query": "dam"}, {"method": "textrank"}, {"balance": True}, {"words": 40}):
        assert client.summarize(text, on_progress=print, **options).summary

    job = client.submit([Path("report.pdf"), text], metadata={"a": 1}, webhook_url=hook)
    job = client.wait(job, on_progress=print)
    assert (job.status, job.metadata, client.text(job, 1)) == ("succeeded", {"a": 1}, text)
    assert client.export(job, "txt") == job.result.summary + "\\n"
    assert len(client.summarize(job=job, sentences=1).sentences) == 1
    assert client.cancel(job).status == "succeeded"
    client.deliveries(job)

    [failed] = client.submit_batch([{"url": hook + "-gone"}], wait=30)
    assert client.wait(failed).error.code == "fetch_failed"
    assert client.wait(client.retry(failed)).status == "failed"
    client.delete(failed)
    assert job.id in [listed.id for listed in client.jobs("succeeded")]
    try:
        client.get(failed)
    except gistmill.GistmillError as error:
        print(error.code, client.webhook_secret())
"""


def as_json(body, status=200, kind="application/json"):
    return Reply(json.dumps(body).encode(), status, {"Content-Type": kind})


@pytest.fixture
def later(web):
    polls = iter([PAUSED])
    web.serve("/v1/jobs?wait=0", as_json(PAUSED))
    web.serve("/v1/jobs?limit=20", as_json({"jobs": [PAUSED], "next_cursor": None, "total": 1}))
    web.serve("/v1/jobs/job_1?wait=55", lambda _: as_json(next(polls, ARCHIVED)))
    refusal = {"code": "on_strike", "detail": "Not today."}
    web.serve("/v1/jobs/job_2?wait=0", as_json(refusal, 418, "application/problem+json"))
    return web.url


def test_the_client_takes_what_a_later_server_adds(later):
    with gistmill.Client(later, "key") as client:
        job = client.submit("It opened. It works.")
        assert (job.status, job.stage) == ("paused", "pondering")
        job = client.wait(job)
        assert (job.result.method, job.result.sentiment.label) == ("oracle", "wistful")
        assert json.loads(job.model_dump_json())["status"] == "archived"
        with pytest.raises(gistmill.GistmillError) as raised:
            client.get("job_2")
    assert raised.value.code == "on_strike"


def test_the_command_shows_what_a_later_server_adds(later):
    def run(*arguments):
        command = [GISTMILL, *arguments, "--server", later, "--key", "key"]
        return subprocess.run(command, capture_output=True, text=True)

    assert "pondering 50%" in run("jobs", "list").stdout
    refused = run("jobs", "show", "job_2")
    assert (refused.returncode, refused.stderr) == (1, "gistmill: Not today. (on_strike)\n")


def test_a_later_kind_of_webhook_is_verified():
    secret, now = "whsec_c2VjcmV0", datetime.now(UTC)
    body = json.dumps({"type": "job.archived", "timestamp": NOW, "data": ARCHIVED})
    headers = {
        "webhook-id": "1",
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(secret).sign("1", now, body),
    }
    assert gistmill.verify_webhook(body, headers, secret).type == "job.archived"


def closed_choices(schema):
    if isinstance(schema, dict):
        if schema.get("type") in ("literal", "enum"):
            yield schema
        schema = [part for key, part in schema.items() if key not in ("serialization", "metadata")]
    for part in schema if isinstance(schema, list | tuple) else ():
        yield from closed_choices(part)


def test_every_choice_in_a_reply_is_open():
    replies = [each for each in vars(jobs).values() if isinstance(each, type(BaseModel))]
    assert jobs.Job in replies
    for reply in replies:
        reply.model_rebuild()
        assert not list(closed_choices(reply.__pydantic_core_schema__)), "Type it as Open[...]"


def test_openapi_still_lists_the_choices(stack):
    schemas = stack.http.get("/openapi.json").json()["components"]["schemas"]
    assert "queued" in schemas["Job"]["properties"]["status"]["enum"]
    assert "reading" in schemas["Job"]["properties"]["stage"]["anyOf"][0]["enum"]
    assert "textrank" in schemas["Result"]["properties"]["method"]["enum"]


def test_the_released_client_works_with_this_server(stack, web, tmp_path):
    released = tmp_path / "released"
    environment = unpack(RELEASED, released)
    (tmp_path / "article.txt").write_text(samples.ARTICLE)
    (tmp_path / "report.pdf").write_bytes(samples.pdf())

    def run(program, *arguments):
        command = [sys.executable, "-c", program, *arguments]
        return subprocess.check_output(command, env=environment, cwd=tmp_path, text=True).split()

    hook = web.serve("/hook", Reply())
    *_, code, secret = run(RELEASED_PROGRAM, stack.url, stack.key, hook, released)
    assert code == "not_found"

    sent = wait_until(lambda: [each for each in web.received if each.path == "/hook"])[0]
    verify = f"gistmill.verify_webhook({sent.body!r}, {sent.headers!r}, {secret!r})"
    assert run(f"import gistmill; print({verify}.type)") == ["job.succeeded"]
