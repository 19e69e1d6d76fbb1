import string
from dataclasses import replace

import cv2
import numpy as np
import pytest

from foundry.core.cache import Cache
from foundry.core.glyph import EM, Pen
from foundry.core.options import Options
from foundry.core.sample import SIDE, Sample
from foundry.signs import cached
from foundry.signs.bitmap import PIXELS
from foundry.signs.make import MOST_SAMPLES, make_signs
from foundry.signs.spacing import kerning

PEN = Pen(width=9, slant=0)


def written(char, *lines, rings=(), width=8):
    """A sample of straight lines and of rings, each (x, y, radius), in pixels."""
    ink = np.zeros((SIDE, SIDE), np.uint8)
    cv2.polylines(ink, [np.array(line) for line in lines], False, 255, width)
    for x, y, radius in rings:
        cv2.circle(ink, (x, y), radius, 255, width)
    return Sample(char, ink)


def main_signs(samples=(), pen=PEN, **options):
    made = make_signs(samples, pen, Options(**options))
    return {sign.char: sign for sign in made if sign.role == "text" and not sign.form}


def blots(bitmap):
    return cv2.connectedComponents(bitmap.ink.astype(np.uint8))[0] - 1


def counters(bitmap):
    return (
        cv2.connectedComponents(np.pad(~bitmap.ink, 1, constant_values=1).astype(np.uint8), connectivity=4)[0]
        - 2
    )


def stem(bitmap):
    """The width of a single upright stroke, in glyph pixels."""
    return np.median(bitmap.ink.sum(axis=1)) * EM / PIXELS


@pytest.fixture(scope="module")
def drawn():
    return main_signs()


@pytest.fixture(scope="module")
def own():
    """Signs written large and anywhere in the box, some in shapes that no reference has."""
    return main_signs(
        [
            written("，", [(140, 90), (135, 130), (110, 165)]),
            written("。", rings=[(70, 60, 40)]),
            written("p", [(100, 70), (100, 190)], rings=[(130, 100, 30)]),
            written("o", rings=[(128, 190, 45)]),
            written("a", [(90, 90), (160, 90), (160, 160), (90, 160), (90, 90)], [(90, 125), (160, 125)]),
            written("l", [(128, 30), (128, 230)]),
            written("i", [(128, 110), (128, 180)], rings=[(128, 70, 3)]),
            written("（", [(150, 50), (110, 128), (150, 206)], rings=[(165, 128, 14)]),
            written("7", [(90, 70), (160, 70), (120, 190)], rings=[(70, 170, 14)]),
            written("’", [(130, 110), (120, 150)]),
            written("の", rings=[(100, 100, 70)]),
            written("√", [(60, 130), (100, 190), (200, 50)], rings=[(90, 80, 22)]),
            written("x"),
        ]
    )


def test_ordinary_text_is_covered(drawn):
    rows = (bytes([0xA0 + row, cell]) for row in (1, 2, 3, 6, 8) for cell in range(0xA1, 0xFF))
    wanted = (
        "".join(pair.decode("gb2312", "ignore") for pair in rows) + string.printable + "·—〇€é₀⁺ⁿ½⊆∀⇒∂⇌☐☑✓✗♥"
    )
    assert set("".join(wanted.split())) <= drawn.keys()


def test_drawn_signs_take_the_hands_pen_and_slant():
    upright, leaning = main_signs(pen=Pen(6, 0)), main_signs(pen=Pen(12, 0.25))
    assert stem(upright["|"].bitmap) == pytest.approx(6, rel=0.25)
    assert stem(leaning["|"].bitmap) == pytest.approx(12, rel=0.25)
    lean = (leaning["|"].bitmap.width - upright["|"].bitmap.width) / upright["|"].bitmap.height
    assert lean == pytest.approx(0.25, abs=0.08)


def test_the_seed_decides_the_accidents(drawn):
    assert np.array_equal(main_signs()["a"].bitmap.ink, drawn["a"].bitmap.ink)
    assert not np.array_equal(main_signs(seed=1)["a"].bitmap.ink, drawn["a"].bitmap.ink)


def test_weight_reaches_signs_and_leaves_their_counters_open():
    usual, bold = (main_signs(pen=Pen(14, 0), weight=weight) for weight in (1, 1.5))
    assert stem(bold["|"].bitmap) / stem(usual["|"].bitmap) == pytest.approx(1.5, abs=0.1)
    assert all(
        counters(bold[char].bitmap) >= count for char, count in {"e": 1, "8": 2, "。": 1, "%": 2}.items()
    )


def test_a_written_sign_goes_to_the_height_of_its_kind(own):
    comma, stop, p, o, ell, quote = (own[char].bitmap for char in "，。pol’")
    assert comma.bottom < 0 < comma.top < 0.25 and comma.right < 0.5
    assert -0.06 < stop.bottom < stop.top < 0.3 and stop.right < 0.5 and counters(stop) == 1
    assert p.bottom < -0.12 and p.top == pytest.approx(o.top, abs=0.07)
    assert (o.bottom, ell.bottom) == pytest.approx((-0.02, -0.02), abs=0.03)
    assert 0.55 < o.height / ell.height < 0.75
    assert quote.bottom > 0.35


def test_a_sign_that_is_made_smaller_keeps_the_pen(own):
    written_height = (200 + 8) / EM  # the line and its round ends
    assert own["l"].bitmap.height < 0.8 * written_height
    assert stem(own["l"].bitmap) == pytest.approx(PEN.width, abs=1)


def test_unwritten_signs_come_from_written_relatives(own, drawn):
    for char, count in {"ａ": 2, "ā": 2, "ɑ": 2, "）": 1, "(": 1, ")": 1, "７": 1, "⒎": 1}.items():
        assert counters(own[char].bitmap) == count > counters(drawn[char].bitmap), char
    assert own["）"].bitmap.right < 0.5 < own["（"].bitmap.left
    assert own["O"].bitmap.height > 1.3 * own["o"].bitmap.height


def test_a_tone_mark_replaces_the_dot_of_an_i(own, drawn):
    for signs in (own, drawn):
        assert [blots(signs[char].bitmap) for char in "iīǐǚ"] == [2, 2, 2, 4]


def test_a_blank_sample_counts_as_unwritten(own):
    assert own["x"].bitmap.height > 0.3


def test_a_sign_without_a_reference_goes_in_as_written(own):
    bitmap = own["の"].bitmap
    assert (own["の"].advance, bitmap.x, bitmap.y, bitmap.width) == pytest.approx(
        (1, 0.5, 0.38, 149 / EM), abs=0.02
    )


def test_each_sample_of_a_sign_is_a_form_up_to_a_limit():
    ones = [
        written("1", [(128, 70), (128, 190)]),
        written("1", [(128, 70), (128, 190)], rings=[(90, 90, 14)]),
    ]
    commas = [written("，", [(140, 90), (110, 120 + at)]) for at in range(30)]
    signs = make_signs([*ones, *commas, written("k", [(128, 70), (128, 190)])], PEN, Options(variants=3))
    assert [blots(sign.bitmap) for sign in signs if sign.char == "1"] == [1, 2]
    forms = {
        char: {s.bitmap.ink.tobytes() for s in signs if s.char == char and s.role == "text"}
        for char in "2lAk"
    }
    assert [len(each) for each in forms.values()] == [3, 3, 1, 1]
    assert sum(sign.char == "，" and sign.role == "text" for sign in signs) == MOST_SAMPLES


def test_scripts_and_fractions_are_the_users_own_digits_written_small(own, drawn):
    seven, above, below, eighths = (own[char].bitmap for char in "7⁷₇⅞")
    assert [blots(each) for each in (seven, above, below, eighths)] == [2, 2, 2, 4]
    assert blots(drawn["⅞"].bitmap) == 3
    assert above.height == below.height < 0.7 * seven.height
    assert below.bottom < -0.1 and below.top < above.bottom and above.top > seven.top
    assert -0.24 < eighths.bottom < 0 and eighths.top < 0.9
    assert own["⁻"].bitmap.width < 0.8 * own["−"].bitmap.width


def test_a_ticked_box_holds_the_users_own_tick(own, drawn):
    assert (counters(own["☑"].bitmap), counters(drawn["☑"].bitmap)) == (2, 1)


def test_traditional_stops_stand_in_the_middle_in_lines_and_columns():
    signs = [
        sign for sign in make_signs([], PEN, Options(script="traditional")) if sign.char in "，。、：？﹐"
    ]
    assert {sign.role for sign in signs} == {"text"}
    assert np.allclose([(sign.bitmap.x, sign.bitmap.y) for sign in signs], (0.5, 0.38))


def test_kerned_letters_do_not_touch():
    signs = [sign for char, sign in main_signs(pen=Pen(12, 0.2)).items() if char in "AVTLfjryo.,'("]
    kerned = kerning(signs)
    pairs = kerned.pairs
    assert kerned.classes == [[(sign.char, "text")] for sign in signs]
    assert min(pairs.values()) < -0.05

    def pixels(bitmap, shift):
        rows, columns = np.nonzero(bitmap.ink)
        return (rows - round(bitmap.top * PIXELS)) * 10_000 + columns + round((bitmap.left + shift) * PIXELS)

    for a, first in enumerate(signs):
        for b, second in enumerate(signs):
            shift = first.advance + pairs.get((a, b), 0)
            assert not np.isin(pixels(first.bitmap, 0), pixels(second.bitmap, shift)).any(), (
                first.char + second.char
            )


@pytest.mark.parametrize(("seed", "width", "weight"), [(0, 2, 0.7), (1, 8, 1), (2, 24, 1.5)])
def test_any_scribbles_give_signs_of_a_usable_size(seed, width, weight):
    rng = np.random.default_rng(seed)
    samples = [
        written(
            char, rng.integers(SIDE, size=(rng.integers(2, 5), 2)).tolist(), width=int(rng.integers(1, 41))
        )
        for char in "aiIHX017.,-_—（(“○°ǚ①㈠Ａ￥жの€한😀"
    ]
    samples.append(written("…", [(120, 0), (160, 255)], width=3))
    for sign in make_signs(samples, Pen(width, 0.1), Options(weight=weight)):
        assert sign.bitmap.ink.any(), sign.char
        assert max(sign.bitmap.width, sign.bitmap.height) < 1.5, sign.char
        assert 0.05 < sign.advance < 1.5, sign.char


def test_a_rebuild_has_the_same_signs_without_making_them_again(tmp_path, monkeypatch):
    def plain(signs):
        return [
            (replace(s, bitmap=None), s.bitmap.left, s.bitmap.bottom, s.bitmap.ink.tobytes()) for s in signs
        ]

    samples, cache = [written("1", [(128, 70), (128, 190)])], Cache(tmp_path, lambda: "test")
    first = cached.cached_signs(samples, PEN, Options(), cache)
    monkeypatch.setattr(cached, "make_signs", lambda *_: first[:1])
    assert plain(cached.cached_signs(samples, PEN, Options(name="other"), cache)) == plain(first)
    assert len(cached.cached_signs([], PEN, Options(), cache)) == 1
