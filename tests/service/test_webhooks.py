from standardwebhooks import Webhook

from dev.loopback import Reply
from dev.processes import wait_until
from tests import samples
from tests.calls import submit


def test_a_webhook_is_signed_and_retried_until_it_arrives(stack, web):
    url = web.serve("/hook", lambda _: Reply(status=500 if len(web.received) == 1 else 204))
    job = submit(stack, text=samples.ARTICLE, webhook_url=url)

    def attempts():
        return stack.http.get(f"/v1/jobs/{job['id']}/deliveries").json()["deliveries"]

    wait_until(lambda: len(attempts()) == 2)
    assert [attempt["status_code"] for attempt in attempts()] == [500, 204]
    first, second = web.received
    assert first.headers["webhook-id"] == second.headers["webhook-id"]
    secret = stack.http.get("/v1/webhooks/secret").json()["secret"]
    event = Webhook(secret).verify(second.body, second.headers)
    assert event["type"] == "job.succeeded"
    assert event["data"] == stack.http.get(f"/v1/jobs/{job['id']}").json()
