"""Carries a donor's ink to a predicted skeleton, and keeps the pen's width and the strokes' angles.

Ink is stretched along the hand's own level and upright directions, each by itself. A free warp would fit the
prediction more closely, but it tilts and bends lines by the prediction's errors, and that shows.
"""

from typing import NamedTuple

import numpy as np

from foundry.core.kernels import compiled
from foundry.core.polylines import Floats

STIFFNESS = 25.0  # square pixels of spread below which a flat part keeps its thickness
BEND_REACH = 9.0  # pixels around a point of the skeleton whose ink follows it in `conform`


class Axes(NamedTuple):
    """(2, 2): as rows, the directions in which a hand draws its level and its upright strokes."""

    rows: Floats
    inverse: Floats


@compiled
def spread_along(points: Floats, inverse: Floats, side: int) -> tuple[float, float]:
    """The mean and the stiffened spread of (M, 2) points' coordinates along one of the axes."""
    mean = square = 0.0
    for k in range(len(points)):
        place = points[k, 0] * inverse[0, side] + points[k, 1] * inverse[1, side]
        mean, square = mean + place / len(points), square + place * place / len(points)
    return mean, np.sqrt(square - mean * mean + STIFFNESS)


@compiled
def carried(
    discs: Floats, fitted: Floats, target: Floats, axes: Floats, inverse: Floats, pen: float
) -> tuple[Floats, Floats]:
    """Where a donor's (K, 5) discs and its (M, 2) `fitted` skeleton points land, as (K, 3) and (M, 2).

    Along each of the `Axes`, they get the middle and the spread of the `target`. `pen` multiplies the width.
    """
    landed, moved = np.zeros((len(discs), 3), np.float32), np.zeros((len(fitted), 2), np.float32)
    for side in range(2):
        (middle, spread), (goal, wanted) = (
            spread_along(fitted, inverse, side),
            spread_along(target, inverse, side),
        )
        for points, result in ((discs, landed), (fitted, moved)):
            for k in range(len(points)):
                place = points[k, 0] * inverse[0, side] + points[k, 1] * inverse[1, side]
                for way in range(2):
                    result[k, way] += (goal + (place - middle) * wanted / spread) * axes[side, way]
    for k in range(len(discs)):
        for column in range(3):
            landed[k, column] += pen * discs[k, 2 + column]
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


def turn(discs: Floats, moved: Floats, target: Floats) -> None:
    """Turns what `carried` gave, in place, to the target's direction: a stretch alone cannot."""
    middle = moved.mean(0)
    (xx, xy), (yx, yy) = (moved - middle).T @ (target - middle)
    cos, sin = np.array([xx + yy, xy - yx]) / (np.hypot(xx + yy, xy - yx) + 1e-9)
    for points in (discs[:, :2], moved):
        points[:] = (points - middle) @ np.array([[cos, sin], [-sin, cos]]) + middle
