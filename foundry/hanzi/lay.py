"""Lays the pieces of one plan on a predicted skeleton."""

from dataclasses import dataclass

import numpy as np

from foundry.core.polylines import Floats, at_places
from foundry.hanzi.ease import ease
from foundry.hanzi.guide import Guide
from foundry.hanzi.pen import lighten
from foundry.hanzi.plan import SIMPLE, Piece
from foundry.hanzi.seams import EXACT, gaps_of, keep_visible, scores_of, wanted_gaps
from foundry.hanzi.stock import Stock
from foundry.hanzi.warp import carried, conform, turn
from foundry.skeletons.table import Rows

# Shares of a donor's own departure from the average hand that come along with it. More is livelier, and
# less fits its new neighbours better.
KEEP_PLACE, KEEP_SHAPE = 0.2, 0.7  # in a lively hand
STEADY = 0.43  # the liveliness at which none of its shape would
KEEP_UNNAMED = 0.1, 0.3  # strokes from another part must take on the new one's proportions
UNNAMED_SLACK = 10.0  # pixels by which one may miss the prediction before it is bent; less makes lines wobble
REACH = 15.0  # pixels over which a lively hand's part may be respaced; less fits closer
ROUND_PEN = 81  # discs that stand for a stroke of the renderer's


@dataclass(frozen=True)
class Layout:
    """(K, 3) discs, each of some stroke's, and the skeleton as it came to lie, about the origin.

    `pieces`, (S,), is each stroke's piece, and `gaps`, (S, S), are as they were before any easing.
    `misses`, (S,), is how far a stroke from another part missed the prediction before it was bent to it.
    """

    discs: Floats
    owners: Rows
    placed: Floats
    pieces: Rows
    gaps: Floats
    misses: Floats


def kept(liveliness: float) -> tuple[float, float]:
    """The shares of its own place and shape that a named piece keeps."""
    return KEEP_PLACE * liveliness**4, KEEP_SHAPE * min(2.1 * (liveliness - STEADY), 1.0)


def lay(plan: list[Piece], guide: Guide, stock: Stock, spacing: Floats | None) -> Layout:
    """Strokes that the renderer is to ink get a round pen's discs, to hold their place.

    Without a `spacing`, the seams are left as they fall.
    """
    count, each = guide.predicted.shape[:2]
    placed, pieces = guide.predicted.copy(), np.zeros(count, np.intp)
    misses = np.zeros(count, np.float32)
    donated, inked, owned = np.zeros((count, count), np.float32), [], []
    for at, piece in enumerate(plan):
        strokes = np.array(piece.strokes)
        pieces[strokes], target = at, guide.predicted[strokes].reshape(-1, 2)
        if piece.rows:
            lift, lively = stock.lift(piece.rows), stock.liveliness
            keep = kept(lively) if piece.named else KEEP_UNNAMED
            pen = float(guide.radii[strokes].sum()) / lift.radius
            discs, moved = carried(
                lift.discs, lift.fitted, lift.expected, target, stock.axes, pen, *keep, REACH * lively
            )
            if count <= SIMPLE and len(strokes) == 1:  # its slope may be all that tells 千 from 干
                turn(discs, moved, target)
            if not piece.named:
                misses[strokes] = np.hypot(*(moved - target).T).reshape(-1, each).max(1)
                conform(discs, moved, target, UNNAMED_SLACK)
            placed[strokes], donated[strokes[:, None], strokes] = moved.reshape(-1, each, 2), lift.gaps
            owners = strokes[lift.owners]
        else:
            places = np.linspace(0, each - 1, ROUND_PEN, dtype=np.float32)
            owners, line = strokes.repeat(ROUND_PEN), at_places(guide.predicted, strokes[:, None], places)[0]
            discs = np.column_stack([line.reshape(-1, 2), guide.radii[owners]])
        inked.append(discs)
        owned.append(owners)

    discs, owners, radius = np.concatenate(inked), np.concatenate(owned), float(guide.radii.mean())
    measured = gaps_of(discs, owners, count)
    if spacing is not None:
        if count <= SIMPLE:  # its gaps are its identity, whatever the hand's habits
            spacing = EXACT
        scores = scores_of(measured[0], guide.seams)
        wanted = wanted_gaps(measured[0], scores, guide.seams.kinds, pieces, donated, spacing, radius)
        keep_visible(wanted, measured[0], placed, guide.seams.kinds, pieces, radius)
        ease(discs, owners, placed, pieces, measured, wanted, guide.seams.normals, stock.axes, radius)
    lighten(discs, owners, placed)
    return Layout(discs, owners, placed, pieces, measured[0], misses)
