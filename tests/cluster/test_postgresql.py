from contextlib import closing

from alembic import command
from alembic.config import Config
from sqlalchemy import MetaData, Table

from store.database import Database
from store.settings import Settings
from store.store import open_store
from tests.api.kit import Standin, serve
from tests.release.kit import check_everything_opens, unpack_data
from tests.store.checks import check_concurrent_migration, check_one_job_and_one_claim


def test_processes_that_start_at_once_migrate_once(servers):
    check_concurrent_migration(servers.postgres.new_database())


def test_racing_starts_and_claims_have_one_winner(servers, tmp_path):
    check_one_job_and_one_claim(
        open_store(Settings(data=tmp_path, database_url=servers.postgres.new_database()))
    )


def copy_of_release(data, url):
    """The release's rows, in the tables that its migration made."""
    source, target = Database(f"sqlite:///{data / 'handfont.db'}"), Database(url)
    with closing(source), closing(target), source.engine.connect() as old, target.engine.begin() as new:
        config, tables = Config(attributes={"connection": new}), MetaData()
        config.set_main_option("script_location", "migrations:")
        command.upgrade(config, "0001")
        tables.reflect(old)
        for name in ("hands", "samples", "jobs"):
            rows = old.execute(tables.tables[name].select()).mappings().all()
            new.execute(Table(name, MetaData(), autoload_with=new).insert(), rows)
    for path in data.glob("handfont.db*"):
        path.unlink()


def test_all_that_0_3_0_stored_opens(servers, tmp_path):
    data, url = unpack_data(tmp_path / "data"), servers.postgres.new_database()
    copy_of_release(data, url)
    server = serve(data, Standin(tmp_path).environment | {"HANDFONT_DATABASE_URL": url})
    try:
        check_everything_opens(server.client)
    finally:
        server.kill()
    assert '"warning"' not in server.output().lower()
