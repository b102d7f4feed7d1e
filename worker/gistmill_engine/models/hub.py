"""Downloading a model's files from Hugging Face, and checking them."""

import hashlib
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from gistmill_engine import overrides
from gistmill_engine.context import Context
from gistmill_shared.network.retry_after import seconds_asked

# So that every install gets the weights that were measured. Any other repository gives its latest.
REVISIONS = {
    "Wespeaker/wespeaker-voxceleb-campplus": "acf623ad8ca746e50baa432255cf8fc57c669c45",
    "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1": "1427fd652930e4ba29e8149678df786c240d8825",
    "cross-encoder/ms-marco-MiniLM-L6-v2": "233902d25c440f23af6f7d6e94d2946bac0bee0a",
    "cross-encoder/nli-MiniLM2-L6-H768": "b95119ce93d3e065de6214e38cd4a97b0f2f2c6d",
    "cross-encoder/qnli-electra-base": "c7dea87c98b2269a935686c31336e97e837cbbeb",
    "facebook/bart-large-cnn": "37f520fa929c961707657b28798b30c003dd100b",
    "google-t5/t5-small": "df1b051c49625cf57a3d0d8d3863ed4d13564fe4",
    "ibm-granite/granite-4.0-micro-GGUF": "ec48475f0c811d812fbfb61975717a9c36eeb652",
    "onnx-community/pyannote-segmentation-3.0": "733a93b6473d019a773298e08cefa686894b1854",
    "openai/whisper-base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "openai/whisper-base.en": "911407f4214e0e1d82085af863093ec0b66f9cd6",
    "openai/whisper-large-v3": "06f233fe06e710322aca913c1bc4249a0d71fce1",
    "openai/whisper-large-v3-turbo": "41f01f3fe87f28c78e2fbf8b568835947dd65ed9",
    "openai/whisper-medium": "abdf7c39ab9d0397620ccaea8974cc764cd0953e",
    "openai/whisper-medium.en": "2e98eb6279edf5095af0c8dedb36bdec0acd172b",
    "openai/whisper-small": "973afd24965f72e36ca33b3055d56a652f456b4d",
    "openai/whisper-small.en": "e8727524f962ee844a7319d92be39ac1bd25655a",
    "openai/whisper-tiny": "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    "openai/whisper-tiny.en": "87c7102498dcde7456f24cfd30239ca606ed9063",
    "sentence-transformers/all-MiniLM-L6-v2": "1110a243fdf4706b3f48f1d95db1a4f5529b4d41",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2": (
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42"
    ),
}

_SHA256_LENGTH = 64
_BUSY = (429, 502, 503, 504)
# Seconds before each further try, unless the hub says how long. Its limits last five minutes.
_WAITS, _LONGEST_WAIT = (1, 2, 4), 300


def download(
    repository: str, files: Sequence[str], folder: Path, context: Context | None = None
) -> None:
    """Raises OSError when the files cannot be had, or are not the ones that the hub lists."""
    import httpx2
    from huggingface_hub import constants

    for usual in (*_WAITS, None):
        try:
            # Its variable is read on import, which another library may already have done.
            with overrides.attribute(constants, "HF_HUB_DISABLE_TELEMETRY", True):
                return _download(repository, files, folder, context)
        except (httpx2.HTTPError, OSError, ValueError) as error:
            response = getattr(error, "response", getattr(error.__cause__, "response", None))
            if usual is None or response is None or response.status_code not in _BUSY:
                raise OSError(f"{repository}: {error}") from error
            asked = seconds_asked(response.headers.get("Retry-After", ""))
            time.sleep(usual if asked is None else min(max(asked, 0), _LONGEST_WAIT))
    return None


def _download(repository: str, files: Sequence[str], folder: Path, context: Context | None) -> None:
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url

    revision, listed = REVISIONS.get(repository), {}
    for file in files:
        listed[file] = get_hf_file_metadata(hf_hub_url(repository, file, revision=revision))
        # All the files are from one commit, even if another is made meanwhile.
        revision = revision or listed[file].commit_hash
    size, done = sum(entry.size or 0 for entry in listed.values()), 0

    def report(received: float) -> None:
        if context:
            context.progress("downloading_model", min((done + received) / max(size, 1), 1))

    for file, entry in listed.items():
        bar = _progress_bar(report)
        hf_hub_download(repository, file, revision=revision, local_dir=folder, tqdm_class=bar)
        if _checksum(folder / file, len(entry.etag or "")) != entry.etag:
            raise OSError(f"{file} does not match its checksum")
        done += entry.size or 0


def _checksum(file: Path, length: int) -> str:
    """The hub lists a large file's SHA-256, and a small one's id in Git."""
    as_blob = hashlib.sha1(b"blob %d\0" % file.stat().st_size)
    digest = hashlib.sha256() if length == _SHA256_LENGTH else as_blob
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, lambda: digest).hexdigest()


def _progress_bar(report: Callable[[float], None]) -> Any:
    """A tqdm class that draws nothing, and reports the bytes of one file.

    Xet makes two bars for a file, of bytes received and of bytes written. The further one counts.
    """
    from tqdm import tqdm

    furthest = 0.0

    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, initial: float = 0, **_: object) -> None:
            super().__init__(disable=True)
            self._bytes = initial

        def update(self, n: float | None = 1) -> None:
            nonlocal furthest
            self._bytes += n or 0
            furthest = max(furthest, self._bytes)
            report(furthest)

    return Bar
