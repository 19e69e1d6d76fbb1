"""What the writer did with the same part elsewhere, gathered for the networks."""

import numpy as np
import torch

from foundry.core.polylines import Floats
from foundry.skeletons.baseline import Written, square_distances
from foundry.skeletons.table import Table
from foundry.strokes.batches import characters_of
from models.batch import HINTS, StrokeBatch

LEVELS = HINTS // 2  # of parts: a character or its halves, their parts, and all that is smaller
SAME_PLACE = 0.045  # parts whose centres and spreads differ by this much still share their placing
ANY_PLACE = 0.25  # and by this much, their shape
FLAT = 0.03  # added to a part's spread, so that flat ones do not scale wildly


def placing(strokes: Floats) -> tuple[Floats, Floats]:
    """The centres and spreads, (O, 2) each, of (O, n, POINTS, 2) parts."""
    points = strokes.reshape(len(strokes), -1, 2).transpose(0, 2, 1).copy()
    return points.mean(2), points.std(2) + np.float32(FLAT)


def gather_hints(written: Written, residuals: Floats, wanted: Table) -> tuple[Floats, Floats]:
    """(T, HINTS, POINTS, 2) mean residuals for the wanted strokes, and the (T, HINTS) weight behind each.

    At each level, one hint is from parts in the same place, and one is the part's shape from anywhere.
    No character hints at itself.
    """
    sums = np.zeros((len(wanted.reference), LEVELS, 2, residuals[0].size), np.float32)
    totals = np.zeros((*sums.shape[:3], 1), np.float32)
    for name, theirs in written.table.parts.items():
        if (ours := wanted.parts.get(name)) is None:
            continue
        (centre, spread), (their_centre, their_spread) = (
            placing(wanted.reference[ours.strokes]),
            placing(written.table.reference[theirs.strokes]),
        )
        squares = square_distances(
            np.hstack([centre, 2 * spread]), np.hstack([their_centre, 2 * their_spread])
        )
        allowed = (
            wanted.codes[ours.characters, None] != written.table.codes[theirs.characters]
        ) * written.weights[theirs.strokes].mean(1)
        near, far = (allowed / (1 + squares / reach**2) ** 2 for reach in (2 * SAME_PLACE, ANY_PLACE))
        moves = residuals[theirs.strokes]
        shapes = (moves - moves.mean((1, 2), keepdims=True)) / their_spread[:, None, None]
        size = (*ours.strokes.shape, *moves.shape[2:])
        placed = (near @ moves.reshape(len(moves), -1)).reshape(size)
        shaped = (far @ shapes.reshape(len(moves), -1)).reshape(size) * spread[:, None, None]
        at = ours.strokes, np.clip(ours.depths - 1, 0, LEVELS - 1)[:, None]
        sums[at] += np.stack([placed, shaped], 2).reshape(*ours.strokes.shape, 2, -1)
        totals[at] += np.stack([near.sum(1), far.sum(1)], 1)[:, None, :, None]
    return (sums / (totals + np.float32(0.15))).reshape(len(sums), HINTS, -1, 2), totals.reshape(-1, HINTS)


def batch_of(table: Table, start: Floats, hints: Floats, trust: Floats, truth: Written | None) -> StrokeBatch:
    """Without a `truth` to learn from, the batch's targets weigh nothing."""
    target, weight = (truth.strokes, truth.weights) if truth else (start, np.zeros(len(start), np.float32))
    return StrokeBatch(
        characters_of(table.text, table.source),
        *(torch.from_numpy(x).float() for x in (start, hints, trust, target, weight)),
    )


def hinted_batch(
    written: Written, own_start: Floats, wanted: Table, start: Floats, truth: Written | None = None
) -> StrokeBatch:
    """`own_start` and `start` are the baseline at the written and at the wanted strokes."""
    residuals = written.strokes - own_start
    hints, totals = gather_hints(written, residuals, wanted)
    variation = np.average(np.abs(residuals).mean((1, 2)), weights=written.weights + 1e-6)
    trust = np.column_stack([np.log1p(2 * totals) / 2, np.full(len(totals), np.log(variation / 0.02 + 1e-3))])
    return batch_of(wanted, start, hints, trust, truth)


def bare_batch(table: Table, truth: Written | None = None) -> StrokeBatch:
    """As the paper has it: the networks start from the reference strokes, with no hints."""
    count = len(table.reference)
    hints = np.zeros((count, 0, *table.reference.shape[1:]), np.float32)
    return batch_of(table, table.reference, hints, np.zeros((count, 0), np.float32), truth)
