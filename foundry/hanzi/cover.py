"""Finds the cheapest cover of a character: by whole parts first, and then by runs of like strokes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foundry.core.kernels import compiled, inner
from foundry.core.polylines import Floats
from foundry.hanzi.candidates import ANY, Candidates, Wanted, cheapest
from foundry.hanzi.library import Strokes
from foundry.hanzi.tuning import SIMPLE, Costs
from foundry.skeletons.table import Rows

UNLENT = -1  # the row of a stroke that no sample can lend, which the renderer inks
SHORTEST_WHOLE = 4  # strokes of a part that no sample has, from which like strokes are sought for all of it


class Plan(NamedTuple):
    """(S,) each, for a character's strokes: the library's row, or UNLENT; its piece, named by one of that
    piece's strokes; whether that is the very part that is wanted; and its share of the cost.
    """

    rows: Rows
    pieces: Rows
    named: NDArray[np.bool_]
    costs: Floats


@inner
def lend(plan: Plan, candidates: Candidates, candidate: int, strokes: Rows, named: bool, cost: float) -> None:
    for at in range(len(strokes)):
        plan.rows[strokes[at]] = candidates.rows[candidates.starts[candidate] + at]
        plan.pieces[strokes[at]], plan.named[strokes[at]] = strokes[0], named
        plan.costs[strokes[at]] = cost / len(strokes)


@compiled
def cover_parts(
    plan: Plan,
    candidates: Candidates,
    lender: Strokes,
    wanted: Wanted,
    tree: Rows,
    costs: Costs,
    longest: int,
) -> None:
    """Lends each part that is cheaper whole than in its own parts.

    `tree` has the parts, parents first. Each is its group of candidates (or -1), its kin, its depth,
    its count of strokes, and then those strokes. Runs have `longest` strokes at most.
    """
    size = len(plan.rows)
    starts, chosen = np.empty(3 * size, np.intp), np.empty(3 * size, np.intp)
    prices, named = np.zeros(3 * size, np.float32), np.zeros(3 * size, np.bool_)
    at, found, sure_depth = 0, 0, size
    while at < len(tree):
        group, kin, depth, count = tree[at], tree[at + 1], tree[at + 2], tree[at + 3]
        if depth <= sure_depth:
            strokes, best, price = tree[at + 4 : at + 4 + count], -1, 0.0
            if group >= 0:  # what costs more would lose to the renderer, or a run to single strokes
                best, price = cheapest(
                    candidates, lender, wanted, strokes, group, kin, costs.rendered + costs.seam
                )
            named[found] = best >= 0 and size > SIMPLE
            if best < 0 and SHORTEST_WHOLE <= count <= longest:
                best, price = cheapest(
                    candidates, lender, wanted, strokes, count - 1, kin, costs.left_over + costs.seam / 2
                )
            starts[found], chosen[found], prices[found] = at, best, price * count + costs.seam
            found, sure_depth = found + 1, depth if best >= 0 and price < costs.sure else size
        at += 4 + count
    for part in range(found - 1, -1, -1):
        strokes = tree[starts[part] + 4 : starts[part] + 4 + tree[starts[part] + 3]]
        split, left = 0.0, False
        for stroke in strokes:
            split += costs.left_over if plan.rows[stroke] == UNLENT else plan.costs[stroke]
            left |= plan.rows[stroke] == UNLENT
        if chosen[part] >= 0 and prices[part] < split + left * costs.seam:
            lend(plan, candidates, chosen[part], strokes, named[part], prices[part])


@compiled
def cover_rest(
    plan: Plan,
    candidates: Candidates,
    lender: Strokes,
    wanted: Wanted,
    tree: Rows,
    costs: Costs,
    longest: int,
) -> None:
    """Lends the strokes that are left in the cheapest runs, by dynamic programming along their order."""
    size, order = len(plan.rows), np.arange(len(plan.rows))
    totals, chosen, counts = np.zeros(size + 1), np.full(size + 1, -1, np.intp), np.ones(size + 1, np.intp)
    for end in range(1, size + 1):
        totals[end] = totals[end - 1] + costs.rendered + costs.seam
        for count in range(1, min(end, longest) + 1):
            if plan.rows[end - count] != UNLENT:
                break
            at, kin = 0, ANY
            while at < len(tree) and count > 1:
                whole = (
                    tree[at + 3] == count and tree[at + 4] == end - count and tree[at + 3 + count] == end - 1
                )
                at, kin = at + 4 + tree[at + 3], tree[at + 1] if whole else kin
            most = costs.rendered + costs.seam if count == 1 else costs.left_over + costs.seam / 2
            best, price = cheapest(candidates, lender, wanted, order[end - count : end], count - 1, kin, most)
            total = totals[end - count] + price * count + costs.seam
            if best >= 0 and total < totals[end]:
                totals[end], chosen[end], counts[end] = total, best, count
    end = size
    while end:
        start = end - counts[end]
        if chosen[end] >= 0:
            lend(plan, candidates, chosen[end], order[start:end], False, totals[end] - totals[start])
        end = start
