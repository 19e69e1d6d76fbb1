"""Carries a donor's ink to a predicted skeleton, and keeps the pen's width and the strokes' angles.

Ink is stretched along the hand's own level and upright directions, each by itself. A free warp would fit the
prediction more closely, but it tilts and bends lines by the prediction's errors, and that shows.
"""

import numpy as np

from foundry.strokes.lines import Floats, compiled

STIFFNESS = 25.0  # square pixels of spread below which a flat part keeps its thickness
REACH = 20.0  # pixels over which the spacing of a part's lines may change; less fits closer
KNOTS = 12  # of the curve that spaces a part's lines unevenly


@compiled
def line_through(source: Floats, target: Floats) -> tuple[float, float]:
    """The slope and the offset that take `source` to `target`; the slope stays near 1 for a flat source."""
    centred = source - source.mean()
    slope = ((centred * target).mean() + STIFFNESS) / ((centred * centred).mean() + STIFFNESS)
    return slope, target.mean() - slope * source.mean()


@compiled
def stretched(
    points: Floats, fitted: Floats, expected: Floats, target: Floats, keep_place: float, keep_shape: float
) -> Floats:
    """`carried` along one direction: all four arrays are coordinates on it."""
    lively = target + line_through(expected, target)[0] * (fitted - expected)
    slope, offset = line_through(target, lively)
    placed = slope * target + offset
    goal = (target + keep_place * (placed - target) + keep_shape * (lively - placed)).astype(np.float32)
    slope, offset = line_through(fitted, goal)
    left = goal - slope * fitted - offset
    low, step = points.min(), (points.max() - points.min() + 1) / (KNOTS - 1)
    bends = np.empty(KNOTS)
    for knot in range(KNOTS):
        weights = np.exp(-0.5 * ((fitted - low - knot * step) / REACH) ** 2)
        bends[knot] = (weights * left).sum() / (weights.sum() + 1)
    moved = np.empty_like(points)
    for k in range(len(points)):
        place = (points[k] - low) / step
        knot = int(place)
        moved[k] = slope * points[k] + offset + bends[knot] + (place - knot) * (bends[knot + 1] - bends[knot])
    return moved


@compiled
def across(points: Floats, direction: Floats) -> Floats:
    return points[:, 0] * direction[0] + points[:, 1] * direction[1]


@compiled
def carried(
    discs: Floats,
    fitted: Floats,
    expected: Floats,
    target: Floats,
    axes: Floats,
    pen: float,
    keep_place: float,
    keep_shape: float,
) -> tuple[Floats, Floats]:
    """Where a donor's (K, 5) discs and its (M, 2) `fitted` skeleton points land, as (K, 3) and (M, 2).

    The model would have put those points at `expected`, and puts the new character's at `target`. What the
    writer did beyond the model's average comes along: `keep_place` of its place and proportions, and
    `keep_shape` of the rest. `axes` has the hand's two directions as rows, and `pen` multiplies the width.
    """
    points, inverse = np.concatenate((discs[:, :2], fitted)), np.linalg.inv(axes)
    moved = np.zeros_like(points)
    for side in range(2):
        way = inverse[:, side]
        along = stretched(
            across(points, way),
            across(fitted, way),
            across(expected, way),
            across(target, way),
            keep_place,
            keep_shape,
        )
        moved[:, 0] += along * axes[side, 0]
        moved[:, 1] += along * axes[side, 1]
    result = np.empty((len(discs), 3), np.float32)
    result[:, :2] = moved[: len(discs)] + np.float32(pen) * discs[:, 2:4]
    result[:, 2] = np.float32(pen) * discs[:, 4]
    return result, moved[len(discs) :]
