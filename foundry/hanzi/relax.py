"""Moves a glyph's pieces as little as it takes to give their strokes the wanted gaps.

A piece may shift, stretch and respace its lines along the hand's two directions, which keeps them straight,
and a stroke may grow or shrink at a free end. The moves are the mean of a Gaussian process, given the gaps.
"""

from typing import NamedTuple

import numpy as np

from foundry.core.kernels import compiled
from foundry.core.polylines import Floats, nearest
from foundry.hanzi.gaps import WIDEST
from foundry.hanzi.warp import Axes
from foundry.skeletons.table import Rows

# How far each kind of move usually goes, in pixels. More of one spares the others.
SHIFT = 1.0
STRETCH = 0.04  # for each pixel from the piece's middle
RESPACE, RESPACE_REACH = 1.0, 12.0
GROW = 0.12  # for each pixel of a stroke's free end
SLACK = 0.8  # by which a gap may miss
MOST_STRAIN = 0.3  # pixels for each pixel: ink that is pulled apart more turns thick and ragged
FREE_END = 40.0  # the longest end that is stretched
KNOT, KNOTS = 6.0, 64  # the spacing and count of the knots of a piece's moves


class Body(NamedTuple):
    """A glyph as it can move: each stroke's piece, each piece's middle, `free_ends`, and the `Axes`."""

    pieces: Rows
    middles: Floats
    ends: Floats
    axes: Floats
    inverse: Floats
    radius: float


@compiled
def free_ends(skeleton: Floats, pieces: Rows, radius: float) -> Floats:
    """(2 * S, 5): each end of each stroke, its outward direction, and how far back it clears its piece."""
    ends, last = np.zeros((2 * len(skeleton), 5), np.float32), skeleton.shape[1] - 1
    for k in range(len(ends)):
        tip, inner = (last, last - 2) if k % 2 else (0, 2)
        for side in range(2):
            ends[k, side] = skeleton[k // 2, tip, side]
            ends[k, 2 + side] = skeleton[k // 2, tip, side] - skeleton[k // 2, inner, side]
    gaps = nearest(ends, skeleton)[0]
    for k in range(len(ends)):
        run = np.sqrt(ends[k, 2] ** 2 + ends[k, 3] ** 2) + 1e-6
        clear = min(5 * run, FREE_END)
        for other in range(len(skeleton)):
            if other != k // 2 and pieces[other] == pieces[k // 2]:
                clear = min(clear, gaps[k, other] - radius)
        ends[k, 2], ends[k, 3], ends[k, 4] = ends[k, 2] / run, ends[k, 3] / run, max(clear - radius, 0)
    return ends


@compiled
def carried_by(ends: Floats, end: int, x: float, y: float, radius: float) -> float:
    """The share of an end's move that a point of its piece takes."""
    back = np.sqrt((x - ends[end, 0]) ** 2 + (y - ends[end, 1]) ** 2) - radius
    return min(max(1 - back / (ends[end, 4] + 1e-3), 0), 1)


@compiled
def together(s: float, t: float) -> float:
    """The covariance of a piece's moves at two places along one direction."""
    return (
        SHIFT**2 + STRETCH**2 * s * t + RESPACE**2 * max(0, 1 - ((s - t) / (2.5 * RESPACE_REACH)) ** 2) ** 3
    )


@compiled
def along(body: Body, piece: int, side: int, x: float, y: float) -> float:
    """How far a point lies from the middle of a piece, in one of the hand's directions."""
    x, y = x - body.middles[piece, 0], y - body.middles[piece, 1]
    return x * body.inverse[0, side] + y * body.inverse[1, side]


@compiled
def couplings(body: Body, pairs: Rows, feet: Floats, fallback: Floats) -> tuple[Floats, Floats, Floats]:
    """What a force in each of C gaps does: to the gaps, (C, C); to the ends, (C, 2 * S); and to the pieces.

    The last is (C, pieces * 2 * KNOTS): a curve of moves for each piece and direction.
    """
    count, ends = len(pairs), body.ends
    system, growth = np.zeros((count, count)), np.zeros((count, len(ends)))
    curves, levers = np.zeros((count, len(body.middles) * 2 * KNOTS)), np.zeros((count, len(ends)))
    places, pushes = np.zeros((2 * count, 2)), np.zeros((2 * count, 2))
    for k in range(2 * count):  # each gap pushes on two strokes
        a, b = pairs[k // 2, k % 2], pairs[k // 2, 1 - k % 2]
        x, y, piece = feet[a, b, 0], feet[a, b, 1], body.pieces[a]
        dx, dy = x - feet[b, a, 0], y - feet[b, a, 1]
        apart = np.sqrt(dx * dx + dy * dy)
        dx, dy = (dx / apart, dy / apart) if apart > 2.5 else (fallback[a, b, 0], fallback[a, b, 1])
        for side in range(2):
            places[k, side] = along(body, piece, side, x, y)
            pushes[k, side] = dx * body.axes[side, 0] + dy * body.axes[side, 1]
            for knot in range(KNOTS):
                response = together(places[k, side], (knot - KNOTS / 2) * KNOT)
                curves[k // 2, (2 * piece + side) * KNOTS + knot] += pushes[k, side] * response
        for end in range(2 * a, 2 * a + 2):
            levers[k // 2, end] = carried_by(ends, end, x, y, body.radius) * (
                dx * ends[end, 2] + dy * ends[end, 3]
            )
            growth[k // 2, end] = levers[k // 2, end] * (GROW * ends[end, 4]) ** 2
    for k in range(2 * count):
        system[k // 2, k // 2] += SLACK**2 / 2
        stroke = pairs[k // 2, k % 2]
        for j in range(2 * count):
            if body.pieces[stroke] == body.pieces[pairs[j // 2, j % 2]]:
                for side in range(2):
                    shared = pushes[k, side] * pushes[j, side] * together(places[k, side], places[j, side])
                    grown = levers[k // 2, 2 * stroke + side] * growth[j // 2, 2 * stroke + side]
                    system[k // 2, j // 2] += shared + grown * (stroke == pairs[j // 2, j % 2])
    return system, growth, curves


@compiled
def move(points: Floats, owners: Rows, body: Body, growth: Floats, curves: Floats) -> None:
    """Moves points, which `owners` gives to strokes, by one row of what `couplings` describes."""
    for k in range(len(points)):
        x, y, piece = points[k, 0], points[k, 1], body.pieces[owners[k]]
        for side in range(2):
            place = min(max(along(body, piece, side, x, y) / KNOT + KNOTS / 2, 0), KNOTS - 1.001)
            knot = (2 * piece + side) * KNOTS + int(place)
            way = curves[knot] + place % 1 * (curves[knot + 1] - curves[knot])
            points[k, 0] += way * body.axes[side, 0]
            points[k, 1] += way * body.axes[side, 1]
    for end in range(len(growth)):
        for k in range(len(points) if abs(growth[end]) > 0.2 else 0):
            if body.pieces[owners[k]] == body.pieces[end // 2]:
                way = growth[end] * carried_by(body.ends, end, points[k, 0], points[k, 1], body.radius)
                points[k, 0] += way * body.ends[end, 2]
                points[k, 1] += way * body.ends[end, 3]


def relax(
    discs: Floats,
    owners: Rows,
    skeleton: Floats,
    pieces: Rows,
    measured: tuple[Floats, Floats],
    wanted: Floats,
    fallback: Floats,
    axes: Axes,
    radius: float,
) -> None:
    """Moves the discs, which `owners` gives to strokes, and the skeleton, both in place.

    `measured` is `seams.gaps_of` them. Strokes that lie on each other part along the `fallback` normals.
    """
    (gaps, feet), held, (count, each) = measured, wanted < WIDEST, skeleton.shape[:2]
    if not held.any():
        return
    members = pieces == np.arange(pieces.max() + 1)[:, None]
    middles = members @ skeleton[:, each // 2] / members.sum(1, keepdims=True)
    body = Body(pieces, middles, free_ends(skeleton, pieces, radius), *axes, radius)
    system, growth, curves = couplings(body, np.column_stack(held.nonzero()), feet, fallback)
    forces = np.linalg.solve(system, (wanted - gaps)[held])
    strain = np.abs(np.diff((forces @ curves).reshape(-1, KNOTS))).max() / KNOT
    forces *= MOST_STRAIN / max(strain, MOST_STRAIN)
    moves = forces @ growth, forces @ curves
    move(discs, owners, body, *moves)
    move(skeleton.reshape(-1, 2), np.arange(count).repeat(each), body, *moves)
