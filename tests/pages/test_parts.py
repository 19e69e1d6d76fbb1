import cv2
import numpy as np
import pytest

from foundry.intake.ink import blobs, lift_enlarged
from foundry.intake.pages.boxed import clear_rules
from foundry.intake.pages.flatten import fit_warp
from foundry.intake.pages.labels import Context, _ranked, page_script
from foundry.intake.pages.layout import Layout, mapped
from foundry.intake.pages.phrases import to_copy
from foundry.intake.pages.recognise import Guess
from foundry.intake.pages.segment import Character
from foundry.intake.pages.transcript import expected
from foundry.intake.pages.writers import signature, strangers
from foundry.intake.single import read_single
from foundry.reference import BIG5_COMMON, bundled
from tests.pages.written import BLACK, BLUE, GREY, Paper, hand, lines_of


@pytest.mark.parametrize("seed", range(5))
def test_the_warp_levels_curled_lines_and_leads_back_to_the_photo(seed):
    rng = np.random.default_rng(seed)
    slope, fan, curl, turn = rng.uniform(-1, 1, 4) * (0.08, 0.004, 0.003, 3)
    x = np.linspace(-10, 10, 80)
    lines = [np.column_stack([x, y + (slope + fan * y) * x + curl * x**2]) for y in range(-12, 13, 2)]
    to_photo = 50 * np.array([[np.cos(turn), -np.sin(turn), 20], [np.sin(turn), np.cos(turn), 20]])
    warp = fit_warp(Layout(to_photo, lines, np.zeros((0, 2, 2)), False, False), 2000)
    for line in lines:
        flat = warp.to_flat(line)
        assert np.ptp(flat[:, 1]) < 0.03 * warp.scale
        assert np.abs(warp.to_photo(flat) - mapped(line, to_photo)).max() < 0.1


def test_the_text_is_followed_through_small_differences_and_in_any_order():
    text = "别的一页。\n我冒了严寒，回到相隔二千余里，别了二十余年的故乡去。时候既然是深冬"
    assert "".join(expected("时候既然见深冬", text)) == "时候既然是深冬"
    assert expected("回到相隔了二千余里", text)[:4] == list("回到相隔")
    assert expected("完全不同的话", text) == [""] * 6
    assert expected("我冒了", "") == [""] * 3 and expected("", text) == []


def test_the_text_decides_between_close_readings_and_not_against_a_clear_one():
    def label(chance):
        readings = {"鸣": chance, "呜": 1 - chance}
        return _ranked(Character(Guess(0, readings), None), readings, Context("", "", "呜"), set(readings))[
            0
        ][0]

    assert (label(0.8), label(0.9999)) == ("呜", "鸣")


def test_one_traditional_reading_does_not_make_a_page_traditional():
    assert "時" not in page_script("时候这个们说话時")
    assert {"時", "时"} <= page_script("时这个们说時這個們說")
    assert "时" not in page_script("時候這個")


def blurred_cross(width):
    """A cross of a pen `width` pixels wide, as a camera sees it, and the area of its ink."""
    ink = np.zeros((720, 720), np.uint8)
    for ends in (((100, 400), (620, 330)), ((340, 90), (390, 630))):
        cv2.line(ink, *ends, 200, 8 * width)
    small = cv2.resize(ink, (90, 90), interpolation=cv2.INTER_AREA).astype(np.float32)
    return cv2.GaussianBlur(small, (0, 0), 1.3), small.sum() / 200


@pytest.mark.parametrize("width", [4, 6, 9])
def test_a_blurred_pen_keeps_its_width(width):
    dark, area = blurred_cross(width)
    ink = lift_enlarged(dark.astype(np.uint8), np.ones(dark.shape, bool), (2, 2), 36, True).ink
    assert np.count_nonzero(ink >= 128) / 4 / area == pytest.approx(1, abs=0.04)


def test_what_shows_through_leaves_no_hairs():
    dark, _ = blurred_cross(4)
    own = cv2.dilate(np.uint8(dark > 100), np.ones((15, 15))) > 0
    ink = lift_enlarged(np.maximum(dark, 50).astype(np.uint8), own, (2, 2), 36, True).ink
    assert blobs(ink >= 128)[0] == 2


def test_phrases_bring_the_most_useful_missing_characters():
    useful = bundled().sheet_characters()
    phrases = to_copy(useful[:200], 15)
    new = "".join(phrase.new for phrase in phrases)
    assert len(phrases) == 15 and useful[200] in phrases[0].new
    assert len(set(new)) == len(new) > 25 and not set(new) & set(useful[:200])
    assert all(set(phrase.new) <= set(phrase.text) and len(phrase.text) <= 4 for phrase in phrases)
    assert set("".join(phrase.text for phrase in to_copy("", 10, "traditional"))) <= set(BIG5_COMMON)


def test_a_page_in_another_hand_is_named():
    def page(start, lean, rise, width, joined):
        rng, shape = np.random.default_rng(start), np.array([[width, -rise], [-lean, 1]])
        skeletons = {char: bundled().skeleton(char) @ shape for char in lines_of(1, 60, start)[0]}
        return signature(
            [(c, s + rng.normal(0, 0.02, (len(s), 1, 2)), 1 + len(s) // joined) for c, s in skeletons.items()]
        )

    mine, theirs = (0.0, 0.02, 1.0, 2), (0.15, 0.15, 0.8, 5)
    assert strangers([page(0, *theirs), page(60, *mine), (), page(120, *mine)]) == [True, False, False, False]
    assert strangers([page(0, *mine), page(60, *theirs)]) == [False, True]
    assert signature([("永", bundled().skeleton("永"), 2)]) == () and strangers([(), ()]) == [False, False]


def boxed(char, *rules):
    paper = Paper(200, 200).write(char, 100, 100, BLUE, size=76)
    for rule in rules:
        paper.draw(*rule)
    grey = cv2.GaussianBlur(np.uint8(220 * paper.light.mean(2)), (0, 0), 0.7)
    return read_single(char, grey[48:152, 48:152]).ink >= 128


@pytest.mark.parametrize("char", "国是年")
@pytest.mark.parametrize(
    "rules",
    [
        [([(0, 122), (200, 130)], GREY, 1)],
        [([(0, 128), (200, 124)], BLACK, 1, True)],
        [([(0, 70), (200, 70)], GREY, 1), ([(126, 0), (122, 200)], GREY, 1)],
    ],
    ids=["ruled", "dotted", "squared"],
)
def test_a_boxed_character_loses_the_rules_and_keeps_its_strokes(char, rules):
    clean, ruled = boxed(char), boxed(char, *rules)
    near_clean, near_ruled = (cv2.dilate(np.uint8(ink), np.ones((5, 5))) for ink in (clean, ruled))
    assert near_clean[ruled].mean() > 0.985 and near_ruled[clean].mean() > 0.985


@pytest.mark.parametrize("char", "一十三上中")
def test_a_stroke_from_edge_to_edge_of_a_tight_crop_is_no_rule(char):
    x, y, width, height = cv2.boundingRect(np.uint8(hand()[char] >= 128))
    crop = hand()[char][y - 20 : y + height + 20, x : x + width]
    dark = crop.copy()
    clear_rules(dark)
    assert np.array_equal(dark, crop)
