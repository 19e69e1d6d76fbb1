"""What it costs to write one set of strokes with the ink of another."""

import numpy as np

from foundry.core.kernels import compiled, inner
from foundry.core.polylines import Floats
from foundry.reference import POINTS
from foundry.skeletons.table import Rows

FLAT = 5.0  # pixels added to a part's spread, so that a flat one has a size too
MARKS = (0, 4, 7, 11)  # the points of a stroke that stand for its place
KEY = 2 + 4 * len(MARKS) + 2 * (POINTS - 1)  # numbers for each stroke
SAME_TURN = 0.836  # the cosine between the directions of two strokes under which they are different kinds


@compiled
def same_turns(wanted: Floats, offered: Floats) -> bool:
    """Whether two (POINTS, 2) strokes turn at the same places: 刀 is not 乃."""
    steps = len(wanted) - 1
    for ours, theirs in ((wanted, offered), (offered, wanted)):
        for k in range(steps):
            x, y, alike = ours[k + 1, 0] - ours[k, 0], ours[k + 1, 1] - ours[k, 1], False
            for j in range(max(k - 1, 0), min(k + 2, steps)):  # a corner may come one step sooner or later
                u, v = theirs[j + 1, 0] - theirs[j, 0], theirs[j + 1, 1] - theirs[j, 1]
                alike |= x * u + y * v > SAME_TURN * np.sqrt((x * x + y * y) * (u * u + v * v))
            if not alike:
                return False
    return True


@inner
def moments(strokes: Floats, rows: Rows, side: int) -> tuple[float, float]:
    """The mean and the spread of one coordinate of some rows of (T, POINTS, 2) strokes."""
    total, squares, count = 0.0, 0.0, len(rows) * strokes.shape[1]
    for row in rows:
        for k in range(strokes.shape[1]):
            total, squares = total + strokes[row, k, side], squares + strokes[row, k, side] ** 2
    return total / count, np.sqrt(max(squares / count - (total / count) ** 2, 0))


@inner
def fill_keys(
    keys: Floats, reference: Floats, own: Floats, rows: Rows, unlike: float, unexpected: float
) -> None:
    """Fills (n, KEY) keys for n rows. The squared distance between two sets of keys is the cost of a swap.

    `own` has the strokes in this hand: as they were written, or as they are predicted. The weights are
    the costs of shapes that differ in the `reference`, and of those that differ in this hand.
    """
    count, steps = len(rows), reference.shape[1] - 1
    unlike, unexpected = np.sqrt(unlike / count), np.sqrt(unexpected / count)
    across, down = moments(reference, rows, 0), moments(reference, rows, 1)
    # Half of a stretch is free.
    spreads = 0.75 * across[1] + 0.25 * down[1] + 1.7, 0.25 * across[1] + 0.75 * down[1] + 1.7
    for side in range(2):
        middle, (own_middle, size) = (across, down)[side][0], moments(own, rows, side)
        for at in range(count):
            key, row = keys[at], rows[at]
            key[side] = np.log(size + FLAT) / np.sqrt(count)
            for k in range(len(MARKS)):
                key[2 + 4 * k + side] = unlike * (reference[row, MARKS[k], side] - middle) / spreads[side]
                key[4 + 4 * k + side] = unexpected * (own[row, MARKS[k], side] - own_middle) / (size + FLAT)
    for at in range(count):
        key, stroke = keys[at], reference[rows[at]]
        for k in range(steps):
            x = (stroke[k + 1, 0] - stroke[k, 0]) / spreads[0]
            y = (stroke[k + 1, 1] - stroke[k, 1]) / spreads[1]
            hook = 1.6 if k == steps - 1 else 1.0  # a hook or none makes another character
            weight = unlike * hook / (np.sqrt(x * x + y * y) + 1e-6)
            key[KEY - 2 * k - 2], key[KEY - 2 * k - 1] = weight * x, weight * y
