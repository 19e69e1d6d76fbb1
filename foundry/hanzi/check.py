"""Checks a made glyph against its reference character."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foundry.core.kernels import compiled
from foundry.core.polylines import Floats, nearest
from foundry.core.sample import SIDE

# Each fault is measured so that 1 is the most that passes. Lengths are in glyph pixels.
BARE = 0.55  # share of a stroke that may lack ink
ASTRAY = 22.0  # mean distance of a stroke from its predicted place
FOREIGN = 0.1  # share of a piece's ink that may lie far from its strokes
FAR = 9.0  # and how far that is, beyond the pen's radius
FAR_SIMPLE = 2.0  # in a simple character, where an enlarged join looks like one more stroke
OVERLAP = 26.0  # length over which a stroke may run in the ink of one that it should clear
HIDDEN = 0.6  # share of a stroke that may be lost in other pieces, where the reference has it in the open
TOUCHING = 7.0  # strokes whose reference centre lines come this near must stay together
DRIFT = 11.0  # the paper that may then open between them


class Faults(NamedTuple):
    """(S,) each: how badly a stroke is missing, misplaced, burdened with foreign ink, hit, or adrift."""

    missing: Floats
    astray: Floats
    foreign: Floats
    collision: Floats
    drift: Floats

    def worst(self) -> Floats:
        return np.max(self, 0)


@compiled
def finer(skeleton: Floats) -> Floats:
    """(S * K, 2): the points of each stroke, and those halfway between them."""
    each = 2 * skeleton.shape[1] - 1
    points = np.zeros((len(skeleton) * each, 2), np.float32)
    for k in range(len(points)):
        a, place = k // each, k % each
        for side in range(2):
            points[k, side] = (skeleton[a, place // 2, side] + skeleton[a, (place + 1) // 2, side]) / 2
    return points


@compiled
def between_pieces(
    reference: Floats, placed: Floats, pieces: NDArray[np.intp], radius: float
) -> tuple[Floats, Floats]:
    """For each stroke, how it collides with and drifts from the strokes of other pieces."""
    points, count = finer(placed), len(placed)
    should, does, each = (
        nearest(finer(reference), reference)[0],
        nearest(points, placed)[0],
        len(points) // count,
    )
    collision, drift = np.zeros(count, np.float32), np.zeros(count, np.float32)
    for a in range(count):
        step = np.hypot(
            points[a * each + 1, 0] - points[a * each, 0], points[a * each + 1, 1] - points[a * each, 1]
        )
        lost = np.zeros(each, np.float32)
        for b in range(count):
            if pieces[a] == pieces[b]:
                continue
            overlap, nearest_should, nearest_does = 0.0, 1e9, 1e9
            for k in range(a * each, (a + 1) * each):
                overlap += (
                    step * max(0.0, min(0.7 * should[k, b], 2 * radius + 1) - does[k, b]) / (radius + 0.5)
                )
                if does[k, b] < min(0.7 * should[k, b], 2 * radius):
                    lost[k - a * each] = 1
                nearest_should, nearest_does = (
                    min(nearest_should, should[k, b]),
                    min(nearest_does, does[k, b]),
                )
            collision[a] += overlap / min(OVERLAP + 2 * radius, 0.7 * step * each + 3)
            if nearest_should < TOUCHING:
                drift[a] = max(drift[a], (nearest_does - 2 * radius) / DRIFT)
        collision[a] = max(collision[a], lost.sum() / each / HIDDEN)
    return collision, drift


@compiled
def faults_of(
    ink: NDArray[np.uint8],
    placed: Floats,
    predicted: Floats,
    reference: Floats,
    pieces: NDArray[np.intp],
    radius: float,
    far: float,
) -> Faults:
    """`placed` is where the glyph's strokes were put, and `pieces` says which piece each came in.

    The three skeletons are (S, POINTS, 2), in the pixels of the (SIDE, SIDE) ink.
    """
    count, each = placed.shape[:2]
    bare, astray = np.zeros(count, np.float32), np.zeros(count, np.float32)
    for a in range(count):
        for k in range(each):
            x, y = placed[a, k, 0], placed[a, k, 1]
            column, row = min(max(int(x + 0.5), 2), SIDE - 3), min(max(int(y + 0.5), 2), SIDE - 3)
            inked = max(
                ink[row, column],
                ink[row - 2, column],
                ink[row + 2, column],
                ink[row, column - 2],
                ink[row, column + 2],
            )
            bare[a] += (inked == 0) / each / BARE
            astray[a] += np.hypot(x - predicted[a, k, 0], y - predicted[a, k, 1]) / each / ASTRAY
    spots, found = np.zeros(((SIDE // 4) ** 2, 2), np.float32), 0
    for row in range(0, SIDE, 4):
        for column in range(0, SIDE, 4):
            spots[found, 0], spots[found, 1] = column, row
            found += ink[row, column] > 0
    gaps, tally = nearest(spots[:found], placed)[0], np.zeros((count, 2), np.float32)
    for k in range(found):
        owner = 0
        for a in range(count):
            owner = a if gaps[k, a] < gaps[k, owner] else owner
        tally[pieces[owner], int(gaps[k, owner] > far + radius)] += 1
    foreign = np.zeros(count, np.float32)
    for a in range(count):
        foreign[a] = tally[pieces[a], 1] / (tally[pieces[a], 0] + tally[pieces[a], 1] + 10) / FOREIGN
    collision, drift = between_pieces(reference, placed, pieces, radius)
    return Faults(bare, astray, foreign, collision, drift)
