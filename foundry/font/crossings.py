"""Finds where the splines of a glyph cross, and eases away the small loops that form at sharp tips."""

import numpy as np
from numpy.typing import NDArray

from foundry.core.kernels import inner, repeatable
from foundry.font.shapes import Indices, Points, Shapes

LOOP = 5  # spans in the longest loop that is eased away rather than fitted again
CHORDS = 6  # that stand for a span when looking for crossings
ROUNDS = 6  # of easing, after which a loop stays


def untangled(shapes: Shapes) -> Shapes:
    """In whole font units, without the loops that rounding to them makes."""
    return eased(shapes)[0]


def eased(shapes: Shapes) -> tuple[Shapes, NDArray[np.bool_]]:
    """What `untangled` gives, and for each glyph whether it still crosses itself."""
    points, crossing = np.rint(shapes.points), np.empty(len(shapes.contours) - 1, np.bool_)
    _untangle_each(points, shapes.contours, shapes.glyphs, crossing)
    return shapes.at(points), np.logical_or.reduceat(crossing, shapes.glyphs[:-1])


@repeatable
def _untangle_each(points: Points, contours: Indices, glyphs: Indices, crossing: NDArray[np.bool_]) -> None:
    for glyph in range(len(glyphs) - 1):
        first, end = glyphs[glyph], glyphs[glyph + 1]
        untangle(points, contours[first : end + 1], crossing[first:end])


@inner
def _cross(a: complex, b: complex) -> float:
    return a.real * b.imag - a.imag * b.real


@repeatable
def point_at(before: complex, control: complex, after: complex, t: float) -> complex:
    return control + (before - control) * (0.5 * (1 - t) * (1 - t)) + (after - control) * (0.5 * t * t)


@repeatable
def untangle(points: Points, bounds: Indices, crossing: NDArray[np.bool_]) -> bool:
    """Ease `points` where a sharp tip has curled into a loop. `bounds` are those of one glyph's contours.

    `crossing` is set for the contours that still cross anywhere. Tells whether any does.
    """
    origin, spans = bounds[0], bounds[-1] - bounds[0]
    chords, boxes = np.empty(spans * (CHORDS + 1), np.complex128), np.empty(4 * spans)
    lefts, rights, bottoms, tops = boxes[:spans], boxes[spans:], boxes[2 * spans :], boxes[3 * spans :]
    owners, crossed = np.empty(spans, np.int64), False
    for _ in range(ROUNDS):
        for contour in range(len(crossing)):
            controls = points[bounds[contour] : bounds[contour + 1]]
            crossing[contour] = False
            for i in range(len(controls)):
                span = bounds[contour] - origin + i
                left, bottom, right, top = 1e9, 1e9, -1e9, -1e9
                for k in range(CHORDS + 1):
                    point = point_at(
                        controls[i - 1], controls[i], controls[i + 1 - len(controls)], k / CHORDS
                    )
                    chords[span * (CHORDS + 1) + k] = point
                    left, right = min(left, point.real), max(right, point.real)
                    bottom, top = min(bottom, point.imag), max(top, point.imag)
                lefts[span], rights[span], bottoms[span], tops[span] = left, right, bottom, top
                owners[span] = contour
        moved = crossed = False
        for i in range(spans):
            left, right, bottom, top = lefts[i], rights[i], bottoms[i], tops[i]
            start = bounds[owners[i]] - origin
            controls = points[origin + start : bounds[owners[i] + 1]]
            count, near = len(controls), 0
            for j in range(i - 1):  # the processor counts several at once, and most spans have none
                near += (left <= rights[j]) & (lefts[j] <= right) & (bottom <= tops[j]) & (bottoms[j] <= top)
            for j in range(0 if near else max(i - 1, 0), i):
                if (left > rights[j]) | (lefts[j] > right) | (bottom > tops[j]) | (bottoms[j] > top):
                    continue
                if (j == i - 1 >= start and _runs_on(controls, i - start)) or not _meet(chords, i, j):
                    continue
                crossed = crossing[owners[i]] = crossing[owners[j]] = True
                first, last = (j, i) if 2 * (i - j) <= count else (i, j + count)
                if owners[i] == owners[j] and last - first <= min(LOOP, count // 2):
                    moved = True
                    for k in range(first - start, last - start + 1):
                        between = controls[(k - 1) % count] + controls[(k + 1) % count]
                        controls[k % count] = rounded(0.6 * controls[k % count] + 0.2 * between)
        if not moved:
            break
    return crossed


@repeatable
def rounded(point: complex) -> complex:
    return complex(np.rint(point.real), np.rint(point.imag))


@inner
def _meet(chords: Points, one: int, other: int) -> bool:
    """Whether two spans cross. Each has CHORDS + 1 of the `chords`' ends."""
    for i in range(one * (CHORDS + 1), one * (CHORDS + 1) + CHORDS):
        a, b = chords[i], chords[i + 1]
        for j in range(other * (CHORDS + 1), other * (CHORDS + 1) + CHORDS):
            c, d = chords[j], chords[j + 1]
            apart = _cross(b - a, c - a) * _cross(b - a, d - a) > -1e-9
            if not apart and _cross(d - c, a - c) * _cross(d - c, b - c) < -1e-9:
                return True
    return False


@inner
def _runs_on(points: Points, span: int) -> bool:
    """Whether a span and the one before it keep going one way, and so cannot cross."""
    along = (points[span] - points[span - 1]).conjugate()
    before, after = points[span - 1] - points[span - 2], points[span + 1 - len(points)] - points[span]
    return (before * along).real > 0 and (after * along).real > 0
