from store.settings import Settings
from store.store import open_store
from tests.store.checks import check_concurrent_migration, check_one_job_and_one_claim


def test_processes_that_start_at_once_migrate_once(servers):
    check_concurrent_migration(servers.postgres.new_database())


def test_racing_starts_and_claims_have_one_winner(servers, tmp_path):
    check_one_job_and_one_claim(
        open_store(Settings(data=tmp_path, database_url=servers.postgres.new_database()))
    )
