"""Downloading a model's files from Hugging Face, and checking them."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from gistmill_engine import overrides
from gistmill_engine.context import Context

_SHA256_LENGTH = 64


def download(
    repository: str, files: Sequence[str], folder: Path, context: Context | None = None
) -> None:
    """Raises OSError when the files cannot be had, or are not the ones that the hub lists."""
    import httpx2
    from huggingface_hub import constants, hf_hub_download
    from huggingface_hub import get_hf_file_metadata as metadata
    from huggingface_hub import hf_hub_url as address

    try:
        # Its environment variable is read on import, which another library may already have done.
        with overrides.attribute(constants, "HF_HUB_DISABLE_TELEMETRY", True):
            listed = {file: metadata(address(repository, file)) for file in files}
            bar = _progress_bar(sum(entry.size or 0 for entry in listed.values()), context)
            for file, entry in listed.items():
                hf_hub_download(repository, file, local_dir=folder, tqdm_class=bar)
                if _checksum(folder / file, len(entry.etag or "")) != entry.etag:
                    raise OSError(f"{file} does not match its checksum")
    except (httpx2.HTTPError, ValueError) as error:
        raise OSError(f"{repository}: {error}") from error


def _checksum(file: Path, length: int) -> str:
    """The hub lists a large file's SHA-256, and a small one's id in Git."""
    as_blob = hashlib.sha1(b"blob %d\0" % file.stat().st_size)
    digest = hashlib.sha256() if length == _SHA256_LENGTH else as_blob
    with file.open("rb") as opened:
        return hashlib.file_digest(opened, lambda: digest).hexdigest()


def _progress_bar(size: int, context: Context | None) -> Any:
    """A tqdm class that draws nothing, and reports all the files' progress as one."""
    from tqdm import tqdm

    received = 0.0

    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, **_: object) -> None:
            super().__init__(disable=True)

        def update(self, n: float | None = 1) -> None:
            nonlocal received
            received += n or 0
            if context:
                context.progress("downloading_model", min(received / max(size, 1), 1))

    return Bar
