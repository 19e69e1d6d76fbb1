"""Places the pieces of one plan on their target."""

from dataclasses import dataclass

import numpy as np

from foundry.core.polylines import Floats
from foundry.hanzi.library import PartLibrary
from foundry.hanzi.plan import Plan
from foundry.hanzi.target import Target
from foundry.hanzi.tuning import SIMPLE, Placing
from foundry.hanzi.warp import carried, conform, turn
from foundry.skeletons.table import Rows


@dataclass(frozen=True)
class Layout:
    """The (K, 3) discs of the pieces, and the skeleton as it came to lie, about the origin.

    `pieces`, (S,), numbers each stroke's piece; unlent strokes follow the pieces, one by one. `misses`, (S,),
    is how far a stroke from another part missed the target before it was bent to it.
    """

    discs: Floats
    placed: Floats
    pieces: Rows
    misses: Floats


def place(plan: Plan, target: Target, library: PartLibrary, placing: Placing) -> Layout:
    count, each = target.predicted.shape[:2]
    placed, pieces, misses = target.predicted.copy(), np.zeros(count, np.intp), np.zeros(count, np.float32)
    inked = [np.zeros((0, 3), np.float32)]
    for at, piece in enumerate(plan.pieces):
        strokes, lift = np.array(piece.strokes), library.lift(piece.rows)
        pieces[strokes], goal = at, target.predicted[strokes].reshape(-1, 2)
        pen = float(target.radii[strokes].sum()) / lift.radius
        discs, moved = carried(lift.discs, lift.fitted, goal, *library.axes, pen)
        if count <= SIMPLE and len(strokes) == 1:  # its slope may be all that tells 千 from 干
            turn(discs, moved, goal)
        if not piece.named:
            misses[strokes] = np.hypot(*(moved - goal).T).reshape(-1, each).max(1)
            conform(discs, moved, goal, placing.slack / (2 if count <= SIMPLE else 1))
        placed[strokes] = moved.reshape(-1, each, 2)
        inked.append(discs)
    for at, stroke in enumerate(plan.unlent, len(plan.pieces)):
        pieces[stroke] = at
    return Layout(np.concatenate(inked), placed, pieces, misses)
