"""Changes finished hanzi: to another weight or slant, or by a user's touch. Their makings are not needed."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, pairwise, repeat
from math import radians, tan

import cv2
import numpy as np

from foundry.core.choices import Choice, Form, Making, Part, Touch
from foundry.core.glyph import EM, Glyph
from foundry.core.options import Options
from foundry.core.parallel import in_batches
from foundry.core.sample import SIDE
from foundry.core.weight import widen
from foundry.font import deform
from foundry.font.finish import OVERHANG, FontGlyph, deformed, finished, within
from foundry.font.fit import Fit
from foundry.font.forms import form_count
from foundry.font.kerning import hanzi_trims
from foundry.font.metrics import ASCENT, CENTRE, DESCENT, UNITS
from foundry.font.outline import Outline
from foundry.font.shapes import Shapes, bounds_of, decode, encode
from foundry.font.trace import trace
from foundry.hanzi.report import Record, loans_in, loans_text
from foundry.reference import Reference

FINE = 4  # times the glyph's pixels at which an outline is filled, so that its edge falls between them
FILLED = 0.6  # of a pixel, from which it is ink: above a half, because filling takes in the edge too
CHORDS = 4  # that stand for a span of a curve
NOTICEABLE = 0.1  # pixels of line width; a smaller change is not worth tracing a glyph again


@dataclass(frozen=True)
class Finished:
    """A character's forms, as a font of this `weight` and `slant` has them, and a `touch` yet to apply."""

    forms: Sequence[Outline]
    weight: float
    slant: float
    touch: Touch = field(default_factory=Touch)


def contours_of(outline: Outline) -> list[list[int]]:
    shapes = decode([outline.record])
    numbers = shapes.points.view(np.float64).astype(int).tolist()
    return [numbers[2 * start : 2 * end] for start, end in pairwise(shapes.contours.tolist())]


def making_of(forms: Sequence[Outline], record: Record, options: Options) -> Making:
    """A form past the record's loans is a deformed copy, with no parts of its own."""
    return Making(
        forms=[
            Form(contours=contours_of(outline), parts=parts_in(loans))
            for outline, loans in zip(forms, chain(record.loans, repeat("")), strict=False)
        ],
        origin=record.origin,
        confidence=record.confidence,
        weight=options.weight,
        slant=options.slant,
    )


def parts_in(loans: str) -> list[Part]:
    return [Part(char=char, strokes=list(strokes)) for char, strokes in loans_in(loans)]


def loans_of(parts: Sequence[Part]) -> str:
    return loans_text((part.char, part.strokes) for part in parts)


def record_of(making: Making) -> Record:
    return Record(making.origin, tuple(loans_of(form.parts) for form in making.forms), making.confidence)


def finished_of(char: str, choice: Choice) -> Finished:
    """The choice must have a glyph."""
    assert choice.glyph
    forms = choice.glyph.forms
    contours = [contour for form in forms for contour in form.contours]
    shapes = Shapes(
        np.concatenate(contours).astype(np.float64).view(np.complex128),
        bounds_of([len(contour) // 2 for contour in contours]),
        bounds_of([len(form.contours) for form in forms]),
    )
    outlines = [Outline(char, form, record) for form, record in enumerate(encode(shapes))]
    return Finished(outlines, choice.glyph.weight, choice.glyph.slant, choice.touch)


def refinish(
    characters: Sequence[Finished], fit: Fit, options: Options, reference: Reference
) -> list[FontGlyph]:
    """All the forms that these options want of each character. What nothing changes keeps its very points."""

    def finish(batch: Sequence[Finished]) -> list[FontGlyph]:
        sources = [
            (each, form)
            for each in batch
            for form in range(form_count(each.forms[0].char, len(each.forms), options, reference))
        ]
        given = [replace(each.forms[form % len(each.forms)], form=form) for each, form in sources]
        glyphs, owners = list(map(FontGlyph, given)), [each for each, _ in sources]
        shapes = _touched(_reweighed(_upright(given, owners), owners, fit, options), owners)
        copies = np.array([form >= len(each.forms) for each, form in sources])
        varied = deformed(shapes, glyphs, deform.HANZI, options)
        shapes = within(
            shapes.at(np.where(shapes.each(copies), varied.points, shapes.points)),
            -OVERHANG,
            UNITS + OVERHANG,
        )
        done = finished(glyphs, shapes, hanzi_trims(shapes, fit), options)
        return [
            replace(new, outline=old) if not copy and _stays(old, owner, options) else new
            for new, old, owner, copy in zip(done, given, owners, copies, strict=True)
        ]

    return in_batches(finish, characters, size=96)


def _stays(outline: Outline, owner: Finished, options: Options) -> bool:
    _, bottom, _, top = outline.box
    same = (owner.weight, owner.slant, owner.touch) == (options.weight, options.slant, Touch())
    return same and bottom >= DESCENT and top <= ASCENT


def _upright(outlines: Sequence[Outline], owners: Sequence[Finished]) -> Shapes:
    shapes = decode([outline.record for outline in outlines])
    lean = shapes.each(np.array([tan(radians(owner.slant)) for owner in owners]))
    return shapes.at(shapes.points - lean * (shapes.points.imag - CENTRE.imag))


def _touched(shapes: Shapes, owners: Sequence[Finished]) -> Shapes:
    scales = shapes.each(np.array([owner.touch.scale for owner in owners]))
    moves = shapes.each(np.array([complex(owner.touch.x, owner.touch.y) for owner in owners]))
    return shapes.at(CENTRE + (shapes.points - CENTRE) * scales + moves)


def _reweighed(shapes: Shapes, owners: Sequence[Finished], fit: Fit, options: Options) -> Shapes:
    """Through a bitmap, on which thin strokes stay whole and counters open."""
    pen = fit.pen.width / fit.scale
    changes = [pen * (options.weight * each.touch.weight / each.touch.scale - each.weight) for each in owners]
    changed = [at for at, change in enumerate(changes) if abs(change) > NOTICEABLE]
    if not changed:
        return shapes
    small = shapes.at(CENTRE + (shapes.points - CENTRE) / fit.scale)
    polygons, records = _polygons(small), encode(shapes)
    inks = (widen(_filled(polygons[slice(*shapes.glyphs[at : at + 2])]), changes[at]) for at in changed)
    traced = zip(changed, trace([Glyph.of("", ink) for ink in inks]), strict=True)
    if inked := {at: outline.record for at, outline in traced if outline.record}:
        new = decode(list(inked.values()))
        for at, record in zip(inked, encode(new.at(CENTRE + (new.points - CENTRE) * fit.scale)), strict=True):
            records[at] = record
    return decode(records)


def _polygons(shapes: Shapes) -> list[np.ndarray]:
    """Each contour as (n, 2) sixteenths of a fine pixel, with y down."""
    (before, after), t = shapes.neighbours(), np.arange(CHORDS) / CHORDS
    points = shapes.points[:, None]
    curve = points + (before[:, None] - points) * (1 - t) ** 2 / 2 + (after[:, None] - points) * t**2 / 2
    pixels = ((curve.ravel() - CENTRE).conj() * EM / UNITS + (1 + 1j) * SIDE / 2) * FINE - (1 + 1j) / 2
    corners = np.rint(16 * pixels).view(np.float64).reshape(-1, 2).astype(np.int32)
    return np.split(corners, CHORDS * shapes.contours[1:-1])


def _filled(polygons: Sequence[np.ndarray]) -> np.ndarray:
    fine = cv2.fillPoly(np.zeros((FINE * SIDE, FINE * SIDE), np.uint8), polygons, (255,), shift=4)
    return cv2.resize(fine, (SIDE, SIDE), interpolation=cv2.INTER_AREA) > FILLED * 255
