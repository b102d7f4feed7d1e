import sqlite3
from contextlib import closing
from difflib import SequenceMatcher

import pytest

from dev.loopback import Reply
from dev.processes import ffmpeg, is_gone, wait_until
from dev.stack import Stack
from gistmill_engine.media.recording import probe
from tests import samples
from tests.calls import ended, result_of, submit, upload
from tests.recordings import ADDRESS, OPENING, hear, joined, words_of
from tests.samples import JFK


def repeated(times, folder):
    file = folder / "long.ogg"
    ffmpeg("-stream_loop", times - 1, "-i", ADDRESS, "-c", "copy", file)
    return file.read_bytes()


def test_the_reel_of_a_linked_video_says_the_summarys_sentences(stack, web, tmp_path, context):
    talk = samples.video(joined(tmp_path / "talk.wav", (ADDRESS, 0, 29.5)), tmp_path / "talk.mp4")
    url = web.serve("/talk", Reply(talk.read_bytes()))
    job = submit(stack, url=url, seconds=22, include=["reel"])
    result = result_of(stack, job)
    reel = tmp_path / "reel.mp4"
    reel.write_bytes(stack.http.get(f"/v1/jobs/{job['id']}/reel").content)
    assert probe(reel, "reel").picture
    assert probe(reel, "reel").duration <= 22
    heard = words_of(hear(reel, context).text)
    assert SequenceMatcher(None, heard, words_of(result["summary"])).ratio() > 0.9
    assert len(result["sentences"]) > 1
    for sentence in result["sentences"]:
        first, *_, last = words_of(sentence["text"])
        assert first in heard
        assert last in heard


def test_speakers_reach_the_exports_and_keep_their_names_when_found_again(stack, tmp_path):
    def speakers(job):
        return list(dict.fromkeys(each["speaker"] for each in result_of(stack, job)["sentences"]))

    def exported(job, format):
        return stack.http.get(f"/v1/jobs/{job['id']}/export?format={format}").text

    content = joined(tmp_path / "talk.wav", (JFK, 0, 6), (ADDRESS, 20, 29.5)).read_bytes()
    job = upload(stack, "talk.wav", content, percent=100, vocabulary=["Rice", "Apollo"])
    assert speakers(job) == ["Speaker 1", "Speaker 2"]
    assert "Speaker 2: These" in exported(job, "srt")
    assert "<v Speaker 2>These" in exported(job, "vtt")
    assert "Speaker 2)" in exported(job, "md")
    names = {"Speaker 1": "Kennedy", "Speaker 2": "Bush"}
    stack.http.patch(f"/v1/jobs/{job['id']}", json={"speaker_names": names})
    assert speakers(submit(stack, job=job["id"], percent=100)) == ["Kennedy", "Bush"]
    # The one speaker is now number 1, but most of the words are the second's.
    merged = submit(stack, job=job["id"], speakers=1)
    assert speakers(merged) == ["Bush"]
    assert "Bush: We" in exported(merged, "srt")
    assert speakers(submit(stack, job=job["id"], speakers="off")) == [None]


def test_cancel_stops_ffmpeg_and_the_engine(stack, tmp_path):
    job = upload(stack, "long.ogg", repeated(30, tmp_path))
    decoder, *_ = wait_until(lambda: stack.members("s16le"))
    engine = decoder.parent()
    stack.http.post(f"/v1/jobs/{job['id']}/cancel")
    wait_until(lambda: is_gone(decoder) and is_gone(engine), 10)
    assert ended(stack, job)["status"] == "canceled"


@pytest.mark.xdist_group("embedded")
def test_a_worker_killed_in_a_recording_carries_on_where_it_was(tmp_path):
    with Stack("embedded", lease_seconds=3, quick_workers=1, threads=1) as stack:

        def sql(statement):
            (file,) = stack.data_dir.glob("*.db")
            with closing(sqlite3.connect(file)) as database, database:
                return database.execute(statement).fetchone()

        job = upload(stack, "long.ogg", repeated(4, tmp_path), speakers="off")
        wait_until(lambda: sql("SELECT checkpoint FROM sources")[0], 200)
        service = stack.processes["api"]
        service.kill()
        # Only words that were saved, and not transcribed again, can carry this mark.
        sql("UPDATE sources SET checkpoint = replace(checkpoint, ' risk', ' risk (saved)')")
        service.start()
        service.wait_for(stack.is_ready)
        result_of(stack, job)
        text = stack.http.get(f"/v1/jobs/{job['id']}/text").text.lower()
        assert ended(stack, job)["attempts"] == 2
        assert text.count(OPENING) == 4
        assert 0 < text.count("(saved)") < 4
