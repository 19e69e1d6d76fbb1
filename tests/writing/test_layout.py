from itertools import pairwise

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foundry.core.errors import InputError
from foundry.writing.breaking import NO_END, NO_START
from foundry.writing.drift import Variation, drift
from foundry.writing.options import MAX_PAGES, WritingOptions
from foundry.writing.outlines import from_contours
from foundry.writing.typeface import Typeface
from tests.writing.kit import EMPTY, HANZI, MARKS, PROSE, font, inks, lines, typeface, written

PAPERS = ["plain", "ruled", "letter", "squared"]


def centre(points):
    return complex(points.real.min() + points.real.max(), points.imag.min() + points.imag.max()) / 2


@pytest.mark.parametrize("vertical", [False, True])
@pytest.mark.parametrize("paper", PAPERS)
def test_no_line_starts_with_a_stop_or_ends_with_an_opening_mark(paper, vertical):
    text = "".join(PROSE + HANZI[:shift] + " word 2024" for shift in range(20))
    set_lines = lines(written(text, paper=paper, vertical=vertical))
    assert "".join(set_lines) == text and len(set_lines) > 20
    assert not [line for line in set_lines if line[0] in NO_START + " " or line[-1] in NO_END]
    assert sum(line.count("word") + line.count("2024") for line in set_lines) == 40


@settings(max_examples=40, derandomize=True, deadline=None)
@given(
    st.lists(st.tuples(st.sampled_from(HANZI[:3] + MARKS + "a1 　\n\t龘"), st.sampled_from([1, 1, 2, 40]))),
    st.sampled_from(PAPERS),
    st.booleans(),
    st.sampled_from([3, 8, 30]),
    st.sampled_from([0, 1]),
)
def test_any_text_is_written_whole_and_stays_on_the_page(runs, paper, vertical, size, neatness):
    text = "".join(char * count for char, count in runs) + "的"
    document = written(text, paper=paper, vertical=vertical, size=size, neatness=neatness)
    assert "".join("".join(lines(document)).split()) == "".join(text.split())
    for page in range(len(document.pages)):
        points = document.ink(page).points
        assert ((points.real > 0) & (points.real < 210) & (points.imag > 0) & (points.imag < 297)).all()


def test_hanzi_are_as_large_as_asked_and_as_close_as_on_a_real_page():
    boxes = [(p.real.min(), p.real.max(), np.ptp(p.imag)) for _, p in inks(written(HANZI * 10, size=8))]
    assert np.median([max(right - left, height) for left, right, height in boxes]) == pytest.approx(8, 0.06)
    gaps = np.array([after[0] - before[1] for before, after in pairwise(boxes) if after[0] > before[0]]) / 8
    assert 0.08 < np.median(gaps) < 0.2 and gaps.min() > -0.1


def test_appearances_differ_by_more_than_size_and_slant():
    first, *others = (points for _, points in inks(written("国" * 30, size=10)))
    basis = np.column_stack([first.real, first.imag, np.ones(len(first))])
    rests = [np.abs(points - basis @ np.linalg.lstsq(basis, points)[0]).mean() / 10 for points in others]
    assert min(rests) > 0.015 and max(rests) < 0.07


def test_a_fonts_forms_take_turns_whatever_its_own_rule():
    assert len(typeface().alternates("的")) == 1
    sizes = [len(points) for token, points in inks(written("他的" * 10)) if token == "的"]
    assert all(before != after for before, after in pairwise(sizes))


def test_drift_is_slow_and_neatness_lessens_it():
    varied = drift(5000, 0.5, 1, Variation())
    for series in varied:
        near, far = (np.corrcoef(series[lag:], series[:-lag])[0, 1] for lag in (1, 500))
        assert near > 0.3 and abs(far) < 0.15

    def wobble(neatness):
        return np.std([line.places.imag - line.places.imag.mean() for line in page(neatness)][1])

    def page(neatness):
        return written("国" * 100, neatness=neatness).pages[0]

    assert wobble(0) > 3 * wobble(1) > 0


def test_a_seed_repeats_and_typing_on_changes_nothing_above():
    short, longer = (written(PROSE + more).ink(0).points for more in ("", "\n" + PROSE))
    np.testing.assert_allclose(short, longer[: len(short)])
    other = written(PROSE, seed=1).ink(0).points
    assert other[0] != short[0]


def test_squares_hold_one_character_each_after_an_indent_of_two():
    document = written(HANZI[:18] + "。他说：“来。”去", paper="squared")
    first, second = document.paper.lines[:2]
    side = first.length / 20
    squares = [(centre(points).real - first.path[0].real) / side for _, points in inks(document)]
    assert [int(square) for square in squares] == [*range(2, 21), 0, 1, 2, 2, 3, 4, 4, 5]
    assert abs(centre(inks(document)[-1][1]).imag - second.path[0].imag) < side / 5


def test_columns_run_down_and_from_the_right_with_brackets_turned():
    found = inks(written("国（地）\n天", vertical=True))
    top, bracket, below, _, next_column = (points for _, points in found)
    assert centre(below).imag > centre(top).imag + 6 and abs(centre(below).real - centre(top).real) < 2
    assert centre(top).real > 175 and centre(next_column).real < centre(top).real - 8
    assert np.ptp(bracket.real) > 2 * np.ptp(bracket.imag)


def test_titles_signatures_and_page_breaks_keep_their_places():
    document = written(f"我的家\n{PROSE}\n{' ' * 200}我和你\f天")
    title, *_, signature = document.pages[0]
    assert title.places.real.mean() == pytest.approx(105, abs=4)
    assert lines(document)[-2:] == ["我和你", "天"] and signature.places.real.min() > 155
    assert len(document.pages) == 2


def test_what_the_font_lacks_is_named_and_leaves_its_room():
    document = written(f"我龘我{EMPTY}我 aZb\u200b我龘")
    assert document.missing == f"龘{EMPTY}Z"
    (_, first), (_, second), *_ = inks(document)
    assert second.real.min() - first.real.max() > 6


def test_pasted_spaces_and_apostrophes_are_set_as_typed_ones():
    typed = "don't stop, " * 30
    pasted = written(typed.replace("'", "’").replace(" ", "\u00a0"))
    np.testing.assert_allclose(pasted.ink(0).points, written(typed).ink(0).points)


def test_a_sign_is_written_in_its_other_width_if_only_that_is_there():
    document = written("我ａ我")
    assert document.missing == "" and len(inks(document)) == 3


@pytest.mark.parametrize(
    ("text", "code"),
    [("龘龘", "nothing_to_write"), ("我\f" * (MAX_PAGES + 1), "text_too_long")],
    ids=["none", "long"],
)
def test_a_text_that_cannot_be_written_is_refused(text, code):
    with pytest.raises(InputError) as caught:
        written(text)
    assert caught.value.code == code


@pytest.mark.parametrize("options", [{"size": 2}, {"size": float("nan")}, {"neatness": 2}, {"ink": "inky"}])
def test_a_bad_option_is_named(options):
    with pytest.raises(InputError, match=f"for {next(iter(options))}"):
        WritingOptions(**options)


@pytest.mark.parametrize("data", [b"", b"not a font", b"wOF2 damaged", font()[:300]], ids=len)
def test_what_is_not_a_font_is_refused(data):
    with pytest.raises(InputError, match=r"my\.ttf is not a font"):
        Typeface(data, "my.ttf")


def test_a_hole_moves_with_its_contour_and_bolder_is_outwards():
    outline = typeface().word("ab").outline
    assert len(outline.lengths) == 4 and not outline.joints.patch.any()
    assert outline.bolder(0.02).pen == pytest.approx(outline.pen + 0.02, abs=0.003)


@pytest.mark.parametrize("seed", range(10))
def test_saving_curves_keeps_an_outline_in_its_place(seed):
    """On a wavy ring of quadratic curves, as TrueType has, with one sharp corner."""
    rng, angles = np.random.default_rng(seed), np.linspace(0, 2 * np.pi, 40, endpoint=False)
    pulls = (300 + 30 * np.sin(3 * angles) + rng.normal(0, 4, 40)) * np.exp(1j * angles)
    starts = (pulls + np.roll(pulls, 1)) / 2
    starts[5] *= 1.2
    contour = np.column_stack([starts, (starts + 2 * pulls) / 3, (np.roll(starts, -1) + 2 * pulls) / 3])
    exact, merged = (from_contours([[contour.ravel().tolist()]], tolerance, 800)[0] for tolerance in (0, 2))
    assert len(exact.points) == 120 and len(merged.points) < 90
    polygon = np.column_stack([exact.edge.real, exact.edge.imag]).astype(np.float32)
    assert max(abs(cv2.pointPolygonTest(polygon, (p.real, p.imag), True)) for p in merged.edge) < 3


def test_a_word_is_written_closer_than_its_neighbours():
    run = written("国家过去" * 40).run
    inside, between = (np.median(run.gaps[start::4]) for start in (1, 2))
    assert inside < 0.7 * between


def test_no_hanzi_is_much_larger_than_the_rest():
    sides = [max(np.ptp(p.real), np.ptp(p.imag)) for _, p in inks(written(HANZI * 10, size=5, neatness=0))]
    assert max(sides) < 1.4 * np.median(sides)
