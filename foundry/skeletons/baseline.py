"""A baseline for every stroke, by regression from the reference and the priors to the written strokes."""

from dataclasses import dataclass

import numpy as np

from foundry.core.parallel import in_batches
from foundry.core.polylines import Floats, lengths
from foundry.skeletons.table import Table

LANDMARKS = 1000  # strokes that span the kernel regression; more fit finer habits, at the square of the cost
KERNEL_WIDTHS = (0.3, 0.7)  # a narrow kernel for near-copies of a stroke, and a wide one for its kind
KERNEL_RIDGE = 0.3  # the hand's own noise against its habits
TREND_RIDGE = 7.0  # more follows each prior less; the points of one stroke err together, so it is large
CHUNK = 1024


@dataclass(frozen=True)
class Written:
    """A hand's recovered strokes: (T, POINTS, 2) in the table's units, centred, with (T,) weights."""

    table: Table
    strokes: Floats
    weights: Floats


def trend_terms(table: Table, priors: Floats) -> Floats:
    """(T, POINTS, F): what a point's place is a linear function of."""
    points = table.reference
    spread = np.sqrt(table.over_characters(np.square(points).mean(1), lengths(points)))
    traits = np.column_stack(
        [
            np.log(table.counts / 10)[table.character] / 2,
            5 * (spread - 0.25),
        ]
    ).astype(np.float32)
    x, y = points[..., :1], points[..., 1:]
    own, along = (
        points - points.mean(1, keepdims=True),
        np.linspace(-1, 1, points.shape[1], dtype=np.float32)[:, None],
    )
    terms = [
        points,
        x * 0 + 0.3,
        x * x,
        x * y,
        y * y,
        2 * points * x * x,
        2 * points * y * y,
        own,
        own * along,
    ]
    terms += [points * trait[:, None, None] for trait in traits.T]
    middles = priors.mean(2, keepdims=True)
    terms += [
        part[:, hand]
        for part in (priors - middles, np.broadcast_to(middles, priors.shape))
        for hand in range(priors.shape[1])
    ]
    return np.concatenate(terms, -1)


def fit_trend(terms: Floats, departures: Floats, weights: Floats) -> Floats:
    """(F, 2) coefficients that take `terms` to (T, POINTS, 2) departures from the reference."""
    count = terms.shape[-1]
    weighted = (terms * weights[:, None, None]).reshape(-1, count).T
    system = weighted @ terms.reshape(-1, count) + TREND_RIDGE * np.eye(count, dtype=np.float32)
    return np.linalg.solve(system, weighted @ departures.reshape(-1, 2))


def likeness_keys(table: Table) -> Floats:
    """(T, K): strokes that are near in these run alike, in like places, after and before like strokes."""
    points = table.reference[:, [0, 4, 7, 10, 11]]
    middle, size = points.mean(1), lengths(table.reference)[:, None]
    shape = (points - middle[:, None]).reshape(len(points), -1) / (size + 0.15)
    same = [(np.roll(table.character, step) == table.character)[:, None] for step in (1, -1)]
    around = [
        kin * np.roll(np.column_stack([middle, shape[:, -2:]]), step, 0)
        - kin * np.pad(middle, ((0, 0), (0, 2)))
        for kin, step in zip(same, (1, -1), strict=True)
    ]
    return np.column_stack(
        [1.5 * shape, 0.7 * middle, 0.3 * np.log(size), 0.7 * np.hstack(around), 0.3 * np.hstack(same)]
    ).astype(np.float32)


def square_distances(a: Floats, b: Floats) -> Floats:
    return np.maximum(np.square(a).sum(1)[:, None] + np.square(b).sum(1) - 2 * a @ b.T, 0)


def kernel(a: Floats, b: Floats) -> Floats:
    squares = square_distances(a, b)
    narrow, wide = (np.exp(np.maximum(squares * np.float32(-0.5 / width**2), -30)) for width in KERNEL_WIDTHS)
    return (narrow + wide) * np.float32(0.25)


class KernelRidge:
    """Kernel regression of a hand's (T, POINTS, 2) residuals on `likeness_keys`."""

    def __init__(self, written: Written) -> None:
        keys = likeness_keys(written.table)
        self.landmarks = keys[np.unique(np.linspace(0, len(keys) - 1, LANDMARKS).astype(int))]
        self.terms = kernel(keys, self.landmarks).astype(np.float64)
        weighted = self.terms.T * written.weights
        prior = kernel(self.landmarks, self.landmarks) + 1e-3 * np.eye(len(self.landmarks))
        self.solver = np.linalg.inv(weighted @ self.terms + KERNEL_RIDGE * prior) @ weighted
        self.own_share = np.einsum("tl,lt->t", self.terms, self.solver)[:, None]

    def of_written(self, residuals: Floats) -> Floats:
        """Each stroke's estimate leaves that stroke out, so that it is no better than a wanted one's."""
        flat = residuals.reshape(len(residuals), -1)
        left_out = (self.terms @ (self.solver @ flat) - self.own_share * flat) / (1 - self.own_share)
        return left_out.astype(np.float32).reshape(residuals.shape)

    def of_wanted(self, residuals: Floats, wanted: Table) -> Floats:
        coefficients = (self.solver @ residuals.reshape(len(residuals), -1)).astype(np.float32)
        keys = likeness_keys(wanted)
        chunks = in_batches(
            lambda rows: [kernel(keys[rows], self.landmarks) @ coefficients], range(len(keys)), size=CHUNK
        )
        return np.concatenate(chunks).reshape(wanted.reference.shape)


def regression_baseline(
    written: Written, wanted: Table, priors: tuple[Floats, Floats]
) -> tuple[Floats, Floats]:
    """(T, POINTS, 2) for the written strokes and for the wanted ones; `priors` come in that order too."""
    terms, habits = trend_terms(written.table, priors[0]), KernelRidge(written)
    departures = written.strokes - written.table.reference
    # Fitted again without the habits, the trend follows the priors in what the samples cannot show.
    trend = fit_trend(terms, departures, written.weights)
    trend = fit_trend(terms, departures - habits.of_written(departures - terms @ trend), written.weights)
    residuals = departures - terms @ trend
    own = written.strokes - residuals + habits.of_written(residuals)
    others = wanted.reference + trend_terms(wanted, priors[1]) @ trend
    return own, others + habits.of_wanted(residuals, wanted)
