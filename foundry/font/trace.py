"""Ink to outlines, on every core. An outline keeps its ink's size and place; fit.py brings it into the em."""

from collections.abc import Sequence

import numpy as np

from foundry.core.glyph import EM, Glyph, Pen
from foundry.core.parallel import in_batches
from foundry.core.sample import SIDE
from foundry.core.weight import reweigh
from foundry.font.metrics import CENTRE, UNITS
from foundry.font.outline import Outline
from foundry.font.potrace import Picture, polygons
from foundry.font.shapes import Points, Shapes, bounds_of, encode
from foundry.font.spline import splines
from foundry.signs.bitmap import PIXELS, Sign

TOLERANCE = 0.6  # pixels that a curve may stray from the ink's edge: more gives smaller files and less detail
# An outline of more bytes than this is fitted again, more loosely. That holds down the size of a font
# from a dry pen or a grainy scan; more keeps more of their grain.
LARGEST = 850
LOOSER = (1, 1.4, 2.2, 3.3, 4.5)  # times TOLERANCE, tried in turn until an outline is small enough
GRAIN = 20  # pixels: a looser fit leaves out smaller blots and pinholes, but never a dot or a loop
BATCH = 96  # bitmaps for one run of potrace: its start-up against an even load on the cores


def trace(glyphs: Sequence[Glyph], pen: Pen | None = None, weight: float = 1.0) -> list[Outline]:
    """An outline for each glyph, in order. Each depends on its own glyph alone, so it can be cached.

    Given the hand's `pen`, this applies `weight` itself; `make_signs` does the same for signs.
    """
    grid = UNITS / EM

    def trace_batch(batch: Sequence[Glyph]) -> list[Outline]:
        inked = [reweigh(glyph, pen, weight) for glyph in batch] if pen else batch
        corners = np.full(len(batch), CENTRE - (1 + 1j) * grid * SIDE / 2)
        records = _records([Picture(SIDE, SIDE, glyph.bits) for glyph in inked], corners, grid, TOLERANCE)
        return [Outline(each.char, each.form, record) for each, record in zip(batch, records, strict=True)]

    return in_batches(trace_batch, glyphs, size=BATCH)


def trace_signs(signs: Sequence[Sign]) -> list[Outline]:
    """An outline for each sign, in order."""

    def trace_batch(batch: Sequence[Sign]) -> list[Outline]:
        inks = [sign.bitmap.ink for sign in batch]
        pictures = [Picture(ink.shape[1], len(ink), np.packbits(ink, axis=1).tobytes()) for ink in inks]
        corners = np.array([complex(sign.bitmap.left, sign.bitmap.bottom) * UNITS for sign in batch])
        records = _records(pictures, corners, UNITS / PIXELS, TOLERANCE * PIXELS / EM)
        return [Outline(each.char, each.form, record) for each, record in zip(batch, records, strict=True)]

    return in_batches(trace_batch, signs, size=BATCH)


def _records(pictures: Sequence[Picture], corners: Points, grid: float, tolerance: float) -> list[bytes]:
    """`grid` is font units to a pixel, and `corners` are where the pictures' lower left corners lie."""
    records, traced = [b""] * len(pictures), polygons(pictures)
    for looser in LOOSER:
        if not len(traced.owners):
            break
        owners, counts = np.unique(traced.owners, return_counts=True)
        glyphs = bounds_of(counts)
        shapes = Shapes(*splines(traced.corners, traced.ranges, glyphs, tolerance * looser, grid), glyphs)
        encoded = encode(shapes.at(shapes.points + shapes.each(np.rint(corners[owners]))))
        for owner, record in zip(owners.tolist(), encoded, strict=True):
            records[owner] = record
        again = np.repeat([len(record) > LARGEST for record in encoded], counts)
        if again.any():
            areas = traced.areas()
            again &= np.abs(areas) >= np.repeat(np.maximum.reduceat(areas, glyphs[:-1]), counts).clip(
                max=GRAIN
            )
        traced = traced.only(again)
    return records
