from dataclasses import replace

import numpy as np
import pytest

from foundry.signs import penning
from foundry.signs.drawing import Style, drafted, inked
from foundry.signs.lines import evenly
from foundry.signs.references import references
from foundry.signs.straying import line_strays, same_build
from models.pen import LENGTH

STYLE = Style(pen=0.04, slant=0.1, cap=0.59, x_height=0.38, digit=0.57)
TEXT = "0123456789aceghsAEKRZ"


def draft(char, seed=0):
    random = np.random.default_rng([seed, ord(char)])
    return drafted(char, references()[char], STYLE, random), random


def guide(char):
    own, _ = draft(char)
    return replace(own, lines=tuple(evenly(line, LENGTH) for line in own.lines))


def fallen_back(marks):
    return [np.array_equal(mark.ink, inked(*draft(char)).ink) for char, mark in zip(TEXT, marks, strict=True)]


def test_the_pen_writes_most_signs_itself_and_keeps_them_on_the_line():
    marks = penning.penned([draft(char) for char in TEXT])
    assert np.mean(fallen_back(marks)) < 0.35
    for char, mark in zip(TEXT, marks, strict=True):
        plain = inked(*draft(char))
        assert (mark.bottom, mark.top) == pytest.approx((plain.bottom, plain.top), abs=0.04), char


@pytest.mark.filterwarnings("ignore:invalid value")
@pytest.mark.parametrize("push", [3.0, float("nan")])
def test_a_pen_that_strays_falls_back_to_the_guide(monkeypatch, push):
    wild = penning.actor.__wrapped__()
    wild.layers[-1].bias.data[0] += push
    monkeypatch.setattr(penning, "actor", lambda: wild)
    assert all(fallen_back(penning.penned([draft(char) for char in TEXT])))


def test_the_seed_decides_the_take():
    one, again, other = (
        penning.takes([(guide("3"), 0.5, np.random.default_rng(seed))]) for seed in (0, 0, 1)
    )
    assert np.array_equal(one[0].lines, again[0].lines)
    assert np.abs(one[0].lines[0] - other[0].lines[0]).max() > 0.01


def test_the_pen_slows_for_a_corner():
    (take,) = penning.takes([(guide("V"), 0, np.random.default_rng(0))])
    (line,), (speeds,) = take.lines, take.speeds
    assert speeds[line.imag.argmin()] < min(speeds[12], speeds[37]) - 0.4


@pytest.mark.parametrize("pair", ["2Z", "Z2", "UV", "VU", "71", "17", "hn", "9g", "06", "l(", "uv", "SZ"])
def test_a_sign_that_looks_like_another_has_strayed_from_it(pair):
    take, wanted = map(guide, pair)
    moved = replace(take, lines=(take.lines[0] - take.lines[0].mean() + wanted.lines[0].mean(),))
    assert line_strays(moved, wanted)
    assert not line_strays(replace(wanted, lines=(wanted.lines[0] * 1.03,)), wanted)


def test_an_opened_counter_or_a_loose_stroke_has_strayed():
    random, ring, tee = np.random.default_rng(0), guide("o"), guide("T")
    opened = replace(ring, lines=(ring.lines[0][4:-4],))
    loose = replace(tee, lines=(tee.lines[0] + 0.1j, tee.lines[1]))
    for take, wanted in ((opened, ring), (loose, tee)):
        assert not same_build(inked(take, random), inked(wanted, random), wanted.pen)
        assert same_build(inked(wanted, random), inked(wanted, random), wanted.pen)
