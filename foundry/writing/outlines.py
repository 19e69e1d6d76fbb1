"""Outlines as arrays, so that a whole page of them is deformed at once. A point is x + iy, with y down."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, chain, pairwise

import numpy as np
from numpy.typing import NDArray

from foundry.font.joints import Joints, joints_of
from foundry.font.shapes import Shapes

Points = NDArray[np.complex128]
Floats = NDArray[np.float64]
Counts = NDArray[np.int64]

_T = np.arange(6)[:, None] / 6
_BERNSTEIN = np.hstack([(1 - _T) ** 3, 3 * _T * (1 - _T) ** 2, 3 * _T**2 * (1 - _T), _T**3])


@dataclass(frozen=True, eq=False)
class Outline:
    """Closed cubic splines, filled by the non-zero rule.

    `points` (3S,) has each segment's start and its two controls; a contour's last segment ends at its first
    point. `normals` (3S,) point away from the ink. `lengths` (C,) counts each contour's points.
    """

    points: Points
    normals: Points
    lengths: Counts
    joints: Joints

    def __bool__(self) -> bool:
        return len(self.points) > 0

    def moved(self, by: complex) -> "Outline":
        return replace(self, points=self.points + by)

    def scaled(self, factor: complex) -> "Outline":
        """About the origin. A factor of 1j turns it a quarter clockwise."""
        joints = self.joints._replace(arm=self.joints.arm * factor, pull=self.joints.pull * factor)
        return Outline(self.points * factor, self.normals * (factor / abs(factor)), self.lengths, joints)

    def bolder(self, by: float) -> "Outline":
        """With strokes that much wider, or narrower if it is negative."""
        return replace(self, points=self.points + self.normals * by / 2)

    @cached_property
    def edge(self) -> Points:
        """Points on the curves, six to a segment."""
        ends = self.points[following(self.lengths)[2::3]]
        return (np.column_stack([self.points.reshape(-1, 3), ends]) @ _BERNSTEIN.T).ravel()

    @cached_property
    def box(self) -> tuple[complex, complex]:
        """The top left and bottom right corners."""
        x, y = self.edge.real, self.edge.imag
        return complex(x.min(), y.min()), complex(x.max(), y.max())

    @property
    def centre(self) -> complex:
        return sum(self.box) / 2

    @property
    def extent(self) -> complex:
        return self.box[1] - self.box[0]

    @property
    def pen(self) -> float:
        """The width of its strokes: twice the area over the perimeter."""
        after = self.points[following(self.lengths)]
        return float(
            abs((self.points.conj() * after).imag.sum()) / max(np.abs(after - self.points).sum(), 1e-9)
        )


_NO_POINTS, _NO_COUNTS = np.zeros(0, complex), np.zeros(0, np.int64)
EMPTY = Outline(_NO_POINTS, _NO_POINTS, _NO_COUNTS, Joints(_NO_COUNTS, _NO_POINTS, _NO_COUNTS, _NO_POINTS))


def following(lengths: Counts) -> Counts:
    """For each point, the index of the next one round its contour."""
    ends = lengths.cumsum()
    index = np.arange(1, lengths.sum() + 1)
    index[ends - 1] = ends - lengths
    return index


def from_contours(
    glyphs: Sequence[Sequence[Sequence[complex]]], tolerance: float, side: float
) -> list[Outline]:
    """Many glyphs at once, for speed. Each contour is as in `Outline.points`, and may move by `tolerance`.

    `side` is about that of a hanzi.
    """
    contours = [*chain(*glyphs)]
    if not contours:
        return [EMPTY] * len(glyphs)
    lengths = np.array([*map(len, contours)])
    points, lengths = _merged(np.fromiter(chain(*contours), complex, lengths.sum()), lengths, tolerance)
    after, cuts = following(lengths), np.append(0, lengths.cumsum())
    areas = np.add.reduceat((points.conj() * points[after]).imag, cuts[:-1])
    bounds = [*accumulate(map(len, glyphs), initial=0)]
    joints = joints_of(Shapes(points, cuts, np.unique(bounds)), side)
    tangents = _unit(points[after] - points)
    tangents[after] += tangents.copy()
    normals = _unit(tangents) * -1j
    outlines = []
    for first, last in pairwise(bounds):
        own, span = slice(first, last), slice(cuts[first], cuts[last])
        winding = 1 if areas[own].sum() > 0 else -1  # TrueType and CFF wind opposite ways
        own_joints = Joints._make(each[span] for each in joints)
        outlines.append(Outline(points[span], normals[span] * winding, lengths[own], own_joints))
    return outlines


def joined(outlines: Sequence[Outline]) -> Outline:
    inked = [outline for outline in outlines if outline]
    if len(inked) < 2:
        return inked[0] if inked else EMPTY
    return Outline(
        np.concatenate([outline.points for outline in inked]),
        np.concatenate([outline.normals for outline in inked]),
        np.concatenate([outline.lengths for outline in inked]),
        Joints(*map(np.concatenate, zip(*(outline.joints for outline in inked), strict=True))),
    )


def _unit(vectors: Points) -> Points:
    return vectors / np.maximum(np.abs(vectors), 1e-12)


def _merged(points: Points, lengths: Counts, tolerance: float) -> tuple[Points, Counts]:
    """Makes one cubic of two where it can. TrueType needs twice the curves, which would double every file."""
    curves = np.column_stack([points.reshape(-1, 3), points[following(lengths)[2::3]]])
    counts = lengths // 3
    contour = np.repeat(np.arange(len(counts)), counts)
    left = counts.cumsum()[contour] - np.arange(len(curves))  # in its contour, itself included
    firsts = np.flatnonzero((left % 2 == 0) & (counts[contour] > 4))
    one, two = curves[firsts], curves[firsts + 1]
    spans = np.abs(one[:, 3] - one[:, 0]) + 1e-9, np.abs(two[:, 3] - two[:, 0]) + 1e-9
    t = (spans[0] / (spans[0] + spans[1]))[:, None]
    start, end = one[:, :1], two[:, 3:]
    first, second = start + (one[:, 1:2] - start) / t, end + (two[:, 2:3] - end) / (1 - t + 1e-12)
    # The new curve is compared with the old at the middle of each, and at the point between them.
    at = t * [0.5, 1, 0.5] + [0, 0, 0.5]
    new = (1 - at) ** 2 * ((1 - at) * start + 3 * at * first) + at**2 * (3 * (1 - at) * second + at * end)
    miss = new - np.column_stack([one @ _BERNSTEIN[3], one[:, 3], two @ _BERNSTEIN[3]])
    ways = _unit(np.column_stack([one[:, 3] - one[:, 0], two[:, 1] - one[:, 2], two[:, 3] - two[:, 0]]))
    near = ((np.abs((miss * ways.conj()).imag) < tolerance) & (np.abs(miss) < 8 * tolerance)).all(axis=1)
    curves[firsts[near], 1], curves[firsts[near], 2] = first[near, 0], second[near, 0]
    kept = np.ones(len(curves), bool)
    kept[firsts[near] + 1] = False
    return curves[kept, :3].ravel(), 3 * np.bincount(contour[kept])
