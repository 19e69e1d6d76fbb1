"""A first guess at every stroke, by regression from the reference and the priors to the written strokes."""

from dataclasses import dataclass

import numpy as np

from foundry.strokes.lines import Floats, lengths
from foundry.style.table import Table

LANDMARKS = 700  # strokes that span the kernel regression; more fit finer habits, at the square of the cost
KERNEL_WIDTHS = (0.3, 0.7)  # a narrow kernel for near-copies of a stroke, and a wide one for its kind
KERNEL_RIDGE = 0.6  # the hand's own noise against its habits
RARITY, RARITY_SAMPLES = 0.5, 700  # the scale of that trait; it fades with fewer samples, where few are rare
CHUNK = 8192


@dataclass(frozen=True)
class Written:
    """A hand's recovered strokes: (T, POINTS, 2) in the table's units, centred, with (T,) weights."""

    table: Table
    strokes: Floats
    weights: Floats


def trend_terms(table: Table, priors: Floats, rarity: float = RARITY) -> Floats:
    """(T, POINTS, F): what a point's place is a linear function of."""
    points = table.reference
    spread = np.sqrt(table.over_characters(np.square(points).mean(1), lengths(points)))
    traits = np.column_stack(
        [
            np.log(table.counts / 10)[table.character] / 2,
            5 * (spread - 0.25),
            rarity * table.rarity[table.character],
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


def fit_trend(terms: Floats, written: Written) -> Floats:
    """(F, 2) coefficients that take `terms` to the departure from the reference."""
    weighted = (terms * written.weights[:, None, None]).reshape(-1, terms.shape[-1]).T
    system = weighted @ terms.reshape(-1, terms.shape[-1]) + np.eye(terms.shape[-1], dtype=np.float32)
    return np.linalg.solve(system, weighted @ (written.strokes - written.table.reference).reshape(-1, 2))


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
        [1.5 * shape, 1.2 * middle, 0.3 * np.log(size), 0.5 * np.hstack(around), 0.2 * np.hstack(same)]
    ).astype(np.float32)


def square_distances(a: Floats, b: Floats) -> Floats:
    return np.maximum(np.square(a).sum(1)[:, None] + np.square(b).sum(1) - 2 * a @ b.T, 0)


def kernel(a: Floats, b: Floats) -> Floats:
    squares = square_distances(a, b)
    narrow, wide = (np.exp(np.maximum(squares * np.float32(-0.5 / width**2), -30)) for width in KERNEL_WIDTHS)
    return (narrow + wide) * np.float32(0.25)


def habits(written: Written, residuals: Floats, wanted: Table) -> tuple[Floats, Floats]:
    """Kernel regression of (T, POINTS, 2) residuals on `likeness_keys`, for written and for wanted strokes.

    A written stroke's estimate leaves that stroke out, so that it is no better than a wanted one's.
    """
    keys, flat = likeness_keys(written.table), residuals.reshape(len(residuals), -1)
    landmarks = keys[np.unique(np.linspace(0, len(keys) - 1, LANDMARKS).astype(int))]
    terms = kernel(keys, landmarks).astype(np.float64)
    weighted = terms.T * written.weights
    prior = kernel(landmarks, landmarks) + 1e-3 * np.eye(len(landmarks))
    solver = np.linalg.inv(weighted @ terms + KERNEL_RIDGE * prior) @ weighted
    coefficients, own_share = solver @ flat, (terms * solver.T).sum(1, keepdims=True)
    left_out = (terms @ coefficients - own_share * flat) / (1 - own_share)
    keys = likeness_keys(wanted)
    others = [
        kernel(keys[at : at + CHUNK], landmarks) @ coefficients.astype(np.float32)
        for at in range(0, len(keys), CHUNK)
    ]
    return left_out.astype(np.float32).reshape(residuals.shape), np.concatenate(others).reshape(
        wanted.reference.shape
    )


def first_guesses(written: Written, wanted: Table, priors: tuple[Floats, Floats]) -> tuple[Floats, Floats]:
    """(T, POINTS, 2) for the written strokes and for the wanted ones; `priors` come in that order too."""
    rarity = RARITY * min(1, len(written.table.text) / RARITY_SAMPLES) ** 2
    terms = trend_terms(written.table, priors[0], rarity)
    trend = fit_trend(terms, written)
    own = written.table.reference + terms @ trend
    others = wanted.reference + trend_terms(wanted, priors[1], rarity) @ trend
    own_habits, other_habits = habits(written, written.strokes - own, wanted)
    return own + own_habits, others + other_habits
