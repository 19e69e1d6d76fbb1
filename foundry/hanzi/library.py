"""All the ink that a hand offers, and how sound each piece of it is."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from foundry.core.polylines import Floats, lengths
from foundry.hanzi.tuning import Flaws
from foundry.hanzi.warp import Axes
from foundry.hanzi.way import Loan
from foundry.hanzi.width import WidthModel
from foundry.skeletons.learn import Skeletons
from foundry.skeletons.table import Rows, Table
from foundry.strokes.batches import padded
from foundry.strokes.ownership import Donor

USUAL_ODDNESS = 1.5  # times the hand's median: less than this is the liveliness of handwriting
LIVELY = 8.0  # pixels by which the strokes of a quick hand usually depart from their prediction
LIFTS = 4000  # kept in memory, at about 10 kB each


class Lift(NamedTuple):
    """Strokes of a donor, ready to lend: (K, 5) discs, (n * POINTS, 2) points, and the sum of their pens."""

    discs: Floats
    fitted: Floats
    radius: float


class PartLibrary:
    """The donors' strokes as rows of one table, in each donor's own pixels.

    `fitted` is where the strokes are, and `expected` is where the hand's model would have put them.
    `radii` is the pen of each, without the stroke's own accidents of pressure. `liveliness` is 1 for a quick
    hand and half that for a steady one, whose glyphs are held closer to the prediction.
    """

    def __init__(self, donors: Sequence[Donor], skeletons: Skeletons, weights: Flaws) -> None:
        self.donors, self.weights = donors, weights
        self.table = Table([donor.char for donor in donors], skeletons.table.source)
        self.fitted = np.concatenate([donor.skeleton for donor in donors])
        predicted = [skeletons.strokes[skeletons.table.rows(skeletons.table.index[d.char])] for d in donors]
        self.expected = np.concatenate(predicted) + self.fitted - self.table.centred(self.fitted)
        self.confidence = np.concatenate([donor.confidence for donor in donors])
        self.length = np.concatenate([donor.length for donor in donors]) + 1
        self.disputed = padded([row for donor in donors for row in donor.disputed]).numpy()
        self.soundness = np.array([donor.confidence.mean() for donor in donors])
        departures = self.fitted - self.expected
        self.usual_departure = float(
            np.median(
                sizes(departures - self.table.over_characters(departures.mean(1), self.length)[:, None])
            )
        )
        self.liveliness = min(max(self.usual_departure / LIVELY, 0.5), 1.1)
        self.lift = lru_cache(maxsize=LIFTS)(self._lift)
        self.axes = axes_of(self.table.reference, self.fitted)
        self.widths = WidthModel(donors)
        self.radii = np.concatenate([self.widths.radii(d.skeleton) * self.widths.boldness(d) for d in donors])

    def donor_of(self, row: int) -> Donor:
        return self.donors[self.table.character[row]]

    def loan_of(self, rows: tuple[int, ...]) -> Loan:
        first = int(self.table.starts[self.table.character[rows[0]]])
        return Loan(self.donor_of(rows[0]).char, tuple(row - first for row in rows))

    def rows_of(self, loan: Loan) -> list[int]:
        """The loan's strokes, in every sample of its character."""
        donors = np.flatnonzero(self.table.codes == ord(loan.char))
        starts, counts = self.table.starts[donors].tolist(), self.table.counts[donors]
        return [
            start + k for start, count in zip(starts, counts, strict=True) for k in loan.strokes if k < count
        ]

    def _lift(self, rows: tuple[int, ...]) -> Lift:
        discs, at = self.donor_of(rows[0]).lifted(self.loan_of(rows).strokes), list(rows)
        return Lift(discs, self.fitted[at].reshape(-1, 2), float(self.radii[at].sum()))

    def flaws(self, rows: Rows) -> Floats:
        """(D,): the cost, for each stroke, of using each of (D, n) sets of one donor's strokes."""
        donor, w = self.table.character[rows[:, 0]], self.weights
        inside = self.disputed[rows[:, :, None], (rows - self.table.starts[donor, None])[:, None]].sum(2)
        disputed = self.disputed[rows].sum(2) - inside
        departures = self.fitted[rows] - self.expected[rows]
        oddness = sizes(departures - departures.mean((1, 2), keepdims=True)).max(1) / (
            self.usual_departure + 1
        )
        return (
            w.unsure * np.square(1 - self.confidence[rows]).mean(1)
            + w.lost * (1 - self.confidence[rows].min(1)) ** 4
            + w.suspect * (1 - self.soundness[donor]) ** 6
            + w.disputed * (1.1 - self.confidence[rows]).mean(1) * disputed.mean(1)
            + w.odd * np.maximum(oddness - USUAL_ODDNESS, 0)
        ).astype(np.float32)


def sizes(moves: Floats) -> Floats:
    """The mean length of (..., POINTS, 2) moves."""
    return np.hypot(moves[..., 0], moves[..., 1]).mean(-1)


def axes_of(reference: Floats, fitted: Floats) -> Axes:
    should, does = (strokes[:, -1] - strokes[:, 0] for strokes in (reference, fitted))
    straight, axes = lengths(reference) < 1.08 * np.hypot(*should.T), np.eye(2, dtype=np.float32)
    for way, other in ((0, 1), (1, 0)):
        plain = straight & (np.abs(should[:, other]) < 0.2 * should[:, way]) & (does[:, way] > 30)
        axes[way, other] = np.median(np.append(does[plain, other] / does[plain, way], 0)).clip(-0.6, 0.6)
    return Axes(axes, np.linalg.inv(axes))
