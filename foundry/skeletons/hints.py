"""What the writer did with the same part elsewhere, gathered for the networks."""

import numpy as np
import torch

from foundry.core.kernels import compiled
from foundry.core.polylines import Floats
from foundry.skeletons.baseline import Written
from foundry.skeletons.table import Rows, Table
from foundry.strokes.batches import characters_of
from models.batch import HINTS, StrokeBatch

LEVELS = HINTS // 2  # of parts: a character or its halves, their parts, and all that is smaller
SAME_PLACE = 0.045  # parts whose centres and spreads differ by this much still share their placing
ANY_PLACE = 0.25  # and by this much, their shape
FLAT = 0.03  # added to a part's spread, so that flat ones do not scale wildly


@compiled
def placings(reference: Floats, strokes: Rows) -> Floats:
    """(O, 4): the centres and spreads of the parts that have these (O, n) rows of the reference strokes."""
    found, count = np.zeros((len(strokes), 4), np.float32), strokes.shape[1] * reference.shape[1]
    for part in range(len(strokes)):
        for axis in range(2):
            total = square = 0.0
            for stroke in strokes[part]:
                for point in range(reference.shape[1]):
                    total += reference[stroke, point, axis]
                    square += reference[stroke, point, axis] ** 2
            found[part, axis] = total / count
            found[part, 2 + axis] = max(square / count - (total / count) ** 2, 0.0) ** 0.5 + FLAT
    return found


@compiled
def nearness(ours: Floats, our_codes: Rows, theirs: Floats, their_codes: Rows, weights: Floats) -> Floats:
    """(2, O, W): what each written part counts for each wanted one, as to its placing and its shape."""
    found = np.zeros((2, len(ours), len(theirs)), np.float32)
    for i in range(len(ours)):
        for j in range(len(theirs)):
            square = (ours[i, 0] - theirs[j, 0]) ** 2 + (ours[i, 1] - theirs[j, 1]) ** 2
            square += 4 * ((ours[i, 2] - theirs[j, 2]) ** 2 + (ours[i, 3] - theirs[j, 3]) ** 2)
            allowed = weights[j] * (our_codes[i] != their_codes[j])
            found[0, i, j] = allowed / (1 + square / (2 * SAME_PLACE) ** 2) ** 2
            found[1, i, j] = allowed / (1 + square / ANY_PLACE**2) ** 2
    return found


@compiled
def add_hints(
    sums: Floats, strokes: Rows, depths: Rows, placed: Floats, shaped: Floats, placing: Floats
) -> None:
    """Adds (O, n, K) moves and shapes to the (T, HINTS, K) sums; a shape gets the wanted part's spread."""
    for part in range(len(strokes)):
        hint = 2 * min(max(depths[part] - 1, 0), LEVELS - 1)
        for at in range(strokes.shape[1]):
            for k in range(sums.shape[2]):
                spread = placing[part, 2 + k % 2] if k + 1 < sums.shape[2] else 1.0
                sums[strokes[part, at], hint, k] += placed[part, at, k]
                sums[strokes[part, at], hint + 1, k] += shaped[part, at, k] * spread


def gather_hints(written: Written, residuals: Floats, wanted: Table) -> tuple[Floats, Floats]:
    """(T, HINTS, POINTS, 2) mean residuals for the wanted strokes, and the (T, HINTS) weight behind each.

    At each level, one hint is from parts in the same place, and one is the part's shape from anywhere.
    No character hints at itself.
    """
    moves = np.insert(
        residuals.reshape(len(residuals), -1), residuals[0].size, 1, axis=1
    )  # 1 sums the weights
    sums, table = np.zeros((len(wanted.reference), HINTS, moves.shape[1]), np.float32), written.table
    middles = residuals.mean(1)
    for name, theirs in table.parts.items():
        if (ours := wanted.parts.get(name)) is None:
            continue
        here, there = placings(wanted.reference, ours.strokes), placings(table.reference, theirs.strokes)
        weights = written.weights[theirs.strokes].mean(1)
        near, far = nearness(
            here, wanted.codes[ours.characters], there, table.codes[theirs.characters], weights
        )
        own, shapes = moves[theirs.strokes], moves[theirs.strokes]
        centred = residuals[theirs.strokes] - middles[theirs.strokes].mean(1)[:, None, None]
        shapes[..., :-1] = (centred / there[:, None, None, 2:]).reshape(*theirs.strokes.shape, -1)
        placed, shaped = (
            (share @ x.reshape(len(x), -1)).reshape(*ours.strokes.shape, -1)
            for share, x in ((near, own), (far, shapes))
        )
        add_hints(sums, ours.strokes, ours.depths.copy(), placed, shaped, here)
    return (sums[..., :-1] / (sums[..., -1:] + np.float32(0.15))).reshape(len(sums), HINTS, -1, 2), sums[
        ..., -1
    ]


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
