import subprocess

import ffmpeg as ffmpeg_python
import numpy as np
import pytest

from dev.processes import ffmpeg
from gistmill_engine import pipeline
from gistmill_engine.context import Source
from gistmill_engine.media.recording import probe
from gistmill_engine.media.reel.clips import Clip, plan_clips
from gistmill_engine.media.reel.cutting import cut
from gistmill_engine.readers.builder import DocumentBuilder, Spoken
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.options import Options
from gistmill_shared.schemas.results import Sentence
from tests import samples
from tests.recordings import ADDRESS, OPENING, hear

# The picture is white and a tone sounds for the first 0.4 s of every second.
FLASHES = "color=size=64x48:rate=25,geq=lum='255*lt(mod(T+0.001,1),0.4)':cb=128:cr=128"
BEEPS = "aevalsrc='sin(2*PI*1000*t)*lt(mod(t,1),0.4)':s=16000"


def beeping(file, picture=FLASHES):
    pictures = ["-f", "lavfi", "-i", picture] if picture else []
    ffmpeg(*pictures, "-f", "lavfi", "-i", BEEPS, "-t", 12, "-q:v", 2, file)
    return probe(file, file.name)


def decoded(file, *arguments):
    return subprocess.check_output(["ffmpeg", "-v", "error", "-i", file, *arguments, "pipe:"])


def brightness(file):
    pixels = decoded(file, "-vf", "scale=1:1", "-pix_fmt", "gray", "-f", "rawvideo")
    return np.frombuffer(pixels, np.uint8)


def onsets(levels, rate):
    return np.flatnonzero(np.diff(levels.astype(int)) > 0) / rate + 1 / rate


def plan(chosen, seconds):
    """Three sentences of two words, from 1 s to 3 s, 3.2 s to 5.2 s, and 8 s to 10 s."""
    builder = DocumentBuilder()
    for start in (1, 3.2, 8):
        builder.add_spoken([Spoken("One", start, start + 1), Spoken(" two.", start + 1, start + 2)])
    document = builder.build(name="talk", format="wav", read_by="vosk-en", duration=10.1)
    sentences = []
    for start, end, *_ in (document.blocks[index] for index in chosen):
        times = dict(zip(("start_time", "end_time"), document.times_of(start, end), strict=True))
        sentences.append(Sentence(source=0, start=start, end=end, score=1, text="", **times))
    return [
        (round(c.start, 2), round(c.end, 2)) for c in plan_clips(sentences, [document], seconds)
    ]


def test_clips_reach_into_pauses_but_not_into_other_words():
    assert plan([0, 2], None) == [(0.75, 3.1), (7.75, 10.1)]


def test_neighbouring_sentences_make_one_clip():
    assert plan([0, 1], 60) == [(0.75, 5.45)]


def test_the_room_around_clips_gives_way_to_seconds():
    assert plan([0, 2], 4) == [(1, 3), (8, 10)]


def test_a_sentence_longer_than_seconds_is_cut_after_a_word():
    assert plan([0], 1.7) == [(1, 2)]
    with pytest.raises(GistmillError, match="too short"):
        plan([0], 0.5)


@pytest.mark.parametrize(("name", "count"), [("talk.mp4", 9), ("talk.ts", 3)])
def test_sound_and_picture_stay_together_within_seconds(name, count, tmp_path, context):
    clips = [Clip(0, second - 0.217, second + 0.5) for second in range(11 - count, 11)]
    reel = cut(clips, [beeping(tmp_path / name)], count * 0.717, context)
    sound = np.frombuffer(decoded(reel, "-ac", "1", "-ar", "8000", "-f", "s16le"), np.int16)
    loud = np.abs(sound[: len(sound) // 40 * 40]).reshape(-1, 40).max(axis=1) > 8000
    expected = 0.217 + 0.717 * np.arange(count)
    assert onsets(loud, 200) == pytest.approx(expected, abs=0.035)
    assert onsets(brightness(reel) > 128, 30) == pytest.approx(onsets(loud, 200), abs=0.05)
    found = ffmpeg_python.probe(reel)
    assert float(found["format"]["duration"]) <= count * 0.717
    assert [stream["codec_name"] for stream in found["streams"]] == ["h264", "aac"]
    assert found["streams"][0]["pix_fmt"] == "yuv420p"
    assert reel.read_bytes().index(b"moov") < reel.read_bytes().index(b"mdat")


def test_sound_alone_makes_an_m4a(tmp_path, context):
    reel = cut([Clip(0, 1, 2), Clip(0, 8, 9.5)], [beeping(tmp_path / "a.mp3", None)], None, context)
    assert reel.suffix == ".m4a"
    assert probe(reel, "reel").duration == pytest.approx(2.5, abs=0.05)


def test_recordings_of_any_shape_or_none_are_joined(tmp_path, context):
    recordings = [
        beeping(tmp_path / "radio.wav", None),
        beeping(tmp_path / "slide.mkv", "color=white:size=66x50:rate=0.2:d=5"),
        beeping(tmp_path / "upright.mp4", "color=white:size=36x90:rate=5"),
    ]
    reel = cut([Clip(source, 9, 10) for source in range(3)], recordings, None, context)
    radio, slide, upright = brightness(reel).reshape(3, 30).mean(axis=1)
    assert radio < 5 < upright < 150 < slide


def test_a_source_that_is_no_recording_has_no_reel(context):
    with pytest.raises(GistmillError, match="needs audio or video") as raised:
        pipeline.run([Source("notes", text=samples.ARTICLE)], Options(include=["reel"]), context)
    assert raised.value.code == "unsupported_option"


def test_the_first_track_with_speech_is_both_summarized_and_played(tmp_path, context):
    file = tmp_path / "screen.mkv"
    tracks = ["-f", "lavfi", "-i", "anullsrc", "-i", ADDRESS, "-map", 0, "-map", 1]
    ffmpeg(*tracks, "-t", 5.8, "-metadata:s:0", "language=eng", file)
    outcome = pipeline.run([Source(file.name, file=file)], Options(include=["reel"]), context)
    assert OPENING in outcome.result.summary.lower()
    assert OPENING in hear(outcome.reel, context).text.lower()


def test_a_clip_past_the_end_of_the_sound_is_silent(tmp_path, context):
    reel = cut([Clip(0, 30, 31)], [beeping(tmp_path / "a.m4a", None)], None, context)
    assert probe(reel, "reel").duration == pytest.approx(1, abs=0.05)
