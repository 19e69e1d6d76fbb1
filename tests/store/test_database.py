import pytest
from sqlalchemy import text

from store.database import Database
from store.errors import StoreError
from tests.store.checks import check_concurrent_migration


def test_processes_that_start_at_once_migrate_once(tmp_path):
    check_concurrent_migration(f"sqlite:///{tmp_path / 'new.db'}")


def test_a_database_from_a_newer_release_is_left_alone(tmp_path):
    database = Database(f"sqlite:///{tmp_path / 'new.db'}")
    database.migrate()
    with database.write() as session:
        session.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    with pytest.raises(StoreError, match="newer handfont"):
        database.migrate()


def test_an_old_sqlite_is_named(tmp_path, monkeypatch):
    monkeypatch.setattr("sqlite3.sqlite_version_info", (3, 34, 1))
    with pytest.raises(StoreError, match=r"needs 3\.35"):
        Database(f"sqlite:///{tmp_path / 'new.db'}")
