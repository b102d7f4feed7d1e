"""What an operator can set about reading, transcribing and rewriting."""

from pathlib import Path
from typing import Literal

from platformdirs import user_cache_path
from pydantic import BaseModel, DirectoryPath, Field, IPvAnyNetwork, PositiveFloat, PositiveInt

from gistmill_shared.cores import available_cores

WhisperSize = Literal[
    "tiny",
    "tiny.en",
    "base",
    "base.en",
    "small",
    "small.en",
    "medium",
    "medium.en",
    "large-v3-turbo",
    "large-v3",
]


class EngineSettings(BaseModel):
    model_dir: Path = Field(default_factory=lambda: user_cache_path("gistmill") / "models")
    allow_networks: tuple[IPvAnyNetwork, ...] = ()
    max_upload_bytes: PositiveInt = 8 * 2**30
    max_text_characters: PositiveInt = 30_000_000
    max_document_bytes: PositiveInt = 2**30
    max_unpacked_bytes: PositiveInt = 512 * 2**20
    max_pages: PositiveInt = 10_000
    max_pixels: PositiveInt = 150_000_000
    max_recording_hours: PositiveFloat = 24
    fetch_timeout_seconds: PositiveFloat = 30
    # Goes into a header, between brackets.
    contact: str | None = Field(default=None, pattern=r"^[!-'*-~][ -'*-~]*$")
    whisper_model: WhisperSize = "base"
    vosk_model: Path | None = None
    rewriting_model: str = "facebook/bart-large-cnn"
    corpus_table: Path | None = None
    template_dir: DirectoryPath | None = None
    device: Literal["cpu", "cuda"] = "cpu"
    # Cores that one transcription, OCR or rewriting job may use. Unset: all of them.
    threads: PositiveInt | None = None

    @property
    def cores(self) -> int:
        return self.threads or available_cores()
