import os

import pytest

from tests.api.kit import Standin, User, serve
from tests.web.kit import CHROMIUM, HOME_NAME, KEY, Visitor, chromium


@pytest.fixture(scope="module")
def browser():
    """For a module only: Playwright's event loop would get in the way of other tests."""
    if CHROMIUM is None:
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop("the page's tests need chromium on PATH")
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def engine(tmp_path_factory):
    return Standin(tmp_path_factory.mktemp("standin"))


@pytest.fixture(autouse=True)
def release_builds(engine):
    """A test that fails must not leave its build holding the queue."""
    yield
    engine.reset()


@pytest.fixture(scope="session")
def start_server(tmp_path_factory):
    servers = []

    def start_server(environment):
        servers.append(serve(tmp_path_factory.mktemp("web") / "data", environment))
        return servers[-1]

    yield start_server
    for server in servers:
        server.stop()


@pytest.fixture(scope="session")
def server(start_server, engine):
    """With one reader, since each takes seconds to load its models."""
    settings = {"PUBLIC_HOSTS": HOME_NAME, "OPEN": "true", "COSTLY_PER_MINUTE": 10_000, "READERS": 1}
    return start_server(engine.environment | {f"HANDFONT_{name}": value for name, value in settings.items()})


@pytest.fixture(scope="session")
def home_server(start_server, engine):
    """As `--lan` sets it up, though bound to loopback."""
    settings = {"HANDFONT_PUBLIC_HOSTS": HOME_NAME, "HANDFONT_OPERATOR_KEY": KEY}
    return start_server(engine.environment | settings)


@pytest.fixture
def user(server):
    return User(server.client)


@pytest.fixture
def visit(browser, request):
    """Makes visitors. Afterwards each must have a clean console, and have asked no other site for anything.

    Chromium itself logs every failed request, so a test that causes some says `failures=True`.
    """
    visitors = []

    def visit(server=None, failures=False, **options):
        visitors.append((Visitor(browser, server or request.getfixturevalue("server"), **options), failures))
        return visitors[-1][0]

    yield visit
    for visitor, failures in visitors:
        visitor.context.close()
        assert [line for line in visitor.errors if not (failures and "Failed to load resource" in line)] == []
        for address in visitor.addresses:
            assert address.removeprefix("blob:").startswith(f"{visitor.origin}/")
            assert "token" not in address.partition("#")[0]
