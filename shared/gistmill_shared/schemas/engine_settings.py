"""What an operator can set about reading, transcribing and rewriting."""

from pathlib import Path
from typing import Literal
from urllib.parse import urlsplit

from platformdirs import user_cache_path
from pydantic import (
    BaseModel,
    DirectoryPath,
    Field,
    IPvAnyNetwork,
    PositiveFloat,
    PositiveInt,
    field_validator,
)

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
    speaker_model: str | None = None
    rewriting_model: str = "facebook/bart-large-cnn"
    llm_url: str | None = None
    llm_model: str | None = None
    llm_context: int | None = Field(default=None, ge=512)
    llm_timeout_seconds: PositiveFloat = 600
    corpus_table: Path | None = None
    template_dir: DirectoryPath | None = None
    device: Literal["cpu", "cuda"] = "cpu"
    # Cores that one transcription, OCR or rewriting job may use. Unset: all of them.
    threads: PositiveInt | None = None

    @field_validator("llm_url")
    @classmethod
    def _plain_address(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url.strip())
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise ValueError("Give a whole address, such as http://127.0.0.1:11434/v1")
        if "@" in parts.netloc or parts.query:
            raise ValueError("Give the address alone, and put any key in GISTMILL_LLM_KEY")
        path = parts.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        return f"{parts.scheme}://{parts.netloc}{path}"

    @property
    def cores(self) -> int:
        return self.threads or available_cores()
