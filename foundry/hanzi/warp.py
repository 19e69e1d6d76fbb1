"""Carries a donor's ink to a predicted skeleton, and keeps the pen's width and the strokes' angles.

Ink is stretched along the hand's own level and upright directions, each by itself. A free warp would fit the
prediction more closely, but it tilts and bends lines by the prediction's errors, and that shows.
"""

from typing import NamedTuple

import numpy as np

from foundry.core.kernels import compiled, inner
from foundry.core.polylines import Floats

STIFFNESS = 25.0  # square pixels of spread below which a flat part keeps its thickness
LEAST_CORRELATION = 0.85  # a piece that is less like its target is not enlarged any further for that
BEND_REACH = 9.0  # pixels around a point of the skeleton whose ink follows it in `conform`


class Axes(NamedTuple):
    """(2, 2): as rows, the directions in which a hand draws its level and its upright strokes."""

    rows: Floats
    inverse: Floats


@inner
def stretch_along(fitted: Floats, target: Floats, inverse: Floats, side: int) -> tuple[float, float]:
    """The slope and the offset that take (M, 2) points to their target along one of the axes.

    The written points are regressed on the target, which is an average, and not the other way about. So what
    the writer did beyond the average is not squeezed into its bounds.
    """
    x = y = xx = xy = yy = 0.0
    for k in range(len(fitted)):
        had = fitted[k, 0] * inverse[0, side] + fitted[k, 1] * inverse[1, side]
        goal = target[k, 0] * inverse[0, side] + target[k, 1] * inverse[1, side]
        x, y, xx, xy, yy = x + had, y + goal, xx + had * had, xy + had * goal, yy + goal * goal
    count = len(fitted)
    x, y = x / count, y / count
    xx, xy, yy = (
        xx / count - x * x + STIFFNESS,
        xy / count - x * y + STIFFNESS,
        yy / count - y * y + STIFFNESS,
    )
    slope = yy / max(xy, LEAST_CORRELATION * np.sqrt(xx * yy))
    return slope, y - slope * x


@compiled
def carried(
    discs: Floats, fitted: Floats, target: Floats, axes: Floats, inverse: Floats, pen: float
) -> tuple[Floats, Floats]:
    """Where a donor's (K, 5) discs and its (M, 2) `fitted` skeleton points land, as (K, 3) and (M, 2).

    Along each of the `Axes`, they are stretched to the `target`. `pen` multiplies the width.
    """
    landed, moved = np.empty((len(discs), 3), np.float32), np.empty((len(fitted), 2), np.float32)
    move = np.zeros((3, 2), np.float32)  # what x, y and 1 add to each coordinate
    for side in range(2):
        slope, offset = stretch_along(fitted, target, inverse, side)
        for way in range(2):
            move[0, way] += inverse[0, side] * slope * axes[side, way]
            move[1, way] += inverse[1, side] * slope * axes[side, way]
            move[2, way] += offset * axes[side, way]
    for points, result in ((discs, landed), (fitted, moved)):
        for k in range(len(points)):
            for way in range(2):
                result[k, way] = points[k, 0] * move[0, way] + points[k, 1] * move[1, way] + move[2, way]
    for k in range(len(discs)):
        landed[k, 0] += pen * discs[k, 2]
        landed[k, 1] += pen * discs[k, 3]
        landed[k, 2] = pen * discs[k, 4]
    return landed, moved


@compiled
def conform(discs: Floats, moved: Floats, target: Floats, allowance: float) -> None:
    """Bends what `carried` gave, in place, until every point is within about `allowance` of the target."""
    misses, start, worst = np.zeros((len(moved), 2)), moved.copy(), allowance
    for k in range(len(moved)):
        misses[k, 0], misses[k, 1] = target[k, 0] - moved[k, 0], target[k, 1] - moved[k, 1]
        worst = max(worst, np.hypot(misses[k, 0], misses[k, 1]))
    for points in (discs, moved):
        for j in range(len(points) if worst > allowance else 0):
            x = y = total = 0.0
            for k in range(len(start)):
                square = (points[j, 0] - start[k, 0]) ** 2 + (points[j, 1] - start[k, 1]) ** 2
                weight = 1 / (1 + square / (3 * BEND_REACH**2)) ** 4
                x, y, total = x + weight * misses[k, 0], y + weight * misses[k, 1], total + weight
            points[j, 0] += (1 - allowance / worst) * x / total
            points[j, 1] += (1 - allowance / worst) * y / total


@compiled
def turn(discs: Floats, moved: Floats, target: Floats) -> None:
    """Turns what `carried` gave, in place, to the target's direction: a stretch alone cannot."""
    middle = rotation = 0j
    for k in range(len(moved)):
        middle += complex(moved[k, 0], moved[k, 1]) / len(moved)
    for k in range(len(moved)):
        was, goal = complex(moved[k, 0], moved[k, 1]) - middle, complex(target[k, 0], target[k, 1]) - middle
        rotation += goal * was.conjugate()
    rotation *= 1 / (abs(rotation) + 1e-9)
    for points in (discs, moved):
        for k in range(len(points)):
            turned = middle + (complex(points[k, 0], points[k, 1]) - middle) * rotation
            points[k, 0], points[k, 1] = turned.real, turned.imag
