"""Carries a donor's ink to a predicted skeleton, and keeps the pen's width."""

import numpy as np
from numba import njit

from foundry.strokes.lines import Floats

GRID = 16.0  # pixels between the knots of the bending field
REACH = 20.0  # pixels over which one point of a skeleton bends the ink; less follows closer, and wobbles
STIFFNESS = 25.0  # square pixels of spread below which a flat part keeps its thickness


@njit(cache=True, nogil=True)
def affine(source: Floats, target: Floats) -> Floats:
    """The (3, 2) least-squares map between (K, 2) points, held near the identity where they are flat."""
    count = len(source)
    sx, sy = source[:, 0].mean(), source[:, 1].mean()
    matrix = np.empty((3, 2), np.float32)
    x, y = source[:, 0] - sx, source[:, 1] - sy
    xx, xy, yy = (x * x).sum() / count + STIFFNESS, (x * y).sum() / count, (y * y).sum() / count + STIFFNESS
    for side in range(2):
        move = target[:, side] - source[:, side]
        mx, my = (x * move).sum() / count, (y * move).sum() / count
        a, b = (yy * mx - xy * my) / (xx * yy - xy * xy), (xx * my - xy * mx) / (xx * yy - xy * xy)
        matrix[0, side], matrix[1, side] = a + (side == 0), b + (side == 1)
        matrix[2, side] = move.mean() - a * sx - b * sy
    return matrix


@njit(cache=True, nogil=True)
def mapped(points: Floats, matrix: Floats) -> Floats:
    result = np.empty((len(points), 2), np.float32)
    for k in range(len(points)):
        for side in range(2):
            result[k, side] = (
                points[k, 0] * matrix[0, side] + points[k, 1] * matrix[1, side] + matrix[2, side]
            )
    return result


@njit(cache=True, nogil=True, fastmath=True)
def bent(points: Floats, source: Floats, moves: Floats) -> Floats:
    """(K, 2) moves of `points`, smoothed from the (M, 2) `moves` at `source`."""
    left, top = points[:, 0].min(), points[:, 1].min()
    columns, rows = int((points[:, 0].max() - left) / GRID) + 2, int((points[:, 1].max() - top) / GRID) + 2
    field = np.zeros((rows, columns, 3), np.float32)
    across = np.empty(columns, np.float32)
    for m in range(len(source)):
        for column in range(columns):
            across[column] = np.exp(-0.5 * ((left + column * GRID - source[m, 0]) / REACH) ** 2)
        for row in range(rows):
            down = np.exp(-0.5 * ((top + row * GRID - source[m, 1]) / REACH) ** 2)
            for column in range(columns):
                field[row, column, 0] += down * across[column] * moves[m, 0]
                field[row, column, 1] += down * across[column] * moves[m, 1]
                field[row, column, 2] += down * across[column]
    result = np.empty((len(points), 2), np.float32)
    for k in range(len(points)):
        x, y = (points[k, 0] - left) / GRID, (points[k, 1] - top) / GRID
        sum_x, sum_y, total = 0.0, 0.0, 0.3
        for row in (int(y), min(int(y) + 1, rows - 1)):
            for column in (int(x), min(int(x) + 1, columns - 1)):
                share = (1 - abs(x - column)) * (1 - abs(y - row))
                sum_x += share * field[row, column, 0]
                sum_y += share * field[row, column, 1]
                total += share * field[row, column, 2]
        result[k, 0], result[k, 1] = sum_x / total, sum_y / total
    return result


@njit(cache=True, nogil=True)
def carried(
    discs: Floats,
    fitted: Floats,
    expected: Floats,
    target: Floats,
    pen: float,
    keep_place: float,
    keep_shape: float,
) -> tuple[Floats, Floats]:
    """Where a donor's (K, 5) discs and its (M, 2) `fitted` skeleton points land, as (K, 3) and (M, 2).

    The model would have put those points at `expected`, and puts the new character's at `target`. What the
    writer did beyond the model's average comes along: `keep_place` of its place and proportions, and
    `keep_shape` of the rest. `pen` multiplies the width.
    """
    model = affine(expected, target)
    lively = target + mapped(fitted, model) - mapped(expected, model)
    placed = mapped(target, affine(target, lively))
    goal = target + np.float32(keep_place) * (placed - target) + np.float32(keep_shape) * (lively - placed)
    matrix = affine(fitted, goal)
    points = np.concatenate((discs[:, :2], fitted))
    moved = mapped(points, matrix) + bent(points, fitted, goal - mapped(fitted, matrix))
    result = np.empty((len(discs), 3), np.float32)
    result[:, :2] = moved[: len(discs)] + np.float32(pen) * discs[:, 2:4]
    result[:, 2] = np.float32(pen) * discs[:, 4]
    return result, moved[len(discs) :]
