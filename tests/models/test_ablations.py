"""Each of the paper's ablations shows a difference on a hand that is made to need what it removes."""

import numpy as np
import torch

from foundry.reference.charsets import sheet_characters
from foundry.skeletons.guess import Written
from foundry.skeletons.table import Table
from lab.papers.ablations import unhinted
from lab.papers.paper import remembering
from models.mpnet import MPNet, distance, train_mpnet
from models.optimise import Lesson
from models.tps import normalised


def hand(text, change=lambda strokes: strokes):
    table = Table(text)
    return unhinted(Written(table, change(table.reference), np.ones(len(table.reference), np.float32)))


def error_on_others(change, **settings):
    known, others = hand(sheet_characters()[:60], change), hand(sheet_characters()[60:100], change)
    train_mpnet(network := MPNet(**settings), known, Lesson(150, 64, 1e-2))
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


def test_remembered_shapes_are_those_that_the_network_gives():
    network, counts = MPNet(), []
    torch.nn.init.normal_(network.policy.weight)

    def counted(network, scene):
        counts.append(len(scene.characters))
        return network.shapes(scene)

    shapes = remembering(counted)
    shapes(network, hand("永九"))
    assert torch.allclose(shapes(network, hand("九和永年")), network.shapes(hand("九和永年")), atol=1e-4)
    assert counts[:2] == [2, 2]
