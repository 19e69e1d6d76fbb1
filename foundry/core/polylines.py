"""Distances between points and strokes, compiled because every glyph needs thousands."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from foundry.core.kernels import compiled, inner

Floats = NDArray[Any]  # float32; NumPy's annotations lose track of the width in arithmetic


@compiled
def nearest(points: Floats, skeleton: Floats) -> tuple[Floats, Floats]:
    """From (K, 2) points to (S, P, 2) strokes: (K, S) distances, and the feet's places, 0 to P - 1."""
    xs, ys = np.empty(len(points), np.float32), np.empty(len(points), np.float32)
    for k in range(len(points)):
        xs[k], ys[k] = points[k, 0], points[k, 1]
    squares = np.full((len(skeleton), len(points)), 1e18, np.float32)
    places = np.zeros((len(skeleton), len(points)), np.float32)
    for stroke in range(len(skeleton)):
        best, place = squares[stroke], places[stroke]
        for segment in range(skeleton.shape[1] - 1):
            x0, y0 = skeleton[stroke, segment, 0], skeleton[stroke, segment, 1]
            dx, dy = skeleton[stroke, segment + 1, 0] - x0, skeleton[stroke, segment + 1, 1] - y0
            inverse = np.float32(1) / (dx * dx + dy * dy + np.float32(1e-9))
            for k in range(len(xs)):
                x, y = xs[k] - x0, ys[k] - y0
                share = min(max((x * dx + y * dy) * inverse, np.float32(0)), np.float32(1))
                square = (x - share * dx) ** 2 + (y - share * dy) ** 2
                place[k] = np.float32(segment) + share if square < best[k] else place[k]
                best[k] = min(square, best[k])
        for k in range(len(xs)):
            best[k] = np.sqrt(best[k])
    return squares.T, places.T


@compiled
def nearby_mean(points: Floats, values: Floats, reach: float) -> Floats:
    """The mean of (K, V) values over the points within `reach` of each; points are sorted by y."""
    sums, counts = values.copy(), np.full(len(points), 1, np.float32)
    for a in range(len(points)):
        for b in range(a + 1, len(points)):
            dx, dy = points[b, 0] - points[a, 0], points[b, 1] - points[a, 1]
            if dy > reach:
                break
            if dx * dx + dy * dy <= reach * reach:
                for column in range(values.shape[1]):
                    sums[a, column] += values[b, column]
                    sums[b, column] += values[a, column]
                counts[a] += 1
                counts[b] += 1
    for a in range(len(points)):
        for column in range(values.shape[1]):
            sums[a, column] /= counts[a]
    return sums


@inner
def point_at(skeleton: Floats, stroke: int, place: float) -> tuple[float, float]:
    """One of `at_places`' points, for kernels."""
    at = min(int(place), skeleton.shape[1] - 2)
    before, after = skeleton[stroke, at], skeleton[stroke, at + 1]
    return before[0] + (place - at) * (after[0] - before[0]), before[1] + (place - at) * (
        after[1] - before[1]
    )


def at_places(skeleton: Floats, strokes: NDArray[np.integer], places: Floats) -> tuple[Floats, Floats]:
    """The points at `places` along `strokes` of a skeleton, and the unit directions there."""
    before = np.minimum(places.astype(int), skeleton.shape[1] - 2)
    start = skeleton[strokes, before]
    run = skeleton[strokes, before + 1] - start
    points = start + (places - before)[..., None].astype(np.float32) * run
    return points, run / (np.hypot(run[..., :1], run[..., 1:]) + np.float32(1e-6))


@inner
def step_length(skeleton: Floats, stroke: int, to: int) -> float:
    """The distance to a stroke's point from the one before."""
    before, after = skeleton[stroke, to - 1], skeleton[stroke, to]
    return np.sqrt((after[0] - before[0]) ** 2 + (after[1] - before[1]) ** 2)


def lengths(skeleton: Floats) -> Floats:
    """The length of each of (..., P, 2) strokes."""
    run = skeleton[..., 1:, :] - skeleton[..., :-1, :]
    return np.hypot(run[..., 0], run[..., 1]).sum(-1)


def directions(axis: Floats) -> Floats:
    """(A, 2): the centre line's direction as the cosine and sine of twice its angle; short at junctions."""
    x, y = (axis - axis.mean(0)).T
    mx, my, xx, xy, yy = nearby_mean(axis, np.column_stack([x, y, x * x, x * y, y * y]), 4.5).T
    xx, xy, yy = xx - mx * mx, xy - mx * my, yy - my * my
    return np.column_stack([xx - yy, 2 * xy]) / (xx + yy + np.float32(0.5))[:, None]
