"""All the ink that a hand offers, and how sound each piece of it is."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from foundry.core.glyph import EXTENT
from foundry.core.kernels import inner
from foundry.core.polylines import Floats, lengths
from foundry.hanzi.tuning import Flaws
from foundry.hanzi.warp import Axes
from foundry.hanzi.way import Loan
from foundry.hanzi.width import WidthModel
from foundry.skeletons.learn import Skeletons
from foundry.skeletons.table import Rows, Table
from foundry.strokes.batches import padded
from foundry.strokes.ownership import Donor

LIVELY = 8.0  # pixels by which the strokes of a quick hand usually depart from their prediction
LIFTS = 4000  # kept in memory, at about 10 kB each


class Strokes(NamedTuple):
    """What kernels know of the library, a row for each stroke, in its donor's own pixels.

    `reference` and `fitted`, (T, POINTS, 2), are the printed stroke and the written one. `soundness` is
    the whole sample's `confidence`.
    `disputed`, (T, S), is against each stroke of the same donor, whose row is `first` plus its number.
    `radii` is the pen, without the stroke's own accidents of pressure.
    """

    reference: Floats
    fitted: Floats
    confidence: Floats
    soundness: Floats
    disputed: Floats
    first: Rows
    codes: Rows
    radii: Floats


class PartLibrary:
    """The donors' strokes as rows of one table.

    `liveliness` is 1 for a quick hand and half that for a steady one, whose glyphs are held closer to the
    prediction.
    """

    def __init__(self, donors: Sequence[Donor], skeletons: Skeletons, weights: Flaws) -> None:
        self.donors, self.weights = donors, weights
        self.table = table = Table([donor.char for donor in donors], skeletons.table.source)
        fitted = np.concatenate([donor.skeleton for donor in donors])
        predicted = [skeletons.strokes[skeletons.table.rows(skeletons.table.index[d.char])] for d in donors]
        departures = table.centred(fitted) - np.concatenate(predicted)
        length = np.concatenate([donor.length for donor in donors]) + 1
        moves = departures - table.over_characters(departures.mean(1), length)[:, None]
        usual = float(np.median(np.hypot(moves[..., 0], moves[..., 1]).mean(1)))
        self.liveliness = min(max(usual / LIVELY, 0.5), 1.1)
        self.axes = axes_of(table.reference, fitted)
        self.widths = WidthModel(donors)
        self.strokes = Strokes(
            table.reference * np.float32(EXTENT),
            fitted,
            np.concatenate([donor.confidence for donor in donors]),
            np.array([donor.confidence.mean() for donor in donors])[table.character],
            padded([row for donor in donors for row in donor.disputed]).numpy(),
            table.starts[table.character],
            table.codes[table.character],
            np.concatenate(self.widths.evened),
        )
        self.lift = lru_cache(maxsize=LIFTS)(self._lift)

    def donor_of(self, row: int) -> Donor:
        return self.donors[self.table.character[row]]

    def loan_of(self, rows: tuple[int, ...]) -> Loan:
        first = int(self.strokes.first[rows[0]])
        return Loan(chr(self.strokes.codes[first]), tuple(row - first for row in rows))

    def rows_of(self, loan: Loan) -> list[int]:
        """The loan's strokes, in every sample of its character."""
        donors = np.flatnonzero(self.table.codes == ord(loan.char))
        starts, counts = self.table.starts[donors].tolist(), self.table.counts[donors]
        return [
            start + k for start, count in zip(starts, counts, strict=True) for k in loan.strokes if k < count
        ]

    def _lift(self, rows: tuple[int, ...]) -> Floats:
        """The (K, 5) discs of some strokes of one donor."""
        return self.donor_of(rows[0]).lifted(self.loan_of(rows).strokes)


@inner
def flaws_of(strokes: Strokes, rows: Rows, weights: Flaws) -> float:
    """The cost, for each stroke, of using these strokes of one donor."""
    count, unsure, doubt, disputed, most_doubt = len(rows), 0.0, 0.0, 0.0, 0.0
    for row in rows:
        lacking = 1 - strokes.confidence[row]
        unsure, doubt, most_doubt = unsure + lacking**2, doubt + lacking, max(most_doubt, lacking)
        for length in strokes.disputed[row]:
            disputed += length
        for other in rows:
            disputed -= strokes.disputed[row, other - strokes.first[row]]
    return (
        weights.unsure * unsure / count
        + weights.lost * most_doubt**4
        + weights.suspect * (1 - strokes.soundness[rows[0]]) ** 6
        + weights.disputed * (0.1 + doubt / count) * disputed / count
    )


def axes_of(reference: Floats, fitted: Floats) -> Axes:
    should, does = (strokes[:, -1] - strokes[:, 0] for strokes in (reference, fitted))
    straight, axes = lengths(reference) < 1.08 * np.hypot(*should.T), np.eye(2, dtype=np.float32)
    for way, other in ((0, 1), (1, 0)):
        plain = straight & (np.abs(should[:, other]) < 0.2 * should[:, way]) & (does[:, way] > 30)
        axes[way, other] = np.median(np.append(does[plain, other] / does[plain, way], 0)).clip(-0.6, 0.6)
    return Axes(axes, np.linalg.inv(axes))
