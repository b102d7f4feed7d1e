import shutil
from pathlib import Path

import pytest

from gistmill_engine.models.store import cannot_install
from gistmill_engine.readers.speech import whisper
from gistmill_engine.readers.speech.engines import Cores, whisper_size
from gistmill_engine.readers.speech.vosk_model import vosk_folders
from gistmill_shared.errors import GistmillError
from tests import samples
from tests.conftest import VOSK_KOREAN
from tests.recordings import ADDRESS, KOREAN, OPENING, hear


@pytest.fixture
def korean(tmp_path):
    return samples.speech(KOREAN, tmp_path / "korean.wav", "ko")


@pytest.fixture
def english(tmp_path):
    samples.ffmpeg("-t", 5.8, "-i", ADDRESS, tmp_path / "english.wav")
    return tmp_path / "english.wav"


@pytest.fixture
def with_vosk(context):
    context.settings.vosk_model = Path(VOSK_KOREAN)
    return context


def test_auto_takes_vosk_only_for_the_language_of_its_model(with_vosk, korean, english):
    assert hear(korean, with_vosk, language="ko").read_by == "vosk-ko"
    document = hear(english, with_vosk)
    assert document.read_by == "whisper-base"
    assert OPENING in document.text.lower()


def test_vosk_times_its_words_and_cuts_at_pauses_across_windows(with_vosk, korean, tmp_path):
    file = tmp_path / "repeated.wav"
    samples.ffmpeg("-i", korean, "-af", "aresample=16000,apad=whole_dur=12,aloop=4:192000", file)
    with_vosk.settings.threads = 1
    document = hear(file, with_vosk, speech_engine="vosk")
    times = [document.times_of(block.start, block.end) for block in document.blocks]
    assert {int(end // 12) for _, end in times} == {0, 1, 2, 3, 4}
    assert all((start + 0.3) // 12 == end // 12 and end % 12 < 8 for start, end in times)
    assert len(document.cues) == len(document.text.split())
    assert all(document.text[block.end - 1] == "." for block in document.blocks)


def test_with_no_whisper_to_be_had_the_one_vosk_model_is_used(with_vosk, korean, monkeypatch):
    def offline(size, context):
        raise cannot_install(size, "no network")

    monkeypatch.setattr(whisper, "whisper_folder", offline)
    document = hear(korean, with_vosk)
    assert document.read_by == "vosk-ko"
    assert [warning.code for warning in document.warnings] == ["language_assumed"]


def test_vosk_in_a_language_with_no_model_says_how_to_install_one(with_vosk, english, tmp_path):
    with_vosk.settings.model_dir = tmp_path
    with pytest.raises(GistmillError, match="gistmill models install vosk-en") as raised:
        hear(english, with_vosk, speech_engine="vosk", language="en")
    assert raised.value.code == "missing_model"


def test_a_folder_that_holds_no_vosk_model_is_named(context, english, tmp_path):
    context.settings.vosk_model = tmp_path / "typo"
    with pytest.raises(GistmillError, match="typo holds no Vosk model"):
        hear(english, context, speech_engine="vosk")


def test_models_unpacked_into_the_model_folder_are_found_by_name(context, tmp_path):
    context.settings.model_dir = tmp_path
    for name in ("vosk-hi", "vosk-model-small-cn-0.22", "vosk-model-en-us-0.22", "whisper-base"):
        (tmp_path / name).mkdir()
    assert set(vosk_folders(context.settings)) == {"hi", "zh", "en"}


@pytest.mark.parametrize(
    ("language", "setting", "expected"),
    [
        ("en", "tiny.en", "tiny.en"),
        ("de", "base.en", "base"),
        ("de", "medium", "medium"),
        ("uk", "base", "small"),
        ("hi", "base", "large-v3-turbo"),
        ("hi", "large-v3", "large-v3"),
    ],
)
def test_a_language_gets_a_whisper_large_enough_for_it(language, setting, expected):
    assert whisper_size(language, setting) == expected


def test_a_language_that_whisper_writes_badly_is_refused(context, english):
    with pytest.raises(GistmillError, match="Install a Vosk model") as raised:
        hear(english, context, language="am")
    assert raised.value.code == "unsupported_language"


@pytest.mark.parametrize(
    ("threads", "windows", "workers"), [(2, 1, 1), (2, 4, 2), (6, 4, 3), (16, 4, 4), (1, 4, 1)]
)
def test_workers_share_out_every_core(threads, windows, workers, context):
    context.settings.threads = threads
    assert Cores.for_windows(windows, "base", context) == Cores(threads, workers)


@pytest.mark.parametrize(("size", "workers"), [("small", 4), ("medium.en", 2), ("large-v3", 2)])
def test_a_large_model_has_fewer_workers_with_more_threads(size, workers, context):
    context.settings.threads = 8
    assert Cores.for_windows(4, size, context) == Cores(8, workers)


def test_a_machine_with_no_ffmpeg_is_told_so(context, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda _: None)
    with pytest.raises(GistmillError) as raised:
        hear(ADDRESS, context)
    assert raised.value.code == "missing_program"
