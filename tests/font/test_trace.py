import os
import shutil

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from foundry.core.errors import HandfontError
from foundry.core.glyph import EM, Glyph
from foundry.core.sample import SIDE
from foundry.font.metrics import EM_BOTTOM, EM_TOP, UNITS
from foundry.font.outline import Outline, pack, unpack
from foundry.font.trace import BATCH, LARGEST, trace
from tests.font.kit import PEN, font_of, glyph, is_clean, path_of, rendered, roughened

HANZI = "一永我谢国藏囊"


def test_freetype_draws_the_same_ink_in_the_same_place():
    glyphs = [glyph(char, width=width) for char, width in zip(HANZI, (3, 4, 16, 8, 12, 6, 8), strict=True)]
    ttf = font_of(glyphs).ttf
    for each in glyphs:
        drawn = rendered(ttf, each.char)
        assert drawn.sum() / each.ink.sum() == pytest.approx(1, abs=0.015)
        assert np.minimum(drawn, each.ink).sum() / np.maximum(drawn, each.ink).sum() > 0.85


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


def test_a_ragged_hand_stays_within_six_megabytes(font):
    outlines = trace([roughened(glyph(char, width=11), 1.6) for char in "永我谢国藏的"])
    assert np.mean([len(outline.record) for outline in outlines]) <= LARGEST
    for_each_glyph = 18  # loca, hmtx, vmtx, cmap and padding
    assert len(font.ttf) + (6763 + 500) * (LARGEST + for_each_glyph) < 6_000_000


def test_a_hanzi_that_was_written_too_large_keeps_to_its_square():
    left, bottom, right, top = trace([glyph("国", extent=250)])[0].box
    assert 0 <= left < right <= UNITS
    assert EM_BOTTOM <= bottom < top <= EM_TOP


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
