import pytest

from dev.processes import wait_until
from tests import samples
from tests.calls import ended, result_of, submit

LONG = " ".join(f"District {n} paid {n + 7} crowns for the wall of the dam." for n in range(5000))


def test_rewriting_is_slow_work_that_reports_progress_and_can_be_canceled(stack):
    job = submit(stack, text=LONG, method="abstractive")

    def is_under_way():
        found = stack.http.get(f"/v1/jobs/{job['id']}").json()
        assert not found["finished_at"], found["error"]
        return found["stage"] == "summarizing" and 0 < found["progress"] < 1

    wait_until(is_under_way, 240, "the first parts to be rewritten")
    behind = submit(stack, text=samples.ARTICLE, method="hybrid", sentences=2)
    result_of(stack, submit(stack, text=samples.ARTICLE))
    assert not stack.http.get(f"/v1/jobs/{behind['id']}").json()["finished_at"]
    stack.http.post(f"/v1/jobs/{job['id']}/cancel")
    assert ended(stack, job)["status"] == "canceled"

    result = result_of(stack, behind)
    assert (result["method"], len(result["generated"])) == ("hybrid", 2)
    assert result["summary"] == " ".join(sentence["text"] for sentence in result["generated"])


@pytest.mark.parametrize(
    ("options", "code"),
    [({"language": "de"}, "unsupported_language"), ({"min_score": 0.5}, "unsupported_option")],
)
def test_what_the_request_alone_rules_out_is_refused_at_once(stack, options, code):
    body = {"text": samples.ARTICLE, "method": "hybrid", **options}
    response = stack.http.post("/v1/jobs", json=body)
    assert (response.status_code, response.json()["code"]) == (422, code)
