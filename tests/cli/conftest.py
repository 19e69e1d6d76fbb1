import sys
from types import SimpleNamespace

import pytest

from foundry.core.options import MIN_SAMPLES
from foundry.core.progress import STAGES
from foundry.intake import demo
from foundry.intake.outputs import write_samples


class Engine:
    """Stands in for the pipeline, and remembers what it was asked. `midway` runs after the preview."""

    def __init__(self):
        self.samples = self.options = self.cache = None
        self.midway = lambda: None

    def make_font(self, samples, options, progress, cache, earlier, choices):
        self.samples, self.options, self.cache, self.choices = samples, options, cache, choices
        for stage in STAGES:
            progress.advance(stage, 0.5)
        progress.preview(b"preview")
        self.midway()
        characters = {sample.char: {"origin": "written"} for sample in samples} | {"龘": {"origin": "drawn"}}
        counts = {"written": len(characters) - 1, "assembled": 0, "drawn": 1}
        report = {
            "counts": counts,
            "characters": characters,
            "doubtful": "龘",
            "suggested": "永",
            "left_out": "𰻝",
        }
        return SimpleNamespace(ttf=b"ttf", woff2=b"woff2", specimen=b"specimen", report=report)


@pytest.fixture
def engine(monkeypatch):
    engine = Engine()
    monkeypatch.setitem(sys.modules, "foundry.pipeline", engine)
    return engine


@pytest.fixture(scope="session")
def hand():
    return demo.samples()


@pytest.fixture(scope="session")
def pictures(tmp_path_factory, hand):
    """A folder with two more characters than a font needs."""
    folder = tmp_path_factory.mktemp("pictures")
    write_samples(folder, {sample.char: [sample] for sample in hand[: MIN_SAMPLES + 2]})
    return folder
