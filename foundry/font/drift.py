"""The rules that let a line wander: each glyph is moved by the sum of what the glyphs around it push.

Neighbours share nearly all of those glyphs, so the sum changes slowly, and it never runs away as a chain of
attachments would. Advances stay as they are, and with them the line breaks.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import cache
from typing import Any

from fontTools.otlLib import builder
from fontTools.ttLib import TTFont
from fontTools.ttLib.tables import otTables

from foundry.font.finish import FontGlyph
from foundry.font.lookups import add_lookup, make

BEHIND, AHEAD = 10, 6  # glyphs that push one; more gives longer and higher waves
RISE = 22  # font units by which each of them pushes it up or down; more makes lines touch
SLIDE = 28  # the same along the line, from those ahead alone; more gives less even gaps and margins
PUSHES = ((1, 1), (-1, -1), (-1, 1), (1, -1))  # along the line, and up
BLOCK = 512  # code points whose forms push alike, which keeps their lists short


class _Coverage(otTables.Coverage):
    """Sorted into ranges once, however many rules name it."""

    def __init__(self, names: Iterable[str], font: TTFont) -> None:
        self.glyphs = sorted(names, key=font.getReverseGlyphMap().__getitem__)
        self._fields = super().preWrite(font)

    def preWrite(self, font: TTFont) -> Any:
        return self._fields


def add_drift(font: TTFont, glyphs: Sequence[FontGlyph], features: Collection[str]) -> None:
    """Adds the lookups to the font's GPOS and to these of its features. Only the `glyphs` move.

    Main forms do not push. The context chose the others, so the same words wander anew each time.
    """
    pushers: dict[tuple[int, int], list[str]] = {}
    for glyph in glyphs:
        if form := glyph.outline.form:
            push = PUSHES[(ord(glyph.outline.char) // BLOCK + form) % len(PUSHES)]
            pushers.setdefault(push, []).append(glyph.name)
    if not pushers:
        return
    coverages = {push: _Coverage(names, font) for push, names in pushers.items()}
    moving, every = _Coverage((glyph.name for glyph in glyphs), font), _Coverage(font.getGlyphOrder(), font)

    @cache
    def call(along: int, up: int) -> Any:
        value = builder.buildValue({"XPlacement": along, "YPlacement": up})
        move = make(otTables.SinglePos, Format=1, Coverage=moving, Value=value, ValueFormat=value.getFormat())
        return make(
            otTables.PosLookupRecord, SequenceIndex=0, LookupListIndex=add_lookup(font, "GPOS", [move])
        )

    def rule(distance: int, along: int, up: int) -> Any:
        context, ahead = [every] * (abs(distance) - 1) + [coverages[along, up]], distance > 0
        return make(
            otTables.ChainContextPos,
            Format=3,
            BacktrackCoverage=[] if ahead else context,
            InputCoverage=[moving],
            LookAheadCoverage=context if ahead else [],
            PosLookupRecord=[call(SLIDE * along * ahead, RISE * up)],
        )

    for distance in (*range(-BEHIND, 0), *range(1, AHEAD + 1)):
        add_lookup(font, "GPOS", [rule(distance, *push) for push in coverages], features)
