"""Places the pieces of one plan on their target."""

from typing import NamedTuple

import numpy as np

from foundry.core.kernels import compiled
from foundry.core.polylines import Floats, nearest
from foundry.hanzi.candidates import picked
from foundry.hanzi.cover import Plan
from foundry.hanzi.library import PartLibrary
from foundry.hanzi.target import Target, centre
from foundry.hanzi.tuning import SIMPLE, Placing
from foundry.hanzi.warp import Axes, carried, conform, turn


class Layout(NamedTuple):
    """The (K, 3) discs of the pieces, and the skeleton as it came to lie, in a glyph's picture.

    `misses`, (S,), is how far each stroke missed the target before it was bent to it. `radius` is the pen's.
    """

    discs: Floats
    placed: Floats
    misses: Floats
    radius: float


@compiled
def place_piece(
    piece: int,
    lifted: Floats,
    plan: Plan,
    target: Target,
    fitted: Floats,
    radii: Floats,
    axes: Axes,
    slack: float,
    placed: Floats,
    misses: Floats,
) -> Floats:
    """The piece's (K, 3) discs. It fills in its strokes of `placed` and `misses`.

    `fitted` and `radii` are the library's.
    """
    count, each = placed.shape[:2]
    strokes, rows, size, wanted, had = np.empty(count, np.intp), np.empty(count, np.intp), 0, 0.0, 0.0
    for stroke in range(count):
        if plan.pieces[stroke] == piece:
            strokes[size], rows[size], size = stroke, plan.rows[stroke], size + 1
            wanted, had = wanted + target.radii[stroke], had + radii[plan.rows[stroke]]
    goal = picked(target.predicted, strokes[:size]).reshape(-1, 2)
    discs, moved = carried(
        lifted, picked(fitted, rows[:size]).reshape(-1, 2), goal, axes.rows, axes.inverse, wanted / had
    )
    if count <= SIMPLE and size == 1:  # its slope may be all that tells 千 from 干
        turn(discs, moved, goal)
    for k in range(len(goal)):
        miss = np.sqrt((moved[k, 0] - goal[k, 0]) ** 2 + (moved[k, 1] - goal[k, 1]) ** 2)
        misses[strokes[k // each]] = max(misses[strokes[k // each]], miss)
    if not plan.named[piece]:
        conform(discs, moved, goal, slack / (2 if count <= SIMPLE else 1))
    for k in range(len(goal)):
        for side in range(2):
            placed[strokes[k // each], k % each, side] = moved[k, side]
    return discs


@compiled
def lighten(discs: Floats, skeleton: Floats, placing: Placing) -> None:
    """Makes (K, 3) discs finer, in place, where they lie near a second stroke."""
    gaps = nearest(discs, skeleton)[0]
    for k in range(len(discs)):
        first = second = np.float32(1e3)
        for stroke in range(len(skeleton)):
            first, second = min(first, gaps[k, stroke]), min(second, max(first, gaps[k, stroke]))
        crowded = max(1 - (float(second) / placing.crowding) ** 2, 0.0) ** 3
        discs[k, 2] *= 1 + placing.finer * (0.2 - crowded)


def place(
    plan: Plan, lent: dict[int, tuple[int, ...]], target: Target, library: PartLibrary, placing: Placing
) -> Layout:
    """`lent` are the plan's `lent_rows`."""
    placed, misses = target.predicted.copy(), np.zeros(len(target.radii), np.float32)
    lender, radius = library.strokes, float(target.radii.sum()) / len(misses)
    discs = [
        place_piece(
            piece,
            library.lift(rows),
            plan,
            target,
            lender.fitted,
            lender.radii,
            library.axes,
            placing.slack,
            placed,
            misses,
        )
        for piece, rows in lent.items()
    ]
    layout = Layout(np.concatenate(discs) if discs else np.zeros((0, 3), np.float32), placed, misses, radius)
    lighten(layout.discs, placed, placing)
    centre(placed, layout.discs, radius)
    return layout
