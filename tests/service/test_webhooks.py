import json
import threading

import pytest
from sqlalchemy import select
from standardwebhooks import Webhook, WebhookVerificationError

from dev.loopback import Reply
from dev.processes import wait_until
from gistmill_shared.store.blobs import Blobs
from gistmill_shared.store.deleting import delete_jobs
from gistmill_shared.store.tables import webhooks
from tests import samples
from tests.calls import ended, held_job, submit


def attempts(stack, job, count):
    def listed():
        found = stack.http.get(f"/v1/jobs/{job['id']}/deliveries").json()["deliveries"]
        return found if len(found) >= count else None

    return wait_until(listed)


def secret(stack):
    return stack.http.get("/v1/webhooks/secret").json()["secret"]


def test_a_webhook_is_signed_and_retried_when_its_receiver_asks(stack, web):
    busy = Reply(status=429, headers={"Retry-After": "4", "Set-Cookie": "session=1"})
    url = web.serve("/hook", lambda _: busy if len(web.received) == 1 else Reply(status=204))
    job = submit(stack, text=samples.ARTICLE, webhook_url=url)
    refused, taken = attempts(stack, job, 2)
    assert (refused["status_code"], refused["error"]) == (429, "The receiver answered 429.")
    assert (taken["status_code"], taken["error"]) == (204, None)
    first, second = web.received
    assert first.headers["webhook-id"] == second.headers["webhook-id"]
    assert int(second.headers["webhook-timestamp"]) - int(first.headers["webhook-timestamp"]) >= 4
    assert "cookie" not in second.headers
    event = Webhook(secret(stack)).verify(second.body, second.headers)
    assert event["type"] == "job.succeeded"
    assert event["data"] == ended(stack, job)


def test_410_ends_the_retries_and_a_redirect_is_not_followed(stack, web):
    gone = submit(stack, text=samples.ARTICLE, webhook_url=web.serve("/gone", Reply(status=410)))
    attempts(stack, gone, 1)
    redirect = Reply(status=307, headers={"Location": web.serve("/elsewhere", Reply())})
    moved = submit(stack, text=samples.ARTICLE, webhook_url=web.serve("/moved", redirect))
    assert [attempt["status_code"] for attempt in attempts(stack, moved, 2)] == [307] * 2
    with stack.database.read() as connection:
        next_try = select(webhooks.c.run_at).filter_by(job_id=gone["id"])
        assert connection.execute(next_try).one() == (None,)
    assert [r.path for r in web.received if r.path != "/moved"] == ["/gone"]
    stack.http.delete(f"/v1/jobs/{moved['id']}")


def test_failed_and_canceled_jobs_are_reported(stack, web):
    hook = web.serve("/hook", Reply())
    attempts(stack, submit(stack, url=f"{web.url}/missing", webhook_url=hook), 1)
    job, release = held_job(stack, web, webhook_url=hook)
    assert stack.http.post(f"/v1/jobs/{job['id']}/deliveries").json()["code"] == "not_ready"
    stack.http.post(f"/v1/jobs/{job['id']}/cancel")
    release.set()
    attempts(stack, job, 1)
    events = [json.loads(request.body) for request in web.received if request.path == "/hook"]
    assert [event["type"] for event in events] == ["job.failed", "job.canceled"]


def test_a_webhook_sent_again_after_a_rotation_has_its_id_and_both_signatures(stack, web):
    job = submit(stack, text=samples.ARTICLE, webhook_url=web.serve("/hook", Reply()))
    attempts(stack, job, 1)
    oldest = secret(stack)
    old, new = (stack.http.post("/v1/webhooks/secret").json()["secret"] for _ in range(2))
    assert secret(stack) == new
    assert stack.http.post(f"/v1/jobs/{job['id']}/deliveries").status_code == 202
    attempts(stack, job, 2)
    first, again = web.received
    assert (again.headers["webhook-id"], again.body) == (first.headers["webhook-id"], first.body)
    for signing in (old, new):
        assert Webhook(signing).verify(again.body, again.headers)
    with pytest.raises(WebhookVerificationError):
        Webhook(oldest).verify(again.body, again.headers)


def test_a_job_with_no_webhook_has_none_to_send_again(stack):
    job = ended(stack, submit(stack, text=samples.ARTICLE))
    answer = stack.http.post(f"/v1/jobs/{job['id']}/deliveries")
    assert (answer.status_code, answer.json()["code"]) == (422, "invalid_request")


def test_a_thousand_webhooks_to_a_dripping_receiver_delay_nobody(stack, web):
    over = threading.Event()

    def drip(handler):
        handler.wfile.write(b"HTTP/1.1 200 OK\r\nX-Drip: ")
        while not over.wait(1):
            handler.wfile.write(b".")

    batch = [{"text": "Go.", "language": "en", "webhook_url": web.serve("/drip", drip)}] * 1000
    crowd = stack.http.post("/v1/jobs/batch", json={"jobs": batch}).json()["jobs"]
    try:
        ended(stack, crowd[-1])
        job = submit(stack, text=samples.ARTICLE, webhook_url=web.serve("/hook", Reply()))
        assert attempts(stack, job, 1)[0]["status_code"] == 200
        # It went ahead of most of the thousand, all of which were owed before it.
        assert len(web.received) < 500
        first = next(json.loads(r.body)["data"] for r in web.received if r.path == "/drip")
        assert "too long" in attempts(stack, first, 1)[0]["error"]
    finally:
        blobs = Blobs(stack.settings, stack.database)
        delete_jobs(stack.database, blobs, "default", [job["id"] for job in crowd])
        over.set()
