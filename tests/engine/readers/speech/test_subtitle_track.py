import pytest

from dev.processes import ffmpeg
from tests.recordings import ADDRESS, OPENING, hear

ENGLISH = "The people who wrote these subtitles chose other words than the speaker did."
GERMAN = "Diese Männer und Frauen nahmen im Dienst der Menschheit große Gefahren auf sich."


def film(folder, text, *arguments, until="05,300", name="film.mkv"):
    """Speech from 0.7 s to 5.3 s, then silence."""
    (folder / "track.srt").write_text(f"1\n00:00:00,700 --> 00:00:{until}\n<i>{text}</i>\n")
    inputs = ["-t", 5.8, "-i", ADDRESS, "-i", folder / "track.srt"]
    ffmpeg(*inputs, "-af", "apad=whole_dur=12", "-c:a", "aac", *arguments, folder / name)
    return folder / name


@pytest.mark.parametrize(("name", "codec"), [("film.mkv", "ass"), ("film.mp4", "mov_text")])
def test_a_full_track_in_the_spoken_language_is_used(name, codec, tmp_path, context):
    document = hear(film(tmp_path, ENGLISH, "-c:s", codec, name=name), context)
    assert (document.text, document.read_by, document.language) == (ENGLISH, "subtitles", "en")
    assert document.times_of(0, len(ENGLISH)) == pytest.approx((0.7, 5.3), abs=0.1)
    assert document.duration == pytest.approx(12, abs=0.1)
    assert document.media_type


@pytest.mark.parametrize(
    ("text", "arguments", "until", "options"),
    [
        (GERMAN, [], "05,300", {}),
        (ENGLISH, ["-disposition:s", "forced"], "05,300", {}),
        (ENGLISH, [], "01,400", {"language": "en"}),
        (ENGLISH, [], "05,300", {"speech_engine": "whisper"}),
    ],
    ids=["translated", "forced", "partial", "engine-named"],
)
def test_any_other_track_is_passed_over(text, arguments, until, options, tmp_path, context):
    document = hear(film(tmp_path, text, *arguments, until=until), context, **options)
    assert document.read_by == "whisper-base"
    assert OPENING in document.text.lower()
