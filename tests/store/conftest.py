import pytest

from store.settings import Settings
from store.store import open_store


@pytest.fixture
def store(tmp_path):
    return open_store(Settings(data=tmp_path, database_url=None, storage_url=None, attempts=2))
