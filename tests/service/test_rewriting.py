import pytest

from dev.processes import wait_until
from dev.stack import Stack
from dev.stand_ins import stand_in
from tests import samples
from tests.calls import ended, result_of, submit, upload
from tests.chat_servers import KEY, Scripted
from tests.engine.writing.test_servers import GOOD, LADDER, OPENED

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


def test_a_model_in_the_engine_shows_its_sentences_and_stops_on_cancel():
    model = {"llm_model": stand_in("GISTMILL_LLM_MODEL"), "llm_context": 1024}
    with Stack("embedded", quick_workers=1, threads=1, **model) as stack:
        job = submit(stack, text=f"{samples.ARTICLE} {LONG[:30_000]}", method="written", words=3000)
        wait_until(lambda: stack.http.get(f"/v1/jobs/{job['id']}").json()["partial"], 240)
        stack.http.post(f"/v1/jobs/{job['id']}/cancel")
        assert (ended(stack, job)["status"], ended(stack, job)["partial"]) == ("canceled", None)
        # The one slow engine is free again, long before it could have written the rest.
        short = " ".join(samples.SENTENCES[:3])
        result_of(stack, submit(stack, text=short, method="written", sentences=1))


def test_a_summary_is_written_once_for_its_document_and_the_key_is_in_no_log(web):
    server = Scripted(web)
    server.will(GOOD)
    options = {"instructions": "Be brief.", "style": "bullets"}
    with Stack("embedded", llm_url=server.url, llm_key=KEY, quick_workers=1) as stack:
        for job in (
            submit(stack, text=samples.ARTICLE, **options),
            upload(stack, "dam.pdf", samples.pdf(), **options),
        ):
            result = result_of(stack, job)
            assert (result["method"], result["summary"]) == ("written", f"- {OPENED}\n- {LADDER}")
            assert (
                result_of(stack, submit(stack, job=job["id"], transient=True, **options)) == result
            )
        assert len(server.requests) == 2
        assert KEY not in stack.logs()
