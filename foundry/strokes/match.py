"""Draws a skeleton onto a sample's centre line: soft matching, then a smooth move, in rounds."""

import cv2
import numpy as np
from numpy.typing import NDArray
from skimage.morphology import skeletonize

from foundry.core.kernels import compiled
from foundry.core.polylines import Floats, lengths, nearest

# How far points move together, in pixels, and over what distance: all, a part, a smaller part, a stroke.
FREEDOM = ((8, 60), (6, 45), (4, 45), (5, 28))
RADII = (4.5, 3.0, 2.0)  # the matching radius of each round, in pixels
INK_POINTS = 280  # of the centre line, about
SLACK, BALANCE = 0.01, 0.8  # of the transport: more slack, or less balance, leaves more ink unmatched
GOLDEN = (5**0.5 - 1) / 2

Pairs = NDArray[np.uint32]


@compiled
def _affinities(points: Floats, each: int, ink: Floats, radius: float, pairs: Pairs, plan: Floats) -> int:
    """Fills `pairs` with a point and an ink point near it, and `plan` with how well they agree. Counts them.

    Each stroke has `each` of the (N, 2) `points`. A row of `ink` is a place and a heading.
    """
    count, spread = 0, 2 * radius * radius + 8
    for i in range(len(points)):
        after, before = i + (i % each < each - 1), i - (i % each > 0)
        dx, dy = points[after, 0] - points[before, 0], points[after, 1] - points[before, 1]
        cos, sin = (dx * dx - dy * dy) / (dx * dx + dy * dy + 1e-6), 2 * dx * dy / (dx * dx + dy * dy + 1e-6)
        for j in range(len(ink)):
            x, y = points[i, 0] - ink[j, 0], points[i, 1] - ink[j, 1]
            if x * x + y * y < 12 * spread:
                cost = (x * x + y * y) / spread + 1.5 * (1 - cos * ink[j, 2] - sin * ink[j, 3])
                pairs[count, 0], pairs[count, 1], plan[count] = i, j, np.exp(np.float32(-cost))
                count += 1
    return count


@compiled
def _pulls(pairs: Pairs, plan: Floats, mass: Floats, ink: Floats) -> Floats:
    """Unbalanced Sinkhorn on `_affinities`. (N, 3): where each point's ink lies, and its share."""
    given, taken = np.zeros(len(mass), np.float32), np.zeros(len(ink), np.float32)
    for j in range(len(ink)):
        taken[j] = 1
    for _ in range(4):
        for i in range(len(mass)):
            given[i] = SLACK
        for k in range(len(plan)):
            given[pairs[k, 0]] += plan[k] * taken[pairs[k, 1]]
        for i in range(len(mass)):
            given[i] = (mass[i] / given[i]) ** np.float32(BALANCE)
        for j in range(len(ink)):
            taken[j] = SLACK
        for k in range(len(plan)):
            taken[pairs[k, 1]] += plan[k] * given[pairs[k, 0]]
        for j in range(len(ink)):
            taken[j] **= np.float32(-BALANCE)
    pulls = np.zeros((len(mass), 3), np.float32)
    for k in range(len(plan)):
        i, j = pairs[k, 0], pairs[k, 1]
        pulls[i, 0] += plan[k] * taken[j] * ink[j, 0]
        pulls[i, 1] += plan[k] * taken[j] * ink[j, 1]
        pulls[i, 2] += plan[k] * taken[j]
    for i in range(len(mass)):
        got = pulls[i, 2] + 1e-9
        pulls[i, 0], pulls[i, 1], pulls[i, 2] = pulls[i, 0] / got, pulls[i, 1] / got, given[i] * got / mass[i]
    return pulls


@compiled
def _covariance(points: Floats, each: int, groups: NDArray[np.int64]) -> Floats:
    """(N, N), by FREEDOM. Strokes move together at a level where their (S, 4) `groups` are equal."""
    covariance = np.zeros((len(points), len(points)), np.float32)
    for i in range(len(points)):
        for stroke in range(i // each + 1):
            for level, (size, reach) in enumerate(FREEDOM):
                if groups[i // each, level] == groups[stroke, level]:
                    for j in range(stroke * each, stroke * each + each):
                        x, y = points[i, 0] - points[j, 0], points[i, 1] - points[j, 1]
                        covariance[i, j] += (
                            size * size * np.exp((x * x + y * y) * np.float32(-0.5 / (reach * reach)))
                        )
        for j in range(i):
            covariance[j, i] = covariance[i, j]
    return covariance


def matched(start: Floats, parts: NDArray[np.int64], axis: Floats, heading: Floats) -> Floats:
    """`start`, (S, POINTS, 2), moved onto the (A, 2) axis by Gaussian-process regression on `_pulls`.

    `parts`, (S, DEPTHS), say which strokes move together.
    """
    # Not every k-th point: they are sorted by y, so that would skip the whole of one of k upright strokes.
    kept = np.arange(len(axis)) * GOLDEN % 1 < INK_POINTS / len(axis)
    ink = np.hstack([axis, heading], dtype=np.float32)[kept]
    count, each = start.shape[:2]
    origin: Floats = np.ascontiguousarray(start, np.float32).reshape(-1, 2)
    mass = np.repeat(lengths(origin.reshape(start.shape)) + 6, each)
    mass *= len(ink) / mass.sum()
    groups = np.column_stack([np.zeros(count, np.int64), parts[:, :2], np.arange(count)])
    covariance, points = _covariance(origin, each, groups), origin
    pairs, plan = (
        np.empty((len(origin) * len(ink), 2), np.uint32),
        np.empty(len(origin) * len(ink), np.float32),
    )
    for radius in RADII:
        near = _affinities(points, each, ink, radius, pairs, plan)
        pulls = _pulls(pairs[:near], plan[:near], mass, ink)
        system = covariance + np.diag(2 * radius**2 / pulls[:, 2].clip(1e-4, 1.5))
        points = origin + covariance @ cv2.solve(system, pulls[:, :2] - origin, flags=cv2.DECOMP_CHOLESKY)[1]
    return evenly(points.reshape(start.shape))


@compiled
def evenly(skeleton: Floats) -> Floats:
    """The same strokes, with their points evenly spaced again."""
    count, each = skeleton.shape[:2]
    even, run = np.zeros((count, each, 2), np.float32), np.zeros(each, np.float32)
    for stroke in range(count):
        line, at = skeleton[stroke], 0
        for k in range(1, each):
            x, y = line[k, 0] - line[k - 1, 0], line[k, 1] - line[k - 1, 1]
            run[k] = run[k - 1] + np.sqrt(x * x + y * y)
        for k in range(each):
            wanted = run[each - 1] * k / (each - 1)
            while at < each - 2 and run[at + 1] < wanted:
                at += 1
            share = (wanted - run[at]) / (run[at + 1] - run[at] + 1e-9)
            for side in range(2):
                even[stroke, k, side] = line[at, side] + share * (line[at + 1, side] - line[at, side])
    return even


def misfit(skeleton: Floats, axis: Floats) -> float:
    """In pixels: the root mean square distance from ink to strokes, plus that from strokes to ink."""
    astray = nearest(skeleton.reshape(-1, 2), np.stack([axis, axis], 1))[0].min(1)
    return float(sum(np.sqrt(np.square(gaps).mean()) for gaps in (nearest(axis, skeleton)[0].min(1), astray)))


def axis_of(ink: NDArray[np.uint8]) -> Floats:
    """(A, 2): the pixels of the ink's thinned centre line as x and y, sorted by y."""
    return np.argwhere(skeletonize(ink >= 128))[:, ::-1].astype(np.float32, order="C")
