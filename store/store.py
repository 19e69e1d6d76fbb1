"""The database and the files, opened together."""

from dataclasses import dataclass

from sqlalchemy import URL
from sqlalchemy.exc import DBAPIError
from sqlalchemy.exc import TimeoutError as PoolTimeout

from store.database import Database
from store.files import Files
from store.settings import DATABASE_FILE, FILES_FOLDER, Settings

# What a call raises while the database or storage is away or full. It may work later.
OUTAGES = (DBAPIError, PoolTimeout, OSError)


@dataclass(frozen=True)
class Store:
    settings: Settings
    database: Database
    files: Files


def open_store(settings: Settings) -> Store:
    """Creates whatever is missing, and migrates the tables."""
    settings.data.mkdir(mode=0o700, parents=True, exist_ok=True)
    if settings.database_url:
        database = Database(settings.database_url.get_secret_value())
    else:
        database = Database(URL.create("sqlite", database=str(settings.data / DATABASE_FILE)))
    database.migrate()
    return Store(settings, database, Files(settings.storage_url or settings.data / FILES_FOLDER))
