import io
import zipfile

import pytest

from foundry.intake import demo
from foundry.intake.characters import file_name
from foundry.intake.sheets.editions import default_characters
from foundry.intake.storage import to_png
from tests.api.kit import User
from tests.web.conftest import browser, visit  # noqa: F401


def zipped(samples):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for sample in samples:
            archive.writestr(file_name(sample.char, 1), to_png(sample))
    return file.getvalue()


@pytest.fixture(scope="session")
def server(real_server):
    return real_server


@pytest.fixture(scope="session")
def owner(server):
    """Of a hand with a small, real font. Its tests leave each other's characters alone."""
    user = User(server.client)
    user.upload(("hand.zip", zipped(demo.samples(default_characters()[:60]))))
    user.wait(user.start(), state="succeeded")
    return user
