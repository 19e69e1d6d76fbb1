"""How wide the hand's pen is: usually finer where there is more to write, and where strokes are crowded."""

from collections.abc import Sequence

import numpy as np

from foundry.core.kernels import compiled
from foundry.core.polylines import Floats, nearest, step_length
from foundry.strokes.ownership import Donor

NEIGHBOURHOOD = 20.0  # pixels around a stroke in which others crowd it


@compiled
def pen_terms(skeleton: Floats) -> Floats:
    """(S, 6): what the log of each stroke's radius is a linear function of."""
    count, each = skeleton.shape[:2]
    gaps, terms = nearest(skeleton.reshape(-1, 2), skeleton)[0], np.zeros((count, 6), np.float32)
    total = crowded = 0.0
    for a in range(count):
        length = 0.0
        for k in range(1, each):
            length += step_length(skeleton, a, k)
            for b in range(count if k % 2 else 0):
                if a != b and gaps[a * each + k, b] < 2.5 * NEIGHBOURHOOD:
                    terms[a, 1] += np.exp(-((gaps[a * each + k, b] / NEIGHBOURHOOD) ** 2)) / (each // 2)
        terms[a, 2], total, crowded = (
            np.log(length / 70 + 0.2),
            total + length,
            crowded + terms[a, 1] * length,
        )
    for a in range(count):
        terms[a, 0], terms[a, 3] = 1, np.log(total / 800 + 0.1)
        terms[a, 4], terms[a, 5] = crowded / (total + 1), (crowded / 1500) ** 2
    return terms


class WidthModel:
    """`evened` has each donor's radii, without the accidents of pressure of its single strokes."""

    def __init__(self, donors: Sequence[Donor]) -> None:
        each = [pen_terms(donor.skeleton) for donor in donors]
        terms = np.concatenate(each)
        weighted = terms.T * np.concatenate([donor.length * donor.confidence + 1 for donor in donors])
        radii = np.log(np.concatenate([donor.radii for donor in donors]))
        ridge = np.diag([0] + [300] * 5)
        self.coefficients = np.linalg.solve(weighted @ terms + ridge, weighted @ radii).astype(np.float32)
        usual = [np.exp(own @ self.coefficients) for own in each]
        boldness = list(map(boldness_of, donors, usual))
        self.evened = [radii * bolder for radii, bolder in zip(usual, boldness, strict=True)]
        # Logs give a geometric mean; evening the pens must not lighten the page.
        self.coefficients[0] += np.log(np.mean(boldness))

    def radii(self, skeleton: Floats) -> Floats:
        """(S,): the usual radius, in pixels, of each stroke of a character with this skeleton."""
        return np.exp(pen_terms(skeleton) @ self.coefficients)

    def boldness(self, donor: Donor) -> float:
        """How much wider than usual the pen of this sample was."""
        return boldness_of(donor, self.radii(donor.skeleton))


def boldness_of(donor: Donor, usual: Floats) -> float:
    weights = donor.length + 1
    return float(donor.radii / usual @ weights / weights.sum())
