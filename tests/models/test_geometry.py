import numpy as np
import pytest
import torch
from scipy.interpolate import Akima1DInterpolator

from foundry.hanzi.render import rounded
from foundry.reference import bundled
from foundry.strokes.batches import characters_of
from models import augmentation, cursive
from models.strokes import evened, framed
from models.tps import ANCHORS, MAX_OFFSET, Spline, box_of, in_box, normalised


def test_the_spline_moves_each_anchor_by_its_offset():
    spline, offsets = Spline(), MAX_OFFSET * (2 * torch.rand(8, ANCHORS, 2) - 1)
    anchors = spline.anchors.expand(8, -1, -1) / 2
    assert torch.allclose(spline(anchors, offsets), anchors + offsets / 2, atol=1e-3)


@pytest.mark.parametrize("bends", [True, False])
def test_affine_offsets_give_an_affine_map(bends):
    spline, matrix, shapes = Spline(bends), 0.1 * torch.randn(5, 2, 2), torch.rand(5, 12, 2) - 0.5
    assert torch.allclose(spline(shapes, spline.anchors @ matrix), shapes + shapes @ matrix, atol=1e-3)


def test_without_bends_lines_stay_straight():
    line = torch.linspace(-0.5, 0.5, 12)[None, :, None].expand(6, -1, 2)
    offsets = 0.3 * torch.randn(6, ANCHORS, 2)
    assert Spline(False)(line, offsets).diff(n=2, dim=1).abs().max() < 1e-3
    assert Spline(True)(line, offsets).diff(n=2, dim=1).abs().max() > 1e-2


def test_a_stroke_is_its_shape_in_its_box():
    strokes = torch.randn(50, 12, 2)
    strokes[0, :, 1] = 3  # a level line has no height
    shapes = normalised(strokes)
    assert torch.allclose(shapes.abs().amax((1, 2)), torch.tensor(0.5), atol=1e-5)
    assert torch.allclose(in_box(shapes, box_of(strokes)), strokes, atol=1e-5)


def test_evened_points_keep_the_ends_and_are_evenly_spaced():
    along = torch.rand(20, 12, 1).cumsum(1)
    lines = evened(along * torch.randn(20, 1, 2))
    steps = lines.diff(dim=1).norm(dim=-1)
    assert torch.allclose(steps, steps.mean(1, keepdim=True), rtol=1e-3)


def test_framing_ignores_padding_and_leaves_a_flat_character_flat():
    characters = characters_of("一赢", bundled())
    points = framed(characters.points, characters.present)
    assert points[0, 0, :, 1].max() - points[0, 0, :, 1].min() < 0.2
    assert torch.allclose(
        points[0, 0], framed(characters[:1].trimmed().points, characters.present[:1, :1])[0, 0]
    )


def test_rounded_strokes_follow_akimas_curves():
    strokes = bundled().skeleton("永") * 200
    curves = Akima1DInterpolator(np.arange(12), strokes, axis=1, method="makima")
    assert np.abs(rounded(strokes) - curves(np.linspace(0, 11, 34))).max() < 0.2


def test_strokes_written_out_of_turn_keep_their_places():
    characters = characters_of("王生里万" * 50, bundled())
    assert (cursive.writing_order(characters).diff() < 0).any()
    moved = (cursive.cursive(characters.points, characters)[0] - characters.points).norm(dim=-1).mean(-1)
    assert moved[characters.present].max() < 0.2


def test_synthesised_ink_lies_under_its_known_strokes():
    characters = characters_of("永和九年岁在癸丑暮春之初", bundled())
    pictures, strokes = augmentation.synthesised(characters.points, characters, 64)
    x, y = (strokes * 64).long().clamp(0, 63).unbind(-1)
    under = pictures[torch.arange(12)[:, None, None], y, x][characters.present]
    assert (under > 0.3).float().mean() > 0.9
    assert pictures.mean() < 0.4
