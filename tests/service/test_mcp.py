"""Both transports, with the SDK's own client."""

import re

import pytest

from gistmill_api.assistants.tools import _report
from gistmill_shared.schemas.jobs import Job
from tests import samples
from tests.assistants import talk
from tests.calls import held_job


async def summarize_search_and_ask(call, **source):
    summary = await call("summarize", sentences=2, query=None, template="", **source)
    (job,) = re.findall(r"job_\w+", summary)
    assert sum(sentence in summary for sentence in samples.SENTENCES) == 2
    assert await call("get_result", job=job) == summary
    assert (await call("search", query="dam")).startswith(job)
    assert "No job" in await call("search", query="dam xylophone")
    answer = await call("ask", job=job, questions=["When did the dam open?"])
    assert re.search(rf"A: (\[p\. 1\] )?{samples.SENTENCES[0]}", answer)
    assert answer.endswith(f"job: {job}")
    assert "Sentiment: " in await call("summarize", job=job, include=["sentiment"])
    assert "`include`" in await call("summarize", fails=True, job=job, include=["reel"])
    assert "`sentences`" in await call("summarize", fails=True, text="Hi.", sentences=0)
    return summary


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_over_http_with_a_key_and_no_paths(stack, mode):
    async def conversation(call, tools):
        assert set(tools) == {"summarize", "ask", "search", "get_result"}
        assert not any("path" in tool.input_schema["properties"] for tool in tools.values())
        await summarize_search_and_ask(call, text=samples.ARTICLE)
        assert "takes no `path`" in await call("summarize", fails=True, path=__file__)
        assert "http" in await call("summarize", fails=True, url=f"file://{__file__}")
        assert "no such job" in await call("get_result", fails=True, job=anothers)

    anothers = stack.http.post("/v1/jobs", json={"text": "Mine."}).json()["id"]
    talk(conversation, http=stack.client(stack.new_key(mode)), mode=mode)
    assert stack.client("wrong").post("/mcp", json={}).status_code == 401


@pytest.mark.parametrize("on_server", [False, True])
@pytest.mark.parametrize(
    "stack", [pytest.param("embedded", marks=pytest.mark.xdist_group("embedded"))], indirect=True
)
def test_over_stdio_with_a_file(stack, on_server, tmp_path):
    async def conversation(call, _):
        assert "\n[p. " in await summarize_search_and_ask(call, path=str(tmp_path / "dam.pdf"))
        assert "no file" in await call("summarize", fails=True, path=str(tmp_path / "gone.pdf"))

    (tmp_path / "dam.pdf").write_bytes(samples.pdf())
    server = ["--server", stack.url, "--key", stack.key] if on_server else []
    talk(conversation, command=["mcp", *server])


def test_a_long_job_says_how_to_get_its_result(stack, web):
    job, release = held_job(stack, web)
    release.set()
    assert f"Call get_result with job {job['id']}" in _report(Job.model_validate(job), str)
