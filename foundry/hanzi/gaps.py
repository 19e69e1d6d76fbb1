"""How wide the gaps between a glyph's strokes are, and how wide the writer would have them.

A writer either joins two strokes or keeps them clear. Pieces that were written apart know nothing of each
other, so they graze, and stop just short, far more often than real strokes do.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from foundry.core.kernels import compiled
from foundry.core.polylines import Floats, closest, nearest
from foundry.skeletons.table import Rows

# Lengths are in glyph pixels. A gap is the paper between two strokes' ink, and negative where they overlap.
KINDS = (7.0, 13.0)  # between two reference strokes, up to which they meet, or are near; or else apart
WIDEST = 16.0  # no wider gap is measured
ACTIVE = 11.0  # and no wider one is changed or held
PREDICTION = 0.25  # the predicted skeleton's say, against the ink's, in which gaps close
LARGEST = 7.0  # change of one gap; more mends more, and bends the pieces more
CLEAR = 3.0  # paper that a squeezed piece keeps between strokes that its donor kept apart
ALONGSIDE, BESIDE = 0.8, 4.0  # a stroke with this share of its length this near another is kept clear of it
LEVELS = 120  # quantiles that a hand's gaps are summed up in

# Two spacings: one leaves gaps as they are; one joins and parts strokes as the reference plainly does.
_SCORES = np.linspace(-WIDEST, WIDEST, LEVELS, dtype=np.float32)
UNCHANGED = np.tile(_SCORES, (3, 2, 1))
EXACT = np.array(
    [[_SCORES, gaps] for gaps in (_SCORES.clip(max=-CLEAR), _SCORES, _SCORES.clip(min=2 * CLEAR))]
)


class Seams(NamedTuple):
    """(S, S) each: how the reference's strokes stand to each other (`KINDS`), and the predicted gaps.

    `normals`, (S, S, 2), is the way in which a predicted stroke leaves another, or zero if they cross.
    """

    kinds: Rows
    gaps: Floats
    normals: Floats


@compiled
def seams_of(reference: Floats, predicted: Floats, radii: Floats) -> Seams:
    should, (apart, feet), count = closest(reference)[0], closest(predicted), len(radii)
    kinds, normals = np.zeros((count, count), np.intp), np.zeros((count, count, 2), np.float32)
    for a in range(count):
        for b in range(count):
            kinds[a, b] = int(should[a, b] > KINDS[0]) + int(should[a, b] > KINDS[1])
            for side in range(2 if apart[a, b] > 3 else 0):
                normals[a, b, side] = (feet[a, b, side] - feet[b, a, side]) / apart[a, b]
            apart[a, b] -= radii[a] + radii[b]
    return Seams(kinds, apart, normals)


@compiled
def gaps_of(discs: Floats, owners: Rows, count: int) -> tuple[Floats, Floats]:
    """(S, S) gaps between the strokes that own (K, 3) discs, and (S, S, 2): each one's nearest disc.

    A stroke's discs must follow each other.
    """
    xs, ys, radii = np.empty((3, len(discs)), np.float32)
    spans, boxes = np.zeros((count, 2), np.intp), np.full((count, 4), -1e9, np.float32)
    for k in range(len(discs)):
        a, xs[k], ys[k], radii[k] = owners[k], discs[k, 0], discs[k, 1], discs[k, 2]
        spans[a, 0], spans[a, 1] = spans[a, 0] if spans[a, 1] else k, k + 1
        for side, reach in enumerate((-xs[k], -ys[k], xs[k], ys[k])):
            boxes[a, side] = max(boxes[a, side], reach + radii[k])
    gaps, feet = np.full((count, count), WIDEST, np.float32), np.zeros((count, count, 2), np.float32)
    for a in range(count):
        for b in range(a):
            left, top, right, bottom = -boxes[b, 0], -boxes[b, 1], boxes[b, 2], boxes[b, 3]
            for k in range(spans[a, 0], spans[a, 1], 2):
                x, y = xs[k], ys[k]
                if max(left - x, top - y, x - right, y - bottom) - radii[k] >= gaps[a, b]:
                    continue
                for j in range(spans[b, 0], spans[b, 1], 2):
                    square, reach = (xs[j] - x) ** 2 + (ys[j] - y) ** 2, gaps[a, b] + radii[k] + radii[j]
                    if square < reach * abs(reach):
                        gaps[a, b] = gaps[b, a] = np.sqrt(square) - radii[k] - radii[j]
                        feet[a, b, 0], feet[a, b, 1], feet[b, a, 0], feet[b, a, 1] = x, y, xs[j], ys[j]
    return gaps, feet


def scores_of(gaps: Floats, seams: Seams) -> Floats:
    """What ranks gaps from the likeliest to be closed to the likeliest to be open."""
    return gaps + np.float32(PREDICTION) * (np.minimum(seams.gaps, np.float32(WIDEST)) - gaps)


def spacing_of(made: Sequence[tuple[Floats, Seams, Rows]], written: Sequence[Floats]) -> Floats:
    """(KINDS + 1, 2, LEVELS): the scores of gaps between pieces, and the written gaps of the same rank.

    `made` holds each character's gaps before any relaxing, its seams, and each stroke's piece.
    """
    rows = [
        np.stack([scores_of(gaps, seams), real, seams.kinds])[:, pieces[:, None] < pieces]
        for (gaps, seams, pieces), real in zip(made, written, strict=True)
    ]
    table, levels = np.hstack(rows), (np.arange(LEVELS) + 0.5) / LEVELS
    table = table[:, table[:2].min(0) < ACTIVE]
    unchanged = np.tile(np.linspace(-WIDEST, WIDEST, 10), (2, 1))  # which rules where there are few samples
    return np.array(
        [np.quantile(np.hstack([table[:2, table[2] == kind], unchanged]), levels, 1).T for kind in range(3)],
        np.float32,
    )


@compiled
def wanted_gaps(
    gaps: Floats, scores: Floats, kinds: Rows, pieces: Rows, donated: Floats, spacing: Floats, radius: float
) -> Floats:
    """(S, S) gaps to relax towards, or WIDEST for none. `donated` has those that each piece came with."""
    wanted = np.full((len(gaps), len(gaps)), WIDEST, np.float32)
    for a in range(len(gaps)):
        for b in range(a):
            gap, kind = gaps[a, b], kinds[a, b]
            if pieces[a] == pieces[b]:
                if donated[a, b] > 0.5 and gap < min(donated[a, b], CLEAR) - 0.5:
                    wanted[a, b] = min(donated[a, b], CLEAR)
            elif gap < ACTIVE:
                level = 0
                while level < LEVELS - 1 and spacing[kind, 0, level] < scores[a, b]:
                    level += 1
                # Strokes that the reference keeps apart may touch, but are never drawn into each other.
                usual = max(spacing[kind, 1, level], min(gap, -radius) if kind else -WIDEST)
                wanted[a, b] = min(max(usual, gap - LARGEST), gap + LARGEST, WIDEST - 1)
    return wanted


@compiled
def keep_visible(
    wanted: Floats, gaps: Floats, placed: Floats, kinds: Rows, pieces: Rows, radius: float
) -> None:
    """Widens the `wanted` gap where two pieces' strokes would look like one if they touched.

    They would if one lies along the other, or if they meet end to end where no pen runs from one to the next.
    """
    count, each = placed.shape[:2]
    apart = nearest(placed.reshape(-1, 2), placed)[0]
    for a in range(count):
        for b in range(count):
            near, fused, reach = 0, False, 2 * radius + BESIDE
            for k in range(a * each, (a + 1) * each):
                near += apart[k, b] < reach
            for ours, theirs in ((0, 0), (-1, -1), (0, -1)):
                x, y = placed[a, ours, 0] - placed[b, theirs, 0], placed[a, ours, 1] - placed[b, theirs, 1]
                fused |= x * x + y * y < reach * reach and (ours == theirs or a != b + 1)
            if pieces[a] != pieces[b] and (
                (kinds[a, b] and near > ALONGSIDE * each) or (kinds[a, b] > 1 and fused)
            ):
                pair = max(a, b), min(a, b)
                wanted[pair] = max(wanted[pair], min(CLEAR, gaps[a, b] + LARGEST + CLEAR))
