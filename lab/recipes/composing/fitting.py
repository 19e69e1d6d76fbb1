"""Bends groups of strokes onto printed centre lines, and measures what is left between the two.

Strokes are (n, POINTS, 2). `ink` is a `printed.Ink`. Distances are in ems, and count direction too.
"""

import numpy as np
from numpy.typing import NDArray

from foundry.core.kernels import compiled

TURN = 0.06**2 / 2  # Lines at right angles are as far apart as parallel ones 0.06 em apart.
TRIM = 0.014  # Thinning shortens a printed stroke by this at each end.
STRAY = 0.004  # More makes ink that is far from every stroke pull less.
STEP, LONGER = 0.025, 0.13  # An end follows ink across gaps of STEP, and for LONGER at most.
NARROWEST = 0.05  # A group counts as at least this far across from its middle.


@compiled
def sample(strokes: NDArray, spacing: float) -> tuple[NDArray, NDArray]:
    """Points about `spacing` apart: the stroke of each, and how far along its POINTS it lies."""
    count, points = strokes.shape[:2]
    owner, along = np.empty(count * 256, np.int64), np.empty(count * 256, np.float32)
    used = 0
    for s in range(count):
        length = 1e-6
        for k in range(points - 1):
            length += np.hypot(
                strokes[s, k + 1, 0] - strokes[s, k, 0], strokes[s, k + 1, 1] - strokes[s, k, 1]
            )
        trim = min(TRIM / length, 0.2)
        steps = min(max(2, round(length * (1 - 2 * trim) / spacing) + 1), 256)
        for k in range(steps):
            owner[used] = s
            along[used] = (points - 1) * (trim + (1 - 2 * trim) * k / (steps - 1))
            used += 1
    return owner[:used], along[:used]


@compiled
def ink_at(strokes: NDArray, owner: NDArray, along: NDArray) -> NDArray:
    """The sampled points as an `Ink`."""
    out = np.empty((4, len(owner)), np.float32)
    for i in range(len(owner)):
        s, k = owner[i], min(int(along[i]), strokes.shape[1] - 2)
        dx, dy = strokes[s, k + 1, 0] - strokes[s, k, 0], strokes[s, k + 1, 1] - strokes[s, k, 1]
        out[0, i] = strokes[s, k, 0] + dx * (along[i] - k)
        out[1, i] = strokes[s, k, 1] + dy * (along[i] - k)
        square = dx * dx + dy * dy + 1e-12
        out[2, i], out[3, i] = (dx * dx - dy * dy) / square, 2 * dx * dy / square
    return out


@compiled
def _squares(own: NDArray, ink: NDArray) -> NDArray:
    """(N, M) squared distances."""
    out = np.empty((own.shape[1], ink.shape[1]), np.float32)
    x, y, u, v = ink[0], ink[1], ink[2], ink[3]
    sure, turn = np.sqrt(u * u + v * v), np.float32(TURN)
    for i in range(own.shape[1]):
        a, b, c, d, row = own[0, i], own[1, i], own[2, i], own[3, i], out[i]
        for j in range(len(x)):
            row[j] = (
                (x[j] - a) * (x[j] - a) + (y[j] - b) * (y[j] - b) + turn * abs(sure[j] - u[j] * c - v[j] * d)
            )
    return out


@compiled
def _pulls(own: NDArray, ink: NDArray, reach: float) -> NDArray:
    """(N, 3): for each of our points, the weight of the ink that pulls it, and that times its x and y."""
    near = _squares(own, ink)
    count, inks = near.shape
    rows, columns = np.empty(count, np.float32), np.full(inks, STRAY, np.float32)
    scale, one = np.float32(0.25 / reach**2), np.float32(1)
    for i in range(count):
        row, total = near[i], np.float32(STRAY)
        for j in range(inks):
            t = one / (one + row[j] * scale)
            t *= t
            row[j] = t * t
            total += row[j]
            columns[j] += row[j]
        rows[i] = one / total
    columns = np.float32(1.5 * count / inks) / columns
    out, x, y = np.empty((count, 3), np.float32), ink[0], ink[1]
    for i in range(count):
        row, w, wx, wy = near[i], np.float32(0), np.float32(0), np.float32(0)
        for j in range(inks):
            t = row[j] * (rows[i] + columns[j])
            w += t
            wx += t * x[j]
            wy += t * y[j]
        out[i, 0], out[i, 1], out[i, 2] = w, wx, wy
    return out


@compiled
def _terms(x: float, y: float, frame: NDArray) -> tuple[float, ...]:
    u, v = (x - frame[0]) / frame[2], (y - frame[1]) / frame[3]
    return 1.0, u, v, u * v, u * u - 0.4, v * v - 0.4


@compiled
def _solve(system: NDArray) -> None:
    """Gauss-Jordan, in place, on a positive definite (6, 7) system whose last column becomes the answer."""
    for k in range(6):
        pivot = 1 / system[k, k]
        for column in range(k, 7):
            system[k, column] *= pivot
        for row in range(6):
            if row != k:
                factor = system[row, k]
                for column in range(k, 7):
                    system[row, column] -= factor * system[k, column]


@compiled
def _frames(strokes: NDArray, groups: NDArray) -> NDArray:
    """(groups, 4): each one's middle and half its size."""
    frames = np.empty((groups.max() + 1, 4))
    for group in range(len(frames)):
        for axis in range(2):
            low, high = 9.0, -9.0
            for s in range(len(strokes)):
                if groups[s] == group:
                    for k in range(strokes.shape[1]):
                        low, high = min(low, strokes[s, k, axis]), max(high, strokes[s, k, axis])
            frames[group, axis], frames[group, 2 + axis] = (low + high) / 2, max((high - low) / 2, NARROWEST)
    return frames


@compiled
def bend(
    strokes: NDArray, groups: NDArray, ink: NDArray, spacing: float, reaches: NDArray, stiffness: NDArray
) -> NDArray:
    """Moves each group by a quadratic warp of its own, matching softly at each of `reaches` in turn.

    `stiffness` is (2, 6): for x and for y, the price of each of the warp's terms.
    """
    owner, along = sample(strokes, spacing)
    start, frames, moved = ink_at(strokes, owner, along), _frames(strokes, groups), strokes.copy()
    for reach in reaches:
        pulls = _pulls(ink_at(moved, owner, along), ink, reach)
        systems = np.zeros((len(frames), 2, 6, 7))
        for i in range(len(owner)):
            group = groups[owner[i]]
            terms = _terms(start[0, i], start[1, i], frames[group])
            for axis in range(2):
                system, pull = systems[group, axis], pulls[i, 1 + axis] - pulls[i, 0] * start[axis, i]
                for a in range(6):
                    system[a, 6] += terms[a] * pull
                    system[a, a] += stiffness[axis, a]
                    for b in range(6):
                        system[a, b] += pulls[i, 0] * terms[a] * terms[b]
        for group in range(len(frames)):
            for axis in range(2):
                _solve(systems[group, axis])
        for s in range(len(strokes)):
            for k in range(strokes.shape[1]):
                terms = _terms(strokes[s, k, 0], strokes[s, k, 1], frames[groups[s]])
                for axis in range(2):
                    place = strokes[s, k, axis]
                    for a in range(6):
                        place += terms[a] * systems[groups[s], axis, a, 6]
                    moved[s, k, axis] = place
    return moved


@compiled
def gaps(strokes: NDArray, ink: NDArray, spacing: float) -> tuple[NDArray, NDArray, NDArray, NDArray]:
    """Each sampled point's stroke and distance to the ink; each ink point's nearest stroke and distance."""
    owner, along = sample(strokes, spacing)
    squares = _squares(ink_at(strokes, owner, along), ink)
    ours, theirs = np.empty(len(owner), np.float32), np.full(ink.shape[1], 9, np.float32)
    nearest = np.zeros(ink.shape[1], np.int32)
    for i in range(len(owner)):
        row, least, stroke = squares[i], np.float32(9), np.int32(owner[i])
        for j in range(len(row)):
            nearest[j] = stroke if row[j] < theirs[j] else nearest[j]
            theirs[j] = min(theirs[j], row[j])
        for j in range(len(row)):
            least = min(least, row[j])
        ours[i] = least
    return owner, np.sqrt(ours), nearest, np.sqrt(theirs)


@compiled
def lengthen(strokes: NDArray, ink: NDArray, nearest: NDArray) -> NDArray:
    """Draws each stroke's ends out along the ink that runs straight on from them and is `nearest` to it.

    `bend` is slow to do so, as the rest of the stroke holds on to the ink beside it.
    """
    longer, last = strokes.copy(), strokes.shape[1] - 1
    for s in range(len(strokes)):
        for end, inward in ((0, 1), (last, -1)):
            x, y = strokes[s, end, 0], strokes[s, end, 1]
            dx, dy = x - strokes[s, end + 2 * inward, 0], y - strokes[s, end + 2 * inward, 1]
            length = np.hypot(dx, dy) + 1e-9
            reached, tip, grown = 0.0, -1, True
            while grown:
                grown = False
                for j in range(ink.shape[1]):
                    on = ((ink[0, j] - x) * dx + (ink[1, j] - y) * dy) / length
                    off = abs((ink[0, j] - x) * dy - (ink[1, j] - y) * dx) / length
                    if (
                        nearest[j] == s
                        and reached + 1e-4 < on < min(reached + STEP, LONGER)
                        and off < 0.012 + 0.4 * on
                    ):
                        reached, tip, grown = on, j, True
            if reached > STEP:
                for k in range(last + 1):
                    longer[s, end + k * inward, 0] += (ink[0, tip] - x) * (1 - k / last) ** 2
                    longer[s, end + k * inward, 1] += (ink[1, tip] - y) * (1 - k / last) ** 2
    return longer
