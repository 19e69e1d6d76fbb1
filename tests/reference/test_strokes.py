import subprocess
import sys

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foundry.reference import POINTS, bundled, licence
from foundry.reference.packed import PackedLines, pack_lines
from foundry.reference.strokes import resample

REFERENCE = bundled()
SOME = REFERENCE.traced[::40] + REFERENCE.composed[::200]


@pytest.mark.parametrize(
    ("char", "count"), [("一", 1), ("永", 5), ("我", 7), ("鬱", 29), ("喆", 12), ("為", 9)]
)
def test_stroke_counts(char, count):
    assert REFERENCE.skeleton(char).shape == (count, POINTS, 2)
    assert (
        len(REFERENCE.outlines(char)) == len(REFERENCE.medians(char)) == REFERENCE.stroke_count(char) == count
    )


def test_x_runs_right_and_y_runs_down():
    across, down = REFERENCE.skeleton("十")
    assert across[0, 0] < 0.2 < 0.8 < across[-1, 0]
    assert down[0, 1] < 0.2 < 0.8 < down[-1, 1]


@pytest.mark.parametrize("text", ["", "A", "。", "永永", "\U0003134a"])
def test_what_has_no_strokes(text):
    assert not REFERENCE.has_strokes(text)
    with pytest.raises(KeyError):
        REFERENCE.skeleton(text)


@pytest.mark.parametrize("char", "永喆")
def test_a_caller_cannot_spoil_a_skeleton(char):
    REFERENCE.skeleton(char)[:] = 0
    assert REFERENCE.skeleton(char).any()


def test_centre_lines_lie_in_their_own_outlines():
    for char in SOME:
        for line, outline in zip(REFERENCE.skeleton(char), REFERENCE.outlines(char), strict=True):
            depths = [cv2.pointPolygonTest(outline, point.tolist(), True) for point in line]
            assert np.median(depths) > 0, char


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.floats(0, 1), min_size=2, max_size=9).map(sorted))
def test_resampling_a_straight_line_spaces_it_evenly(stops):
    line = np.outer(stops, [0.6, 0.8]).astype(np.float32)
    (even,) = resample(line, np.array([len(line)]))
    assert np.allclose(even, np.linspace(line[0], line[-1], POINTS), atol=1e-5)


@pytest.mark.parametrize("grid", [64, 1024])
def test_packed_lines_come_back_within_half_a_step(tmp_path, grid):
    rng = np.random.default_rng(0)
    source = {char: [rng.random((rng.integers(2, 9), 2)) for _ in range(3)] for char in "永和\U00020000"}
    pack_lines(tmp_path / "lines.npz", source, grid)
    packed = PackedLines(tmp_path / "lines.npz")
    for char, lines in source.items():
        for line, unpacked in zip(lines, packed.lines(char), strict=True):
            assert np.abs(line - unpacked).max() <= 0.501 / grid


def test_the_licence_ships():
    assert licence.text().startswith("ARPHIC PUBLIC LICENSE")


def test_the_reference_needs_only_numpy():
    code = (
        "import sys; from foundry.reference import bundled; r = bundled();"
        "r.by_frequency(); r.parts('喆'); r.outlines('喆');"
        "print(*sorted({'torch', 'scipy', 'cv2', 'numba'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-P", "-c", code], text=True).strip() == ""
