import os
import subprocess
import sys

import numpy as np
import pytest

from dev.processes import ffmpeg
from gistmill_engine.readers.builder import Spoken
from gistmill_engine.readers.speech.checkpoint import Transcript
from gistmill_engine.readers.speech.spectrogram import spectrogram
from gistmill_engine.readers.speech.transcript import join, paragraphs
from gistmill_engine.readers.speech.voice import FRAME_SAMPLES, FRAME_SECONDS, Frame, windows
from gistmill_engine.readers.speech.whisper import without_loops
from tests.reading import Watching
from tests.recordings import ADDRESS, OPENING, hear

WATCHING_IMPORTS = """
import os, pathlib, sys

def watch(event, details):
    if event == "import" and details[0] in ("av", "onnxruntime"):
        print(details[0], os.environ.get("ORT_DISABLE_TELEMETRY"))

sys.addaudithook(watch)
from gistmill_engine import context
from gistmill_engine import pipeline
file, models = map(pathlib.Path, sys.argv[1:])
here = context.Context(context.EngineSettings(model_dir=models), file.parent)
pipeline.run([context.Source("talk", file=file)], pipeline.Options(), here)
"""


def frames(*stretches):
    """Speech and silence by turns, each so many seconds long."""
    voiced = [n % 2 == 0 for n, s in enumerate(stretches) for _ in range(round(s / FRAME_SECONDS))]
    return [Frame(*frame, np.ones(FRAME_SAMPLES, np.float32)) for frame in enumerate(voiced)]


def spoken(text):
    """Each word takes 0.3 s, and each | is a pause of 0.25 s."""
    words, time = [], 0.0
    for word in text.split():
        if word.strip("|"):
            words.append(Spoken(f" {word}", time, time + 0.3))
        time += 0.3 if word.strip("|") else 0.25 * len(word)
    return words


def texts(words, language="en"):
    return ["".join(word.text for word in part).strip() for part in paragraphs(words, language)]


def test_progress_rises_and_the_work_is_saved(context):
    watching = Watching(context)
    document = hear(ADDRESS, watching, speakers="auto")
    fractions = watching.fractions["transcribing"]
    assert fractions == sorted(fractions)
    assert fractions[0] == 0
    assert fractions[-1] > 0.95
    assert len(set(fractions)) >= 3
    saved = Transcript.model_validate_json(watching.checkpoints[0])
    assert document.text.split()[: len(saved.words)] == [word.text.strip() for word in saved.words]


def test_a_checkpoint_is_carried_on_from(context):
    words = [Spoken("Earlier.", 1, 2)]
    saved = Transcript(read_by="whisper-base", language="en", end_time=47.7, words=words)
    document = hear(ADDRESS, context, saved.model_dump_json())
    assert document.text.startswith("Earlier.\n\nYou")
    assert document.text.endswith("gratitude of this country.")
    assert document.cues[1].start_time == pytest.approx(48.35, abs=0.15)


def test_times_count_the_silence_that_was_skipped(tmp_path, context):
    ffmpeg("-t", 5.8, "-i", ADDRESS, "-af", "adelay=70s", tmp_path / "late.flac")
    document = hear(tmp_path / "late.flac", context)
    assert document.text.lower().startswith(OPENING)
    assert document.times_of(0, len(document.text)) == pytest.approx((70.7, 75.25), abs=0.2)


def test_a_window_ends_in_its_longest_pause():
    first, second = windows(frames(22, 1, 4, 0.2, 20))
    assert first.end_time == pytest.approx(22.5, abs=0.05)
    assert second.numbers[0] == first.numbers[-1] + 1


@pytest.mark.parametrize("seconds", [29.9, 30.2, 95])
def test_speech_with_no_pause_is_all_kept_in_windows_that_fit(seconds):
    found = list(windows(frames(seconds)))
    assert max(window.seconds for window in found) <= 30
    assert sum(window.seconds for window in found) == pytest.approx(seconds, abs=0.05)


def test_long_silences_are_left_out_and_short_ones_kept():
    (window,) = windows(frames(5, 600, 5, 1.5, 5, 600))
    assert window.seconds == pytest.approx(5 + 0.8 + 5 + 1.5 + 5 + 0.4, abs=0.15)
    (word,) = window.in_recording([Spoken("word", 6, 7)])
    assert word[1:] == pytest.approx((605.2, 606.2), abs=0.1)


def test_no_word_lasts_through_a_silence_that_was_left_out():
    (window,) = windows(frames(5, 600, 5))
    early, late = window.in_recording([Spoken("early", 4.9, 6), Spoken("late", 4.5, 5.6)])
    assert early[1:] == pytest.approx((604.6, 605.2), abs=0.1)
    assert late[1:] == pytest.approx((4.5, 5.4), abs=0.1)


def test_words_with_no_punctuation_are_cut_at_pauses_and_capitalised():
    words = spoken("the dam || opened on monday morning || farmers were | pleased with the prices")
    assert texts(words) == [
        "The dam opened on monday morning.",
        "Farmers were pleased with the prices.",
    ]
    assert texts(spoken("बाँध सोमवार को खुला"), "hi") == ["बाँध सोमवार को खुला।"]


def test_words_with_no_pause_still_make_sentence_sized_pieces():
    lengths = [len(text.split()) for text in texts(spoken("word " * 6002))]
    assert sum(lengths) == 6002
    assert 5 <= min(lengths) <= max(lengths) <= 35


def test_punctuated_speech_is_left_as_written():
    words = spoken("Dr. Rao spoke. || It was ||| late. |||||| We left.")
    assert texts(words) == ["Dr. Rao spoke. It was late.", "We left."]


@pytest.mark.parametrize(
    ("pause", "expected"), [("|||", "It opened on Monday."), ("|||||", "It opened.\nOn Monday.")]
)
def test_a_stop_at_a_windows_end_is_kept_only_before_a_pause(pause, expected):
    said = spoken(f"It opened. {pause} on Monday.")
    words = said[:2]
    join(words, said[2:])
    assert texts(words) == expected.split("\n")


@pytest.mark.parametrize(
    ("word", "expected"), [("Not", "not"), ("Rao", "Rao"), ("Bill", "Bill"), ("I", "I")]
)
def test_a_window_that_follows_a_comma_keeps_its_capital_only_for_a_name(word, expected):
    words = spoken("The bill did not reach Bill. Not yet,")
    join(words, spoken(f"{word} said."))
    assert words[-2].text == f" {expected}"


def test_a_transcript_begins_with_a_capital():
    words = []
    join(words, spoken("printing is an art."))
    assert texts(words) == ["Printing is an art."]


@pytest.mark.parametrize("bands", [80, 128])
def test_the_spectrogram_is_the_one_whisper_was_trained_on(bands):
    from faster_whisper.feature_extractor import FeatureExtractor

    noise = np.random.default_rng(0).normal(0, 0.1, 200_000).astype(np.float32)
    expected = FeatureExtractor(bands)(noise, padding=280_000)
    np.testing.assert_allclose(spectrogram(noise, bands), expected, atol=1e-4)


def test_transcribing_loads_no_gpl_code_and_has_telemetry_off_first(tmp_path, context):
    ffmpeg("-t", 5.8, "-i", ADDRESS, tmp_path / "talk.wav")
    environment = {k: v for k, v in os.environ.items() if k != "ORT_DISABLE_TELEMETRY"}
    arguments = [tmp_path / "talk.wav", context.settings.model_dir]
    printed = subprocess.check_output(
        [sys.executable, "-c", WATCHING_IMPORTS, *arguments], env=environment, text=True
    )
    assert printed == "onnxruntime 1\n"


def test_a_phrase_the_decoder_got_stuck_on_is_kept_once():
    assert texts(without_loops(spoken("We " + "lost contact " * 9 + "today."))) == [
        "We lost contact today."
    ]
    assert len(without_loops(spoken("No, no, no, no, no."))) == 5
