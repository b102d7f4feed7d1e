import subprocess

import numpy as np
import pytest

from dev.loopback import Reply
from dev.processes import ffmpeg
from gistmill_engine.media.audio import Sound
from gistmill_engine.media.recording import measure, probe
from gistmill_engine.readers.detection import format_of
from gistmill_shared.errors import GistmillError
from tests.recordings import ADDRESS, OPENING, hear

PICTURE = ["-f", "lavfi", "-i", "testsrc=size=64x48:rate=5"]
SPEECH = ["-t", 5.8, "-i", ADDRESS]
CHORDS = "+".join(
    f"0.2*sin(2*PI*{pitch}*pow(2,mod(floor(t*3)*5,12)/12)*t)*exp(-3*mod(t*3,1))"
    for pitch in (220, 277, 330)
)


def refusal(file, context):
    with pytest.raises(GistmillError) as raised:
        hear(file, context)
    assert file.name in raised.value.message
    return raised.value.code


@pytest.mark.parametrize(
    ("name", "arguments", "media_type"),
    [
        ("phone.wav", [*SPEECH, "-ar", 8000, "-c:a", "pcm_mulaw"], "audio/wav"),
        ("surround.m4a", [*SPEECH, "-af", "pan=5.1|FC=c0"], "audio/mp4"),
        ("index-last.mp4", [*SPEECH, *PICTURE, "-t", 5.8], "video/mp4"),
        ("miswired.wav", [*SPEECH, "-af", "pan=stereo|c0=c0|c1=-1*c0"], "audio/wav"),
        ("live.mkv", [*SPEECH, *PICTURE, "-t", 5.8, "-output_ts_offset", 90_000], "video/webm"),
        ("faint.mp3", [*SPEECH, "-af", "volume=-40dB"], "audio/mpeg"),
    ],
)
def test_a_recording_as_people_save_it_is_transcribed(
    name, arguments, media_type, tmp_path, context
):
    ffmpeg(*arguments, tmp_path / name)
    document = hear(tmp_path / name, context)
    assert OPENING in document.text.lower()
    assert (document.language, document.media_type) == ("en", media_type)
    assert document.duration == pytest.approx(5.8, abs=0.25)
    assert document.times_of(0, len(document.text)) == pytest.approx((0.7, 5.25), abs=0.2)


@pytest.mark.parametrize("codec", ["pcm_mulaw", "pcm_alaw", "pcm_s8"])
@pytest.mark.parametrize("ending", ["au", "caf", "aiff", "mov"])
def test_quiet_sound_of_a_byte_a_sample_is_not_taken_for_text(codec, ending, tmp_path):
    file = tmp_path / f"quiet.{ending}"
    ffmpeg("-t", 20, "-i", ADDRESS, "-af", "volume=-30dB", "-ar", 8000, "-c:a", codec, file)
    assert format_of(file, "quiet") == "recording"


@pytest.mark.parametrize("rate", [8000, 22050, 44100])
def test_an_mp3_with_no_header_may_open_with_silence(rate, tmp_path):
    bare = ["-id3v2_version", 0, "-write_xing", 0, "-ar", rate, "-b:a", "64k"]
    ffmpeg(*SPEECH, "-af", "adelay=10s", *bare, tmp_path / "late.mp3")
    assert format_of(tmp_path / "late.mp3", "late") == "recording"


@pytest.mark.parametrize(
    "text",
    [b"caffeine keeps people awake.", b"ID3 tags name a song.", "ясно и тепло".encode("cp1251")],
)
def test_text_that_opens_like_sound_is_still_text(text, tmp_path):
    (tmp_path / "notes").write_bytes(text)
    assert format_of(tmp_path / "notes", "notes") == "txt"


def test_a_browsers_webm_with_no_duration_is_transcribed(tmp_path, context):
    file = tmp_path / "blob"
    command = ["ffmpeg", "-v", "error", *map(str, SPEECH), "-f", "webm", "-live", "1", "pipe:"]
    file.write_bytes(subprocess.check_output(command))
    assert probe(file, "blob").duration is None
    assert measure(probe(file, "blob")) == pytest.approx(5.8, abs=0.1)
    document = hear(file, context)
    assert OPENING in document.text.lower()
    assert (document.format, document.media_type) == ("webm", "audio/webm")


@pytest.mark.parametrize(
    "sound", ["anullsrc", "sine=440", "anoisesrc=color=pink:seed=1", f"aevalsrc='{CHORDS}':s=16000"]
)
def test_silence_noise_and_music_have_no_speech(sound, tmp_path, context):
    ffmpeg("-f", "lavfi", "-i", sound, "-t", 12, tmp_path / "sound.wav")
    assert refusal(tmp_path / "sound.wav", context) == "no_speech"


def test_a_video_with_no_sound_track_says_so(tmp_path, context):
    ffmpeg(*PICTURE, "-t", 1, tmp_path / "mute.mp4")
    assert refusal(tmp_path / "mute.mp4", context) == "no_audio"


def test_an_mp4_that_lost_its_index_is_corrupt(tmp_path, context):
    file = tmp_path / "cut.mp4"
    ffmpeg(*SPEECH, file)
    file.write_bytes(file.read_bytes()[:20_000])
    assert refusal(file, context) == "corrupt_file"


def test_a_recording_cut_short_is_read_as_far_as_it_goes(tmp_path, context):
    file = tmp_path / "cut.m4a"
    ffmpeg("-t", 20, "-i", ADDRESS, "-movflags", "faststart", file)
    file.write_bytes(file.read_bytes()[: file.stat().st_size // 3])
    document = hear(file, context)
    assert OPENING in document.text.lower()
    assert [warning.code for warning in document.warnings] == ["recording_cut_short"]


def test_a_recording_past_the_limit_is_refused(context):
    context.settings.max_recording_hours = 0.01
    assert refusal(ADDRESS, context) == "too_large"


@pytest.mark.parametrize("name", ["list.m3u8", "list.ffconcat", "list.mp3"])
def test_a_playlist_opens_no_other_file_or_address(name, tmp_path, web, context):
    ffmpeg(*SPEECH, tmp_path / "private.ts")
    url = web.serve("/private.ts", Reply((tmp_path / "private.ts").read_bytes()))
    playlist = "#EXTM3U\n#EXT-X-TARGETDURATION:6\n#EXTINF:6,\n{}\n#EXT-X-ENDLIST\n"
    for text in (
        playlist.format("private.ts"),
        playlist.format(url),
        "ffconcat version 1.0\nfile private.ts\n",
    ):
        (tmp_path / name).write_text(text)
        assert refusal(tmp_path / name, context) in ("unsupported_format", "corrupt_file")
    assert not web.received


def test_cover_art_does_not_make_a_video(tmp_path):
    ffmpeg(*PICTURE, "-frames:v", 1, tmp_path / "cover.png")
    ffmpeg(*SPEECH, "-i", tmp_path / "cover.png", "-map", 0, "-map", 1, tmp_path / "show.mp3")
    assert probe(tmp_path / "show.mp3", "show.mp3").media_type == "audio/mpeg"


def test_the_sound_track_in_the_jobs_language_is_taken(tmp_path):
    file = tmp_path / "film.mkv"
    labels = ["-metadata:s:0", "language=eng", "-metadata:s:1", "language=ger"]
    ffmpeg(*SPEECH, "-map", 0, "-map", 0, "-c", "copy", *labels, file)
    assert [probe(file, "film", code).sound.index for code in (None, "de", "fr")] == [0, 1, 0]


@pytest.mark.parametrize("name", ["late.mkv", "late.ts"])
def test_sound_that_starts_after_the_picture_keeps_the_players_times(name, tmp_path, context):
    ffmpeg("-t", 5, *PICTURE, "-itsoffset", 2, "-f", "lavfi", "-i", "sine=d=3", tmp_path / name)
    samples, *_ = Sound(probe(tmp_path / name, name), context).chunks()
    assert (abs(samples) > 0.05).argmax() / 16000 == pytest.approx(2, abs=0.05)


@pytest.mark.parametrize(
    ("name", "change"), [("broadcast.ac3", ["-ac", 6]), ("joined.mp3", ["-ar", 16000])]
)
def test_sound_that_changes_format_keeps_its_times(name, change, tmp_path, context):
    file, parts = tmp_path / name, []
    for sound, shape in (("anullsrc=d=5", change), ("sine=d=2", [])):
        ffmpeg("-y", "-f", "lavfi", "-i", sound, "-ar", 48000, "-ac", 2, *shape, file)
        parts.append(file.read_bytes())
    file.write_bytes(b"".join(parts))
    samples = np.concatenate(list(Sound(probe(file, name), context).chunks()))
    assert (abs(samples) > 0.05).argmax() / 16000 == pytest.approx(5, abs=0.2)
    assert len(samples) / 16000 == pytest.approx(7, abs=0.2)


def test_a_track_with_no_samples_has_no_speech(tmp_path, context):
    ffmpeg("-i", ADDRESS, "-t", 0, tmp_path / "empty.wav")
    assert refusal(tmp_path / "empty.wav", context) == "no_speech"
