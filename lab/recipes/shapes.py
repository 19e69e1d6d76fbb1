"""Compares groups of strokes. A group is (strokes, POINTS), complex: x + iy, with y down."""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linear_sum_assignment

from foundry.reference.packed import DATA
from foundry.reference.traced import Tracings

Strokes = NDArray[np.complex64]

TRACINGS = Tracings(DATA)
FLATTEST = 0.35  # a box's short side counts as at least this much of its long one, or 冫 is all noise
REORDER = 0.03  # the price of taking a stroke out of writing order; less lets parallel strokes swap
HEADING = 0.12  # what a stroke's direction counts against its place
CROSSES, MEETS = 0.16, 0.04  # of the box, past another stroke: surely a crossing, and surely none


def strokes_of(char: str) -> Strokes:
    return TRACINGS.skeleton(char).view(np.complex64)[..., 0]


def normalise(strokes: Strokes) -> Strokes:
    """Centred, and stretched to a box of side 1."""
    x, y = strokes.real, strokes.imag
    left, right, top, bottom = x.min(), x.max(), y.min(), y.max()
    least = FLATTEST * max(right - left, bottom - top)
    across = (x - (left + right) / 2) / max(right - left, least)
    return across + 1j * (y - (top + bottom) / 2) / max(bottom - top, least)


def _headings(strokes: Strokes) -> Strokes:
    steps = strokes[..., 2::3] - strokes[..., 0::3]
    return steps / (np.abs(steps) + 1e-6)


def distance(a: Strokes, b: Strokes) -> NDArray:
    """For each pair of normalised strokes, how far apart they lie and how differently they run."""
    return np.abs(a - b).mean(-1) + HEADING * np.abs(_headings(a) - _headings(b)).mean(-1)


def match(model: Strokes, strokes: Strokes) -> tuple[NDArray, float]:
    """Which of the normalised `strokes` answers to each of the model's, and their mean distance."""
    cost = distance(model[:, None], strokes[None]) + REORDER * (1 - np.eye(len(model)))
    rows, order = linear_sum_assignment(cost)
    return order, float(cost[rows, order].mean())


def crossings(strokes: Strokes) -> NDArray:
    """(strokes, strokes): where two strokes cross, the distance to the nearest of their ends; else 0."""
    start, step = strokes[:, :-1].ravel(), np.diff(strokes).ravel()
    owner = np.repeat(np.arange(len(strokes)), strokes.shape[1] - 1)
    turn = (step.conj()[:, None] * step).imag
    along = ((start - start[:, None]).conj() * step).imag / np.where(turn == 0, 1e-9, turn)
    inside = (along >= 0) & (along <= 1)
    i, j = np.nonzero(inside & inside.T & (owner[:, None] != owner))
    ends = strokes[:, [0, -1]]
    point = start[i] + along[i, j] * step[i]
    depth = np.zeros((len(strokes), len(strokes)))
    nearest = np.abs(np.hstack([ends[owner[i]], ends[owner[j]]]) - point[:, None]).min(axis=1)
    np.maximum.at(depth, (owner[i], owner[j]), nearest)
    return depth


def cross_alike(a: NDArray, b: NDArray) -> NDArray:
    """False where one of two `crossings` has strokes that cross and the other has not, as 力 and 刀."""
    return ~((np.maximum(a, b) > CROSSES) & (np.minimum(a, b) < MEETS)).any(axis=(-1, -2))
