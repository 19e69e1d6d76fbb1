"""Checks a made glyph against its reference character. Lengths are in glyph pixels."""

from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from foundry.core.kernels import compiled, inner
from foundry.core.polylines import Floats, nearest, step_length
from foundry.core.sample import SIDE
from foundry.hanzi.cover import UNLENT, Plan
from foundry.hanzi.place import Layout
from foundry.hanzi.topology import APART, MEETING, conflict, depths
from foundry.hanzi.tuning import SIMPLE, Limits

BROKEN = 1.3  # the fault of strokes that cross, meet or part where they should not
NEARLY = 4.0  # pixels of paper that still look like a touch


class Fault(IntEnum):
    """A stroke is missing, misplaced, beside foreign ink, hit by another, adrift, or wrongly joined."""

    MISSING, ASTRAY, FOREIGN, COLLISION, DRIFT, TOPOLOGY = range(6)


@inner
def finer(skeleton: Floats) -> Floats:
    """(S * K, 2): the points of each stroke, and those halfway between them."""
    each = 2 * skeleton.shape[1] - 1
    points = np.zeros((len(skeleton) * each, 2), np.float32)
    for k in range(len(points)):
        a, place = k // each, k % each
        for side in range(2):
            points[k, side] = (skeleton[a, place // 2, side] + skeleton[a, (place + 1) // 2, side]) / 2
    return points


@compiled
def check_ink(faults: Floats, ink: NDArray[np.uint8], layout: Layout, plan: Plan, limits: Limits) -> None:
    """Whether each lent stroke has its ink and its place, and the piece has no other ink."""
    placed, (count, each) = layout.placed, layout.placed.shape[:2]
    for a in range(count):
        for k in range(0 if plan.rows[a] == UNLENT else each):
            x = min(max(int(placed[a, k, 0] + 0.5), 2), SIDE - 3)
            y = min(max(int(placed[a, k, 1] + 0.5), 2), SIDE - 3)
            inked = ink[y, x] | ink[y - 2, x] | ink[y + 2, x] | ink[y, x - 2] | ink[y, x + 2]
            faults[a, Fault.MISSING.value] += (inked == 0) / each / limits.bare
        # Strokes from another part must have come out in the predicted proportions: 未 is not 末.
        faults[a, Fault.ASTRAY.value] = np.sqrt(
            layout.misses[a] / limits.astray / (3 if plan.named[a] else 1)
        )
    spots, found = np.empty(((SIDE // 4) ** 2, 2), np.float32), 0
    for row in range(0, SIDE, 4):
        for column in range(0, SIDE, 4):
            spots[found, 0], spots[found, 1] = column, row
            found += ink[row, column] > 0
    gaps, tally = nearest(spots[:found], placed)[0], np.zeros((count, 2), np.float32)
    far = layout.radius + limits.far / (1 if count > SIMPLE else 3)  # there a join looks like one more stroke
    for k in range(found):
        owner = 0
        for a in range(count):
            owner = a if gaps[k, a] < gaps[k, owner] else owner
        tally[plan.pieces[owner], int(gaps[k, owner] > far)] += 1
    for a in range(count):
        near, stray = tally[plan.pieces[a], 0], tally[plan.pieces[a], 1]
        faults[a, Fault.FOREIGN.value] = stray / (near + stray + 10) / limits.foreign


@compiled
def check_gaps(faults: Floats, reference: Floats, layout: Layout, plan: Plan, limits: Limits) -> None:
    """How each stroke collides with and drifts from the strokes of other pieces."""
    placed, pen, count = layout.placed, 2 * layout.radius, len(reference)
    should, does = nearest(finer(reference), reference)[0], nearest(finer(placed), placed)[0]
    each = len(does) // count
    for a in range(count):
        step, collision, lost = step_length(placed, a, 1) / 2, 0.0, 0
        for b in range(count):
            overlap, nearest_should, nearest_does = 0.0, 1e9, 1e9
            for k in range(a * each, (a + 1) * each if plan.pieces[a] != plan.pieces[b] else 0):
                overlap += max(0.0, min(0.7 * should[k, b], pen + 1) - does[k, b])
                lost |= (does[k, b] < min(0.7 * should[k, b], pen)) << (k - a * each)
                nearest_should, nearest_does = (
                    min(nearest_should, should[k, b]),
                    min(nearest_does, does[k, b]),
                )
            collision += 2 * step * overlap / (pen + 1) / min(limits.overlap + pen, 0.7 * step * each + 3)
            if nearest_should < MEETING + 1:
                faults[a, Fault.DRIFT.value] = max(
                    faults[a, Fault.DRIFT.value], (nearest_does - pen) / limits.drift
                )
        hidden = 0.0
        for k in range(each):
            hidden += (lost >> k & 1) / each / limits.hidden
        faults[a, Fault.COLLISION.value] = max(collision, hidden)


@compiled
def check_topology(faults: Floats, reference: Floats, layout: Layout, plan: Plan) -> None:
    should, does = depths(reference), depths(layout.placed)
    for a in range(len(should)):
        for b in range(len(should)):
            broken = conflict(should[a, b], does[a, b])
            if len(should) <= SIMPLE:  # even a touch may make it another character
                broken |= should[a, b] < APART - NEARLY and does[a, b] > -2 * layout.radius - NEARLY
            # Within a named part the writer knows best.
            if broken and not (plan.named[a] and plan.pieces[a] == plan.pieces[b]):
                faults[a, Fault.TOPOLOGY.value] = BROKEN


def faults_of(
    ink: NDArray[np.uint8], reference: Floats, layout: Layout, plan: Plan, limits: Limits
) -> Floats:
    """(S, len(Fault)), where 1 is the most that passes. The (SIDE, SIDE) ink lacks the unlent strokes."""
    faults = np.zeros((len(reference), len(Fault)), np.float32)
    check_ink(faults, ink, layout, plan, limits)
    check_gaps(faults, reference, layout, plan, limits)
    if len(reference) <= limits.held:
        check_topology(faults, reference, layout, plan)
    return faults
