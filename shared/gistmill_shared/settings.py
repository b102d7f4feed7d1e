"""Every `GISTMILL_*` setting."""

from pathlib import Path
from typing import Self

from platformdirs import user_data_path
from pydantic import (
    Field,
    NonNegativeFloat,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, SettingsConfigDict

from gistmill_shared.cores import available_cores
from gistmill_shared.errors import GistmillError
from gistmill_shared.schemas.engine_settings import EngineSettings
from gistmill_shared.schemas.fields import explain


class Settings(BaseSettings, EngineSettings):
    model_config = SettingsConfigDict(
        env_prefix="GISTMILL_", env_ignore_empty=True, enable_decoding=False
    )

    data_dir: Path = Field(default_factory=lambda: user_data_path("gistmill"))
    database_url: str | None = Field(default=None, repr=False)
    broker_url: str | None = Field(default=None, repr=False)
    storage_url: str | None = Field(default=None, repr=False)
    api_key: SecretStr | None = None
    llm_key: SecretStr | None = None
    cors_origins: tuple[str, ...] = ()
    max_queued_jobs: PositiveInt = 100_000
    max_stored_bytes: PositiveInt = 2**40
    max_requests_per_minute: PositiveInt = 120_000
    retention_days: PositiveFloat | None = None
    upload_retention_days: NonNegativeFloat | None = None
    lease_seconds: PositiveFloat = 30
    quick_workers: PositiveInt = min(available_cores(), 4)
    slow_workers: PositiveInt = 1
    idle_engine_seconds: PositiveFloat = 60
    job_timeout_seconds: PositiveFloat = 12 * 3600
    job_memory_bytes: PositiveInt = 4 * 2**30
    max_json_bytes: PositiveInt = 64 * 2**20
    # Longer than load balancers keep an idle connection, or they would reuse one as it closes.
    client_timeout_seconds: PositiveFloat = 75
    webhook_timeout_seconds: PositiveFloat = 15

    @field_validator("allow_networks", "cors_origins", mode="before")
    @classmethod
    def _comma_separated(cls, value: object) -> object:
        return value.replace(",", " ").split() if isinstance(value, str) else value

    @field_validator("data_dir", "model_dir")
    @classmethod
    def _absolute(cls, folder: Path) -> Path:
        return folder.expanduser().absolute()

    @model_validator(mode="after")
    def _both_urls_or_neither(self) -> Self:
        if bool(self.database_url) != bool(self.broker_url):
            raise ValueError(
                "Set both GISTMILL_DATABASE_URL and GISTMILL_BROKER_URL for a cluster, or neither"
            )
        return self

    @property
    def scratch_dir(self) -> Path:
        return self.data_dir / "scratch"


def load_settings() -> Settings:
    try:
        return Settings()
    except ValidationError as error:
        message = f"A GISTMILL_* setting is wrong: {explain(error)}"
        raise GistmillError("invalid_request", message) from None
