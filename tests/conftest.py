import pytest


@pytest.fixture(scope="session")
def real_server(tmp_path_factory):
    """With the real engine on a small character set. The page's tests and mending's share it."""
    from tests.api.kit import Standin, serve  # slow to import, and most tests do without

    holds = Standin(tmp_path_factory.mktemp("real"))
    engine = {"HANDFONT_ENGINE": "tests.mending.small:make_font_and_wait"}
    server = serve(holds.folder / "data", holds.environment | engine)
    server.holds = holds
    yield server
    server.stop()
