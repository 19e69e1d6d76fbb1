"""A baseline for every stroke, by regression from the reference and the priors to the written strokes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import torch

from foundry.core.polylines import Floats, lengths
from foundry.skeletons.table import Table

LANDMARKS = 1000  # strokes that span the kernel regression; more fit finer habits, at the square of the cost
KERNEL_WIDTH = 0.66  # of the kernel for a stroke's kind; that for its near-copies is half as wide
KERNEL_RIDGE = 0.3  # the hand's own noise against its habits
TREND_RIDGE = 7.0  # more follows each prior less; the points of one stroke err together, so it is large
CHUNK = 256  # strokes whose kernel rows fit in the processor's cache


@dataclass(frozen=True)
class Written:
    """A hand's recovered strokes: (T, POINTS, 2) in the table's units, centred, with (T,) weights."""

    table: Table
    strokes: Floats
    weights: Floats


def trend_terms(table: Table, priors: Floats) -> Floats:
    """(T, F, POINTS): what a point's place is a linear function of."""
    points = table.reference
    spread = np.sqrt(table.over_characters(np.square(points).mean(1), lengths(points)))
    traits = np.column_stack(
        [
            np.log(table.counts / 10)[table.character] / 2,
            5 * (spread - 0.25),
        ]
    ).astype(np.float32)
    points, priors = points.mT.copy(), priors.mT.reshape(len(points), -1, points.shape[1])
    x, y, along = points[:, :1], points[:, 1:], np.linspace(-1, 1, points.shape[2], dtype=np.float32)
    mean = np.full(
        (len(along), len(along)), 1 / len(along), np.float32
    )  # quicker than `mean` on a short axis
    own, middles = points - np.tensordot(points, mean, 1), np.tensordot(priors, mean, 1)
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
    return np.concatenate([*terms, priors - middles, middles], 1)


def fit_trend(terms: Floats, departures: Floats, weights: Floats) -> Floats:
    """(F, 2) coefficients that take `terms` to (T, POINTS, 2) departures from the reference."""
    rows = terms.mT.reshape(-1, terms.shape[1])
    weighted = rows.T * weights.repeat(terms.shape[2])
    system = weighted @ rows + TREND_RIDGE * np.eye(len(weighted), dtype=np.float32)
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


def kernel(keys: Floats, landmarks: Floats) -> Iterator[Floats]:
    """Its rows, a CHUNK at a time."""
    left = np.column_stack([keys, np.square(keys).sum(1), np.ones_like(keys[:, 0])])
    right = np.vstack([2 * landmarks.T, -np.ones_like(landmarks[:, 0]), -np.square(landmarks).sum(1)])
    right *= 0.5 / KERNEL_WIDTH**2
    for at in range(0, len(keys), CHUNK):
        wide = torch.from_numpy(left[at : at + CHUNK] @ right).clamp_(min=-18).exp_()  # lower would underflow
        yield wide.square().square_().add_(wide).mul_(0.25).numpy()


class KernelRidge:
    """Kernel regression of a hand's (T, POINTS, 2) residuals on `likeness_keys`."""

    def __init__(self, written: Written) -> None:
        keys, self.weights = likeness_keys(written.table), written.weights[:, None]
        self.landmarks = keys[np.unique(np.linspace(0, len(keys) - 1, LANDMARKS).astype(int))]
        terms, prior = (np.concatenate([*kernel(each, self.landmarks)]) for each in (keys, self.landmarks))
        weighted, eye = terms * np.sqrt(self.weights, dtype=np.float64), np.eye(len(prior))
        root = torch.linalg.cholesky(
            torch.from_numpy(weighted.T @ weighted + KERNEL_RIDGE * (prior + 1e-3 * eye))
        )
        self.whiten = (
            torch.linalg.solve_triangular(root, torch.from_numpy(eye), upper=False).float().numpy().T
        )
        self.terms = terms @ self.whiten
        self.own_share = np.einsum("tl,tl->t", self.terms, self.terms)[:, None] * self.weights

    def of_written(self, residuals: Floats) -> Floats:
        """Each stroke's estimate leaves that stroke out, so that it is no better than a wanted one's."""
        flat = residuals.reshape(len(residuals), -1)
        fitted = self.terms @ (self.terms.T @ (self.weights * flat))
        return ((fitted - self.own_share * flat) / (1 - self.own_share)).reshape(residuals.shape)

    def of_wanted(self, residuals: Floats, wanted: Table) -> Floats:
        coefficients = self.whiten @ (self.terms.T @ (self.weights * residuals.reshape(len(residuals), -1)))
        chunks = [rows @ coefficients for rows in kernel(likeness_keys(wanted), self.landmarks)]
        return np.concatenate(chunks).reshape(wanted.reference.shape)


def regression_baseline(
    written: Written, wanted: Table, priors: tuple[Floats, Floats]
) -> tuple[Floats, Floats]:
    """(T, POINTS, 2) for the written strokes and for the wanted ones; `priors` come in that order too."""
    terms, habits = trend_terms(written.table, priors[0]), KernelRidge(written)
    departures = written.strokes - written.table.reference
    # Fitted again without the habits, the trend follows the priors in what the samples cannot show.
    trend = fit_trend(terms, departures, written.weights)
    trend = fit_trend(terms, departures - habits.of_written(departures - terms.mT @ trend), written.weights)
    residuals = departures - terms.mT @ trend
    own = written.strokes - residuals + habits.of_written(residuals)
    others = wanted.reference + trend_terms(wanted, priors[1]).mT @ trend
    return own, others + habits.of_wanted(residuals, wanted)
