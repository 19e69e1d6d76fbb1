"""Carries a donor's ink to a predicted skeleton, and keeps the pen's width and the strokes' angles.

Ink is stretched along the hand's own level and upright directions, each by itself. A free warp would fit the
prediction more closely, but it tilts and bends lines by the prediction's errors, and that shows.
"""

from typing import NamedTuple

import numpy as np

from foundry.core.kernels import compiled
from foundry.core.polylines import Floats

STIFFNESS = 25.0  # square pixels of spread below which a flat part keeps its thickness
KNOTS = 16  # of the curve that spaces a part's lines unevenly
BEND_REACH = 9.0  # pixels around a point of the skeleton whose ink follows it in `conform`


class Axes(NamedTuple):
    """(2, 2): as rows, the directions in which a hand draws its level and its upright strokes."""

    rows: Floats
    inverse: Floats


@compiled
def line_through(source: Floats, target: Floats) -> tuple[float, float]:
    """The slope and the offset that take `source` to `target`; the slope stays near 1 for a flat source."""
    x = y = xx = xy = 0.0
    for k in range(len(source)):
        x, y = x + source[k] / len(source), y + target[k] / len(source)
        xx, xy = xx + source[k] ** 2 / len(source), xy + source[k] * target[k] / len(source)
    slope = (xy - x * y + STIFFNESS) / (xx - x * x + STIFFNESS)
    return slope, y - slope * x


@compiled
def stretch(
    ink: Floats,
    fitted: Floats,
    expected: Floats,
    target: Floats,
    keep_place: float,
    keep_shape: float,
    reach: float,
) -> None:
    """`carried` along one direction, on which all four arrays are coordinates. The first two move."""
    goal, slope = np.zeros(len(target)), line_through(expected, target)[0]
    for k in range(len(goal)):
        goal[k] = target[k] + slope * (fitted[k] - expected[k])
    slope, offset = line_through(target, goal)
    for k in range(len(goal)):
        placed = slope * target[k] + offset
        goal[k] = target[k] + keep_place * (placed - target[k]) + keep_shape * (goal[k] - placed)
    slope, offset = line_through(fitted, goal)
    low = high = fitted[0]
    for points in (ink, fitted):
        for point in points:
            low, high = min(low, point), max(high, point)
    step, bends = (high - low + 1) / (KNOTS - 1), np.zeros(KNOTS)
    for knot in range(KNOTS):
        total = 1.0
        for k in range(len(goal)):
            weight = np.exp(-0.5 * ((fitted[k] - low - knot * step) / reach) ** 2)
            bends[knot] += weight * (goal[k] - slope * fitted[k] - offset)
            total += weight
        bends[knot] /= total
    for points in (ink, fitted):
        for k in range(len(points)):
            place = (points[k] - low) / step
            bend = bends[int(place)] + place % 1 * (bends[int(place) + 1] - bends[int(place)])
            points[k] = slope * points[k] + offset + bend


@compiled
def across(points: Floats, axes: Axes, side: int) -> Floats:
    """The points' coordinates along one of the axes."""
    found = np.zeros(len(points))
    for k in range(len(points)):
        found[k] = points[k, 0] * axes.inverse[0, side] + points[k, 1] * axes.inverse[1, side]
    return found


@compiled
def carried(
    discs: Floats,
    fitted: Floats,
    expected: Floats,
    target: Floats,
    axes: Axes,
    pen: float,
    keep_place: float,
    keep_shape: float,
    reach: float,
) -> tuple[Floats, Floats]:
    """Where a donor's (K, 5) discs and its (M, 2) `fitted` skeleton points land, as (K, 3) and (M, 2).

    The model would have put those points at `expected`, and puts the new character's at `target`. What the
    writer did beyond the model's average comes along: `keep_place` of its place and proportions, and
    `keep_shape` of the rest. `pen` multiplies the width. The lines' spacing may change over `reach` pixels.
    """
    count = len(discs)
    landed, moved = np.zeros((count, 3), np.float32), np.zeros((len(fitted), 2), np.float32)
    for side in range(2):
        ink, own = across(discs, axes, side), across(fitted, axes, side)
        stretch(
            ink, own, across(expected, axes, side), across(target, axes, side), keep_place, keep_shape, reach
        )
        for way in range(2):
            for k in range(count):
                landed[k, way] += ink[k] * axes.rows[side, way]
            for k in range(len(own)):
                moved[k, way] += own[k] * axes.rows[side, way]
    for k in range(count):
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
