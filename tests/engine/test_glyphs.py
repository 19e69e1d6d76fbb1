from collections import Counter
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np
import pytest

from foundry.core.cache import Cache
from foundry.core.polylines import lengths
from foundry.core.sample import Sample
from foundry.hanzi.calibrate import calibrated
from foundry.hanzi.check import Fault, faults_of
from foundry.hanzi.cover import UNLENT, Plan
from foundry.hanzi.despeckle import despeckle
from foundry.hanzi.likeness import same_turns
from foundry.hanzi.place import Layout, lighten
from foundry.hanzi.plan import lent_rows
from foundry.hanzi.render import polylines
from foundry.hanzi.tuning import TUNED
from foundry.hanzi.warp import carried, conform, turn
from foundry.hanzi.written import AsWritten
from foundry.reference import bundled
from foundry.strokes.discs import discs_of, ink_of
from foundry.strokes.find import Finder, find_strokes
from foundry.strokes.level import level
from foundry.strokes.match import axis_of, misfit
from models.storage import pretrained


@pytest.fixture(scope="module")
def made(hand):
    assembler = hand.assembler()
    return {char: next(assembler.makings(char)) for char in hand.unwritten}


def overlaid(reference, axis):
    """The reference skeleton with the ink's mean and spread."""
    points, weights = reference.reshape(-1, 2), np.repeat(lengths(reference) + 0.03, reference.shape[1])
    centred = points - np.average(points, 0, weights)
    spread = np.sqrt(np.average(centred**2, 0, weights)) + 0.01
    return (centred / spread * (axis.std(0) + 2) + axis.mean(0)).reshape(reference.shape).astype(np.float32)


def pen(ink):
    return np.median(discs_of(ink * np.uint8(255)).radii)


def test_predicted_skeletons_have_the_hands_slant(hand):
    table = hand.skeletons.table
    rows = np.concatenate([np.r_[table.rows(hand.text.index(char))] for char in hand.unwritten])
    matrix = np.linalg.lstsq(
        table.reference[rows].reshape(-1, 2), hand.skeletons.strokes[rows].reshape(-1, 2)
    )[0]
    assert matrix[0, 1] / matrix[0, 0] == pytest.approx(-0.075, abs=0.025)


def unlent(pieces):
    count = len(pieces)
    return Plan(np.full(count, UNLENT), np.array(pieces), np.zeros(count, bool), np.zeros(count, "f"))


def test_each_piece_has_its_own_strokes_of_one_other_character(hand):
    planner = hand.assembler().planner
    for row, char in enumerate(hand.text):
        plan = planner.plan(row)
        assert (plan.pieces[plan.pieces] == plan.pieces).all()
        for rows in lent_rows(plan).values():
            (donor,) = {planner.library.donor_of(row) for row in rows}
            assert donor.char != char and len(set(rows)) == len(rows)


def test_the_principal_components_rule_out_no_cheaper_run(hand):
    planner, blind = hand.assembler().planner, hand.assembler().planner
    blind.candidates.heads[:] = blind.candidates.bases[:] = 0
    for row in range(0, len(hand.text), 3):
        assert planner.plan(row).rows.tolist() == blind.plan(row).rows.tolist()


def test_made_glyphs_are_the_characters_that_were_asked_for(made):
    samples = [Sample(char, each.glyph.ink * np.uint8(255)) for char, each in made.items()]
    assert (
        np.mean([fit.verdict[0] > 0.5 for fit in find_strokes(samples, pretrained(Finder()), bundled())])
        > 0.98
    )
    assert np.mean([each.origin == "assembled" for each in made.values()]) > 0.9


def test_a_twin_never_stands_in_for_another(hand):
    """A made twin lies nearer to its own reference strokes than to those of the twin that was written."""
    assembler = hand.assembler()

    def apart(axis, char):
        slanted = bundled().skeleton(char) @ np.float32([[1, -0.075], [0, 1]])
        return misfit(overlaid(slanted, axis), axis)

    for written, *others in hand.twins:
        for char in others:
            row = hand.text.index(char)
            first, *more = lent_rows(assembler.planner.plan(row)).values()
            assert more or assembler.library.donor_of(first[0]).char != written
            axis = axis_of(next(assembler.makings(char)).glyph.ink * np.uint8(255))
            assert apart(axis, char) < apart(axis, written), char


def test_a_stroke_of_another_kind_is_not_borrowed():
    def stands_in(offered, wanted):
        return same_turns(
            bundled().skeleton(wanted[0])[wanted[1]], bundled().skeleton(offered[0])[offered[1]]
        )

    assert stands_in(("力", 0), ("刀", 0))
    assert not stands_in(("刀", 0), ("乃", 0))
    assert not stands_in(("干", 2), ("于", 2))


def test_a_radical_comes_from_several_donors(hand):
    planner, lenders = hand.assembler().planner, Counter()
    for char in hand.unwritten:
        for part in bundled().parts(char).children:
            if part.name == "亻":
                lenders[planner.plan(hand.text.index(char)).rows[part.strokes[0]]] += 1
    assert len(lenders) >= 3


def test_a_common_character_gets_sounder_ink_than_a_rare_one_would(hand):
    shaky = [replace(d, confidence=d.confidence * (0.7 if at % 2 else 1)) for at, d in enumerate(hand.donors)]

    def doubt(common):
        planner = hand.assembler(shaky, TUNED._replace(costs=TUNED.costs._replace(common=common))).planner
        rows = np.concatenate([planner.plan(hand.text.index(char)).rows for char in hand.unwritten])
        return np.mean(1 - planner.library.strokes.confidence[rows[rows != UNLENT]])

    assert doubt(TUNED.costs.common) < 0.95 * doubt(1.0)


def test_the_pen_is_finer_only_where_strokes_meet():
    cross = np.linspace([(0, 60), (60, 0)], [(120, 60), (60, 120)], 12, axis=1, dtype="f").copy()
    discs = np.float32([(5, 60, 4), (60, 60, 4)])
    lighten(discs, cross, TUNED.placing)
    assert discs[1, 2] < 3.8 and discs[0, 2] == pytest.approx(4, rel=0.02)


def test_the_last_stroke_tells_ji_yi_and_si_apart(hand):
    """It starts at the middle bar in 己, between the bars in 已, and at the top in 巳."""
    assembler, starts = hand.assembler(), []
    for char in "己已巳":
        top, bar, last = assembler.target(hand.text.index(char)).predicted[:, 0, 1]
        starts.append((bar - last) / (bar - top))
    assert starts[0] < 0.2 < starts[1] < 0.7 < starts[2]


def test_variants_differ(hand):
    for char in hand.unwritten[::25]:
        first, second = (each.glyph.ink for each in islice(hand.assembler().makings(char), 2))
        assert (first & second).sum() / (first | second).sum() < 0.9


@pytest.mark.parametrize("fault", ["another character", "crossed out"])
def test_a_bad_sample_does_not_spread(fault, hand, made, recover, write):
    busiest = Counter("".join(each.donors for each in made.values())).most_common(1)[0][0]
    at = [sample.char for sample in hand.samples].index(busiest)
    ink = (
        level(write("鼎"), bundled())[0].ink if fault == "another character" else hand.samples[at].ink.copy()
    )
    if fault == "crossed out":
        cv2.polylines(ink, [np.int32([(50 + 155 * (k % 2), 50 + 22 * k) for k in range(8)])], False, 255, 6)
    assembler = hand.assembler([*hand.donors[:at], *recover([Sample(busiest, ink)]), *hand.donors[at + 1 :]])
    assert not any(busiest in next(assembler.makings(char)).donors for char in made)


def test_another_pen_does_not_show(hand, recover):
    samples = [
        replace(s, ink=cv2.dilate(s.ink, np.ones((5, 5)))) if at % 3 == 0 else s
        for at, s in enumerate(hand.samples[:60])
    ]
    donors = recover(samples)
    library = hand.assembler(donors).library
    widths = np.array(
        [
            pen(next(AsWritten([sample], {sample: donor}, library.widths).makings(sample.char)).glyph.ink)
            for sample, donor in zip(samples, donors, strict=True)
        ]
    )
    assert np.mean([d.radius for d in donors[::3]]) / np.mean([d.radius for d in donors[1::3]]) > 1.3
    assert widths[::3].mean() / widths[1::3].mean() < 1.15


def test_made_glyphs_are_as_dark_as_written_ones(hand):
    assembler = hand.assembler(hand.donors[::2])
    assembler = calibrated(assembler, assembler.library, hand.samples[::2], Cache(None), "")
    areas = [
        (next(assembler.makings(s.char)).glyph.ink.sum(), (s.ink >= 128).sum()) for s in hand.samples[1::2]
    ]
    assert np.divide(*np.sum(areas, 0)) == pytest.approx(1, abs=0.04)


@pytest.mark.parametrize("seed", range(4))
def test_a_stretched_part_keeps_its_pen(seed, hand):
    rng = np.random.default_rng(seed)
    donor = hand.donors[rng.integers(len(hand.donors))]
    strokes, points = tuple(range(len(donor.skeleton))), donor.skeleton.reshape(-1, 2)
    target = ((points - 128) * rng.uniform(0.65, 1.3, 2) + 128).astype(np.float32)
    discs, moved = carried(donor.lifted(strokes), points, target, *[np.eye(2, dtype="f")] * 2, 1.0)
    assert np.abs(moved - target).max() < 2
    assert pen(ink_of(discs)) == pytest.approx(pen(donor.ink(strokes)), rel=0.1)


@pytest.mark.parametrize("seed", range(4))
def test_only_a_stroke_that_misses_by_much_is_bent(seed):
    target = bundled().skeleton("乙")[0] * 150
    bow = np.sin(np.linspace(0, np.pi, 12))[:, None] * np.exp(1j * seed * np.ones(1)).view(float)
    for miss, left in ((7, 7), (25, 10)):
        moved = (target + miss * bow).astype("f")
        discs = np.insert(moved, 2, 3, axis=1)
        conform(discs, moved, target, 10.0)
        assert np.hypot(*(moved - target).T).max() == pytest.approx(left, abs=1.5)
        assert discs == pytest.approx(np.insert(moved, 2, 3, axis=1), abs=1e-3)


@pytest.mark.parametrize("seed", range(4))
def test_a_stroke_is_turned_to_its_target(seed):
    target, angle = bundled().skeleton("乙")[0] * 150, np.random.default_rng(seed).uniform(-1, 1)
    middle = target.mean(0)
    moved = (target - middle) @ cv2.getRotationMatrix2D((0, 0), np.degrees(angle), 1)[:, :2].astype(
        "f"
    ) + middle
    discs = np.insert(moved, 2, 3, axis=1)
    turn(discs, moved, target)
    assert discs == pytest.approx(np.insert(target, 2, 3, axis=1), abs=1e-2)


def test_the_renderer_inks_what_no_sample_offers(hand):
    assembler, row = hand.assembler(), hand.text.index("清")
    predicted = hand.skeletons.strokes[hand.skeletons.table.rows(row)]
    draft = assembler.draft(row, assembler.target(row), unlent(range(11)))
    assert draft.fault < 1
    assert pen(assembler.finished(draft)) == pytest.approx(
        assembler.library.widths.radii(predicted).mean(), rel=0.25
    )


def test_a_stray_blob_goes_and_a_dot_of_the_same_size_stays():
    strokes = np.stack(
        [np.linspace(*ends, 12, dtype="f") for ends in ([(40, 128), (200, 128)], [(99, 80), (105, 88)])]
    )
    right = polylines(strokes, 6)
    ink = right | polylines(strokes[1:] + 80, 6)
    assert (despeckle(ink.view(np.uint8), strokes) == right).all()


class TestCheck:
    reference = bundled().skeleton("呈") * 200 + 28
    pieces = np.array([0, 0, 0, 1, 1, 1, 1])

    def faults(self, placed, inked=None, pieces=pieces, reference=reference):
        ink, count = polylines(placed if inked is None else inked, 7).view(np.uint8), len(placed)
        layout = Layout(np.zeros((0, 3), "f"), placed, np.zeros(count, "f"), 3.5)
        return faults_of(
            ink, reference, layout, unlent(pieces)._replace(rows=np.arange(count)), TUNED.limits
        ).T

    def moved(self, strokes, by):
        placed = self.reference.copy()
        placed[strokes] += by
        return placed

    def test_a_right_glyph_passes(self):
        assert self.faults(self.reference).max() < 0.5

    def test_a_missing_stroke(self):
        assert (self.faults(self.reference, np.delete(self.reference, 4, 0))[Fault.MISSING] > 1).tolist() == [
            k == 4 for k in range(7)
        ]

    def test_foreign_ink(self):
        stray = np.linspace([20, 30], [30, 110], 12, dtype="f")[None]
        assert self.faults(self.reference, np.concatenate([self.reference, stray]))[Fault.FOREIGN, 0] > 1

    def test_parts_that_collide(self):
        gap = self.reference[3, :, 1].mean() - self.reference[2, :, 1].mean()
        assert self.faults(self.moved([0, 1, 2], [0, gap]))[Fault.COLLISION].max() > 1

    def test_a_dot_that_is_lost_in_another_stroke(self):
        reference, pieces = bundled().skeleton("玉") * 200 + 28, np.array([0, 0, 0, 0, 1])
        placed = reference.copy()
        placed[4] = np.linspace(reference[3, 7], reference[3, 7] + [22, 3], 12)
        assert self.faults(placed, pieces=pieces, reference=reference)[Fault.COLLISION, 4] > 1

    def test_strokes_that_drift_apart(self):
        assert (
            self.faults(self.moved([6], [0, 24]), pieces=np.array([0, 0, 0, 1, 1, 1, 2]))[Fault.DRIFT, 6] > 1
        )
