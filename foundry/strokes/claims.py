"""Which stroke each point of a sample's centre line belongs to, and which others have a claim on it.

Shapes: the `axis` is (A, 2) and the `skeleton` (S, POINTS, 2); `gaps` and `places`, (A, S), are `nearest`'s.
"""

import numpy as np
from numpy.typing import NDArray

from foundry.core.kernels import compiled, inner
from foundry.core.polylines import Floats, nearby_mean, nearest, point_at

CROSSWISE = 5.0  # pixels of distance that running across a stroke's direction counts for
TOUCH = 0.3  # what touching another stroke counts for, against being claimed by it outright
DUST = 28  # pixels of centre line; a shorter blob that holds no stroke is never lent
BRIDGE = 12.0  # pixels across which loose ink runs on: a join may cross a stroke on its way
TIP = 14.0  # pixels by which a stroke's end may be drawn out to the end of its ink
NOBODY = 1 << 62  # the bit that dust touches

Masks = NDArray[np.int64]  # one bit a stroke
Indices = NDArray[np.intp]


@compiled
def owners(axis: Floats, heading: Floats, skeleton: Floats) -> tuple[Indices, Floats, Floats]:
    """Each axis point's stroke, with the gaps and the places."""
    gaps, places = nearest(axis, skeleton)
    costs, owner = np.empty((len(axis), len(skeleton)), np.float32), np.zeros(len(axis), np.intp)
    for k in range(len(axis)):
        for stroke in range(len(skeleton)):
            at = min(int(places[k, stroke]), skeleton.shape[1] - 2)
            x = skeleton[stroke, at + 1, 0] - skeleton[stroke, at, 0]
            y = skeleton[stroke, at + 1, 1] - skeleton[stroke, at, 1]
            agreement = (heading[k, 0] * (x * x - y * y) + heading[k, 1] * 2 * x * y) / (x * x + y * y + 1e-9)
            costs[k, stroke] = gaps[k, stroke] - CROSSWISE / 2 * agreement
    around = nearby_mean(axis, costs, 2.9)
    for k in range(len(axis)):
        for stroke in range(len(skeleton)):
            if costs[k, stroke] + around[k, stroke] < costs[k, owner[k]] + around[k, owner[k]]:
                owner[k] = stroke
    return owner, gaps, places


@compiled
def snapped(skeleton: Floats, axis: Floats, owner: Indices, gaps: Floats, places: Floats) -> Floats:
    """The skeleton, drawn sideways onto the ink that each stroke owns."""
    count, each = skeleton.shape[:2]
    pulls, moved = np.zeros((count, each, 3), np.float32), skeleton.copy()
    for k in range(len(axis)):
        stroke, place = owner[k], places[k, owner[k]]
        x, y = point_at(skeleton, stroke, place)
        for at in range(max(int(place) - 2, 0), min(int(place) + 4, each)):
            weight = np.exp(-0.5 * ((place - at) / 0.6) ** 2 - 0.5 * (gaps[k, stroke] / 5) ** 2)
            pulls[stroke, at, 0] += weight * (axis[k, 0] - x)
            pulls[stroke, at, 1] += weight * (axis[k, 1] - y)
            pulls[stroke, at, 2] += weight
    for stroke in range(count):
        for at in range(each):
            for side in range(2):
                moved[stroke, at, side] += pulls[stroke, at, side] / (pulls[stroke, at, 2] + 0.5)
    return moved


@compiled
def reached(skeleton: Floats, axis: Floats, owner: Indices) -> Floats:
    """The skeleton, with each end drawn out along the ink that runs straight on: 己 is not 已."""
    longer = skeleton.copy()
    for end in range(2 * len(skeleton)):
        stroke, (tip, within) = end // 2, (-1, -2) if end % 2 else (0, 1)
        x, y = skeleton[stroke, tip, 0], skeleton[stroke, tip, 1]
        dx, dy = x - skeleton[stroke, within, 0], y - skeleton[stroke, within, 1]
        run, furthest = np.sqrt(dx * dx + dy * dy) + 1e-6, 0.0
        for k in range(len(axis)):
            u, v = axis[k, 0] - x, axis[k, 1] - y
            ahead, aside = (u * dx + v * dy) / run, abs(u * dy - v * dx) / run
            if owner[k] == stroke and furthest < ahead < TIP and aside < 1.5 + 0.3 * ahead:
                furthest, longer[stroke, tip, 0], longer[stroke, tip, 1] = ahead, axis[k, 0], axis[k, 1]
    return longer


@inner
def clusters(points: Floats, reach: float) -> Indices:
    """For each of (K, 2) points, sorted by y, the first that it is linked to by steps within `reach`."""
    first = np.arange(len(points))
    for a in range(len(points)):
        for b in range(a - 1, -1, -1):
            dx, dy = points[a, 0] - points[b, 0], points[a, 1] - points[b, 1]
            if dy > reach:
                break
            if dx * dx + dy * dy <= reach * reach and first[a] != first[b]:
                kept, merged = min(first[a], first[b]), max(first[a], first[b])
                for k in range(a + 1):
                    first[k] = kept if first[k] == merged else first[k]
    return first


@compiled
def joined_strokes(loose: Floats, held: Floats, owner: Indices) -> Masks:
    """For each `loose` axis point, the strokes that its run of loose ink links, or NOBODY.

    `owner` is that of the other axis points, `held`.
    """
    run, chain = clusters(loose, 4.0), clusters(loose, BRIDGE)
    linked, size, chained = np.zeros_like(run), np.zeros_like(run), np.zeros_like(run)
    for k in range(len(loose)):
        size[run[k]] += 1
        for at in range(len(held)):
            if abs(loose[k, 1] - held[at, 1]) < 1.5 and abs(loose[k, 0] - held[at, 0]) < 1.5:
                linked[run[k]] |= 1 << owner[at]
                chained[chain[k]] |= 1 << owner[at]
    for k in range(len(loose)):
        chain[k] = NOBODY if linked[run[k]] == 0 and size[run[k]] < DUST else chained[chain[k]]
    return chain


@compiled
def touched(gaps: Floats, reaches: Floats, owner: Indices) -> Masks:
    """For each point, its owner and the strokes that are within its reach."""
    masks = np.zeros(len(owner), np.int64)
    for k in range(len(owner)):
        for stroke in range(gaps.shape[1]):
            masks[k] |= int(gaps[k, stroke] < reaches[k] or stroke == owner[k]) << stroke
    return masks


@compiled
def disputes(gaps: Floats, errors: Floats, touches: Masks, owner: Indices) -> Floats:
    """See `Donor.disputed`. The less sure the finder was of a stroke, the further its claim reaches."""
    count = len(errors)
    disputed, claims = np.zeros((count, count), np.float32), np.zeros(count, np.float32)
    for k in range(len(owner)):
        least, total = np.float32(1e9), 0.0
        for stroke in range(count):
            claims[stroke] = (gaps[k, stroke] / (1.5 + 0.6 * errors[stroke])) ** 2
            least = min(least, claims[stroke])
        for stroke in range(count):
            excess = claims[stroke] - least
            claims[stroke] = np.exp(-0.5 * excess) / (1.5 + 0.6 * errors[stroke]) if excess < 20 else 0
            total += claims[stroke]
        for stroke in range(count):
            half = (claims[stroke] / total + TOUCH * (touches[k] >> stroke & 1)) / 2
            disputed[owner[k], stroke] += half
            disputed[stroke, owner[k]] += half
    return disputed
