import os

import pytest

from tests.cluster.servers import PROGRAMS, find, running_servers


@pytest.fixture(scope="session")
def require():
    def require(*programs):
        if missing := [program for program in programs if not find(program)]:
            give_up = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
            give_up(f"needs {', '.join(missing)} on the PATH; docs/architecture.md says where to get them")

    return require


@pytest.fixture(scope="session")
def servers(require):
    require(*PROGRAMS)
    with running_servers() as servers:
        yield servers
