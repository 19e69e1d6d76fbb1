import cv2
import numpy as np
import pytest

from foundry.core.glyph import Glyph, Pen
from foundry.core.sample import SIDE
from foundry.core.weight import reweigh
from tests.font.kit import PEN, glyph


@pytest.mark.parametrize("weight", [0.7, 0.9, 1, 1.1, 1.25, 1.5])
def test_ink_follows_the_weight(weight):
    usual = glyph("永", form=1)
    changed = reweigh(usual, PEN, weight)
    assert (changed.char, changed.form) == ("永", 1)
    assert changed.ink.sum() / usual.ink.sum() == pytest.approx(weight, abs=0.06)


def test_a_counter_narrower_than_the_added_ink_stays_open():
    ink = np.zeros((SIDE, SIDE), bool)
    ink[100:160, 100:136] = True
    ink[116:144, 116:120] = False
    bold = reweigh(Glyph.of("口", ink), Pen(16, 0), 1.5).ink
    assert bold[130, 97]
    assert not bold[122:138, 117:119].any()


def test_a_thin_join_survives_a_thinner_pen():
    ink = np.zeros((SIDE, SIDE), bool)
    ink[60:200, 100:116] = ink[60:200, 119:135] = ink[128:130, 100:135] = True
    thin = reweigh(Glyph.of("工", ink), Pen(16, 0), 0.7).ink
    assert thin.sum() < 0.8 * ink.sum()
    assert cv2.connectedComponents(thin.astype(np.uint8))[0] == 2
