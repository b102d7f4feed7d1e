"""What `vocabulary` mends and what it spoils, on sentences read by two synthetic voices.

python -m benchmarks.vocabulary DATA_DIR
"""

import json
import re
import subprocess
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from scipy.io import wavfile

from dev.arguments import run_parts
from dev.tables import print_table
from gistmill_engine.context import Context, Source
from gistmill_engine.models.hub import download
from gistmill_engine.models.onnx import load_onnx
from gistmill_engine.readers import read_file
from gistmill_shared.schemas.engine_settings import EngineSettings
from gistmill_shared.schemas.options import Options
from gistmill_shared.settings import load_settings

_VOICES = [f"en/en_US/{name}/medium/en_US-{name}-medium.onnx" for name in ("john", "ljspeech")]
_SENTENCES = """
    We told [Adebayo] that the reports now come from [Tableau] and [Databricks].
    Her doctor in [Kozhikode] changed the dose of [empagliflozin] last month.
    A small firm called [Veltrano] makes the glass for us in [Wroclaw].
    Please thank [Shubhangi] and [Przemek] for their work on the plan.
    The alerts go from [Datadog] to [PagerDuty] within a minute.
    In the autumn [Takemura] joined the board of [Larkspur Dynamics].
    I met [Siobhan] at the market to talk about [Orbivane].
    The nurse said that [dupilumab] had cleared the rash.
    After lunch [Mbeki] explained why [Fernwhistle] was late again.
    The letter from [Halvorsen Logistics] was passed to [Ximena].
    Tell [Stephan] that [Caitlyn] has booked the room.
    The team writes its tests in [Pytest] and deploys with [Terraform].
"""
_TERMS = re.findall(r"\[(.*?)\]", _SENTENCES)
# Nobody says these, and each is near a word that is said here or in the real recordings.
_UNSAID = """
    Reportix, Docter, Glassier, Planisware, Alertus, Minuet, Marquette, Nursa, Lettau, Teema,
    Printify, Gothika, Romano, Parrish, Typeform, Bookman, Caxley, Moonpig, Exhibio, Decadia
"""


def measure(data: Path) -> None:
    unsaid, rows = Options.model_validate({"vocabulary": _UNSAID}).vocabulary, []
    with TemporaryDirectory() as scratch:
        context = Context(EngineSettings(threads=load_settings().threads), Path(scratch))
        spoken = [_read_aloud(voice, Path(scratch)) for voice in _VOICES]
        real = [data / "speech/long" / name for name in ("ljspeech_printing.flac", "jfk_moon.mp3")]
        for name, files, said in (("synthetic", spoken, _TERMS), ("real", real, [])):
            absent = [term for term in (*_TERMS, *unsaid) if term not in said]
            for terms in ((), (*_TERMS, *unsaid)):
                text = " ".join(_transcript(file, terms, context) for file in files)
                right = f"{sum(text.count(term) for term in said)} of {len(said) * len(files)}"
                wrong = [term for term in absent for _ in range(text.count(term))]
                rows.append(
                    [name, len(text.split()), len(terms), right, ", ".join(wrong) or "none"]
                )
    print_table(["Recordings", "Words", "Terms given", "Spelled right", "Put in wrongly"], rows)


def _transcript(file: Path, terms: Sequence[str], context: Context) -> str:
    options = Options(speakers="off", vocabulary=tuple(terms))
    return read_file(Source(file.name, file=file), options, context).text


def _read_aloud(voice: str, folder: Path) -> Path:
    """With one of Piper's voices, which takes espeak's phonemes."""
    download("rhasspy/piper-voices", [voice, f"{voice}.json"], folder)
    config, model = json.loads((folder / f"{voice}.json").read_bytes()), load_onnx(folder / voice)
    ids, rate, parts = config["phoneme_id_map"], config["audio"]["sample_rate"], []
    for sentence in re.sub(r"[][]", "", _SENTENCES).strip().splitlines():
        sounds = subprocess.check_output(
            ["espeak-ng", "-qv", "en-us", "--ipa", sentence], text=True
        )
        marks = [mark for mark in f"^{', '.join(sounds.strip().splitlines())}." if mark in ids]
        phonemes = [*(each for mark in marks for each in (*ids[mark], *ids["_"])), *ids["$"]]
        inputs = {"input": np.array([phonemes]), "input_lengths": np.array([len(phonemes)])}
        # With no noise, each run sounds the same.
        (sound,) = model.run(None, inputs | {"scales": np.array([0, 1, 0], np.float32)})
        parts.append(np.pad(sound.ravel(), (0, rate // 2)))
    file = (folder / voice).with_suffix(".wav")
    wavfile.write(file, rate, np.concatenate(parts))
    return file


if __name__ == "__main__":
    run_parts(measure)
