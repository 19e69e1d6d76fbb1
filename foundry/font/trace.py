"""Ink to outlines, on every core."""

from collections.abc import Sequence

import numpy as np

from foundry.core.glyph import EM, Glyph, Pen
from foundry.core.parallel import in_batches
from foundry.core.sample import SIDE
from foundry.core.weight import reweigh
from foundry.font.metrics import ASCENT, DESCENT, EM_BOTTOM, EM_TOP, UNITS
from foundry.font.outline import Outline, encode
from foundry.font.potrace import SPECK, Bitmap, Polygons, polygons
from foundry.font.spline import Indices, Points, splines
from foundry.signs.mark import PIXELS, Sign

TOLERANCE = 0.6  # pixels that a curve may stray from the ink's edge: smoothness and size against detail
LARGEST = 760  # bytes for one outline, so that the default font stays within 6 MB however rough the hand
LOOSER = (1, 1.3, 1.7, 2.2, 3, 4)  # times TOLERANCE, tried in turn until an outline is small enough
BATCH = 96  # bitmaps for one run of potrace: its start-up against an even load on the cores
GUTTER = 10  # font units kept clear inside each side of the em square, or of the line


def trace(
    glyphs: Sequence[Glyph],
    pen: Pen | None = None,
    weight: float = 1.0,
) -> list[Outline]:
    """An outline for each glyph, in order. Each depends on its own glyph alone, so it can be cached.

    Given the hand's `pen`, this applies `weight` itself; `build_font` does the same for signs. Ink that
    would pass the em square is moved or narrowed into it, so hanzi never overlap.
    """
    grid = UNITS / EM
    corner = complex(UNITS, EM_TOP + EM_BOTTOM) / 2 - (1 + 1j) * grid * SIDE / 2
    room = (complex(0, EM_BOTTOM), complex(UNITS, EM_TOP))

    def trace_batch(batch: Sequence[Glyph]) -> list[Outline]:
        inked = [reweigh(glyph, pen, weight) for glyph in batch] if pen else batch
        traced = polygons([Bitmap(SIDE, SIDE, glyph.bits) for glyph in inked])
        return [
            Outline(glyph.char, glyph.form, _record(shape, grid, corner, room))
            for glyph, shape in zip(batch, traced, strict=True)
        ]

    return in_batches(trace_batch, glyphs, size=BATCH)


def trace_signs(signs: Sequence[Sign]) -> list[Outline]:
    """An outline for each sign, in order, kept within the line."""
    grid = UNITS / PIXELS
    room = (complex(-UNITS, DESCENT), complex(3 * UNITS, ASCENT))

    def trace_batch(batch: Sequence[Sign]) -> list[Outline]:
        inks = [sign.mark.ink for sign in batch]
        traced = polygons(
            [Bitmap(ink.shape[1], len(ink), np.packbits(ink, axis=1).tobytes()) for ink in inks]
        )
        corners = [complex(sign.mark.left, sign.mark.bottom) * UNITS for sign in batch]
        return [
            Outline(sign.char, sign.form, _record(shape, grid, corner, room, TOLERANCE * PIXELS / EM))
            for sign, shape, corner in zip(batch, traced, corners, strict=True)
        ]

    return in_batches(trace_batch, signs, size=BATCH)


def _record(
    shape: Polygons, grid: float, corner: complex, room: tuple[complex, complex], tolerance: float = TOLERANCE
) -> bytes:
    """`grid` is font units to a pixel, and `corner` is where the bitmap's lower left corner lies."""
    if not len(shape.corners):
        return b""
    low, high = room
    gutter = GUTTER * (1 + 1j)
    corners = _within(shape.corners + corner / grid, (low + gutter) / grid, (high - gutter) / grid)
    for looser in LOOSER:
        ranges = shape.ranges if looser < 2 else _without_crumbs(shape, SPECK * looser**2)
        controls, bounds = splines(corners, ranges, tolerance * looser, grid)
        controls.real, controls.imag = (
            controls.real.clip(low.real, high.real),
            controls.imag.clip(low.imag, high.imag),
        )
        record = encode(controls, bounds)
        if len(record) <= LARGEST:
            break
    return record


def _without_crumbs(shape: Polygons, pinhole: float) -> Indices:
    """The ranges of all but holes under `pinhole` pixels, and blots too small to be dots."""
    swept = np.append(0, (shape.corners[1:].conj() * shape.corners[:-1]).imag.cumsum() / 2)
    areas = swept[shape.ranges[:, 1] - 1] - swept[shape.ranges[:, 0]]
    return shape.ranges[(areas >= min(3 * SPECK, areas.max())) | (areas <= -pinhole)]


def _within(points: Points, low: complex, high: complex) -> Points:
    """The points moved, and if need be squeezed, into a box."""
    axes = []
    for values, start, end in ((points.real, low.real, high.real), (points.imag, low.imag, high.imag)):
        least, most = values.min(), values.max()
        if least < start or most > end:
            size = min(most - least, end - start)
            values = (values - least) * size / (most - least) + min(max(least, start), end - size)
        axes.append(values)
    return axes[0] + 1j * axes[1]
