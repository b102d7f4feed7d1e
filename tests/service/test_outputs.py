import subprocess

import pytest

from tests import samples
from tests.calls import ended, submit, upload


@pytest.fixture(scope="module")
def recording(stack):
    return ended(
        stack, upload(stack, "moon.mp3", samples.JFK.read_bytes(), speech_engine="whisper")
    )


def test_the_summary_is_exported_as_text_and_markdown(stack):
    job = ended(stack, submit(stack, text="Use <b>bold</b> [here](x).", title="# Tips *now*"))
    exported = f"/v1/jobs/{job['id']}/export?format="
    assert stack.http.get(exported + "txt").text == "Use <b>bold</b> [here](x).\n"
    markdown = stack.http.get(exported + "md")
    assert markdown.headers["content-type"] == "text/markdown; charset=utf-8"
    assert markdown.text.startswith(
        "# \\# Tips \\*now\\*\n\n- Use \\<b\\>bold\\</b\\> \\[here\\](x)."
    )
    assert stack.http.get(exported + "srt").json()["code"] == "unsupported_option"


def test_only_a_number_that_would_start_a_markdown_list_is_escaped(stack):
    job = ended(stack, submit(stack, text="Sales (as of 2020) rose.", title="1. Sales"))
    markdown = stack.http.get(f"/v1/jobs/{job['id']}/export?format=md").text
    assert markdown.startswith("# 1\\. Sales\n\n- Sales (as of 2020) rose.")


@pytest.mark.parametrize(("suffix", "demuxer"), [("srt", "srt"), ("vtt", "webvtt")])
def test_ffmpeg_reads_the_whole_transcript_from_the_subtitles(stack, recording, suffix, demuxer):
    job = f"/v1/jobs/{recording['id']}"
    exported = stack.http.get(f"{job}/export?format={suffix}").content
    command = ["ffmpeg", "-v", "error", "-xerror", "-f", demuxer, "-i", "-", "-f", "srt", "-"]
    cues = subprocess.check_output(command, input=exported).decode().strip().split("\n\n")
    lines = [line for cue in cues for line in cue.splitlines()[2:]]
    assert " ".join(lines).split() == stack.http.get(f"{job}/text").text.split()
    assert max(map(len, lines)) <= 42


@pytest.mark.parametrize(
    ("wanted", "status", "part"),
    [
        ("", 200, slice(None)),
        ("bytes=10-19", 206, slice(10, 20)),
        ("bytes=600000-", 206, slice(600_000, None)),
        ("bytes=-5", 206, slice(-5, None)),
        ("bytes=5-99999999", 206, slice(5, None)),
    ],
)
def test_the_recording_is_served_in_ranges(stack, recording, wanted, status, part):
    response = stack.http.get(f"/v1/jobs/{recording['id']}/media", headers={"Range": wanted})
    assert (response.status_code, response.content) == (status, samples.JFK.read_bytes()[part])
    assert response.headers["content-type"].startswith("audio/")


def test_a_range_past_the_end_is_refused(stack, recording):
    headers = {"Range": "bytes=99999999-"}
    assert stack.http.get(f"/v1/jobs/{recording['id']}/media", headers=headers).status_code == 416


def test_a_token_opens_one_jobs_media_and_nothing_else(stack, recording):
    job = f"/v1/jobs/{recording['id']}"
    other = ended(stack, submit(stack, job=recording["id"]))
    token = stack.http.post(f"{job}/media-token").json()["token"]
    player = stack.client("none")
    assert player.get(f"{job}/media?token={token}").status_code == 200
    refused = [f"{job}?token={token}", f"/v1/jobs/{other['id']}/media?token={token}"]
    for path in (*refused, f"{job}/media?token=9{token}"):
        assert player.get(path).status_code == 401
    assert token not in stack.logs()
    stack.command("keys", "revoke", stack.command("keys", "create", "default"))
    assert player.get(f"{job}/media?token={token}").status_code == 401


def test_a_document_is_never_served_as_media(stack):
    job = ended(stack, upload(stack, "page.html", samples.page()))
    assert stack.http.get(f"/v1/jobs/{job['id']}/media").status_code == 404
