from contextlib import ExitStack, closing, contextmanager

import pytest
from fastapi.testclient import TestClient

from app.api import create_app
from store.settings import Settings
from store.store import open_store
from tests.api.kit import Standin, User, cancel_all
from worker.readers import Readers


@pytest.fixture(scope="session")
def standin(tmp_path_factory):
    standin = Standin(tmp_path_factory.mktemp("standin"))
    with pytest.MonkeyPatch.context() as patch:
        for name, value in standin.environment.items():
            patch.setenv(name, value)
        yield standin


@pytest.fixture(scope="session")
def readers():
    """One pool for all the applications in this process, since a reader takes seconds to start."""
    with closing(Readers(Settings())) as readers:
        yield readers


@contextmanager
def running_app(readers, data, /, base_url="http://127.0.0.1:8000", **settings):
    """The application, with its embedded worker, inside this process. No port is bound."""
    elsewhere = dict.fromkeys(("database_url", "storage_url", "broker_url", "operator_key"))
    store = open_store(Settings(**elsewhere | {"data": data, "sweep_seconds": 1} | settings))
    with closing(store.database), TestClient(create_app(store), base_url=base_url) as client:
        client.store, client.app.state.service.readers = store, readers
        yield client


@pytest.fixture
def open_client(tmp_path_factory, standin, readers):
    """Starts an application with settings of its own, which ends with the test."""
    with ExitStack() as stack:

        def open_client(*arguments, data=None, **settings):
            return stack.enter_context(
                running_app(readers, data or tmp_path_factory.mktemp("data"), *arguments, **settings)
            )

        yield open_client
    standin.reset()


@pytest.fixture(scope="session")
def shared_client(tmp_path_factory, standin, readers):
    data = tmp_path_factory.mktemp("data")
    with running_app(readers, data, costly_per_minute=10_000, allow_paper=True) as client:
        yield client


@pytest.fixture
def client(shared_client, standin):
    """However the test ends, it leaves the next one no job to wait behind."""
    yield shared_client
    cancel_all(shared_client.store.database)
    standin.reset()


@pytest.fixture
def user(client):
    return User(client)
