import json

import pytest

from dev.loopback import Reply
from gistmill.client import Client
from tests import samples
from tests.calls import ended, result_of, submit, upload


def test_text_is_kept_character_for_character(stack):
    text = "😀\0 \ud800 " + samples.ARTICLE.replace(". ", ".\r\n", 1)
    body = '{"text": ' + json.dumps(text) + ', "sentences": 2}'
    job = stack.http.post("/v1/jobs?wait=60", content=body).json()
    assert len(result_of(stack, job)["sentences"]) == 2
    kept = stack.http.get(f"/v1/jobs/{job['id']}/text")
    assert kept.headers["content-type"] == "text/plain; charset=utf-8"
    assert kept.text == text.replace("\0", "\ufffd").replace("\ud800", "\ufffd")


def test_pasted_subtitles_are_kept_as_they_were_read(stack):
    pasted = "1\n00:00:01,000 --> 00:00:04,000\nThe dam opened on Monday.\n"
    job = submit(stack, text=pasted, seconds=10)
    for each in (ended(stack, job), submit(stack, job=job["id"])):
        assert result_of(stack, each)["sentences"][0]["start_time"] == 1
        assert each["name"] == "The dam opened on Monday."
        assert "00:00:01.000" in stack.http.get(f"/v1/jobs/{each['id']}/export?format=vtt").text
    with Client(stack.url, stack.key) as client:
        assert client.summarize(pasted).sources[0].text.strip() == "The dam opened on Monday."


@pytest.mark.parametrize(
    ("make", "expected"),
    [
        (samples.ARTICLE.encode, "txt"),
        (samples.page, "html"),
        (samples.pdf, "pdf"),
        (samples.word_file, "docx"),
    ],
    ids=["txt", "html", "pdf", "docx"],
)
def test_a_file_is_read_by_its_content(stack, make, expected):
    result = result_of(stack, upload(stack, "report.bin", make(), percent=100))
    assert result["sources"][0]["format"] == expected
    assert [sentence["text"] for sentence in result["sentences"]] == samples.SENTENCES
    if expected == "pdf":
        assert [sentence["page"] for sentence in result["sentences"]] == [1] * 4 + [2] * 4


def test_an_article_is_fetched_through_a_redirect(stack, web):
    target = web.serve("/article", Reply(samples.page()))
    url = web.serve("/short", Reply(status=302, headers={"Location": target}))
    result = result_of(stack, submit(stack, url=url, sentences=3))
    assert {sentence["text"] for sentence in result["sentences"]} < set(samples.SENTENCES)


def test_several_sources_make_one_summary(stack):
    sources = [{"text": " ".join(samples.SENTENCES[:4])}, {"text": " ".join(samples.SENTENCES[4:])}]
    result = result_of(stack, submit(stack, sources=sources, percent=100))
    assert [sentence["source"] for sentence in result["sentences"]] == [0] * 4 + [1] * 4


def test_a_video_is_transcribed_by_whisper_with_times(stack, tmp_path):
    video = samples.video(samples.JFK, tmp_path / "talk.mp4").read_bytes()
    job = upload(stack, "talk.mp4", video, speech_engine="whisper")
    result = result_of(stack, job)
    assert "go to the moon" in result["summary"].lower()
    assert result["sources"][0]["read_by"] == "whisper-base"
    assert result["sources"][0]["format"] == "mp4"
    assert all(0 <= s["start_time"] < s["end_time"] <= 28 for s in result["sentences"])
    assert ended(stack, job)["attempts"] == 1


def test_a_recording_is_transcribed_by_vosk_with_times(stack, tmp_path):
    said = "안녕하세요 오늘 날씨가 정말 좋습니다. 우리는 학교에 가서 공부를 합니다."
    sound = samples.speech(said, tmp_path / "talk.wav", "ko").read_bytes()
    result = result_of(stack, upload(stack, "talk.wav", sound, speech_engine="vosk", language="ko"))
    assert result["sources"][0]["read_by"].startswith("vosk")
    assert any("가" <= letter <= "힣" for letter in result["summary"])
    assert all(s["start_time"] < s["end_time"] for s in result["sentences"])


@pytest.mark.parametrize(
    ("content", "code"),
    [
        (b"", "no_text"),
        (b" \n\n ", "no_text"),
        (samples.pdf()[:300], "corrupt_file"),
        (samples.word_file()[:3000], "corrupt_file"),
        (bytes(range(256)) * 40, "unsupported_format"),
    ],
    ids=["empty", "blank", "cut-pdf", "cut-docx", "binary"],
)
def test_a_bad_file_fails_with_its_cause(stack, content, code):
    job = ended(stack, upload(stack, "input.dat", content))
    assert (job["status"], job["error"]["code"]) == ("failed", code)
    assert "input.dat" in job["error"]["message"]


def test_a_missing_page_fails_with_its_status(stack, web):
    error = ended(stack, submit(stack, url=f"{web.url}/gone"))["error"]
    assert error["code"] == "fetch_failed"
    assert "404" in error["message"]
