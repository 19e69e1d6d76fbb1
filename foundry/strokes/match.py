"""Draws a skeleton onto a sample's centre line: soft matching, then a smooth move, in rounds."""

import numpy as np
from numpy.typing import NDArray
from skimage.morphology import skeletonize

from foundry.core.kernels import compiled
from foundry.core.polylines import Floats, at_places, lengths, nearest

# How far points move together, in pixels, and over what distance: all, a part, a smaller part, a stroke.
FREEDOM = ((8, 60), (6, 45), (4, 45), (5, 28))
RADII = (4.5, 3.0, 2.0)  # the matching radius of each round, in pixels
INK_POINTS = 280  # of the centre line, about
GOLDEN = (5**0.5 - 1) / 2


@compiled
def affinities(skeleton: Floats, ink: Floats, heading: Floats, radius: float) -> Floats:
    """(S * POINTS, A): how well each point of the skeleton suits each of the ink, in place and direction."""
    each, points = skeleton.shape[1], skeleton.reshape(-1, 2)
    plan = np.zeros((len(points), len(ink)), np.float32)
    for i in range(len(points)):
        after, before = min(i + 1, i // each * each + each - 1), max(i - 1, i // each * each)
        dx, dy = points[after, 0] - points[before, 0], points[after, 1] - points[before, 1]
        cos, sin = (dx * dx - dy * dy) / (dx * dx + dy * dy + 1e-6), 2 * dx * dy / (dx * dx + dy * dy + 1e-6)
        for j in range(len(ink)):
            cost = ((points[i, 0] - ink[j, 0]) ** 2 + (points[i, 1] - ink[j, 1]) ** 2) / (2 * radius**2 + 8)
            if cost < 12:
                plan[i, j] = np.exp(-cost - 1.5 * (1 - cos * heading[j, 0] - sin * heading[j, 1]))
    return plan


def pulls(plan: Floats, mass: Floats, ink: Floats) -> tuple[Floats, Floats]:
    """Unbalanced Sinkhorn on `affinities`: where each point's ink lies, and its share."""
    taken: Floats = np.ones(len(ink), np.float32)
    slack, balance = np.float32(0.01), np.float32(0.8)
    for _ in range(4):
        given = (mass / (plan @ taken + slack)) ** balance
        taken = (given @ plan + slack) ** -balance
    got = plan @ taken + np.float32(1e-9)
    return plan @ (ink * taken.reshape(-1, 1)) / got.reshape(-1, 1), given * got / mass


def matched(start: Floats, parts: NDArray[np.int64], axis: Floats, heading: Floats) -> Floats:
    """`start`, (S, POINTS, 2), moved onto the (A, 2) axis by Gaussian-process regression on `pulls`.

    `parts`, (S, DEPTHS), say which strokes move together.
    """
    # Not every k-th point: they are sorted by y, so that would skip the whole of one of k upright strokes.
    kept = np.arange(len(axis)) * GOLDEN % 1 < INK_POINTS / len(axis)
    ink, heading = axis[kept], heading[kept]
    count, each = start.shape[:2]
    origin, mass = start.reshape(-1, 2), np.repeat(lengths(start) + 6, each)
    mass *= len(ink) / mass.sum()
    squares = np.square(origin[:, :1] - origin[:, 0]) + np.square(origin[:, 1:] - origin[:, 1])
    groups = np.column_stack([np.zeros(count), parts[:, :2], np.arange(count)]).repeat(each, 0)
    kernel = sum(
        (group[:, None] == group) * np.exp(squares * np.float32(-0.5 / reach**2)) * np.float32(size**2)
        for group, (size, reach) in zip(groups.T, FREEDOM, strict=True)
    )
    skeleton = start
    for radius in RADII:
        goals, shares = pulls(affinities(skeleton, ink, heading, radius), mass, ink)
        noise = np.diag(np.float32(2 * radius**2) / np.clip(shares, 1e-4, 1.5))
        skeleton = (origin + kernel @ np.linalg.solve(kernel + noise, goals - origin)).reshape(start.shape)
    return evenly(skeleton)


def evenly(skeleton: Floats) -> Floats:
    """The same strokes, with their points evenly spaced again."""
    run = np.hypot(*np.diff(skeleton, axis=1, prepend=skeleton[:, :1]).T).T.cumsum(1)
    index = np.arange(skeleton.shape[1])
    places = np.array(
        [np.interp(index * stroke[-1] / index[-1], stroke, index) for stroke in run], np.float32
    )
    return at_places(skeleton, np.arange(len(skeleton))[:, None], places)[0]


def misfit(skeleton: Floats, axis: Floats) -> float:
    """In pixels: the root mean square distance from ink to strokes, plus that from strokes to ink."""
    astray = nearest(skeleton.reshape(-1, 2), np.stack([axis, axis], 1))[0].min(1)
    return float(sum(np.sqrt(np.square(gaps).mean()) for gaps in (nearest(axis, skeleton)[0].min(1), astray)))


def axis_of(ink: NDArray[np.uint8]) -> Floats:
    """(A, 2): the pixels of the ink's thinned centre line as x and y, sorted by y."""
    return np.argwhere(skeletonize(ink >= 128))[:, ::-1].astype(np.float32, order="C")
