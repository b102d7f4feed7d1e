"""Who said what, beside sherpa-onnx with the same two models.

python -m benchmarks.speakers DATA_DIR
"""

import json
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from benchmarks.measuring import cost
from dev.arguments import run_parts
from dev.stand_ins import stand_in
from dev.tables import print_table
from gistmill_engine.context import Context, Source
from gistmill_engine.media.audio import Samples, Sound
from gistmill_engine.media.recording import probe
from gistmill_engine.readers import read_file
from gistmill_engine.readers.speech.speakers.networks import TURNS, model_file
from gistmill_shared.schemas.documents import Document
from gistmill_shared.schemas.engine_settings import EngineSettings
from gistmill_shared.schemas.options import Options
from gistmill_shared.settings import load_settings

Turn = tuple[object, float, float]

_STEPS_PER_SECOND = 100
# The peer's default, and one that merges more.
_THRESHOLDS = (0.5, 0.8)
# What sherpa-onnx needs to be told of the segmentation model.
_TURNS_DETAILS = {
    "num_speakers": 3,
    "powerset_max_classes": 2,
    "num_classes": 7,
    "sample_rate": 16_000,
    "window_size": 160_000,
    "receptive_field_size": 991,
    "receptive_field_shift": 270,
}


def speaker_settings() -> EngineSettings:
    """With the tests' stand-in, unless GISTMILL_SPEAKER_MODEL is set."""
    settings = load_settings()
    model = settings.speaker_model or str(stand_in("GISTMILL_SPEAKER_MODEL"))
    return EngineSettings(
        threads=settings.threads, model_dir=settings.model_dir, speaker_model=model
    )


def compare(data: Path) -> None:
    rows = []
    with TemporaryDirectory() as scratch:
        context = Context(speaker_settings(), Path(scratch))
        for prefix in ("spliced", "ami"):
            totals: dict[str, NDArray[np.float64]] = {}
            for file in sorted(data.glob(f"speakers/{prefix}*.flac")):
                for tool, figures in _figures(file, context).items():
                    totals[tool] = totals.get(tool, np.zeros(len(figures))) + figures
            for tool, (right, words, errors, speech, found, people, cpu_ms) in totals.items():
                shares = f"{right / words:.1%}", f"{errors / speech:.1%}"
                rows.append([prefix, tool, *shares, f"{found:.0f} of {people:.0f}", cpu_ms / 1000])
    header = ["Recordings", "Tool", "Words right", "Diarization error", "Speakers", "CPU s"]
    print_table(header, rows)


def _figures(file: Path, context: Context) -> dict[str, list[float]]:
    turns = json.loads(file.with_suffix(".json").read_bytes())
    truth = [(turn["speaker"], turn["start"], turn["end"]) for turn in turns]
    plain = read_file(Source(file.name, file=file), Options(speakers="off"), context)
    again = Source(file.name, file=file, outdated=plain)
    ours = cost(partial(read_file, again, Options(speakers="auto"), context))
    runs = {"Gistmill": (_turns_of(ours.value), ours.cpu_ms)}
    samples = np.concatenate(list(Sound(probe(file, file.name), context).chunks()))
    for threshold in _THRESHOLDS:
        theirs = cost(partial(_sherpa, samples, threshold, context))
        runs[f"sherpa-onnx, threshold {threshold}"] = theirs.value, theirs.cpu_ms
    steps = len(samples) * _STEPS_PER_SECOND // 16_000 + 1
    middles = [int((cue.start_time + cue.end_time) / 2 * _STEPS_PER_SECOND) for cue in plain.cues]
    return {
        tool: [*_scores(_talking(truth, steps), _talking(found, steps), middles), cpu_ms]
        for tool, (found, cpu_ms) in runs.items()
    }


def _scores(truth: NDArray[np.int64], found: NDArray[np.int64], words: list[int]) -> list[float]:
    """Words that anyone says; then time missed, added or confused, with overlap and no collar."""
    people, labels = linear_sum_assignment(-truth.T @ found)
    is_right = truth[:, people] * found[:, labels]
    errors = np.maximum(truth.sum(axis=1), found.sum(axis=1)).sum() - is_right.sum()
    right, said = (each[words].any(axis=1).sum() for each in (is_right, truth))
    return [right, said, errors, truth.sum(), found.shape[1], truth.shape[1]]


def _talking(turns: Sequence[Turn], steps: int) -> NDArray[np.int64]:
    names = list(dict.fromkeys(name for name, *_ in turns))
    talking = np.zeros((steps, len(names)), np.int64)
    for name, start, end in turns:
        talking[
            int(start * _STEPS_PER_SECOND) : int(end * _STEPS_PER_SECOND), names.index(name)
        ] = 1
    return talking


def _turns_of(document: Document) -> list[Turn]:
    return [
        (block.speaker, start, end)
        for block in document.blocks
        for start, end in [document.times_of(block.start, block.end)]
        if start is not None and end is not None
    ]


def _sherpa(samples: Samples, threshold: float, context: Context) -> list[Turn]:
    import onnx
    import sherpa_onnx as peer

    model, turns = onnx.load(model_file(TURNS, context)), context.scratch() / "turns.onnx"
    onnx.helper.set_model_props(model, {key: str(value) for key, value in _TURNS_DETAILS.items()})
    onnx.save(model, turns)
    pyannote = peer.OfflineSpeakerSegmentationPyannoteModelConfig(model=str(turns))
    config = peer.OfflineSpeakerDiarizationConfig(
        segmentation=peer.OfflineSpeakerSegmentationModelConfig(pyannote=pyannote),
        embedding=peer.SpeakerEmbeddingExtractorConfig(model=context.settings.speaker_model),
        clustering=peer.FastClusteringConfig(num_clusters=-1, threshold=threshold),
    )
    found = peer.OfflineSpeakerDiarization(config).process(samples).sort_by_start_time()
    return [(turn.speaker, turn.start, turn.end) for turn in found]


if __name__ == "__main__":
    run_parts(compare)
