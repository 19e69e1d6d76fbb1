"""A skeleton: a character's centre lines, each as the same number of points."""

import numpy as np
from numpy.typing import NDArray

from foundry.reference.packed import Points

POINTS = 12  # in each stroke of a skeleton


def resample(lines: Points, counts: NDArray[np.int64]) -> Points:
    """(N, POINTS, 2), evenly spaced from end to end of N lines that follow each other, of `counts` points."""
    path = lines.astype(np.float64) @ [1, 1j]
    along = np.concatenate([[0], np.abs(np.diff(path)).cumsum()])
    last = counts.cumsum() - 1
    even = np.interp(np.linspace(along[last - counts + 1], along[last], POINTS, axis=1), along, path)
    return np.stack([even.real, even.imag], axis=2).astype(np.float32)
