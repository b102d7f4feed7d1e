import re
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest

from dev.processes import ffmpeg
from gistmill_engine.models.store import cannot_install
from gistmill_engine.readers.speech import engines, whisper
from gistmill_engine.readers.speech.engines import Engines
from gistmill_engine.readers.speech.languages import by_language
from gistmill_engine.readers.speech.voice import Frame, frames_in, windows
from gistmill_engine.readers.speech.vosk_model import vosk_folders
from gistmill_engine.readers.speech.whisper_runtime import load_network, workers_for
from gistmill_engine.readers.speech.whisper_sizes import whisper_size
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.options import Options
from tests import samples
from tests.recordings import ADDRESS, KOREAN, OPENING, hear, joined
from tests.samples import VOSK_KOREAN

SPANISH = (
    "La presa se abrió el lunes por la mañana. Los agricultores están muy contentos con los "
    "precios del agua. El gobierno quiere construir otra el año que viene."
)
FRENCH = (
    "Le barrage a ouvert lundi matin. Les agriculteurs sont très contents du prix de l'eau. Le "
    "gouvernement veut en construire un autre l'année prochaine."
)
HINDI = "बाँध सोमवार को खुला। किसान कीमतों से बहुत खुश हैं। सरकार अगले साल एक नया स्कूल बनाना चाहती है।"


@pytest.fixture
def korean(tmp_path):
    return samples.speech(KOREAN, tmp_path / "korean.wav", "ko")


@pytest.fixture
def english(tmp_path):
    ffmpeg("-t", 5.8, "-i", ADDRESS, tmp_path / "english.wav")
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
    ffmpeg("-i", korean, "-af", "aresample=16000,apad=whole_dur=12,aloop=4:192000", file)
    with_vosk.settings.threads = 1
    document = hear(file, with_vosk, speech_engine="vosk")
    times = [document.times_of(block.start, block.end) for block in document.blocks]
    assert {int(end // 12) for _, end in times} == {0, 1, 2, 3, 4}
    assert all((start + 0.3) // 12 == end // 12 and end % 12 < 8 for start, end in times)
    assert len(document.cues) == len(document.text.split())
    assert all(document.text[block.end - 1] == "." for block in document.blocks)


def test_with_no_whisper_to_be_had_the_one_vosk_model_is_used(with_vosk, korean, monkeypatch):
    def offline(size, *_):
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
        *((code, "base", "small") for code in ("fr", "pl", "zh")),
        *((code, "small", "large-v3-turbo") for code in ("cs", "ar", "el", "hi", "mr")),
        ("cs", "medium", "medium"),
        ("hi", "medium", "large-v3-turbo"),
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
    ("cores", "megabytes", "workers"),
    [(1, 80, 1), (2, 80, 2), (6, 80, 3), (16, 250, 4), (1, 800, 1), (2, 800, 1), (8, 800, 2)],
)
def test_workers_share_out_every_core_and_a_large_model_has_fewer(cores, megabytes, workers):
    assert workers_for(cores, megabytes * 2**20) == workers


def test_whisper_stays_loaded_when_short_and_long_recordings_alternate(english, context):
    context.settings.threads = 2
    hear(english, context)
    loads = load_network.cache_info().misses
    hear(ADDRESS, context)
    assert load_network.cache_info().misses == loads


@pytest.fixture
def only_base(monkeypatch):
    real = whisper.whisper_folder

    def folder(size, *others):
        if size != "base":
            raise cannot_install(f"whisper-{size}", "no network")
        return real(size, *others)

    monkeypatch.setattr(whisper, "whisper_folder", folder)
    monkeypatch.setattr(engines, "is_installed", lambda size, _: size == "base")


def test_a_smaller_model_stands_in_with_a_warning_unless_it_is_useless(only_base, context):
    chosen = Engines(Options(), context)
    assert chosen.writer("fr").name == "whisper-base"
    (warning,) = chosen.warnings
    assert warning.code == "transcript_unreliable"
    assert "29% of words wrong in `fr`" in warning.message
    assert "gistmill models install whisper-small" in warning.message
    with pytest.raises(GistmillError, match="install whisper-large-v3-turbo"):
        chosen.writer("hi")


def test_a_language_that_the_best_model_writes_poorly_has_a_warning(context, monkeypatch):
    base = whisper.whisper_folder("base", context)
    monkeypatch.setattr(whisper, "whisper_folder", lambda *_: base)
    chosen = Engines(Options(), context)
    assert {chosen.writer(code).size for code in ("hi", "mr")} == {"large-v3-turbo"}
    (warning,) = chosen.warnings
    assert "38% of words wrong in `mr`" in warning.message


def test_the_language_is_followed_as_it_changes(english, tmp_path, context):
    spanish = samples.speech(SPANISH, tmp_path / "spanish.wav", "es")
    document = hear(joined(tmp_path / "both.wav", english, spanish, (ADDRESS, 20, 29.5)), context)
    said = (OPENING, "el lunes por la mañana", "muy contentos", "these astronauts knew the dangers")
    assert re.match(".*".join(said), document.text.lower(), re.DOTALL)
    assert not document.warnings


@pytest.mark.parametrize(
    ("text", "voice"),
    [(f"{KOREAN}. {KOREAN}", "ko"), (HINDI, "hi"), (f"{FRENCH} {FRENCH}", "fr")],
    ids=["no-model", "unclear", "no-model-for-most"],
)
def test_speech_that_cannot_be_written_is_left_out_and_said_to_be(
    text, voice, english, only_base, tmp_path, context, monkeypatch
):
    monkeypatch.setattr(engines, "is_installed", lambda *_: False)
    other = samples.speech(text, tmp_path / "other.wav", voice)
    document = hear(joined(tmp_path / "both.wav", english, other), context)
    assert document.text.lower().startswith(OPENING)
    assert len(document.cues) == 13
    (warning,) = document.warnings
    assert warning.code == "speech_left_out"
    start, end = map(int, re.search(r"from 0:(\d+) to 0:(\d+)", warning.message).groups())
    assert 5 <= start <= 8
    assert end == pytest.approx(document.duration, abs=1)


@pytest.mark.parametrize(("seconds", "expected"), [(3, "en"), (12, "nn")])
def test_what_noise_passes_for_is_a_language_only_at_length(seconds, expected):
    chances = {"en": 0.05, "nn": 0.95}
    listener = SimpleNamespace(
        languages=lambda _: chances, languages_within=lambda _, starts, __: [chances] * len(starts)
    )
    (window,) = windows(Frame(n, True, np.ones(1)) for n in range(frames_in(seconds)))
    assert by_language(window, listener, ["en"], lambda *_: None) == [(window, expected)]


def test_a_machine_with_no_ffmpeg_is_told_so(context, monkeypatch):
    monkeypatch.setattr(shutil, "which", lambda _: None)
    with pytest.raises(GistmillError) as raised:
        hear(ADDRESS, context)
    assert raised.value.code == "missing_program"
