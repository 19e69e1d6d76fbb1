import numpy as np
import pytest
from scipy.spatial.distance import cdist

from foundry.hanzi.gaps import (
    UNCHANGED,
    WIDEST,
    gaps_of,
    keep_visible,
    scores_of,
    seams_of,
    spacing_of,
    wanted_gaps,
)
from foundry.hanzi.relax import MOST_STRAIN, relax
from foundry.hanzi.warp import Axes

RADIUS = 3.0


def line(start, end, points=12):
    return np.linspace(start, end, points, dtype="f")


def inked(skeleton):
    centres = np.concatenate([line(stroke[0], stroke[-1], 80) for stroke in skeleton])
    return np.insert(centres, 2, RADIUS, axis=1), np.arange(len(skeleton)).repeat(80)


def tee(gap):
    """An upright stroke that stops `gap` pixels of paper below a level one."""
    return np.stack([line((-40, -30), (40, -30)), line((0, gap + 2 * RADIUS - 30), (0, 50))])


def seen(skeleton, reference):
    return gaps_of(*inked(skeleton), len(skeleton))[0], seams_of(reference, skeleton, np.full(2, RADIUS, "f"))


def relaxed(skeleton, pieces, spacing, reference=None, donated=0.0):
    skeleton, (discs, owners), pieces = skeleton.copy(), inked(skeleton), np.array(pieces)
    gaps, seams = seen(skeleton, skeleton if reference is None else reference)
    wanted = wanted_gaps(
        gaps, scores_of(gaps, seams), seams.kinds, pieces, np.full((2, 2), donated, "f"), spacing, RADIUS
    )
    measured = gaps_of(discs, owners, 2)
    relax(
        discs,
        owners,
        skeleton,
        pieces,
        measured,
        wanted,
        seams.normals,
        Axes(*[np.eye(2, dtype="f")] * 2),
        RADIUS,
    )
    return gaps_of(discs, owners, 2)[0][0, 1], skeleton


@pytest.mark.parametrize("seed", range(5))
def test_gaps_are_the_least_paper_between_two_strokes(seed):
    discs, owners = inked(np.random.default_rng(seed).uniform(-40, 40, (6, 2, 2)))
    apart = cdist(discs[:, :2], discs[:, :2]).reshape(6, 80, 6, 80).min((1, 3)) - 2 * RADIUS
    pairs = np.triu_indices(6, 1)
    assert gaps_of(discs, owners, 6)[0][pairs] == pytest.approx(np.minimum(apart, WIDEST)[pairs], abs=1.3)


@pytest.fixture(scope="module")
def decided():
    """The spacing of a hand that joins half of its strokes, and leaves 6 pixels at the others."""
    made = [(*seen(tee(gap), tee(-6)), np.arange(2)) for gap in np.linspace(-4, 6, 200)]
    return spacing_of(made, [np.full((2, 2), gap) for gap in (-5, 6) * 100])


def test_a_near_miss_closes_or_opens_as_the_hand_would_have_it(decided):
    assert relaxed(tee(-0.5), [0, 1], decided, tee(-6))[0] < -3
    assert relaxed(tee(2.5), [0, 1], decided, tee(-6))[0] > 5


def test_relaxing_keeps_lines_straight_and_far_strokes_still(decided):
    moved = relaxed(tee(2.5), [0, 1], decided, tee(-6))[1]
    assert np.ptp(moved[0, :, 1]) < 0.01
    assert np.ptp(moved[1, :, 0]) < 0.5
    assert (relaxed(tee(14), [0, 1], decided, tee(-6))[1] == tee(14)).all()


def test_strokes_that_the_reference_keeps_apart_never_cross():
    joins_all = UNCHANGED * np.float32([[1], [0]]) - np.float32([[0], [6]])
    assert -RADIUS - 0.3 < relaxed(tee(1), [0, 1], joins_all, tee(20))[0] < 0


def test_a_squeezed_piece_keeps_the_gaps_that_its_donor_had():
    assert relaxed(tee(-0.5), [0, 0], UNCHANGED, donated=8)[0] > 0
    assert relaxed(tee(-0.5), [0, 0], UNCHANGED, donated=-5)[0] < 0


def test_gaps_that_cannot_be_had_do_not_tear_a_piece():
    skeleton, pieces = np.stack([line((x, -40), (x, 40)) for x in (0, 4)]), np.zeros(2, np.intp)
    discs, owners = inked(skeleton)
    wanted, normals = (
        np.float32([[WIDEST, WIDEST], [WIDEST - 1, WIDEST]]),
        seen(skeleton, skeleton)[1].normals,
    )
    axes = Axes(*[np.eye(2, dtype="f")] * 2)
    relax(discs, owners, skeleton, pieces, gaps_of(discs, owners, 2), wanted, normals, axes, RADIUS)
    assert 4 < np.ptp(discs[:, 0]) < 4 * (1.05 + MOST_STRAIN)


@pytest.mark.parametrize(
    ("second", "parted"),
    [
        (line((-10, 7), (15, 7)), True),  # a dot along the bar
        (line((55, -25), (44, -4)), True),  # a dot that would be its hook
        (line((44, 4), (55, 25)), False),  # the pen runs on
        (line((0, 7), (0, 60)), False),
    ],
)
def test_strokes_that_would_look_like_one_are_parted(second, parted):
    skeleton, wanted = np.stack([line((-40, 0), (40, 0)), second]), np.full((2, 2), -3, "f")
    gaps = gaps_of(*inked(skeleton), 2)[0]
    keep_visible(wanted, gaps, skeleton, np.full((2, 2), 2, np.intp), np.arange(2), RADIUS)
    assert (wanted[1, 0] > 0) == parted
