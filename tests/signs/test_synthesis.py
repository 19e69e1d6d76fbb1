from dataclasses import replace

import numpy as np
import pytest

from foundry.signs import synthesis
from foundry.signs.drawing import Proportions, drafted, inked
from foundry.signs.lines import evenly
from foundry.signs.references import references
from foundry.signs.rejection import line_is_rejected, same_topology
from models.pen import LENGTH

HAND = Proportions(pen=0.04, slant=0.1, cap=0.59, x_height=0.38, digit=0.57)
TEXT = "0123456789aceghsAEKRZ"


def draft(char, seed=0):
    random = np.random.default_rng([seed, ord(char)])
    return drafted(char, references()[char], HAND, random), random


def guide(char):
    own, _ = draft(char)
    return replace(own, lines=tuple(evenly(line, LENGTH) for line in own.lines))


def fallen_back(bitmaps):
    return [
        np.array_equal(bitmap.ink, inked(*draft(char)).ink)
        for char, bitmap in zip(TEXT, bitmaps, strict=True)
    ]


def test_the_pen_writes_most_signs_itself_and_keeps_them_on_the_line():
    bitmaps = synthesis.synthesised([draft(char) for char in TEXT])
    assert np.mean(fallen_back(bitmaps)) < 0.35
    for char, bitmap in zip(TEXT, bitmaps, strict=True):
        plain = inked(*draft(char))
        assert (bitmap.bottom, bitmap.top) == pytest.approx((plain.bottom, plain.top), abs=0.04), char


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize("push", [3.0, float("nan")])
def test_a_pen_that_strays_falls_back_to_the_guide(monkeypatch, push):
    wild = synthesis.actor.__wrapped__()
    wild.layers[-1].bias.data[0] += push
    monkeypatch.setattr(synthesis, "actor", lambda: wild)
    assert all(fallen_back(synthesis.synthesised([draft(char) for char in TEXT])))


def test_the_seed_decides_the_rollout():
    one, again, other = (
        synthesis.rollouts([(guide("3"), 0.5, np.random.default_rng(seed))]) for seed in (0, 0, 1)
    )
    assert np.array_equal(one[0].lines, again[0].lines)
    assert np.abs(one[0].lines[0] - other[0].lines[0]).max() > 0.01


def test_the_pen_slows_for_a_corner():
    (rollout,) = synthesis.rollouts([(guide("V"), 0, np.random.default_rng(0))])
    (line,), (speeds,) = rollout.lines, rollout.speeds
    assert speeds[line.imag.argmin()] < min(speeds[12], speeds[37]) - 0.4


@pytest.mark.parametrize("pair", ["2Z", "Z2", "UV", "VU", "71", "17", "hn", "9g", "06", "l(", "uv", "SZ"])
def test_a_sign_that_looks_like_another_has_strayed_from_it(pair):
    rollout, wanted = map(guide, pair)
    moved = replace(rollout, lines=(rollout.lines[0] - rollout.lines[0].mean() + wanted.lines[0].mean(),))
    assert line_is_rejected(moved, wanted)
    assert not line_is_rejected(replace(wanted, lines=(wanted.lines[0] * 1.03,)), wanted)


def test_an_opened_counter_or_a_loose_stroke_has_strayed():
    random, ring, tee = np.random.default_rng(0), guide("o"), guide("T")
    opened = replace(ring, lines=(ring.lines[0][4:-4],))
    loose = replace(tee, lines=(tee.lines[0] + 0.1j, tee.lines[1]))
    for rollout, wanted in ((opened, ring), (loose, tee)):
        assert not same_topology(inked(rollout, random), inked(wanted, random), wanted.pen)
        assert same_topology(inked(wanted, random), inked(wanted, random), wanted.pen)
