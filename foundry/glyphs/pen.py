"""How wide the hand's pen is: usually finer where there is more to write, and where strokes are crowded."""

from collections.abc import Sequence

import numpy as np

from foundry.strokes.lines import Floats, lengths, nearest
from foundry.strokes.ownership import Donor

NEIGHBOURHOOD = 20.0  # pixels around a stroke in which others crowd it


def pen_terms(skeleton: Floats) -> Floats:
    """(S, 6): what the log of each stroke's radius is a linear function of."""
    length, count = lengths(skeleton), len(skeleton)
    gaps = nearest(skeleton[:, 1::2].reshape(-1, 2), skeleton)[0].reshape(count, -1, count)
    gaps[np.arange(count), :, np.arange(count)] = np.inf
    crowding = np.exp(-np.square(gaps / np.float32(NEIGHBOURHOOD))).sum(2).mean(1)
    overall = crowding @ length / (length.sum() + 1)
    terms = np.ones((count, 6), np.float32)
    terms[:, 1], terms[:, 2] = crowding, np.log(length / 70 + 0.2)
    terms[:, 3:] = np.log(length.sum() / 800 + 0.1), overall, (overall * length.sum() / 1500) ** 2
    return terms


class PenLaw:
    def __init__(self, donors: Sequence[Donor]) -> None:
        terms = np.concatenate([pen_terms(donor.skeleton) for donor in donors])
        weighted = terms.T * np.concatenate([donor.length * donor.confidence + 1 for donor in donors])
        radii = np.log(np.concatenate([donor.radii for donor in donors]))
        self.coefficients = np.linalg.solve(weighted @ terms + np.diag([0] + [300] * 5), weighted @ radii)

    def radii(self, skeleton: Floats) -> Floats:
        """(S,): the usual radius, in pixels, of each stroke of a character with this skeleton."""
        return np.exp(pen_terms(skeleton) @ self.coefficients).astype(np.float32)

    def boldness(self, donor: Donor) -> float:
        """How much wider than usual the pen of this sample was."""
        return float(np.average(donor.radii / self.radii(donor.skeleton), weights=donor.length + 1))
