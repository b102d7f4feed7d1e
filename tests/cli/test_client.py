import asyncio
import re
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from urllib.parse import urlsplit

import pytest

import gistmill
from dev.loopback import Reply
from dev.processes import free_port, wait_until
from gistmill.arguments import JobArguments, OptionArguments
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.submissions import JobOptions
from tests import samples
from tests.calls import held_job


@pytest.fixture
def client(stack):
    with gistmill.Client(stack.url, stack.key) as opened:
        yield opened


def test_the_server_gives_what_the_python_call_gives(client):
    text = "😀 \ud800 " + samples.ARTICLE
    here = gistmill.summarize(text, sentences=2, include=["scores"])
    there = client.summarize(text, sentences=2, include="scores")
    assert here.sources[0].text == text.replace("\ud800", "\ufffd")
    assert there == here


def test_files_text_and_urls_keep_their_order(client, web, tmp_path):
    file = tmp_path / "report.pdf"
    file.write_bytes(samples.pdf())
    url = web.serve("/article", Reply(samples.page()))
    job = client.submit([file, "A note."], url=url, metadata={"a": [1]}, include=["scores"])
    job = client.wait(job)
    assert [source.format for source in job.result.sources] == ["pdf", "text", "html"]
    assert (job.metadata, client.text(job, 1)) == ({"a": [1]}, "A note.")
    assert client.export(job, "txt") == job.result.summary + "\n"
    again = client.summarize(job=job, sentences=1, timeout=60)
    assert len(again.sentences) == 1
    assert [source.text for source in again.sources] == [client.text(job, n) for n in range(3)]


def test_every_option_is_a_typed_argument():
    assert OptionArguments.__annotations__.keys() == Options.model_fields.keys()
    assert JobArguments.__annotations__.keys() == JobOptions.model_fields.keys()
    assert {"Client", "summarize"} <= set(dir(gistmill))


@pytest.mark.parametrize(
    ("given", "advice"),
    [
        ("papers/report.pdf", "Path('papers/report.pdf')"),
        ("https://example.com/a", "url='https://example.com/a'"),
        (Path(__file__).parent, "is a folder"),
        (BytesIO(b"Hi."), "a Path"),
        (None, "a Path"),
    ],
)
def test_a_slip_in_python_is_refused_rather_than_summarized(given, advice):
    with gistmill.Client(f"http://127.0.0.1:{free_port()}", "key", retries=0) as client:
        for summarize in (gistmill.summarize, client.summarize):
            with pytest.raises(gistmill.GistmillError, match=re.escape(advice)):
                summarize(given)


def test_unspaced_prose_that_ends_in_a_files_name_is_text():
    assert gistmill.summarize("大坝周一启用。详情见报告.pdf", sentences=1).sentences


def test_the_python_call_fetches_where_an_event_loop_is_running(web, monkeypatch):
    monkeypatch.setenv("GISTMILL_ALLOW_NETWORKS", "127.0.0.0/8")

    async def notebook_cell():
        return gistmill.summarize(url=web.serve("/article", Reply(samples.page())), percent=100)

    sentences = asyncio.run(notebook_cell()).sentences
    assert [sentence.text for sentence in sentences] == samples.SENTENCES


def test_a_wrong_server_or_a_broken_download_is_a_coded_error(web, tmp_path):
    web.serve("/v1/jobs/login?wait=0", Reply(b"<p>Sign in", headers={"Content-Type": "text/html"}))
    web.serve("/v1/jobs/cut/reel", Reply(b"half", headers={"Content-Length": "8"}))
    with gistmill.Client(web.url, "key") as client:
        for call, cause in [
            (lambda: client.get("login"), "not as Gistmill does"),
            (lambda: client.reel("cut", tmp_path / "reel.mp4"), "broke off"),
            (lambda: client.submit("Hi.", metadata={"at": tmp_path}), "plain JSON"),
            (lambda: gistmill.Client("localhost:8000", "key"), "not an address"),
            (lambda: gistmill.Client("http://host:port", "key"), "not an address"),
            (lambda: gistmill.Client(web.url, "“key”"), "garbled"),
        ]:
            with pytest.raises(gistmill.GistmillError, match=cause):
                call()
    assert list(tmp_path.iterdir()) == []


def test_errors_carry_their_code(client, stack, tmp_path):
    (tmp_path / "empty.txt").touch()
    with (
        gistmill.Client(stack.url, "wrong") as stranger,
        gistmill.Client(f"http://127.0.0.1:{free_port()}", "key", retries=0) as nowhere,
    ):
        for call, code in [
            (lambda: client.summarize(tmp_path / "empty.txt"), "no_text"),
            (lambda: client.summarize(tmp_path / "absent.txt"), "not_found"),
            (lambda: client.summarize("Hi.", sentence=1), "invalid_request"),
            (lambda: client.summarize("Hi.", wait=1), "invalid_request"),
            (lambda: client.summarize("Hi.", sentences=True), "invalid_request"),
            (lambda: client.get("job_0"), "not_found"),
            (lambda: stranger.summarize("Hi."), "unauthorized"),
            (lambda: nowhere.summarize("Hi."), "unavailable"),
        ]:
            with pytest.raises(gistmill.GistmillError) as raised:
                call()
            assert raised.value.code == code


def test_a_lost_answer_is_retried_without_making_a_second_job(stack, web, tmp_path):
    key = stack.new_key("unlucky")
    direct = stack.client(key)

    def lose_the_first_answer(_):
        sent = web.received[-1]
        answer = direct.post(sent.path, content=sent.body, headers=sent.headers)
        return Reply(answer.content, answer.status_code) if len(web.received) > 1 else None

    web.serve("/v1/jobs?wait=0", lose_the_first_answer)
    (tmp_path / "notes.txt").write_text(samples.ARTICLE)
    with gistmill.Client(web.url, key) as client:
        job = client.submit(tmp_path / "notes.txt")
    assert [urlsplit(sent.path).path for sent in web.received] == ["/v1/jobs"] * 2
    assert [listed["id"] for listed in direct.get("/v1/jobs").json()["jobs"]] == [job.id]


def test_jobs_are_paged_through(stack):
    with gistmill.Client(stack.url, stack.new_key("pager")) as client:
        made = client.submit_batch({"text": text} for text in samples.SENTENCES)
        assert [job.id for job in client.jobs(page_size=3)] == [job.id for job in made[::-1]]


def test_waiting_can_time_out_and_the_job_can_be_canceled_and_retried(client, stack, web):
    job, release = held_job(stack, web)
    with pytest.raises(gistmill.GistmillError, match="still running"):
        client.wait(job["id"], timeout=0.1)
    assert client.cancel(job["id"]).status == "canceled"
    release.set()
    assert client.wait(client.retry(job["id"])).status == "succeeded"


def test_a_webhook_is_verified(client, web):
    job = client.submit(samples.ARTICLE, webhook_url=web.serve("/hook", Reply()))
    (sent,) = wait_until(lambda: web.received)
    event = gistmill.verify_webhook(sent.body, sent.headers, client.webhook_secret())
    assert (event.type, event.data.id) == ("job.succeeded", job.id)
    with pytest.raises(gistmill.GistmillError, match="not genuine"):
        gistmill.verify_webhook(sent.body + b" ", sent.headers, client.webhook_secret())


def test_importing_the_client_loads_no_numeric_library():
    program = "import sys; from gistmill import Client, verify_webhook; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert "gistmill.client" in loaded
    assert not {"numpy", "scipy", "gistmill_engine", "sqlalchemy"} & set(loaded)
