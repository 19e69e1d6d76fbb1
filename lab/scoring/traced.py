"""Glyphs as a font shows them. Untraced, their stepped edges would count for more than their shapes do."""

from collections.abc import Sequence
from io import BytesIO

from fontTools.fontBuilder import FontBuilder
from fontTools.ttLib.tables import _g_l_y_f as glyf

from foundry.core.glyph import Glyph
from foundry.font.metrics import ASCENT, DESCENT, UNITS
from foundry.font.trace import trace


def bare_font(glyphs: Sequence[Glyph]) -> BytesIO:
    """A TTF of these glyphs, traced, and of nothing else."""
    outlines = {f"u{ord(outline.char):X}": outline for outline in trace(glyphs)}
    builder, file = FontBuilder(UNITS), BytesIO()
    builder.font.recalcBBoxes = False
    builder.setupGlyphOrder([".notdef", *outlines])
    builder.setupCharacterMap({ord(outline.char): name for name, outline in outlines.items()})
    records = {name: glyf.Glyph(outline.record) for name, outline in outlines.items()}
    builder.setupGlyf({name: glyf.Glyph() for name in (".notdef", *outlines)}, calcGlyphBounds=False)
    builder.font["glyf"].glyphs.update(records)  # as they are, since FontBuilder would unpack them
    builder.setupHorizontalMetrics(
        {".notdef": (UNITS, 0)} | {name: (UNITS, outline.box[0]) for name, outline in outlines.items()}
    )
    builder.setupHorizontalHeader(ascent=ASCENT, descent=DESCENT, advanceWidthMax=UNITS)
    builder.font["maxp"].maxPoints = max(outline.points for outline in outlines.values())
    builder.font["maxp"].maxContours = max(outline.contours for outline in outlines.values())
    builder.save(file)
    file.seek(0)
    return file
