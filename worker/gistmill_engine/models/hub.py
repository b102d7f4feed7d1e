"""Downloading a model's files from Hugging Face."""

import os
from collections.abc import Sequence
from pathlib import Path


def download(repository: str, files: Sequence[str], folder: Path) -> None:
    """Raises OSError when the files cannot be had."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    os.environ.setdefault("HF_HUB_DISABLE_PROGRESS_BARS", "1")
    from huggingface_hub import hf_hub_download

    for file in files:
        hf_hub_download(repository, file, local_dir=folder)
