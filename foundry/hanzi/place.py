"""Places the pieces of one plan on their target, and settles the gaps between them."""

from dataclasses import dataclass

import numpy as np

from foundry.core.polylines import Floats, at_places
from foundry.hanzi.gaps import EXACT, gaps_of, keep_visible, scores_of, wanted_gaps
from foundry.hanzi.library import PartLibrary
from foundry.hanzi.plan import Plan
from foundry.hanzi.relax import relax
from foundry.hanzi.target import Target
from foundry.hanzi.tuning import SIMPLE, Placing
from foundry.hanzi.warp import Axes, carried, conform, turn
from foundry.skeletons.table import Rows

ROUND_PEN = 81  # discs that stand for a stroke of the renderer's


@dataclass(frozen=True)
class Layout:
    """(K, 3) discs, the stroke that owns each, and the skeleton as it came to lie, about the origin.

    `pieces`, (S,), numbers each stroke's piece; unlent strokes follow the pieces, one by one. `gaps` are
    `gaps_of` the discs as they were placed, and `donated`, (S, S), those that each piece came with.
    `misses`, (S,), is how far a stroke from another part missed the target before it was bent to it.
    """

    discs: Floats
    owners: Rows
    placed: Floats
    pieces: Rows
    gaps: tuple[Floats, Floats]
    donated: Floats
    misses: Floats


def place(plan: Plan, target: Target, library: PartLibrary, placing: Placing) -> Layout:
    """Strokes that the renderer is to ink get a round pen's discs, to hold their place."""
    (count, each), lively = target.predicted.shape[:2], library.liveliness
    placed, pieces, misses = target.predicted.copy(), np.zeros(count, np.intp), np.zeros(count, np.float32)
    donated, inked, owned = np.zeros((count, count), np.float32), [], []
    keep_named = placing.keep_place * lively**4, placing.keep_shape * min(2.1 * (lively - 0.43), 1.0)
    for at, piece in enumerate(plan.pieces):
        strokes, lift = np.array(piece.strokes), library.lift(piece.rows)
        pieces[strokes], goal = at, target.predicted[strokes].reshape(-1, 2)
        keep = keep_named if piece.named else (placing.keep_unnamed / 3, placing.keep_unnamed)
        pen = float(target.radii[strokes].sum()) / lift.radius
        discs, moved = carried(
            lift.discs, lift.fitted, lift.expected, goal, library.axes, pen, *keep, placing.reach * lively
        )
        if count <= SIMPLE and len(strokes) == 1:  # its slope may be all that tells 千 from 干
            turn(discs, moved, goal)
        if not piece.named:
            misses[strokes] = np.hypot(*(moved - goal).T).reshape(-1, each).max(1)
            conform(discs, moved, goal, placing.slack)
        placed[strokes], donated[strokes[:, None], strokes] = moved.reshape(-1, each, 2), lift.gaps
        inked.append(discs)
        owned.append(strokes[lift.owners])
    for at, stroke in enumerate(plan.unlent, len(plan.pieces)):
        pieces[stroke], places = at, np.linspace(0, each - 1, ROUND_PEN, dtype=np.float32)
        inked.append(
            np.insert(at_places(placed, np.array(stroke), places)[0], 2, target.radii[stroke], axis=1)
        )
        owned.append(np.full(ROUND_PEN, stroke))
    discs, owners = np.concatenate(inked), np.concatenate(owned)
    return Layout(discs, owners, placed, pieces, gaps_of(discs, owners, count), donated, misses)


def settle(layout: Layout, target: Target, spacing: Floats, axes: Axes, visible: int) -> None:
    """Moves the discs and the skeleton, in place, until its gaps are as the hand's `spacing` has them."""
    if len(layout.placed) <= SIMPLE:  # its gaps are its identity, whatever the hand's habits
        spacing = EXACT
    gaps, seams, pieces, radius = layout.gaps[0], target.seams, layout.pieces, float(target.radii.mean())
    wanted = wanted_gaps(gaps, scores_of(gaps, seams), seams.kinds, pieces, layout.donated, spacing, radius)
    if visible:
        keep_visible(wanted, gaps, layout.placed, seams.kinds, pieces, radius)
    relax(
        layout.discs, layout.owners, layout.placed, pieces, layout.gaps, wanted, seams.normals, axes, radius
    )
