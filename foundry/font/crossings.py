"""Finds where the splines of a glyph cross, and eases away the small loops that form at sharp tips."""

import numpy as np
from numpy.typing import NDArray

from foundry.core.kernels import repeatable
from foundry.font.shapes import Indices, Points, Shapes

LOOP = 5  # spans in the longest loop that is eased away rather than fitted again
CHORDS = 6  # that stand for a span when looking for crossings
ROUNDS = 6  # of easing, after which a loop stays


def untangled(shapes: Shapes) -> Shapes:
    """In whole font units, without the loops that rounding to them makes."""
    points = np.rint(shapes.points)
    _untangle_each(points, shapes.contours, shapes.glyphs)
    return shapes.at(points)


@repeatable
def _untangle_each(points: Points, contours: Indices, glyphs: Indices) -> None:
    for glyph in range(len(glyphs) - 1):
        bounds = contours[glyphs[glyph] : glyphs[glyph + 1] + 1].copy()
        own, first = points[bounds[0] : bounds[-1]], bounds[0]
        for i in range(len(bounds)):
            bounds[i] -= first
        untangle(own, bounds, np.ones(len(bounds) - 1, np.bool_))


@repeatable
def untangle(points: Points, bounds: Indices, crossing: NDArray[np.bool_]) -> None:
    """Ease one glyph's `points`, and set `crossing` for the contours that still cross anywhere."""
    for _ in range(ROUNDS):
        if not _ease(points, bounds, crossing):
            break


@repeatable
def _cross(a: complex, b: complex) -> float:
    return a.real * b.imag - a.imag * b.real


@repeatable
def point_at(before: complex, control: complex, after: complex, t: float) -> complex:
    return control + (before - control) * (0.5 * (1 - t) * (1 - t)) + (after - control) * (0.5 * t * t)


@repeatable
def _ease(points: Points, bounds: Indices, crossing: NDArray[np.bool_]) -> bool:
    """Ease `points` where a sharp tip has curled into a loop, and tell whether there was one.

    `crossing` is set for the contours that cross anywhere.
    """
    chords = np.empty((len(points), CHORDS + 1), np.complex128)
    boxes = np.empty((len(points), 4))
    owners = np.empty(len(points), np.int64)
    for contour in range(len(crossing)):
        controls = points[bounds[contour] : bounds[contour + 1]]
        crossing[contour] = False
        for i in range(len(controls)):
            span = bounds[contour] + i
            left, bottom, right, top = 1e9, 1e9, -1e9, -1e9
            for k in range(CHORDS + 1):
                point = point_at(controls[i - 1], controls[i], controls[i + 1 - len(controls)], k / CHORDS)
                chords[span, k] = point
                left, right = min(left, point.real), max(right, point.real)
                bottom, top = min(bottom, point.imag), max(top, point.imag)
            boxes[span, 0], boxes[span, 1], boxes[span, 2], boxes[span, 3] = left, right, bottom, top
            owners[span] = contour
    eased = False
    for i in range(len(points)):
        for j in range(i):
            apart = (boxes[i, 0] > boxes[j, 1]) | (boxes[j, 0] > boxes[i, 1])
            apart |= (boxes[i, 2] > boxes[j, 3]) | (boxes[j, 2] > boxes[i, 3])
            if apart:
                continue
            start = bounds[owners[i]]
            controls = points[start : bounds[owners[i] + 1]]
            if (j == i - 1 >= start and _runs_on(controls, i - start)) or not _meet(chords[i], chords[j]):
                continue
            crossing[owners[i]] = crossing[owners[j]] = True
            count = len(controls)
            first, last = (j, i) if 2 * (i - j) <= count else (i, j + count)
            if owners[i] == owners[j] and last - first <= min(LOOP, count // 2):
                eased = True
                for k in range(first - start, last - start + 1):
                    between = controls[(k - 1) % count] + controls[(k + 1) % count]
                    controls[k % count] = rounded(0.6 * controls[k % count] + 0.2 * between)
    return eased


@repeatable
def rounded(point: complex) -> complex:
    return complex(np.rint(point.real), np.rint(point.imag))


@repeatable
def _meet(one: Points, other: Points) -> bool:
    for i in range(CHORDS):
        a, b = one[i], one[i + 1]
        for j in range(CHORDS):
            c, d = other[j], other[j + 1]
            apart = _cross(b - a, c - a) * _cross(b - a, d - a) > -1e-9
            if not apart and _cross(d - c, a - c) * _cross(d - c, b - c) < -1e-9:
                return True
    return False


@repeatable
def _runs_on(points: Points, span: int) -> bool:
    """Whether a span and the one before it keep going one way, and so cannot cross."""
    along = (points[span] - points[span - 1]).conjugate()
    before, after = points[span - 1] - points[span - 2], points[span + 1 - len(points)] - points[span]
    return (before * along).real > 0 and (after * along).real > 0
