"""The separate patches of a glyph and its free stroke ends, which a repeat moves one by one."""

import numpy as np
import pytest

from foundry.font import deform
from foundry.font.joints import joints_of
from foundry.font.outline import Outline
from foundry.font.shapes import decode, encode
from foundry.font.trace import trace
from tests.font.kit import glyph, is_clean, path_of


def joints(char):
    shapes = decode([trace([glyph(char)])[0].record])
    return shapes, joints_of(shapes, 800)


@pytest.mark.parametrize(("char", "patches"), [("十", 1), ("三", 3), ("川", 3), ("中", 1)])
def test_a_hole_stays_with_its_patch(char, patches):
    assert len(set(joints(char)[1].patch)) == patches


@pytest.mark.parametrize(("char", "ends"), [("一", 2), ("十", 4), ("川", 6)])
def test_each_free_end_is_pulled_away_from_the_middle(char, ends):
    _, found = joints(char)
    pulled = np.abs(found.pull) > 20
    assert len(set(found.end[pulled])) == ends
    assert ((found.pull * found.arm.conj()).real[pulled] > 0).all()
    assert pulled.mean() < 0.9


def test_forms_keep_their_strokes_apart_and_their_pen():
    mains = trace([glyph(char) for char in "己未心我飞河"])
    copies = [Outline(each.char, form, each.record) for each in mains for form in range(1, 9)]
    shapes = deform.deformed(decode([each.record for each in copies]), copies, deform.HANZI, 1, 0)
    forms = [path_of(Outline("", 0, record)) for record in encode(shapes)]
    assert np.mean([is_clean(path) for path in forms]) > 0.95
    ratios = [path.area / path_of(main).area for path, main in zip(forms, copies, strict=True)]
    assert 0.7 < min(ratios) < max(ratios) < 1.4
