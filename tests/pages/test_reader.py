from functools import cache

import cv2
import numpy as np
import pytest

from foundry.intake.pages.reader import read_page
from foundry.intake.problems import Refusal
from foundry.intake.reading import read_file
from tests.pages.written import BLACK, BLUE, GREEN, GREY, RED, Paper, hand, jpeg, lines_of

LINES = lines_of(3, 7)
WRITTEN = "".join(LINES)


def small():
    return Paper(780, 500)


def sure(page):
    return [sample for sample in page.samples if sample.doubt is None]


def taken(page):
    return {sample.char for sample in sure(page)}


def spread(ink):
    return np.sqrt(np.argwhere(ink >= 128).var(0).sum())


def is_own_ink(sample):
    """Whether nearly all of it lies on the character that was written, and the other way round."""
    found, truth = ((ink >= 128).astype(np.float32) for ink in (sample.ink, hand()[sample.char]))
    scale = spread(sample.ink) / spread(hand()[sample.char])
    shift = np.argwhere(found).mean(0)[::-1] - scale * np.argwhere(truth).mean(0)[::-1]
    soft = (cv2.GaussianBlur(ink, (0, 0), 3) for ink in (truth, found))
    move = np.float32(np.column_stack([np.eye(2) * scale, shift]))
    move = cv2.findTransformECC(*soft, move, cv2.MOTION_AFFINE, (3, 10, 1e-3))[1]
    laid = cv2.warpAffine(found, move, found.shape, flags=cv2.WARP_INVERSE_MAP) > 0.5
    near_laid, near_truth = (cv2.dilate(np.uint8(ink), np.ones((7, 7))) for ink in (laid, truth))
    upright = abs(np.arctan2(move[1, 0], move[0, 0])) < 0.12
    return upright and near_laid[truth > 0].mean() > 0.97 and near_truth[laid].mean() > 0.97


def assert_read(page, written=WRITTEN, share=0.85):
    assert taken(page) <= set(written)
    assert len(taken(page)) >= share * len(set(written))
    assert [sample.char for sample in sure(page) if not is_own_ink(sample)] == []


@cache
def plain():
    paper = small().rows(LINES)
    return paper, paper.photo()


@cache
def plain_page():
    return read_page(plain()[1])


def test_plain_paper_gives_its_characters_in_order():
    page = plain_page()
    assert_read(page)
    assert [s.char for s in sure(page)] == [char for char in WRITTEN if char in taken(page)]
    assert {s.source for s in page.samples} == {"page"} and all(0 < s.score <= 1 for s in page.samples)
    assert page.seen == len(WRITTEN)


@pytest.mark.parametrize(
    "paper",
    [
        lambda: small().ruled(GREY).rows(LINES),
        lambda: small().ruled(BLACK, dotted=True).rows(LINES),
        lambda: small().ruled(RED).rows(LINES, colour=(110, 110, 115)),
        lambda: small().squared(GREEN).rows(LINES, colour=BLUE),
        lambda: small().ruled(GREY).rows(LINES, colour=RED),
    ],
    ids=["ruled", "dotted", "pencil on red rules", "squared", "red pen"],
)
def test_rules_go_and_the_strokes_across_them_stay(paper):
    assert_read(read_page(paper().photo()))


@pytest.mark.parametrize("turns", [1, 2])
def test_a_turned_photo_is_read_and_its_places_are_where_the_characters_are(turns):
    paper, photo = plain()
    page = read_page(np.ascontiguousarray(np.rot90(photo, turns)))
    assert_read(page)
    places = {
        char: cv2.perspectiveTransform(np.float32([[at]]), paper.view)[0, 0] for char, *at in paper.places
    }
    for sample, quad in zip(page.samples, page.places, strict=True):
        corners = np.array(quad)
        for _ in range(turns):
            corners = np.column_stack([1 - corners[:, 1], corners[:, 0]])
        corners *= photo.shape[1::-1]
        assert np.abs(corners.mean(0) - places[sample.char]).max() < 18
        assert (corners[0] < corners[2]).all() and corners[0, 0] < corners[1, 0]


def test_columns_are_read():
    paper = Paper(500, 780)
    for at, line in enumerate(LINES):
        paper.write(line, 370 - 115 * at, 120, step=(0, 1.25))
    assert_read(read_page(paper.photo()))


def test_chalk_on_a_board_is_read():
    assert_read(read_page(255 - np.uint8(230 * plain()[0].light)))


def test_a_nearer_photo_gives_the_same_sizes():
    near = read_page(cv2.resize(plain()[1], None, fx=1.7, fy=1.7, interpolation=cv2.INTER_CUBIC))
    sizes = {sample.char: spread(sample.ink) for sample in sure(plain_page())}
    ratios = [spread(sample.ink) / sizes[sample.char] for sample in sure(near) if sample.char in sizes]
    assert len(ratios) > 15 and np.abs(np.log(ratios)).max() < 0.04


def test_a_character_written_small_stays_small():
    paper = small().rows(LINES[:2]).write(LINES[2][:3], 120, 360).write(LINES[2][3], 375, 360, size=52)
    page = read_page(paper.write(LINES[2][4:], 460, 360).photo())
    sizes = {s.char: spread(s.ink) / spread(hand()[s.char]) for s in sure(page)}
    assert sizes[LINES[2][3]] < 0.85 * np.median(list(sizes.values()))


def test_print_is_left_out():
    heading, label = lines_of(2, 7, start=100)
    paper = Paper(780, 620).print(heading, 130, 110, size=62).print(label[:4], 110, 500, size=62)
    for at, line in enumerate(LINES[:2]):
        paper.write(line, 120, 240 + 125 * at)
    assert_read(read_page(paper.photo()), "".join(LINES[:2]))


def test_what_is_struck_out_is_left_out():
    paper = small().rows(LINES).draw([(80, 248), (330, 243), (600, 247)], BLACK, 4)
    paper.draw([(180, 100), (235, 160)], BLACK, 4).draw([(235, 100), (180, 160)], BLACK, 4)
    paper.draw([(265 + 55 * (at % 2), 335 + 8 * at) for at in range(8)], BLACK, 4)
    paper.draw([(435, 165), (495, 95)], BLACK, 4)
    kept = set(WRITTEN) - {LINES[0][4], *LINES[1][:6], LINES[0][1], LINES[2][2]}
    assert_read(read_page(paper.photo()), kept, 0.75)


def test_a_teachers_red_marks_are_no_part_of_the_writing():
    paper = small().rows(LINES).draw([(150, 230), (260, 350), (620, 110)], RED, 4)
    assert_read(read_page(paper.photo()), share=0.8)


def test_repeats_are_variants_and_signs_are_taken():
    paper = small().write("我们的人，他们的", 90, 130, step=(1.1, 0)).write("是我们的国。", 90, 245)
    page = read_page(paper.write("2034", 90, 360, step=(0.75, 0)).write("年的", 320, 360).photo())
    chars = [sample.char for sample in sure(page)]
    assert chars.count("的") >= 3 and {"，", "。"} <= set(chars) and len(set(chars) & set("2034")) >= 3
    comma = next(sample for sample in sure(page) if sample.char == "，")
    assert np.argwhere(comma.ink >= 128)[:, 0].mean() > 150


def test_a_lookalike_is_sure_only_in_a_word():
    paper = small().write("我们自己的国家", 90, 130).write("他们是己年的人", 90, 245)
    page = read_page(paper.photo())
    heights = [
        quad[0][1]
        for s, quad in zip(page.samples, page.places, strict=True)
        if s.char in "己已" and not s.doubt
    ]
    assert len(heights) == 1 and heights[0] < 0.3


def test_a_small_page_named_after_a_character_is_still_a_page():
    (reading,) = read_file(
        "信.jpg", jpeg(cv2.resize(plain()[1], None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA))
    )
    assert len(reading.samples) > 10


def test_a_wrong_text_changes_no_label():
    text = WRITTEN[:3] + "龙" + WRITTEN[4:10] + "多了几个" + WRITTEN[10:15] + "书" + WRITTEN[16:]
    assert_read(read_page(plain()[1], text))


def test_a_page_named_like_a_digit_is_still_a_page():
    (reading,) = read_file("1.jpg", jpeg(plain()[1]))
    assert reading.free and len(reading.samples) >= 18


def printed():
    paper = small()
    for at, line in enumerate(lines_of(4, 10)):
        paper.print(line, 100, 110 + 90 * at, size=52)
    return paper.photo()


@pytest.mark.parametrize(
    ("code", "picture"),
    [
        ("no_handwriting", lambda: small().ruled(GREY).photo()),
        ("no_handwriting", lambda: np.random.default_rng(0).integers(0, 255, (300, 400, 3), np.uint8)),
        ("no_handwriting", lambda: np.zeros((1, 900, 3), np.uint8)),
        ("only_print", printed),
        ("too_small", lambda: cv2.resize(plain()[1], None, fx=0.17, fy=0.17, interpolation=cv2.INTER_AREA)),
    ],
)
def test_a_picture_that_gives_nothing_says_why(code, picture):
    with pytest.raises(Refusal) as refused:
        read_page(picture())
    assert refused.value.code == code
