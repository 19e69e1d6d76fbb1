import pickle
from collections import defaultdict

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foundry.reference import bundled
from foundry.reference.composed import GRID, Move, Plans, carry, pack_plans
from lab.recipes.composing.drafts import box_of, join, lift
from lab.recipes.composing.fits import Limits, rough, settle, thinned
from lab.recipes.composing.fitting import ink_at, sample

REFERENCE = bundled()
SOME = REFERENCE.composed[:: len(REFERENCE.composed) // 800]


def kins(char):
    return [part.name.partition(".")[0] for part in REFERENCE.parts(char).children]


@pytest.mark.parametrize(
    ("char", "names"),
    [("喆", "吉吉"), ("玥", "王月"), ("珺", "王君"), ("昇", "日升"), ("𬌗", "牙合"), ("啟", "启攵")],
)
def test_parts_are_named_as_in_relatives(char, names):
    assert kins(char)[-2:] == list(names)


def test_what_is_written_last_comes_last():
    assert (kins("迺")[-1], REFERENCE.parts("迺").children[-1].strokes) == ("辶", (6, 7, 8))
    (frame,) = (part for part in REFERENCE.parts("囧").children if part.name.startswith("囗"))
    assert frame.strokes == (0, 1, REFERENCE.stroke_count("囧") - 1)


def test_each_stroke_comes_from_a_traced_one_and_stays_in_the_em():
    traced = set(REFERENCE.traced)
    for char in SOME:
        origins, skeleton = REFERENCE.origins(char), REFERENCE.skeleton(char)
        assert len(origins) == len(skeleton) == REFERENCE.stroke_count(char)
        assert all(source in traced and k < REFERENCE.stroke_count(source) for source, k in origins), char
        assert -0.1 < skeleton.min() < skeleton.max() < 1.1, char
        assert np.linalg.norm(np.diff(skeleton, axis=1), axis=2).sum(axis=1).min() > 0.02, char


def test_one_name_has_one_stroke_count_and_children_share_no_stroke():
    counts = defaultdict(set)
    for char in REFERENCE.traced + SOME + "叕尗旉":
        assert sorted(REFERENCE.parts(char).strokes) == list(range(REFERENCE.stroke_count(char)))
        for part in REFERENCE.parts(char).walk():
            counts[part.name].add(len(part.strokes))
            taken = [stroke for child in part.children for stroke in child.strokes]
            assert len(taken) == len(set(taken)) and set(taken) <= set(part.strokes), char
    assert not {name for name, seen in counts.items() if len(seen) > 1}


def test_another_process_gets_the_same_characters():
    assert np.array_equal(pickle.loads(pickle.dumps(REFERENCE)).skeleton("堃"), REFERENCE.skeleton("堃"))


def test_plans_come_back_within_half_a_step(tmp_path):
    warps = np.random.default_rng(0).uniform(-0.5, 0.5, (3, 6, 2))
    plans = {
        "\U00030000": [
            Move("国", [0, 1, 7], [0, 1, 4], 0, warps[0]),
            Move("二", [0, 1], [2, 3], 1, warps[1]),
        ],
        "喆": [Move("一", [0], [0], 0, warps[2])],
    }
    pack_plans(tmp_path / "plans.npz", plans)
    for char, moves in plans.items():
        for move, unpacked in zip(moves, Plans(tmp_path / "plans.npz").moves(char), strict=True):
            assert move[:4] == unpacked[:4]
            assert np.abs(move.warp - unpacked.warp).max() <= 0.501 / GRID


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.floats(-3, 3), st.floats(-0.3, 0.3))
def test_an_outline_follows_a_stroke_that_is_turned_and_shifted(angle, shift):
    turn = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
    outline, line = REFERENCE.outlines("永")[1], REFERENCE.skeleton("永")[1]
    assert np.allclose(carry(outline, line, line @ turn + shift), outline @ turn + shift, atol=1e-4)


@pytest.mark.parametrize(("printed", "passes"), [("村", True), ("杖", False), ("树", False)])
def test_the_check_passes_only_the_printed_character(printed, passes):
    strokes = REFERENCE.skeleton(printed)
    ink = thinned(ink_at(strokes, *sample(strokes, 0.004)), 2)
    draft = join(lift(REFERENCE, "松", range(4)), lift(REFERENCE, "付", range(2, 5)), 4)
    _, laid = rough(draft.into(box_of(strokes)), thinned(ink, 5))
    assert (Limits().strain(settle(laid, ink)) <= 1) == passes
