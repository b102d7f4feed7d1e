from itertools import groupby
from pathlib import Path

import numpy as np
import pytest

from dev.processes import ffmpeg
from gistmill_engine.context import Source
from gistmill_engine.models import single_file
from gistmill_engine.readers import read_file, speech
from gistmill_engine.readers.builder import Spoken
from gistmill_engine.readers.speech.checkpoint import Transcript
from gistmill_engine.readers.speech.speakers import networks
from gistmill_engine.readers.speech.speakers.attribution import attribute
from gistmill_engine.readers.speech.speakers.clustering import speaker_chances
from gistmill_engine.readers.speech.speakers.filter_banks import filter_banks
from gistmill_engine.readers.speech.speakers.pieces import Piece
from gistmill_engine.readers.speech.transcript import turns
from gistmill_engine.readers.speech.whisper import Whisper
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.fields import parse
from gistmill_shared.schemas.options import Options
from tests import samples
from tests.reading import Watching
from tests.recordings import ADDRESS, KOREAN, OPENING, conversation, hear, joined, words_of
from tests.samples import JFK, VOSK_KOREAN

ONE, TWO = "Speaker 1", "Speaker 2"


def said(document):
    """Each turn's speaker and words."""
    return [
        (speaker, " ".join(document.text[block.start : block.end] for block in blocks).lower())
        for speaker, blocks in groupby(document.blocks, lambda block: block.speaker)
    ]


def speakers_of(document):
    return [speaker for speaker, _ in said(document)]


@pytest.fixture
def talk(tmp_path):
    return conversation(tmp_path / "talk.wav")


def test_speakers_are_found_and_changing_them_does_not_transcribe_again(talk, context, monkeypatch):
    def again(earlier, **options):
        return read_file(Source("talk", file=talk, outdated=earlier), Options(**options), context)

    found = again(None)
    assert speakers_of(found) == [ONE, TWO, ONE]
    openings = (OPENING, "we choose to go to the moon", "these astronauts")
    assert all(text.startswith(each) for (_, text), each in zip(said(found), openings, strict=True))
    monkeypatch.setattr(speech, "transcribe", None)
    off = again(found, speakers="off")
    assert speakers_of(off) == [None]
    assert words_of(off.text) == words_of(found.text)
    assert speakers_of(again(off, speakers=1)) == [ONE]
    assert said(again(off, speakers=2)) == said(found)
    with pytest.raises(TypeError, match="not callable"):
        again(off, speakers=2, vocabulary=["Kennedy"])


def test_a_crash_while_finding_speakers_loses_no_words_and_keeps_no_voices(
    talk, context, monkeypatch
):
    watching = Watching(context)
    whole = hear(talk, watching, speakers="auto")
    last = watching.checkpoints[-1]
    assert len(last) < 500 + 40 * len(Transcript.model_validate_json(last).words)
    monkeypatch.setattr(Whisper, "transcribe", None)
    assert said(hear(talk, context, last, speakers="auto")) == said(whole)


def test_vosks_words_get_speakers_too(tmp_path, context):
    context.settings.vosk_model = Path(VOSK_KOREAN)
    voices = [samples.speech(KOREAN, tmp_path / f"{n}.wav", f"ko+{n}") for n in ("m3", "f4")]
    document = hear(
        joined(tmp_path / "both.wav", *voices, *voices),
        context,
        speech_engine="vosk",
        speakers="auto",
    )
    assert speakers_of(document) == [ONE, TWO, ONE, TWO]


@pytest.mark.parametrize("has_model", [True, False])
def test_a_call_is_told_apart_by_its_channels_even_in_one_voice(has_model, tmp_path, context):
    if not has_model:
        context.settings.speaker_model = str(tmp_path / "none.onnx")
    left, right = "if(lt(t,5.6),val(0),val(0)/20)", "if(lt(t,5.6),val(0)/20,val(0))"
    sides = f"aeval='{left}|{right}':c=stereo"
    ffmpeg("-t", 14, "-i", ADDRESS, "-af", sides, tmp_path / "call.wav")
    document = hear(tmp_path / "call.wav", context, speakers="auto")
    (first, opening), (second, _) = said(document)
    assert (first, second, document.warnings) == (ONE, TWO, [])
    assert opening.endswith("humanity.")


def test_with_no_model_to_be_had_it_transcribes_warns_and_asks_only_once(
    tmp_path, context, monkeypatch
):
    asked = []

    def offline(repository, *_):
        asked.append(repository)
        raise OSError("no network")

    (tmp_path / "whisper-base").symlink_to(context.settings.model_dir / "whisper-base")
    file = joined(tmp_path / "short.wav", (JFK, 0, 4))
    hear(file, context)
    context.settings.model_dir, context.settings.speaker_model = tmp_path, None
    monkeypatch.setattr(single_file, "download", offline)
    for _ in range(2):
        document = hear(file, context, speakers="auto")
        assert speakers_of(document) == [None]
        (warning,) = document.warnings
        assert warning.code == "missing_model"
        assert "gistmill models install speaker-voices" in warning.message
    assert len(asked) == 1


def test_a_file_that_is_no_speaker_model_is_named(context):
    detector = Path(speech.__file__).with_name("silero_vad_v6.onnx")
    for file, cause in ((ADDRESS, "not an ONNX model"), (detector, "80 filter banks")):
        context.settings.speaker_model = str(file)
        with pytest.raises(GistmillError, match=cause):
            networks.Networks(context)


def pieces_by(people, noise):
    """Two seconds each. Voices have a little in common, as those in one room do."""
    random = np.random.default_rng(0)
    voices = random.normal(size=(max(people) + 1, 192)) + 0.5 * random.normal(size=192)
    vectors = voices[people] + noise * random.normal(size=(len(people), 192))
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    return [Piece(2 * n, 2 * n + 2, n // 4, 2, vector) for n, vector in enumerate(vectors)]


@pytest.mark.parametrize("noise", [0.5, 1.5])
@pytest.mark.parametrize("count", [1, 5])
def test_one_voice_is_one_speaker_over_two_hours_however_noisy(count, noise):
    people = np.repeat(np.random.default_rng(1).integers(count, size=450), 8)
    chances = speaker_chances(pieces_by(people, noise), None)
    assert chances.shape[1] == count
    assert len(set(zip(people, chances.argmax(axis=1), strict=True))) == count


@pytest.mark.parametrize("count", [2, 3, 4])
def test_a_count_that_is_given_is_kept_to(count):
    assert speaker_chances(pieces_by(np.repeat([0, 1, 2], 8), 0.8), count).shape[1] == count


def test_a_stray_word_stays_with_its_sentence_but_a_short_answer_does_not():
    texts = "Is it really done? Yes. Good news.".split()
    words = [Spoken(f" {text}", 0.3 * n, 0.3 * n + 0.3) for n, text in enumerate(texts)]
    assert attribute(words, 0.3 * np.eye(2)[[0, 1, 0, 0, 1, 0, 0]]) == [0, 0, 0, 0, 1, 0, 0]


def test_a_sentence_ends_where_the_speaker_changes():
    texts = "So we should, no we should not.".split()
    words = [Spoken(f" {text}", n, n + 1) for n, text in enumerate(texts)]
    found = turns(words, [ONE] * 3 + [TWO] * 4, "en")
    assert [(speaker, "".join(word.text for word in turn)) for speaker, turn in found] == [
        (ONE, " So we should."),
        (TWO, " No we should not."),
    ]


def test_the_filter_banks_are_kaldis():
    import kaldi_native_fbank as kaldi

    noise = np.random.default_rng(0).normal(0, 0.1, 8000).astype(np.float32)
    options = kaldi.FbankOptions()
    options.frame_opts.dither, options.mel_opts.num_bins = 0, 80
    bank = kaldi.OnlineFbank(options)
    bank.accept_waveform(16000, (noise * 32768).tolist())
    expected = [bank.get_frame(row) for row in range(bank.num_frames_ready)]
    np.testing.assert_allclose(filter_banks(noise), expected, atol=0.01)


def test_speakers_is_auto_off_or_a_count():
    assert [Options(speakers=given).speakers for given in ("Off", " 2", 3)] == ["off", 2, 3]
    for given in (0, -1, 51, True, 2.5, "two", [2]):
        with pytest.raises(GistmillError, match="auto, off, or a number from 1 to 50"):
            parse(Options, {"speakers": given})
