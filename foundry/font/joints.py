"""Where two writings of a character differ most: how its separate patches lie, and how its free strokes end.

A smooth warp keeps both, so a reader still knows the glyph. This serves a font's forms and a written page
alike, on any closed polygons of control points.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from foundry.font.shapes import Indices, Points, Shapes, Values, runs

SLOTS = 16  # sets of random numbers for each glyph; further patches and ends share them
# These lengths are shares of a typical hanzi's longer side.
REACHES = np.array([0.08, 0.12, 0.17, 0.23, 0.31, 0.4])  # at which the two sides of an end are compared
DOT = 0.12  # the radius of a patch that turns and grows half as freely as the smallest
PARTED = 2.1  # pen widths between an end's two sides at which it has met another stroke; more bends that one


@dataclass(frozen=True)
class Play:
    """Standard deviations. More of any makes repeats differ more plainly, and look more hurried."""

    shift: float = 0.015  # of a patch, in hanzi sides
    turn: float = 0.2  # radians, for a small patch
    grow: float = 0.17  # the share by which a small patch grows
    stretch: float = 0.15  # the share of its free length by which a stroke runs on
    flick: float = 0.1  # the share of that length by which its end swings aside


class Joints(NamedTuple):
    """For each point: its `patch` and its `end`, numbered below SLOTS, and how it follows them.

    `arm` is its move as the patch grows by a unit, and `pull` as the end runs on by a unit.
    """

    patch: Indices
    arm: Points
    end: Indices
    pull: Points


def joints_of(shapes: Shapes, side: float) -> Joints:
    """`side` is a typical hanzi's longer side, in the units of the shapes. Contours may wind either way."""
    points, starts, (_, after) = shapes.points, shapes.contours[:-1], shapes.neighbours()
    glyph = np.repeat(np.arange(len(shapes.glyphs) - 1), np.diff(shapes.glyphs))  # of each contour
    areas, steps = np.add.reduceat((points.conj() * after).imag, starts) / 2, np.abs(after - points)
    area = np.add.reduceat(areas, shapes.glyphs[:-1])
    pens = 2 * np.abs(area) / shapes.sum(steps).clip(1e-9)
    patch, arm = _patches(shapes, glyph, areas * area[glyph] < 0, side)
    end, pull = _ends(shapes, steps, np.sign(area)[glyph], pens[glyph], side)
    # Both are counted from the glyph's own first, so that it does not depend on the others.
    return Joints((patch - shapes.each(shapes.glyphs[:-1])) % SLOTS, arm, end % SLOTS, pull)


def played(joints: Joints, glyph: Indices, draws: Points, play: Play, side: float) -> Points:
    """Each point's move. `glyph` (points,) picks `draws` (glyphs, 3, SLOTS), with parts of variance 1."""
    shift, spin, run = (draws[:, at].ravel() for at in range(3))
    spin = play.grow * spin.real + 1j * play.turn * spin.imag
    run = play.stretch * run.real + 1j * play.flick * run.imag
    patch, end = glyph * SLOTS + joints.patch, glyph * SLOTS + joints.end
    return (play.shift * side * shift)[patch] + joints.arm * spin[patch] + joints.pull * run[end]


def _patches(shapes: Shapes, glyph: Indices, is_hole: np.ndarray, side: float) -> tuple[Indices, Points]:
    """A hole goes with every contour whose box holds its middle, and so surely with its own."""
    pairs, starts = shapes.points.view(np.float64).reshape(-1, 2), shapes.contours[:-1]
    lows, highs = np.minimum.reduceat(pairs, starts), np.maximum.reduceat(pairs, starts)
    holes = np.flatnonzero(is_hole)
    counts = np.diff(shapes.glyphs)[glyph[holes]]
    holes, others = np.repeat(holes, counts), runs(shapes.glyphs[glyph[holes]], counts)
    middles = (lows + highs)[holes] / 2
    held = ((lows[others] <= middles) & (middles <= highs[others])).all(axis=1)
    holes, others, patch = holes[held], others[held], np.arange(len(starts))
    while (patch[holes] != patch[others]).any():
        np.minimum.at(patch, holes, patch[others])
        np.minimum.at(patch, others, patch[holes])
    np.minimum.at(lows, patch, lows.copy())
    np.maximum.at(highs, patch, highs.copy())
    low, high = (corners[patch].view(np.complex128).ravel() for corners in (lows, highs))
    freedom = 1 / (1 + np.abs(high - low) / 2 / (DOT * side))
    contour = np.repeat(np.arange(len(starts)), np.diff(shapes.contours))
    return patch[contour], (shapes.points - (low + high)[contour] / 2) * freedom[contour]


def _ends(
    shapes: Shapes, steps: Values, winding: Values, pens: Values, side: float
) -> tuple[Indices, Points]:
    """An end is where a contour turns back outwards, and it reaches as far as its two sides stay together."""
    points, bounds = shapes.points, shapes.contours
    contour = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))
    # Whole numbers add up alike wherever the glyph stands in its batch.
    unit = side / 4096
    walked = np.append(0, np.cumsum(np.ceil(steps / unit + 1e-3)))
    first, around = walked[bounds[:-1]][contour], np.diff(walked[bounds])[contour]
    onward = (shapes.neighbours()[1] - points) / np.diff(walked)

    def along(at: Indices, distance: Values) -> Points:
        place = first[at] + (walked[at] - first[at] + np.rint(distance / unit)) % around[at]
        before = np.searchsorted(walked, place, "right") - 1
        return points[before] + onward[before] * (place - walked[before])

    every, span = np.arange(len(points)), 1.8 * pens[contour]
    behind, ahead = along(every, -span) - points, along(every, span) - points
    outwards = (ahead.conj() * behind).imag * winding[contour] > 0
    width = np.where(outwards, np.abs(ahead - behind) / span.clip(1e-9), 2.0)
    before, after = (each.real for each in shapes.at(width).neighbours())
    tips = np.flatnonzero((width < 0.95) & (width <= before) & (width < after))
    if not len(tips):
        return np.zeros(len(points), np.int64), np.zeros_like(points)

    reaches = REACHES * side
    sides = [along(tips[:, None], way * reaches) for way in (-1, 1)]
    together = np.logical_and.accumulate(
        np.abs(sides[0] - sides[1]) < PARTED * pens[contour[tips], None], axis=1
    )
    reach = np.minimum((together * reaches).max(axis=1), 0.25 * around[tips] * unit)
    root = (along(tips, -reach) + along(tips, reach)) / 2

    # Each point follows the nearest tip along its contour: before it, after it, or round the start.
    later = np.searchsorted(tips, every)
    own = np.searchsorted(tips, bounds)
    options = np.stack([later - 1, later, own[contour], own[contour + 1] - 1]).clip(0, len(tips) - 1)
    apart = np.abs(walked[tips[options]] - walked[:-1])
    apart = np.where(contour[tips[options]] == contour, np.minimum(apart, around - apart), np.inf)
    end, apart = options[apart.argmin(axis=0), every], apart.min(axis=0) * unit
    # Two near tips each stop short of the other, so that no edge is torn between them.
    limit = np.full(len(tips), np.inf)
    borders = np.flatnonzero((end != np.array(shapes.at(end).neighbours())).any(axis=0))
    np.minimum.at(limit, end[borders], apart[borders])
    free = (points[tips] - root) * np.minimum(1, limit / reach.clip(1e-9))
    # By the straight distance, which is the same for both sides of the stroke.
    share = (1 - np.abs(points - points[tips][end]) / np.abs(free)[end].clip(1e-9)).clip(0)
    near = apart < 1.3 * reach[end]
    return (end - shapes.each(later[shapes.firsts[:-1]])) * near, free[end] * share**2 * near
