"""Each of the paper's ablations shows a difference on a hand that is made to need what it removes."""

import numpy as np
import torch

from foundry.reference import bundled
from foundry.skeletons.baseline import Written
from foundry.skeletons.table import Table
from lab.papers.ablations import unhinted
from models.mpnet import MPNet, distance, train_mpnet
from models.optimise import TrainingConfig
from models.tps import normalised


def hand(text, change=lambda strokes: strokes):
    table = Table(text, bundled())
    return unhinted(Written(table, change(table.reference), np.ones(len(table.reference), np.float32)))


def error_on_others(change, **settings):
    known, others = (
        hand(bundled().sheet_characters()[:60], change),
        hand(bundled().sheet_characters()[60:100], change),
    )
    train_mpnet(network := MPNet(**settings), known, TrainingConfig(150, 64, 1e-2))
    return float(distance(network.shapes(others), normalised(others.target)).mean())


def test_more_steps_reach_a_turn_that_one_cannot():
    def turned(strokes):
        return strokes @ np.float32([[0.34, 0.94], [-0.94, 0.34]])  # by 70 degrees

    assert error_on_others(turned, steps=3) < 0.75 * error_on_others(turned, steps=1)


def test_the_spline_learns_a_bow_that_an_affine_map_cannot():
    def bowed(strokes):
        shapes = normalised(torch.from_numpy(strokes)).numpy()
        return shapes + np.float32(0.6) * shapes[..., ::-1] ** 2

    assert error_on_others(bowed, steps=1) < 0.6 * error_on_others(bowed, steps=1, bends=False)
