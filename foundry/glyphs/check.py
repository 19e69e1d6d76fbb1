"""Checks a made glyph against its reference character."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from foundry.sample import SIDE
from foundry.strokes.lines import Floats, compiled, nearest

# Each fault is measured so that 1 is the most that passes. Lengths are in glyph pixels.
BARE = 0.55  # share of a stroke that may lack ink
ASTRAY = 22.0  # mean distance of a stroke from its predicted place
FOREIGN = 0.1  # share of a piece's ink that may lie far from its strokes
FAR = 9.0  # and how far that is, beyond the pen's radius
OVERLAP = 26.0  # length over which a stroke may run in the ink of one that it should clear
TOUCHING = 7.0  # strokes whose reference centre lines come this near must stay together
DRIFT = 11.0  # the paper that may then open between them


@dataclass(frozen=True)
class Faults:
    """(S,) each: how badly a stroke is missing, misplaced, burdened with foreign ink, hit, or adrift."""

    missing: Floats
    astray: Floats
    foreign: Floats
    collision: Floats
    drift: Floats

    def worst(self) -> Floats:
        return np.max([self.missing, self.astray, self.foreign, self.collision, self.drift], 0)


@compiled
def finer(skeleton: Floats) -> Floats:
    """(S * K, 2): the points of each stroke, and those halfway between them."""
    points = np.empty((len(skeleton), 2 * skeleton.shape[1] - 1, 2), np.float32)
    points[:, ::2] = skeleton
    points[:, 1::2] = (skeleton[:, 1:] + skeleton[:, :-1]) / np.float32(2)
    return points.reshape(-1, 2)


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
        for b in range(count):
            if pieces[a] == pieces[b]:
                continue
            overlap, nearest_should, nearest_does = 0.0, 1e9, 1e9
            for k in range(a * each, (a + 1) * each):
                overlap += (
                    step * max(0.0, min(0.7 * should[k, b], 2 * radius + 1) - does[k, b]) / (radius + 0.5)
                )
                nearest_should, nearest_does = (
                    min(nearest_should, should[k, b]),
                    min(nearest_does, does[k, b]),
                )
            collision[a] += overlap / min(OVERLAP + 2 * radius, 0.7 * step * each + 3)
            if nearest_should < TOUCHING:
                drift[a] = max(drift[a], (nearest_does - 2 * radius) / DRIFT)
    return collision, drift


def faults_of(
    ink: NDArray[np.uint8],
    placed: Floats,
    predicted: Floats,
    reference: Floats,
    pieces: NDArray[np.intp],
    radius: float,
) -> Faults:
    """`placed` is where the glyph's strokes were put, and `pieces` says which piece each came in.

    The three skeletons are (S, POINTS, 2), in the pixels of the (SIDE, SIDE) ink.
    """
    columns, rows = (placed + 0.5).astype(int).clip(2, SIDE - 3).transpose(2, 0, 1)[..., None]
    inked = ink[rows + np.array([0, 0, 0, -2, 2]), columns + np.array([0, -2, 2, 0, 0])].any(2)
    spots = np.float32(4) * np.argwhere(ink[::4, ::4])[:, ::-1].astype(np.float32)
    gaps = nearest(spots, placed)[0]
    piece = pieces[gaps.argmin(1)]
    far = np.bincount(piece, gaps.min(1) > FAR + radius, len(placed)) / (
        np.bincount(piece, minlength=len(placed)) + 10
    )
    return Faults(
        (1 - inked.mean(1, dtype=np.float32)) / BARE,
        np.hypot(*(placed - predicted).T).mean(0) / ASTRAY,
        far[pieces].astype(np.float32) / FOREIGN,
        *between_pieces(reference, placed, pieces, radius),
    )
