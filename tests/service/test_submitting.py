import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from dev.loopback import Reply
from tests import samples
from tests.calls import ended, result_of, submit, upload

TEXT = {"text": samples.ARTICLE}


def test_fifty_racing_posts_with_one_key_make_one_job(stack):
    client = stack.client(stack.new_key("racer"))

    def post(_):
        return client.post("/v1/jobs", json=TEXT, headers={"Idempotency-Key": "race"})

    with ThreadPoolExecutor(50) as pool:
        responses = list(pool.map(post, range(50)))
    assert {response.status_code for response in responses} == {202}
    (job,) = client.get("/v1/jobs").json()["jobs"]
    assert {response.json()["id"] for response in responses} == {job["id"]}
    ours = stack.http.post("/v1/jobs", json=TEXT, headers={"Idempotency-Key": "race"})
    assert ours.json()["id"] != job["id"]


def test_a_key_is_refused_with_another_body(stack):
    def post(content, **data):
        files = {"file": ("notes.txt", content)}
        return stack.http.post("/v1/jobs", files=files, data=data, headers={"Idempotency-Key": "k"})

    content = b"Sent twice, and kept once."
    assert post(content).json()["id"] == post(content).json()["id"]
    for changed in (post(b"Other words."), post(content, sentences=1)):
        assert (changed.status_code, changed.json()["code"]) == (409, "idempotency_conflict")
    stored = [file.read_bytes() for file in (stack.data_dir / "files").iterdir()]
    assert (stored.count(content), stored.count(b"Other words.")) == (1, 0)


def test_a_batch_keeps_its_order_and_can_be_sent_again(stack):
    body = {"jobs": [{"text": text, "metadata": i} for i, text in enumerate(samples.SENTENCES)]}
    first, again = (
        stack.http.post("/v1/jobs/batch", json=body, headers={"Idempotency-Key": "batch"})
        for _ in range(2)
    )
    assert first.status_code == 202
    jobs = first.json()["jobs"]
    assert [job["metadata"] for job in jobs] == list(range(8))
    assert [job["id"] for job in again.json()["jobs"]] == [job["id"] for job in jobs]
    assert [result_of(stack, job)["summary"] for job in jobs] == samples.SENTENCES
    stack.http.delete(f"/v1/jobs/{jobs[0]['id']}")
    late = stack.http.post("/v1/jobs/batch", json=body, headers={"Idempotency-Key": "batch"})
    assert [job["id"] for job in late.json()["jobs"]] == [job["id"] for job in jobs[1:]]


@pytest.mark.parametrize(
    ("bad", "status"), [({"text": ""}, 422), ({"job": "job_0"}, 404), ({"job": ""}, 404)]
)
def test_a_batch_with_one_bad_job_stores_none(stack, bad, status):
    before = stack.http.get("/v1/jobs?limit=1").json()["jobs"][:1]
    assert stack.http.post("/v1/jobs/batch", json={"jobs": [TEXT, bad]}).status_code == status
    after = stack.http.get("/v1/jobs?limit=1").json()["jobs"][:1]
    assert [job["id"] for job in after] == [job["id"] for job in before]


def test_a_failed_job_is_retried_as_a_new_one(stack, web):
    failed = ended(stack, submit(stack, url=f"{web.url}/late", sentences=2, metadata={"n": 1}))
    web.serve("/late", Reply(samples.page()))
    retried = stack.http.post(f"/v1/jobs/{failed['id']}/retry").json()
    assert retried["id"] != failed["id"]
    assert (retried["options"], retried["metadata"]) == ({"sentences": 2}, {"n": 1})
    assert len(result_of(stack, retried)["sentences"]) == 2
    assert stack.http.post(f"/v1/jobs/{retried['id']}/retry").json()["code"] == "not_ready"


def test_reuse_reads_nothing_again_and_a_preview_is_not_listed(stack, web):
    first = ended(stack, submit(stack, url=web.serve("/once", Reply(samples.page()))))
    preview = submit(stack, job=first["id"], sentences=5, transient=True)
    assert len(result_of(stack, preview)["sentences"]) == 5
    assert len(web.received) == 1
    assert stack.http.get("/v1/jobs?limit=1").json()["jobs"][0]["id"] == first["id"]
    stack.http.delete(f"/v1/jobs/{first['id']}")
    assert stack.http.get(f"/v1/jobs/{preview['id']}").status_code == 404


def test_form_fields_are_the_same_options(stack):
    options = {"sentences": "2", "metadata": '{"a": 1}', "query": "", "include": ["scores"]}
    job = upload(stack, "C:\\reports\\дамба.txt", samples.ARTICLE.encode(), **options)
    assert (job["options"], job["metadata"]) == ({"sentences": 2, "include": ["scores"]}, {"a": 1})
    assert result_of(stack, job)["sources"][0]["name"] == "дамба.txt"


def test_a_form_mixes_files_and_text_in_order_each_with_its_title(stack):
    text = "<html><p>Not a page.</p>\r\n\r\nKept  as it is."
    parts = [
        ("title", (None, "The report")),
        ("file", ("report.pdf", samples.pdf())),
        ("text", (None, text)),
        ("title", (None, "A note")),
        ("file", ("", b"")),  # A browser's empty file box.
    ]
    job = stack.http.post("/v1/jobs?wait=60", files=parts).json()
    assert job["name"] == "The report and 1 more"
    assert [source["name"] for source in job["result"]["sources"]] == ["report.pdf", "A note"]
    assert stack.http.get(f"/v1/jobs/{job['id']}/text?source=1").text == text


@pytest.mark.parametrize(
    ("name", "value", "advice"),
    [("file", b"my report.pdf", "file=@my report.pdf"), ("text", "café".encode("cp1252"), "UTF-8")],
)
def test_a_slip_with_curl_is_refused_rather_than_summarized(stack, name, value, advice):
    response = stack.http.post("/v1/jobs", files={name: (None, value)})
    assert (response.status_code, response.json()["code"]) == (422, "invalid_request")
    assert advice in response.json()["detail"]


def test_beside_a_text_a_reader_applies_to_the_file(stack):
    job = upload(stack, "report.pdf", samples.pdf(), text="My notes.", reader="pdfplumber")
    assert {one["read_by"] for one in result_of(stack, job)["sources"]} == {"pdfplumber", "text"}


def test_reuse_with_another_reader_reads_the_file_again(stack):
    first = ended(stack, upload(stack, "report.pdf", samples.pdf()))
    asked = [{"job": first["id"], "reader": "pdfplumber"}, TEXT, {"job": first["id"]}]
    jobs = stack.http.post("/v1/jobs/batch", json={"jobs": asked}).json()["jobs"]
    readers = [result_of(stack, job)["sources"][0]["read_by"] for job in jobs]
    assert readers == ["pdfplumber", "text", "pdfium"]


def test_reuse_in_another_language_hears_a_recording_again(stack, tmp_path):
    sound = samples.speech("안녕하세요 오늘 날씨가 정말 좋습니다.", tmp_path / "talk.wav", "ko")
    misheard = ended(stack, upload(stack, "talk.wav", sound.read_bytes(), language="en"))
    result = result_of(stack, submit(stack, job=misheard["id"], language="ko"))
    assert any("가" <= letter <= "힣" for letter in result["summary"])


@pytest.mark.parametrize(
    ("content_type", "body"),
    [
        ("application/json", b'{"text": "cut'),
        ("application/json", b"[" * 100_000),
        ("application/json", b'{"text": "Hi.", "metadata": NaN}'),
        ("application/json", b'{"text": "Hi.", "\\ud800": 1}'),
        ("application/x-www-form-urlencoded", b"text=Hi"),
        ("multipart/form-data", b"no boundary"),
        ("multipart/form-data; boundary=b", b"not multipart"),
        (
            "multipart/form-data; boundary=b",
            b'--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\nCut sho',
        ),
    ],
    ids=["cut", "deep", "nan", "surrogate", "urlencoded", "no-boundary", "garbage", "cut-upload"],
)
def test_a_damaged_body_is_refused(stack, content_type, body):
    response = stack.http.post("/v1/jobs", content=body, headers={"Content-Type": content_type})
    assert (response.status_code, response.json()["code"]) == (422, "invalid_request")


def test_simultaneous_posts_each_get_their_own_answer(stack):
    def post(number):
        source = {"job": "job_0"} if number % 5 == 0 else {"text": f"Note {number}."}
        return stack.http.post("/v1/jobs?wait=60", json=source | {"metadata": number})

    with ThreadPoolExecutor(30) as pool:
        responses = list(pool.map(post, range(60)))
    assert [response.status_code for response in responses] == [404, 200, 200, 200, 200] * 12
    for number, job in enumerate(response.json() for response in responses):
        if number % 5:
            assert (job["metadata"], job["result"]["summary"]) == (number, f"Note {number}.")


def test_a_batch_can_wait_for_its_results(stack, web):
    texts = [{"text": text} for text in samples.SENTENCES]
    response = stack.http.post("/v1/jobs/batch?wait=60", json={"jobs": texts})
    assert response.status_code == 200
    assert [job["result"]["summary"] for job in response.json()["jobs"]] == samples.SENTENCES

    release = threading.Event()
    held = web.serve("/held", lambda _: release.wait(60) and Reply(samples.page()))
    response = stack.http.post("/v1/jobs/batch?wait=0.2", json={"jobs": [{"url": held}, *texts]})
    release.set()
    assert (response.status_code, response.json()["jobs"][0]["finished_at"]) == (202, None)
    for job in response.json()["jobs"]:
        result_of(stack, job)
