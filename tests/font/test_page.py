"""What makes a page look written: close spacing, forms that take turns, and slant and tidy."""

from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np
import pytest

from foundry.core.glyph import Glyph
from foundry.core.options import Options
from foundry.core.sample import SIDE
from foundry.font.finish import OVERHANG, finish_hanzi
from foundry.font.fit import fit_to_em
from foundry.font.metrics import ASCENT, DESCENT, UNITS
from foundry.font.shapes import decode
from foundry.font.trace import trace
from foundry.reference import bundled
from tests.font.kit import PEN, built, font_of, glyph, inks, path_of, rendered, shaped

COMMON = bundled().by_frequency()[:150]
WORD = dict.fromkeys(("kern", "dist", "calt"), False)  # the features that Word leaves off


def moved(plain, across=1.0, up=1.0, tilt=0.0):
    """Scaled about the middle, and with its level strokes climbing by `tilt`."""
    linear = np.array([[across, 0], [-tilt * across, up]])
    move = np.column_stack([linear, (np.eye(2) - linear) @ [SIDE / 2, SIDE / 2]])
    return Glyph.of(plain.char, cv2.warpAffine(plain.ink * np.uint8(255), move, (SIDE, SIDE)) > 127)


def finished(outlines, **choices):
    options = Options(**choices)
    return finish_hanzi(outlines, fit_to_em(outlines, PEN, options, bundled()), options, bundled())


@pytest.fixture(scope="module")
def narrow():
    """A hand of tall characters, which stand furthest apart on a grid."""
    return trace([moved(glyph(char), across=0.85) for char in COMMON])


@pytest.fixture(scope="module")
def ttf(narrow):
    return built(narrow).ttf


@pytest.fixture(scope="module")
def text():
    random, shares = np.random.default_rng(0), np.array([bundled().frequency(char) for char in COMMON])
    return "".join(random.choice(list(COMMON), 1500, p=shares / shares.sum()))


def gaps(ttf, text, **features):
    boxes = inks(ttf, text, **features)
    return (boxes[1:, 0] - boxes[:-1, 2]) / np.median((boxes[:, 2:] - boxes[:, :2]).max(axis=1))


def test_hanzi_stand_as_close_as_on_a_written_page(ttf, text):
    kerned, plain = gaps(ttf, text), gaps(ttf, text, **WORD)
    assert 0.08 < np.median(kerned) < 0.2
    assert kerned.min() > -0.03
    assert np.median(plain) < 0.33


def test_hanzi_close_up_once_with_kerning_or_without_as_libreoffice_sets_them(ttf, text):
    advances = shaped(ttf, text)[1]
    assert shaped(ttf, text, kern=False)[1] == advances == shaped(ttf, text, dist=False)[1]


def test_a_line_wanders_slowly_and_keeps_near_its_place(ttf, text):
    moves = inks(ttf, text) - inks(ttf, text, dist=False)
    for axis, memory in ((0, 0.6), (1, 0.8)):
        series = moves[:, axis]
        assert 30 < series.std() < 90
        assert abs(series.mean()) < 30
        assert np.corrcoef(series[1:], series[:-1])[0, 1] > memory
    assert not (inks(ttf, text[:20] + "——") - inks(ttf, text[:20] + "——", dist=False))[-2:].any()


def test_without_features_hanzi_stand_off_their_grid_and_punctuation_takes_less_than_an_em(ttf, narrow):
    boxes = inks(ttf, COMMON, **WORD) - np.arange(len(COMMON))[:, None] * [UNITS, 0, UNITS, 0]
    assert ((boxes[:, :2] + boxes[:, 2:]).std(axis=0) / 2 > 20).all()
    assert max(shaped(ttf, "，。：（）“”", **WORD)[1]) < 0.75 * UNITS
    tidy = np.array([each.outline.box for each in finished(narrow, tidy=1, variants=1)])
    assert ((tidy[:, :2] + tidy[:, 2:]).std(axis=0) / 2 < 15).all()


def test_a_stop_follows_closely_and_the_pause_comes_after_its_quote(ttf):
    before, stop, quote, after = inks(ttf, "我。”他", dist=False)
    assert 0 < stop[0] - before[2] < 200
    assert 0 < quote[0] - stop[2] < after[0] - quote[2] < 320
    assert shaped(ttf, "——……　")[1] == [UNITS] * 5


def test_even_spacing_keeps_the_grid(narrow):
    ttf, words = built(narrow[:9], spacing="even").ttf, f"（{COMMON[:9] * 2}，。）"
    assert set(shaped(ttf, words)[1]) == {UNITS}
    assert (inks(ttf, words) == inks(ttf, words, kern=False, dist=False)).all()


@pytest.mark.parametrize("direction", ["ltr", "ttb"])
def test_a_character_seldom_returns_in_its_last_form_however_far_back_that_was(ttf, text, direction):
    text = "，".join(text[at : at + 14] for at in range(0, len(text), 14))
    numbers = shaped(ttf, text, direction)[0]

    def repeats(chars):
        places = ([at for at, char in enumerate(text) if char == one] for one in chars)
        return np.mean([numbers[a] == numbers[b] for own in places for a, b in pairwise(own) if b - a > 12])

    assert repeats(COMMON) < 0.3
    assert repeats("，") < 0.3


@pytest.mark.parametrize("direction", ["ltr", "ttb"])
@pytest.mark.parametrize("words", ["我我我我", "0000", "他的他是他们中国他", "我。的。了。是。"])
def test_a_character_that_returns_soon_takes_another_form(ttf, words, direction):
    numbers = shaped(ttf, words, direction)[0]
    assert len(set(numbers)) == len(words)


def test_variants_sets_how_many_forms_there_are(narrow, font):
    assert len(set(shaped(built(narrow[:3], variants=1).ttf, COMMON[0] * 9 + "0" * 9)[0])) == 2
    assert len(set(shaped(font.ttf, "谢" * 9)[0])) == 6


def test_every_given_form_is_kept_and_the_rest_are_slight_changes_of_them():
    given = trace([glyph("的"), glyph("的", 1, like="十"), glyph("鼢"), glyph("鼢", 1), glyph("鼬")])
    glyphs = finished(given)
    assert [sum(each.outline.char == char for each in glyphs) for char in "的鼢鼬"] == [8, 2, 1]
    forms = [decode([each.outline.record]).points for each in glyphs if each.outline.char == "的"]
    for form, points in enumerate(forms[2:]):
        change = points - forms[form % 2]
        assert 8 < np.abs(change - change.mean()).mean() < 70


def test_a_glyph_and_its_forms_do_not_depend_on_the_other_glyphs(narrow):
    options = Options(tidy=0.5, slant=5)
    fit = fit_to_em(narrow, PEN, options, bundled())
    alone = finish_hanzi(narrow[7:8], fit, options, bundled())
    assert alone == [
        each for each in finish_hanzi(narrow, fit, options, bundled()) if each.outline.char == narrow[7].char
    ]
    assert finish_hanzi(narrow[7:8], fit, replace(options, seed=1), bundled())[1:] != alone[1:]


def test_a_hanzi_that_was_written_too_large_keeps_to_its_line():
    for each in finished(trace([glyph("国", extent=250)])):
        left, bottom, right, top = each.outline.box
        assert -OVERHANG <= left < right <= UNITS + OVERHANG
        assert DESCENT <= bottom < top <= ASCENT


def test_slant_leans_hanzi_and_signs_alike():
    upright, leaning = (font_of([glyph("丨")], slant=slant).ttf for slant in (0, 15))
    for char in "丨|":
        before, after = (
            np.polyfit(*np.nonzero(rendered(ttf, char) > 0.5), 1)[0] for ttf in (upright, leaning)
        )
        assert before - after == pytest.approx(np.tan(np.radians(15)), abs=0.01)


def test_tidy_evens_sizes_and_tilt_and_keeps_the_pen(narrow):
    changes = ((0.88, 0.88, -0.07), (1, 1, 0), (1.1, 1.1, 0.07))
    uneven = [
        replace(trace([moved(glyph("王", extent=150), *change)])[0], char=char)
        for char, change in zip("鼢鼬鼯", changes, strict=True)
    ]

    def measures(tidy):
        rows = []
        for each in finished(narrow + uneven, tidy=tidy):
            if each.outline.char in "鼢鼬鼯":
                shapes, (left, _, right, _) = decode([each.outline.record]), each.outline.box
                along = shapes.tangents()
                level = along[np.abs(along.imag) < 0.4 * np.abs(along.real)]
                pen = 2 * path_of(each.outline).area / np.abs(along).sum()
                rows.append((right - left, np.angle((level * np.sign(level.real)).sum()), pen))
        return np.array(rows)

    loose, tidy = measures(0), measures(1)
    assert (np.ptp(tidy[:, :2], axis=0) < 0.5 * np.ptp(loose[:, :2], axis=0)).all()
    assert tidy[:, 2] == pytest.approx(loose[:, 2], rel=0.05)
