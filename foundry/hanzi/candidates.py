"""What it costs to write one set of strokes with the ink of another, and which candidates cost least."""

from typing import NamedTuple

import numpy as np

from foundry.core.kernels import compiled
from foundry.core.polylines import Floats
from foundry.skeletons.table import Rows

FLAT = 5.0  # pixels added to a part's spread, so that a flat one has a size too
CHOICES = 4  # donors kept for each place
MARKS = (0, 4, 7, 11)  # the points of a stroke that stand for its place
OTHER_TURN = 0.58  # radians between the directions of two strokes that make them different kinds
BLOCK = 16  # numbers of a key that are compared at once, before a hopeless one is dropped
NOISE_LIMIT = 4.0  # times the temperature: the most that the Gumbel noise takes off a cost


class Candidates(NamedTuple):
    """Like sets of a library's strokes: (D, n) rows, their `likeness` keys, flaws and codes.

    `reference` is the library's own. `named` candidates are all the same part. `weights` are the costs of
    shapes that differ in the reference, and of those that differ in this hand.
    """

    rows: Rows
    keys: Floats
    flaws: Floats
    codes: Rows
    reference: Floats
    weights: tuple[float, float]
    named: bool


@compiled
def same_turns(wanted: Floats, offered: Floats) -> bool:
    """Whether two (POINTS, 2) strokes turn at the same places: 刀 is not 乃."""
    steps = len(wanted) - 1
    for ours, theirs in ((wanted, offered), (offered, wanted)):
        for k in range(steps):
            x, y, alike = ours[k + 1, 0] - ours[k, 0], ours[k + 1, 1] - ours[k, 1], False
            for j in range(max(k - 1, 0), min(k + 2, steps)):  # a corner may come one step sooner or later
                u, v = theirs[j + 1, 0] - theirs[j, 0], theirs[j + 1, 1] - theirs[j, 1]
                alike |= x * u + y * v > np.cos(OTHER_TURN) * np.sqrt((x * x + y * y) * (u * u + v * v))
            if not alike:
                return False
    return True


@compiled
def moments(strokes: Floats, rows: Rows, side: int) -> tuple[float, float]:
    """The mean and the spread of one coordinate of some rows of (T, POINTS, 2) strokes."""
    total, squares, count = 0.0, 0.0, len(rows) * strokes.shape[1]
    for row in rows:
        for k in range(strokes.shape[1]):
            total, squares = total + strokes[row, k, side], squares + strokes[row, k, side] ** 2
    return total / count, np.sqrt(max(squares / count - (total / count) ** 2, 0))


@compiled
def likeness(reference: Floats, own: Floats, sets: Rows, weights: tuple[float, float]) -> Floats:
    """(D, K) keys of (D, n) sets of rows, whose squared distance is the cost of a swap.

    `own` has the strokes in this hand: as they were written, or as they are predicted.
    """
    count, steps = sets.shape[1], reference.shape[1] - 1
    blocks = (2 + count * (4 * len(MARKS) + 2 * steps)) // BLOCK + 1
    keys = np.zeros((len(sets), blocks * BLOCK), np.float32)
    unlike, unexpected = np.sqrt(weights[0] / count), np.sqrt(weights[1] / count)
    for at in range(len(sets)):
        rows, key, filled = sets[at], keys[at], 2
        wide, high = moments(reference, rows, 0)[1], moments(reference, rows, 1)[1]
        spreads = (
            0.75 * wide + 0.25 * high + 0.01,
            0.25 * wide + 0.75 * high + 0.01,
        )  # half of a stretch is free
        for side in range(2):
            middle, (own_middle, size) = moments(reference, rows, side)[0], moments(own, rows, side)
            key[side] = np.log(size + FLAT)
            for row in rows:
                for mark in MARKS:
                    key[filled] = unlike * (reference[row, mark, side] - middle) / spreads[side]
                    key[filled + 1] = unexpected * (own[row, mark, side] - own_middle) / (size + FLAT)
                    filled += 2
        for row in rows:
            for k in range(steps):
                x = (reference[row, k + 1, 0] - reference[row, k, 0]) / spreads[0]
                y = (reference[row, k + 1, 1] - reference[row, k, 1]) / spreads[1]
                hook = 1.6 if k == steps - 1 else 1.0  # a hook or none makes another character
                weight = unlike * hook / (np.sqrt(x * x + y * y) + 1e-6)
                key[filled], key[filled + 1] = weight * x, weight * y
                filled += 2
    return keys


@compiled
def uniform(seed: int, at: int) -> float:
    """A number between 0 and 1 that depends on these two alone, and not on which others were drawn."""
    mixed = (seed ^ at * 0x9E3779B1) & 0x7FFFFFFF
    for _ in range(2):
        mixed = (mixed ^ mixed >> 15) * 0x2C1B3C6D & 0x7FFFFFFF
    return ((mixed ^ mixed >> 15) + 0.5) / 2**31


@compiled
def best_candidates(
    reference: Floats,
    predicted: Floats,
    wanted: Rows,
    code: int,
    candidates: Candidates,
    most: float,
    care: float,
    temperature: float,
    seed: int,
) -> tuple[Rows, Floats]:
    """For (1, n) rows of the two tables, the best few candidates under `most` (or -1), and their costs.

    A character, `code`, never lends to itself: its variants are to differ from it. Unless the candidates are
    a named part, they must turn as the wanted strokes do. Flaws count `care` times.
    Gumbel noise at this `temperature` changes the order but not the costs.
    """
    key = likeness(reference, predicted, wanted, candidates.weights)[0]
    best, costs, drawn = np.full(CHOICES, -1, np.intp), np.zeros(CHOICES), np.full(CHOICES, most, np.float32)
    for at in range(len(candidates.rows)):
        cost, bound = care * candidates.flaws[at], drawn[-1] + NOISE_LIMIT * temperature
        for block in range(len(key) // BLOCK):
            if cost > bound:
                break
            ours, theirs, square = key[block * BLOCK :], candidates.keys[at, block * BLOCK :], np.float32(0)
            for k in range(BLOCK):
                square += (ours[k] - theirs[k]) * (ours[k] - theirs[k])
            cost += square
        if cost > bound or candidates.codes[at] == code:
            continue
        noisy = cost + temperature * max(np.log(-np.log(uniform(seed, at)) + 1e-9), -NOISE_LIMIT)
        fits = noisy < drawn[-1]
        for k in range(0 if candidates.named else wanted.shape[1]):
            fits = fits and same_turns(reference[wanted[0, k]], candidates.reference[candidates.rows[at, k]])
        if fits:
            k = CHOICES - 1
            while k and noisy < drawn[k - 1]:
                best[k], costs[k], drawn[k] = best[k - 1], costs[k - 1], drawn[k - 1]
                k -= 1
            best[k], costs[k], drawn[k] = at, cost, noisy
    return best, costs
