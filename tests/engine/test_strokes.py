from dataclasses import replace

import cv2
import numpy as np
import pytest

from foundry.core.glyph import EXTENT
from foundry.core.polylines import at_places, directions, nearest
from foundry.core.sample import SIDE, Sample
from foundry.hanzi.render import polylines
from foundry.reference import GB2312, bundled
from foundry.strokes import recover as stage
from foundry.strokes.discs import depth_of, discs_of, ink_of
from foundry.strokes.find import Fit
from foundry.strokes.level import box_of, level
from foundry.strokes.match import axis_of, matched, misfit
from foundry.strokes.ownership import take_apart
from lab.known_strokes import known_sample, spoiled_parts


def iou(a, b):
    return (a & b).sum() / (a | b).sum()


@pytest.mark.parametrize("seed", range(5))
def test_the_nearest_point_of_a_stroke_is_found(seed):
    rng = np.random.default_rng(seed)
    points, skeleton = rng.uniform(0, 200, (40, 2)).astype("f"), rng.uniform(0, 200, (3, 12, 2)).astype("f")
    gaps, places = nearest(points, skeleton)
    dense = at_places(skeleton, np.arange(3)[:, None], np.linspace(0, 11, 4000, dtype="f"))[0]
    assert gaps == pytest.approx(np.linalg.norm(points[:, None, None] - dense, axis=-1).min(2), abs=0.4)
    feet = at_places(skeleton, np.arange(3), places)[0]
    assert gaps == pytest.approx(np.linalg.norm(points[:, None] - feet, axis=-1), abs=0.01)


@pytest.mark.parametrize("seed", range(4))
def test_the_depth_of_ink_is_its_distance_to_paper(seed):
    ink = np.pad(cv2.blur(np.random.default_rng(seed).random((70, 90)), (13, 13)) > 0.49, 1)
    theirs = cv2.distanceTransform(ink.view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    assert np.abs(depth_of(ink) - theirs).max() < 1e-3


@pytest.mark.parametrize("seed", range(4))
def test_discs_ink_the_pixels_within_their_radius(seed):
    discs = np.random.default_rng(seed).uniform([-20, -20, 1], [276, 276, 5 + 25 * seed], (12, 3)).astype("f")
    y, x = np.mgrid[:256, :256, :1][:2]
    inside = (discs[:, 2] - np.hypot(x - discs[:, 0], y - discs[:, 1])).max(2)
    assert (ink_of(discs) == (inside > 0))[np.abs(inside) > 0.01].all()


def test_discs_give_the_ink_back(hand):
    for sample in hand.samples[::20]:
        again, ink = ink_of(discs_of(sample.ink).discs) > 0, sample.ink >= 128
        assert iou(again, ink) > 0.92
        assert again.sum() / ink.sum() == pytest.approx(1, abs=0.04)


def test_parts_are_lifted_with_their_own_ink(recover):
    rng = np.random.default_rng(1)
    known = [known_sample(char, rng) for char in GB2312[7::90]]
    donors = recover([answer.sample for answer in known])
    assert spoiled_parts(known, donors) < 0.06
    shifted = [replace(donor, owner=np.roll(donor.owner, 300)) for donor in donors]
    assert spoiled_parts(known, shifted) > 0.5  # the measure does see wrong owners


def test_a_crossed_stroke_is_lifted_whole_and_alone(recover):
    known = known_sample("十", np.random.default_rng(0), 0)
    (donor,) = recover([known.sample])
    for stroke in (0, 1):
        ink = donor.ink((stroke,))
        assert cv2.connectedComponents(ink.view(np.uint8))[0] == 2
        assert iou(ink, known.strokes[stroke]) > 0.85


def test_a_stroke_that_was_left_out_has_low_confidence(recover):
    known = known_sample("们", np.random.default_rng(0), 0)
    (donor,) = recover([Sample("们", np.delete(known.strokes, 3, 0).any(0) * np.uint8(255))])
    assert donor.confidence[3] < 0.3


@pytest.mark.parametrize("ink", [np.s_[128, 128], np.s_[:, :], np.s_[100:102, :], np.s_[::9, ::9]])
def test_any_ink_at_all_can_be_taken_apart(ink, hand, recover):
    picture = np.zeros((SIDE, SIDE), np.uint8)
    picture[ink] = 255
    samples = level([Sample("赢", picture), *hand.samples[:5]], bundled())
    assert all(
        np.isfinite(donor.skeleton).all() and np.isfinite(donor.confidence).all()
        for donor in recover(samples)
    )


def test_size_belongs_to_the_hand_and_place_does_not(write):
    samples = write("的是我他们这说国时")

    def moved(sample, scale, shift, source="picture"):
        move = np.float32([[scale, 0, 128 * (1 - scale) + shift], [0, scale, 128 * (1 - scale) - shift]])
        return Sample(sample.char, cv2.warpAffine(sample.ink, move, (SIDE, SIDE)), source)

    pens = [moved(sample, 0.6, 0, "pen") for sample in samples]
    first, *_, aside = levelled = level(
        [*samples, *pens, moved(samples[0], 0.7, 0), moved(samples[0], 1, 20)], bundled()
    )
    extents = [np.ptp(box_of(sample.ink), axis=0).max() for sample in levelled]
    assert extents[:-2] == pytest.approx([EXTENT] * 18, rel=0.04)
    assert extents[-2] == pytest.approx(0.7 * EXTENT, rel=0.04)
    assert iou(first.ink >= 128, aside.ink >= 128) > 0.9


def test_only_new_samples_are_taken_apart_again(hand, recover, tmp_path, monkeypatch):
    first, seen, real = recover(hand.samples[:6], tmp_path), [], stage.take_apart
    monkeypatch.setattr(
        stage, "take_apart", lambda sample, fit: seen.append(sample.char) or real(sample, fit)
    )
    again = recover(hand.samples[1:7], tmp_path)
    assert seen == [hand.samples[6].char]
    assert all(np.array_equal(a.ink((0,)), b.ink((0,))) for a, b in zip(first[1:], again, strict=False))
    assert len(list(tmp_path.iterdir())) == 1


def test_a_few_new_samples_are_cached_beside_the_others(hand, recover, tmp_path, monkeypatch):
    recover(hand.samples[:10], tmp_path)
    (most,) = tmp_path.iterdir()
    added = recover(hand.samples[:11], tmp_path)[-1]
    assert most.exists()
    monkeypatch.setattr(stage, "take_apart", None)
    assert np.array_equal(recover(hand.samples[:11], tmp_path)[-1].discs, added.discs)


def test_matching_sees_each_of_several_upright_strokes():
    bars = np.stack([np.linspace((x, 20), (x, 230), 12, dtype="f") for x in (60, 120, 180)])
    axis = axis_of(polylines(bars, 5) * np.uint8(255))
    moved = matched(
        bars + np.float32([[[3, 0]], [[-3, 0]], [[3, 0]]]), np.zeros((3, 3), int), axis, directions(axis)
    )
    assert np.abs(moved - bars)[..., 0].max() < 1
    assert misfit(bars, axis) < 2


@pytest.fixture
def two_bars():
    """A 二 with a blot beside it, whose strokes were found 8 pixels short at each end."""
    bars = np.linspace([[80, 90], [50, 170]], [[170, 90], [200, 170]], 12, axis=1, dtype="f").copy()
    ink = polylines(bars, 7) | polylines(np.float32([[[205, 60], [212, 78]]]), 5)
    found = bars + np.linspace([8, 0], [-8, 0], 12, dtype="f")
    fit = Fit("二", found, np.ones(2, "f"), np.float32([1, 0, 0]), np.zeros((2, 3), int))
    return bars, take_apart(Sample("二", ink * np.uint8(255)), fit)


def test_a_stroke_runs_to_the_end_of_its_ink(two_bars):
    bars, donor = two_bars
    assert np.abs(donor.skeleton - bars).max() < 3


def test_a_blot_stays_in_its_sample_but_is_not_lent(two_bars):
    blot = np.s_[55:82, 198:220]
    assert two_bars[1].ink((0, 1))[blot].any()
    assert not two_bars[1].ink((0,))[blot].any()
