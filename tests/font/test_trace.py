import os
import shutil

import cv2
import numpy as np
import pytest
from fontTools.ttLib.tables._g_l_y_f import Glyph as Record
from hypothesis import given, settings
from hypothesis import strategies as st

from foundry.core.errors import HandfontError
from foundry.core.glyph import EM, Glyph
from foundry.core.options import Options
from foundry.core.sample import SIDE
from foundry.font.fit import fit_to_em
from foundry.font.metrics import UNITS
from foundry.font.outline import Outline, pack, unpack
from foundry.font.shapes import Shapes, bounds_of, decode, encode
from foundry.font.trace import BATCH, LARGEST, trace
from foundry.reference import bundled
from tests.font.kit import PEN, font_of, glyph, is_clean, path_of, rendered, roughened

HANZI = "一永我谢国藏囊"


def test_freetype_draws_the_same_ink_in_the_same_place(monkeypatch):
    monkeypatch.setattr("foundry.font.finish.ASTRAY", (0, 0))
    glyphs = [glyph(char, width=width) for char, width in zip(HANZI, (3, 4, 16, 8, 12, 6, 8), strict=True)]
    ttf, scale = font_of(glyphs).ttf, fit_to_em(trace(glyphs), PEN, Options(), bundled()).scale
    weights = []
    for each in glyphs:
        drawn = rendered(ttf, each.char, scale)
        weights.append(drawn.sum() / each.ink.sum())
        assert np.minimum(drawn, each.ink).sum() / np.maximum(drawn, each.ink).sum() > 0.85
    assert weights == pytest.approx([1] * len(glyphs), abs=0.025)
    assert np.mean(weights) == pytest.approx(1, abs=0.007)


def test_a_hairline_and_a_small_dot_stay_and_dust_goes():
    ink = np.zeros((SIDE, SIDE), np.uint8)
    cv2.fillPoly(ink, [np.array([(50, 50), (50, 62), (200, 120)])], 1)
    cv2.circle(ink, (100, 180), 3, 1, -1)
    ink[200:202, 200:202] = 1
    (outline,) = trace([Glyph.of("丶", ink > 0)])
    dot, tail = sorted(path_of(outline).contours, key=lambda contour: contour.area)
    pixel = UNITS / EM
    assert dot.area / pixel**2 == pytest.approx(ink[170:190, 90:110].sum(), rel=0.15)
    assert (tail.bounds[2] - tail.bounds[0]) / pixel == pytest.approx(151, abs=3)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.sampled_from(HANZI), st.integers(3, 16), st.floats(0, 0.8), st.integers(0, 999))
def test_outlines_neither_overlap_nor_run_the_wrong_way(char, width, roughness, seed):
    (outline,) = trace([roughened(glyph(char, width=width), roughness, seed)])
    assert is_clean(path_of(outline))


def test_a_grainy_scan_gives_a_small_outline_that_keeps_its_loops():
    ink = roughened(glyph("藏", width=11), 1.6).ink.astype(np.uint8)
    cv2.circle(ink, (20, 20), 9, 1, -1)
    cv2.circle(ink, (20, 20), 3, 0, -1)
    (outline,) = trace([Glyph.of("藏", ink > 0)])
    assert len(outline.record) <= LARGEST
    assert sum(contour.bounds[2] < 100 for contour in path_of(outline).contours) == 2


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(st.lists(st.integers(3, 9), min_size=1, max_size=4), min_size=1, max_size=4), st.integers(0, 999)
)
def test_records_hold_their_points_as_fonttools_reads_them(sizes, seed):
    contours, random = bounds_of(np.concatenate(sizes)), np.random.default_rng(seed)
    points = random.choice([0, 1, -1, 255, -255, 256, -256, 900], (contours[-1], 2)) @ [1, 1j]
    shapes = Shapes(points, contours, bounds_of(list(map(len, sizes))))
    records = encode(shapes)
    again = decode(records)
    assert all(
        np.array_equal(getattr(again, part), getattr(shapes, part))
        for part in ("points", "contours", "glyphs")
    )
    read = [Record(record) for record in records]
    for each in read:
        each.expand(None)
    controls = [
        complex(*xy) for each in read for xy, on in zip(each.coordinates, each.flags, strict=True) if not on
    ]
    assert controls == points.tolist()


def test_trace_applies_the_weight():
    thin, usual, bold = (path_of(trace([glyph("永")], PEN, weight)[0]).area for weight in (0.7, 1, 1.5))
    assert (thin / usual, bold / usual) == pytest.approx((0.7, 1.5), abs=0.08)


def test_batches_keep_their_order():
    glyphs = [glyph(char) for char in "一二三"] * BATCH
    assert trace(glyphs) == trace(glyphs[:3]) * BATCH
    assert trace([]) == []


@pytest.mark.skipif(not shutil.which("potrace"), reason="needs the potrace program")
def test_the_package_gives_the_outlines_of_the_program(monkeypatch, tmp_path):
    glyphs = [roughened(glyph(char), 0.6) for char in HANZI] + [Glyph("空", bytes(SIDE * SIDE // 8))]
    by_program = trace(glyphs)
    (tmp_path / "potrace.py").write_text("raise SystemExit('not this one')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr("foundry.font.potrace.FETCHED", "")
    assert trace(glyphs) == by_program


@pytest.mark.skipif(os.name == "nt", reason="uses a shell script")
def test_a_broken_potrace_is_named(monkeypatch, tmp_path):
    program = tmp_path / "potrace"
    program.write_text("#!/bin/sh\necho 'out of order' >&2\nexit 1\n")
    program.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(HandfontError, match="out of order"):
        trace([glyph("一")])


@settings(max_examples=40, deadline=None, derandomize=True)
@given(st.lists(st.builds(Outline, st.characters(), st.integers(0, 2), st.binary(max_size=20))), st.data())
def test_a_pack_opens_whole_or_not_at_all(outlines, data):
    packed = pack(outlines)
    assert unpack(packed) == outlines
    with pytest.raises(ValueError, match="pack of outlines"):
        unpack(packed[: data.draw(st.integers(0, len(packed) - 1))])
