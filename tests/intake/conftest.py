import sys
from types import SimpleNamespace

import pytest

from foundry.intake import reading
from foundry.intake.problems import Refusal
from tests.intake import paper


@pytest.fixture(autouse=True)
def _without_review(request, monkeypatch):
    """The review of strokes loads torch, so only tests that ask for `review` run it."""
    if "review" not in request.fixturenames:
        monkeypatch.setattr(reading, "_reviewed", lambda readings, *_: readings)


@pytest.fixture
def review():
    pass


@pytest.fixture
def without_free_pages(monkeypatch):
    """For tests of other inputs, which would each wait seconds for the OCR to find nothing."""

    def read_page(*_):
        raise Refusal("no_handwriting")

    monkeypatch.setitem(sys.modules, "foundry.intake.pages.reader", SimpleNamespace(read_page=read_page))


@pytest.fixture(scope="session")
def few():
    return "永和九年岁在癸丑暮春之初"


@pytest.fixture(scope="session")
def scan(few):
    return paper.filled(few)


@pytest.fixture(scope="session")
def photo(scan):
    return paper.photographed(scan)
