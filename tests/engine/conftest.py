"""One small hand with known strokes, taken through the engine's stages once."""

from types import SimpleNamespace

import numpy as np
import pytest
import torch

from foundry.core.context import start_build
from foundry.core.options import Options
from foundry.core.progress import Silent
from foundry.hanzi.assemble import Assembler
from foundry.hanzi.library import PartLibrary
from foundry.hanzi.plan import Planner
from foundry.hanzi.tuning import TUNED
from foundry.reference import bundled
from foundry.skeletons.learn import default_networks, predict_skeletons
from foundry.skeletons.table import Table
from foundry.strokes.level import level
from foundry.strokes.recover import recover_strokes
from lab.known_strokes import known_sample
from models.renderer import Renderer
from models.storage import pretrained

CPU = torch.device("cpu")
TWINS = ["己已巳", "未末", "土士", "日曰", "天夭", "戊戌戍", "刀力", "干千于", "壬王", "礻衤"]


@pytest.fixture(scope="session")
def recover():
    return lambda samples, cache=None: recover_strokes(
        samples, bundled(), start_build(Options(device="cpu"), Silent(), cache)
    )


@pytest.fixture(scope="session")
def write():
    """Samples of a tidy hand. A character always comes out the same."""
    return lambda text: [known_sample(char, np.random.default_rng(ord(char)), 0.5).sample for char in text]


@pytest.fixture(scope="session")
def hand(write, recover):
    """It has written the first of each set of twins, and never the others."""
    others = set("".join(twins[1:] for twins in TWINS))
    given = sorted(set(bundled().sheet_characters()[:200] + "".join(twins[0] for twins in TWINS)) - others)
    samples = level(write(given), bundled())
    donors = recover(samples)
    text = "".join(sorted({*given, *others, *bundled().by_frequency()[:900:3], *"清晴情请"}))
    torch.manual_seed(0)
    skeletons = predict_skeletons(donors, Table(text, bundled()), default_networks(), CPU, lambda done: None)

    def assembler(donors=donors, tuning=TUNED):
        library = PartLibrary(donors, skeletons, tuning.flaws)
        return Assembler(Planner(library, skeletons, tuning.costs, 0), pretrained(Renderer()), tuning)

    unwritten = [char for char in text if char not in given]
    return SimpleNamespace(
        samples=samples,
        donors=donors,
        skeletons=skeletons,
        text=text,
        unwritten=unwritten,
        assembler=assembler,
        twins=TWINS,
    )
