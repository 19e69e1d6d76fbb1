"""Turns traced outlines into a font's glyphs: enlarged, tidied, varied, kept within the line, and slanted."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from math import radians, tan
from operator import attrgetter

import numpy as np

from foundry.core.glyph import EM
from foundry.core.options import Options
from foundry.core.parallel import in_batches
from foundry.font import deform
from foundry.font.crossings import untangled
from foundry.font.fit import Fit
from foundry.font.forms import form_count
from foundry.font.kerning import hanzi_trims, narrowed, sign_trims
from foundry.font.metrics import ASCENT, CENTRE, DESCENT, UNITS
from foundry.font.outline import Outline
from foundry.font.shapes import BATCH, Indices, Shapes, Values, decode, encode
from foundry.font.tidy import tidied
from foundry.font.trace import trace_signs
from foundry.reference import Reference
from foundry.signs.bitmap import Role, Sign
from foundry.signs.repertoire import STOPS

OVERHANG = 40  # font units by which a wide hanzi may pass each side of its em: its neighbours leave more
CLEAR = 5  # font units kept inside the line's top and bottom
# The most font units by which a hanzi stands off the middle of its em, along the line and across it. More
# looks less typed, and then careless.
ASTRAY = (70, 60)
ASTRAY_MARGIN = 20  # font units of its em that it then still leaves on each side
TIDY_FORMS = 0.5  # the share of their deformation that forms lose at the tidiest


@dataclass(frozen=True)
class FontGlyph:
    """`trim` is what features take from the left and the right of the `advance`. All are font units."""

    outline: Outline
    advance: int = UNITS
    role: Role = "text"
    trim: tuple[int, int] = (0, 0)

    @property
    def name(self) -> str:
        return f"u{ord(self.outline.char):04X}.{self.role}{self.outline.form}"


def finish_hanzi(
    outlines: Iterable[Outline], fit: Fit, options: Options, reference: Reference
) -> list[FontGlyph]:
    """All the forms of each character. Each depends on one outline, the fit and the options alone."""
    pen = fit.pen.width / fit.scale * options.weight * UNITS / EM

    def finish(batch: Sequence[FontGlyph], copies: bool) -> list[FontGlyph]:
        shapes = _shapes(batch)
        if options.tidy:
            shapes = tidied(shapes, fit.norm, options.tidy, pen)
        shapes = shapes.at(CENTRE + (shapes.points - CENTRE) * fit.scale)
        if copies:
            shapes = deformed(shapes, batch, deform.HANZI, options)
        shapes = _astray(within(shapes, -OVERHANG, UNITS + OVERHANG), batch, options)
        return finished(batch, shapes, hanzi_trims(shapes, fit), options)

    return _with_forms(map(FontGlyph, outlines), finish, options, reference, lambda glyph: 0)


def finish_signs(signs: Sequence[Sign], options: Options, reference: Reference) -> list[FontGlyph]:
    """The signs traced, with all their forms."""

    def finish(batch: Sequence[FontGlyph], copies: bool) -> list[FontGlyph]:
        shapes, (flicked, wide, vertical) = _shapes(batch), kind(batch[0])
        if copies:
            shapes = deformed(shapes, batch, deform.PUNCTUATION if flicked else deform.LETTERS, options)
        shapes = within(shapes, -UNITS, 3 * UNITS)
        chars, closed_up = [each.outline.char for each in batch], options.spacing == "natural"
        trims = sign_trims(shapes, chars, options.script) * (wide and closed_up and not vertical)
        cuts = narrowed(trims, chars)
        batch = [
            replace(g, advance=g.advance - cut) for g, cut in zip(batch, cuts.sum(1).tolist(), strict=True)
        ]
        shapes = shapes.at(shapes.points - shapes.each(cuts[:, 0]))
        upright = replace(options, slant=0)  # slanted, the dashes of a column would not meet
        return finished(batch, shapes, trims - cuts, upright if vertical else options)

    def kind(glyph: FontGlyph) -> tuple[bool, bool, bool]:
        char = glyph.outline.char
        return char in STOPS + ",.", glyph.advance == UNITS, glyph.role == "vertical"

    traced = zip(trace_signs(signs), signs, strict=True)
    glyphs = (FontGlyph(outline, round(sign.advance * UNITS), sign.role) for outline, sign in traced)
    return _with_forms(glyphs, finish, options, reference, kind)


def _with_forms(
    glyphs: Iterable[FontGlyph],
    finish: Callable[[Sequence[FontGlyph], bool], list[FontGlyph]],
    options: Options,
    reference: Reference,
    kind: Callable[[FontGlyph], object],
) -> list[FontGlyph]:
    """Drops surplus forms, adds copies for missing ones, and has batches of one `kind` finished."""
    kinds: dict[tuple[bool, object], list[FontGlyph]] = {}
    inked = sorted(glyphs, key=attrgetter("outline.char", "role", "outline.form"))
    for (char, _), family in groupby(inked, attrgetter("outline.char", "role")):
        given = [glyph for glyph in family if glyph.outline.record]
        for form in range(form_count(char, len(given), options, reference) if given else 0):
            glyph = given[form % len(given)]
            if glyph.outline.form != form:
                glyph = replace(glyph, outline=Outline(char, form, glyph.outline.record))
            kinds.setdefault((form >= len(given), kind(glyph)), []).append(glyph)
    batches = [
        (alike[at : at + BATCH], copies)
        for (copies, _), alike in kinds.items()
        for at in range(0, len(alike), BATCH)
    ]
    done = in_batches(lambda one: finish(*one[0]), batches, size=1)
    return in_order(done)


def in_order(glyphs: Iterable[FontGlyph]) -> list[FontGlyph]:
    """Main forms come first, by code point, which keeps the character map short."""
    return sorted(glyphs, key=attrgetter("outline.form", "role", "outline.char"))


def _shapes(batch: Sequence[FontGlyph]) -> Shapes:
    return decode([glyph.outline.record for glyph in batch])


def deformed(shapes: Shapes, batch: Sequence[FontGlyph], by: deform.Deformation, options: Options) -> Shapes:
    outlines = [glyph.outline for glyph in batch]
    return deform.deformed(shapes, outlines, by, 1 - TIDY_FORMS * options.tidy, options.seed)


def _astray(shapes: Shapes, batch: Sequence[FontGlyph], options: Options) -> Shapes:
    """Each hanzi a little off the middle of its em, as far as it has room: this alone breaks Word's grid."""
    along, up = deform.draws([glyph.outline for glyph in batch], f"place {options.seed}", 2).T
    (left, right), (bottom, top) = shapes.span(shapes.points.real), shapes.span(shapes.points.imag)

    def move(draw: Values, back: Values, on: Values, most: float) -> Values:
        return np.interp(draw, (-1, 1), (0, 1)) * (on.clip(0, most) + back.clip(0, most)) - back.clip(0, most)

    x = move(along, left - ASTRAY_MARGIN, UNITS - ASTRAY_MARGIN - right, ASTRAY[0])
    y = move(up, bottom - DESCENT - CLEAR, ASCENT - CLEAR - top, ASTRAY[1])
    return shapes.at(shapes.points + shapes.each((x + 1j * y) * (1 - options.tidy)))


def within(shapes: Shapes, left: float, right: float) -> Shapes:
    """Glyphs moved, and if need be squeezed, between these sides and into the line."""

    def inside(values: Values, start: float, end: float) -> Values:
        least, most = shapes.span(values)
        size = np.minimum(most - least, end - start)
        squeeze = size / (most - least).clip(1e-9)
        return values * shapes.each(squeeze) + shapes.each(least.clip(start, end - size) - least * squeeze)

    x, y = shapes.points.real, shapes.points.imag
    return shapes.at(inside(x, left, right) + 1j * inside(y, DESCENT + CLEAR, ASCENT - CLEAR))


def finished(batch: Sequence[FontGlyph], shapes: Shapes, trims: Indices, options: Options) -> list[FontGlyph]:
    """Trims are measured before the slant, since neighbours that lean together stay as far apart."""
    slanted = shapes.points + tan(radians(options.slant)) * (shapes.points.imag - CENTRE.imag)
    trims = trims if options.spacing == "natural" else np.zeros_like(trims)
    return [
        FontGlyph(
            Outline(each.outline.char, each.outline.form, record), each.advance, each.role, (left, right)
        )
        for each, record, (left, right) in zip(
            batch, encode(untangled(shapes.at(slanted))), trims.tolist(), strict=True
        )
    ]
