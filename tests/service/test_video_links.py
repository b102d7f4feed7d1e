from gistmill.client import Client
from tests import printing, samples
from tests.calls import result_of, submit
from tests.video_pages import player, stream


def test_a_video_pages_sound_is_kept_and_a_dead_link_is_skipped(stack, web, tmp_path):
    talk = player(web, f'<source src="{stream(web, tmp_path)}">')
    sources = [{"url": f"{web.url}/gone"}, {"url": talk}]
    job = submit(stack, sources=sources, skip_failed=True, include=["reel"])
    result = result_of(stack, job)
    assert "moon" in result["summary"].lower()
    assert [source["title"] for source in result["sources"]] == [None, "The talk"]
    (warning,) = [own for own in result["warnings"] if own["code"] == "source_failed"]
    assert "404" in warning["message"]
    for part in ("media?source=1", "reel"):
        assert stack.http.get(f"/v1/jobs/{job['id']}/{part}").is_success
    with Client(stack.url, stack.key) as client:
        assert client.summarize(job=job["id"], seconds=30).warnings[0].code == "source_failed"
    paths = [request.path for request in web.received]
    assert (paths.count("/gone"), paths.count("/watch")) == (1, 1)


def test_a_file_skipped_for_want_of_a_password_is_read_once_it_is_given(stack):
    locked = printing.printed(printing.wrapped(), encrypt="sesame")
    files = [("file", ("a.pdf", locked)), ("file", ("b.txt", samples.ARTICLE.encode()))]
    job = stack.http.post("/v1/jobs", files=files, data={"skip_failed": "true"}).json()
    assert "password" in result_of(stack, job)["warnings"][0]["message"]
    assert result_of(stack, submit(stack, job=job["id"], password="sesame"))["warnings"] == []
