"""The operator's settings, each read from HANDFONT_<NAME>. docs/deployment.md explains them."""

from pathlib import Path
from typing import Literal

from pydantic import Field, PositiveFloat, PositiveInt, SecretStr, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

MEGABYTE = 2**20
DATABASE_FILE, FILES_FOLDER, KEY_FILE = "handfont.db", "files", "operator.key"  # in the data folder
OPEN_HANDS, OPEN_MEGABYTES = 10_000, 50 * 1024  # the limits of an open server whose operator set none


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="HANDFONT_", env_ignore_empty=True, frozen=True, hide_input_in_errors=True
    )

    data: Path = Field(default_factory=lambda: Path.home() / ".handfont")
    database_url: SecretStr | None = None
    storage_url: str | None = None
    broker_url: SecretStr | None = None

    host: str = "127.0.0.1"
    port: int = Field(8000, ge=0, le=65535)
    public_hosts: str = ""  # names that a proxy in front answers to, with commas between
    operator_key: SecretStr | None = Field(None, min_length=16)
    open: bool = False
    retention_days: PositiveFloat | None = None
    log_format: Literal["auto", "json", "text"] = "auto"

    # Limits, each well above real use.
    upload_megabytes: PositiveFloat = 512
    upload_files: PositiveInt = 10_000
    hand_megabytes: PositiveFloat = 2048
    hand_samples: PositiveInt = 20_000  # more could not be exported as one ZIP that the reader takes
    hand_jobs: PositiveInt = 3
    hands: PositiveInt | None = None
    total_megabytes: PositiveFloat | None = None
    hands_per_day: PositiveInt = 200  # from one address, on an open server
    queued_jobs: PositiveInt = 1000
    reads_per_minute: PositiveInt = 120_000
    writes_per_minute: PositiveInt = 3000
    costly_per_minute: PositiveInt = 120

    readers: PositiveInt = 2
    reader_megabytes: PositiveInt = 4096
    read_seconds: PositiveFloat = 300
    stall_seconds: PositiveFloat = 60  # that a client may stay silent in the middle of a request

    allow_paper: bool = False  # the papers' method holds a CPU worker for over an hour
    engine: str = "foundry.pipeline:make_font"
    job_seconds: PositiveFloat = 3600
    crashes: PositiveInt = 3  # of one job's build; they are likely its own fault
    attempts: PositiveInt = 10  # of one job in all; a dead worker is seldom its fault
    lease_seconds: PositiveFloat = 30  # shorter retries a dead worker's job sooner; longer rides out outages
    sweep_seconds: PositiveFloat = 5

    @property
    def most_hands(self) -> int | None:
        return self.hands or (OPEN_HANDS if self.open else None)

    @property
    def most_megabytes(self) -> float | None:
        return self.total_megabytes or (OPEN_MEGABYTES if self.open else None)

    @field_validator("data")
    @classmethod
    def _absolute(cls, folder: Path) -> Path:
        return folder.expanduser().resolve()
