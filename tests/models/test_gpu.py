"""What only a GPU can show."""

import numpy as np
import pytest
import torch

from foundry.reference import GB2312, bundled
from foundry.strokes.batches import characters_of
from foundry.strokes.find import find_strokes
from lab.known_strokes import known_sample
from models.finder import Finder
from models.finder_training import train_finder
from models.optimise import TrainingConfig
from models.storage import pretrained

pytestmark = pytest.mark.skipif(not torch.cuda.is_available(), reason="this machine has no CUDA")


def test_the_finder_finds_the_same_strokes_as_on_a_cpu():
    samples = [known_sample(char, np.random.default_rng(0)).sample for char in GB2312[::200]]
    here, there = (find_strokes(samples, pretrained(Finder()).to(on), bundled()) for on in ("cpu", "cuda"))
    assert np.mean([np.abs(a.skeleton - b.skeleton).mean() for a, b in zip(here, there, strict=True)]) < 0.1


def test_replayed_steps_teach_the_finder():
    characters = characters_of(GB2312[:200], bundled()).to(torch.device("cuda"))
    others = torch.randint(200, (200, 2), device="cuda")
    errors = train_finder(
        Finder().cuda(), characters, others, None, TrainingConfig(300, 128, 2e-3, muon=True)
    )
    assert np.mean(errors[-30:]) < 0.7 * np.mean(errors[:10])
