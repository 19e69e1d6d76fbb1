"""Connections to SQLite or PostgreSQL, and bringing their tables up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from alembic.util import CommandError
from filelock import FileLock
from sqlalchemy import URL, Connection, Engine, create_engine, event, func, make_url, select
from sqlalchemy.engine.interfaces import DBAPIConnection
from sqlalchemy.orm import Session, sessionmaker

from store.errors import StoreError

MIGRATION_LOCK = 0x68616E64  # any number that all processes agree on
BUSY_SECONDS = 30  # how long a SQLite writer waits for another
CONNECTIONS = 20
OLDEST_SQLITE = (3, 35)  # the first with RETURNING


class Database:
    def __init__(self, url: str | URL) -> None:
        url = make_url(url)
        if url.get_backend_name() not in ("sqlite", "postgresql", "postgres"):
            raise StoreError("bad_setting", "Start HANDFONT_DATABASE_URL with postgresql:// or sqlite://.")
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.engine = _sqlite_engine(url) if self.is_sqlite else _postgresql_engine(url)
        self._writer = self.engine.execution_options(writing=True)
        self._sessions = sessionmaker(self.engine, expire_on_commit=False)

    def read(self) -> AbstractContextManager[Session]:
        return self._sessions()

    @contextmanager
    def write(self) -> Iterator[Session]:
        """One transaction, committed unless the block raises."""
        with self._sessions(bind=self._writer) as session, session.begin():
            yield session

    def migrate(self) -> None:
        """Safe when several processes start at once: one migrates while the others wait."""
        config = _migrations()
        with self._alone() as connection:
            config.attributes["connection"] = connection
            try:
                command.upgrade(config, "head")
            except CommandError as error:
                raise StoreError(
                    "newer_database", "A newer handfont has used this database; upgrade this one to open it."
                ) from error

    def check(self) -> None:
        with self.read() as session:
            session.execute(select(1))

    def close(self) -> None:
        """When its last connection closes, SQLite moves its log into the database and deletes it."""
        self.engine.dispose()

    def scrub(self) -> None:
        """Drop SQLite's log of earlier pages, which still holds deleted rows."""
        if self.is_sqlite:
            self._pragma("wal_checkpoint(TRUNCATE)")

    @contextmanager
    def _alone(self) -> Iterator[Connection]:
        if self.is_sqlite:
            with FileLock(f"{self.engine.url.database}.lock"):
                self._pragma("journal_mode = WAL")
                with self._writer.begin() as connection:
                    yield connection
        else:
            with self.engine.begin() as connection:
                connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
                yield connection

    def _pragma(self, pragma: str) -> None:
        """Run outside any transaction."""
        with self.engine.connect() as connection:
            connection.connection.cursor().execute(f"PRAGMA {pragma}")


def _migrations() -> Config:
    config = Config()
    config.set_main_option("script_location", "migrations:")
    return config


def is_known_revision(revision: str) -> bool:
    return revision in {
        script.revision for script in ScriptDirectory.from_config(_migrations()).walk_revisions()
    }


def _postgresql_engine(url: URL) -> Engine:
    engine = create_engine(
        url.set(drivername="postgresql+psycopg"),
        pool_size=CONNECTIONS,
        pool_pre_ping=True,
        hide_parameters=True,
        connect_args={"connect_timeout": 5, "tcp_user_timeout": 15_000},
    )

    @event.listens_for(engine, "connect")
    def configure(connection: DBAPIConnection, _: object) -> None:
        # A process that freezes inside a transaction must not keep its row locks.
        connection.cursor().execute("SET idle_in_transaction_session_timeout = '20s'")
        connection.commit()

    return engine


def _sqlite_engine(url: URL) -> Engine:
    if sqlite3.sqlite_version_info < OLDEST_SQLITE:
        raise StoreError(
            "old_sqlite",
            f"This Python has SQLite {sqlite3.sqlite_version} and the server needs 3.35; "
            "use a Python from conda-forge or uv, or PostgreSQL.",
        )
    engine = create_engine(
        url,
        pool_size=CONNECTIONS,
        hide_parameters=True,
        connect_args={"timeout": BUSY_SECONDS, "isolation_level": None},
    )

    @event.listens_for(engine, "connect")
    def configure(connection: DBAPIConnection, _: object) -> None:
        for pragma in ("foreign_keys = ON", "secure_delete = ON", "synchronous = FULL"):
            connection.cursor().execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # A writer takes the lock up front: one that starts as a reader fails at once instead of waiting.
        writing = connection.get_execution_options().get("writing")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")

    return engine
