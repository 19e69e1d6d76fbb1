"""`handfont train` from fonts to weights, on a few glyphs of the demo's typeface."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
import torch

from app.cli import main
from foundry.core.device import one_thread_a_task
from foundry.intake import demo
from foundry.reference import bundled
from foundry.skeletons.priors import PRIORS, priors_of
from foundry.skeletons.table import Table
from foundry.training import finder, labels, pretrain, style
from models.bboxnet import BBoxNet
from models.finder import Finder
from models.mpnet import MPNet
from models.renderer import Renderer
from models.storage import pretrained

TEXT = bundled().sheet_characters()[:10]


def short(config):
    return replace(config, steps=2, batch=4)


@pytest.fixture
def fonts(tmp_path, monkeypatch):
    one_thread_a_task()
    for module, changes in {
        finder: {"GLYPHS": 3, "COURSE": [*map(short, finder.COURSE[:2])]},
        style: {
            "CONFIGS": {name: short(config) for name, config in style.CONFIGS.items()},
            "JOBS_A_HAND": 1,
            "GIVEN": (6,),
        },
        pretrain: {
            "HANDS": PRIORS,
            "RENDERER_CONFIG": short(pretrain.RENDERER_CONFIG),
            "GB2312": TEXT,
        },
        labels: {"GB2312": TEXT, "workers": lambda: ThreadPoolExecutor(1)},  # a process would not see these
    }.items():
        for name, value in changes.items():
            monkeypatch.setattr(module, name, value)
    for name in PRIORS:
        (tmp_path / "fonts" / name).mkdir(parents=True)
        shutil.copy(demo.FONT, tmp_path / "fonts" / name)
    return tmp_path / "fonts"


def train(folder, fonts):
    return main(["train", "-o", str(folder), "--fonts", str(fonts), "--device", "cpu"])


def test_one_command_writes_all_that_a_build_loads_from_fonts(fonts, tmp_path, monkeypatch):
    monkeypatch.setattr(finder, "Finder", lambda: pretrained(Finder()))  # a new one could label nothing yet
    out = tmp_path / "weights"
    out.mkdir()
    (out / "mine.checkpoint").touch()
    assert train(out, fonts) == 0
    assert {path.stem for path in out.iterdir()} == {
        "finder",
        "priors",
        "mpnet",
        "bboxnet",
        "renderer",
        "mine",
    }
    networks = [pretrained(kind(), out) for kind in (Finder, MPNet, BBoxNet, Renderer)]
    assert all(weight.isfinite().all() for network in networks for weight in network.parameters())
    assert networks[1].policy.weight.any() and networks[2].head.weight.any()  # these start at zero
    assert not torch.equal(*(next(each.parameters()) for each in (networks[0], pretrained(Finder()))))
    assert priors_of(Table(TEXT, bundled()), out).any()


def test_a_font_that_cannot_be_fetched_is_named(fonts, tmp_path, monkeypatch, capsys):
    monkeypatch.setenv("PATH", str(tmp_path))
    shutil.rmtree(fonts / PRIORS[0])
    assert train(tmp_path / "weights", fonts) == 1
    assert f"{PRIORS[0]} is missing" in capsys.readouterr().err
