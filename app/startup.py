"""What the service's commands do first, with the operator's mistakes turned into sentences."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from sqlalchemy.exc import ArgumentError

from foundry.core.errors import HandfontError, InputError
from store.settings import Settings
from store.store import OUTAGES, Store, open_store


def read_settings(**flags: Any) -> Settings:
    """A flag that was given wins over its environment variable."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        first = error.errors()[0]
        name = f"HANDFONT_{str(first['loc'][0]).upper()}"
        raise InputError("bad_setting", f"Correct {name}: {first['msg']}.") from None


def embedded_folder(data: Path | None) -> Path:
    """The data folder of a server that keeps everything in it."""
    settings = read_settings(data=data)
    if settings.database_url or settings.storage_url:
        raise InputError(
            "not_embedded",
            "HANDFONT_DATABASE_URL or HANDFONT_STORAGE_URL puts the data outside the data folder; "
            "use that database's and that storage's own tools.",
        )
    return settings.data


def connect(settings: Settings) -> Store:
    _require_cluster_libraries(settings)
    try:
        return open_store(settings)
    except ArgumentError:
        raise InputError(
            "bad_setting", "Write HANDFONT_DATABASE_URL as postgresql://USER:PASSWORD@HOST/NAME."
        ) from None
    except OUTAGES as error:
        cause = str(getattr(error, "orig", error)).partition("\n")[0]
        raise HandfontError(
            "store_unavailable", f"The database or storage cannot be opened ({cause}); check the settings."
        ) from None


def _require_cluster_libraries(settings: Settings) -> None:
    postgresql = settings.database_url and settings.database_url.get_secret_value().startswith("postgres")
    if (settings.broker_url and not find_spec("celery")) or (postgresql and not find_spec("psycopg")):
        raise HandfontError(
            "no_cluster_extra", 'Redis and PostgreSQL need more libraries; run pip install ".[cluster]".'
        )
