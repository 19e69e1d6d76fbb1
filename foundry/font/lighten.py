"""The same font with coarser outlines, which compress to half the size and look alike in running text."""

import io
from collections.abc import Collection

import numpy as np
from fontTools.ttLib import TTFont

from foundry.font.shapes import BATCH, Shapes, decode, encode
from foundry.font.spline import splines
from foundry.font.tables import set_records

PIXEL = 10  # font units that the spline fitter takes for a pixel
TOLERANCE = 1.0  # of those, by which a curve may stray: half a pixel of the screen in text of 50 px
GRID = 6  # font units to which points are rounded; more leaves Brotli fewer bits to store
CHORDS = 4  # that stand for a span of the old curve
_BOX = slice(2, 10)  # of a record


def lightened(ttf: bytes, glyphs: Collection[int]) -> bytes:
    """A TTF that handfont made, with outlines for the numbered `glyphs` alone."""
    font = TTFont(io.BytesIO(ttf), lazy=True, recalcBBoxes=False, recalcTimestamp=False)
    table, offsets = font.reader["glyf"], np.frombuffer(font.reader["loca"], ">u4").tolist()
    records, inked = (
        [b""] * (len(offsets) - 1),
        [at for at in sorted(glyphs) if offsets[at] < offsets[at + 1]],
    )
    for first in range(0, len(inked), BATCH):
        batch = inked[first : first + BATCH]
        old = [table[offsets[at] : offsets[at + 1]] for at in batch]
        for at, before, after in zip(batch, old, encode(_refitted(decode(old))), strict=True):
            # A glyph is placed by its box against its side bearing, which stays as it is.
            records[at] = after[: _BOX.start] + before[_BOX] + after[_BOX.stop :]
    set_records(font, records)
    file = io.BytesIO()
    font.save(file)
    return file.getvalue()


def _refitted(shapes: Shapes) -> Shapes:
    corners, ranges = shapes.polygons(CHORDS)
    controls, contours = splines(corners / PIXEL, ranges, shapes.glyphs, TOLERANCE, PIXEL / GRID)
    return Shapes(controls * GRID, contours, shapes.glyphs)
