from contextlib import ExitStack

import pytest
from fastapi.testclient import TestClient

from app.api import create_app
from store.settings import Settings
from store.store import open_store
from tests.api.kit import Standin, User


@pytest.fixture(scope="module")
def standin(tmp_path_factory):
    standin = Standin(tmp_path_factory.mktemp("standin"))
    with pytest.MonkeyPatch.context() as patch:
        for name, value in standin.environment.items():
            patch.setenv(name, value)
        yield standin


@pytest.fixture(scope="module")
def open_client(tmp_path_factory, standin):
    """Starts the application, with its embedded worker, inside this process. No port is bound."""
    with ExitStack() as stack:

        def open_client(base_url="http://127.0.0.1:8000", **settings):
            elsewhere = dict.fromkeys(("database_url", "storage_url", "broker_url", "operator_key"))
            settings = elsewhere | {"data": tmp_path_factory.mktemp("data"), "sweep_seconds": 0.3} | settings
            store = open_store(Settings(**settings))
            stack.callback(store.database.engine.dispose)
            client = stack.enter_context(TestClient(create_app(store), base_url=base_url))
            client.store = store
            return client

        yield open_client


@pytest.fixture(scope="module")
def client(open_client):
    return open_client(costly_per_minute=10_000)


@pytest.fixture
def user(client):
    return User(client)
