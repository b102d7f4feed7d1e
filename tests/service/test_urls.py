from dev.loopback import Reply
from tests import samples
from tests.calls import ended, result_of, submit


def test_a_busy_site_is_asked_again(stack, web):
    replies = iter([Reply(status=429, headers={"Retry-After": "1"}), Reply(samples.page())])
    job = submit(stack, url=web.serve("/", lambda handler: next(replies)))
    assert result_of(stack, job)["sources"][0]["title"] == "The dam opens"
    assert len(web.received) == 2


def test_a_site_that_stays_down_fails_after_four_attempts(stack, web):
    url = web.serve("/", Reply(status=503, headers={"Retry-After": "1"}))
    error = ended(stack, submit(stack, url=url))["error"]
    assert (error["code"], len(web.received)) == ("fetch_failed", 4)
    assert "503" in error["message"]
