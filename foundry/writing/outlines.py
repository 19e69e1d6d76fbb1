"""Outlines as arrays, so that a whole page of them is deformed at once. A point is x + iy, with y down."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.complex128]
Floats = NDArray[np.float64]
Counts = NDArray[np.int64]

_T = np.arange(6)[:, None] / 6
_BERNSTEIN = np.hstack([(1 - _T) ** 3, 3 * _T * (1 - _T) ** 2, 3 * _T**2 * (1 - _T), _T**3])


@dataclass(frozen=True, eq=False)
class Outline:
    """Closed cubic splines, filled by the non-zero rule.

    `points` (3S,) has each segment's start and its two controls; a contour's last segment ends at its first
    point. `normals` (3S,) point away from the ink. `lengths` (C,) counts each contour's points, and `blobs`
    (C,) numbers the patches of ink from 0: a contour and its holes have the same number.
    """

    points: Points
    normals: Points
    lengths: Counts
    blobs: Counts

    def __bool__(self) -> bool:
        return len(self.points) > 0

    def moved(self, by: complex) -> "Outline":
        return replace(self, points=self.points + by)

    def scaled(self, factor: complex) -> "Outline":
        """About the origin. A factor of 1j turns it a quarter clockwise."""
        return replace(self, points=self.points * factor, normals=self.normals * (factor / abs(factor)))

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


EMPTY = Outline(np.zeros(0, complex), np.zeros(0, complex), np.zeros(0, np.int64), np.zeros(0, np.int64))


def following(lengths: Counts) -> Counts:
    """For each point, the index of the next one round its contour."""
    ends = lengths.cumsum()
    index = np.arange(1, lengths.sum() + 1)
    index[ends - 1] = ends - lengths
    return index


def from_contours(contours: Sequence[Sequence[complex]]) -> Outline:
    if not contours:
        return EMPTY
    points = np.concatenate(contours)
    lengths = np.array([len(contour) for contour in contours])
    after = following(lengths)
    areas = np.add.reduceat((points.conj() * points[after]).imag, lengths.cumsum() - lengths)
    areas *= np.sign(winding := areas.sum())  # TrueType and CFF wind opposite ways
    tangents = _unit(points[after] - points)
    tangents[after] += tangents.copy()
    return Outline(points, _unit(tangents) * (-1j if winding > 0 else 1j), lengths, _blobs(contours, areas))


def joined(outlines: Sequence[Outline]) -> Outline:
    inked = [outline for outline in outlines if outline]
    if len(inked) < 2:
        return inked[0] if inked else EMPTY
    firsts = np.cumsum([0, *(outline.blobs.max() + 1 for outline in inked)])
    return Outline(
        np.concatenate([outline.points for outline in inked]),
        np.concatenate([outline.normals for outline in inked]),
        np.concatenate([outline.lengths for outline in inked]),
        np.concatenate([outline.blobs + first for outline, first in zip(inked, firsts, strict=False)]),
    )


def _unit(vectors: Points) -> Points:
    return vectors / np.maximum(np.abs(vectors), 1e-12)


def _blobs(contours: Sequence[Sequence[complex]], areas: Floats) -> Counts:
    """A hole goes with the smallest contour that surrounds it."""
    blobs = np.arange(len(contours))
    holes = np.flatnonzero(areas < 0)
    if len(holes):
        inside = np.array([np.mean(contours[hole]) for hole in holes])
        for outer in np.argsort(-areas)[: np.count_nonzero(areas > 0)].tolist():
            rays = np.array(contours[outer]) - inside[:, None]
            turns = np.angle(np.roll(rays, 1, axis=1) * rays.conj()).sum(axis=1)
            blobs[holes[(np.abs(turns) > np.pi) & (areas[outer] > -areas[holes])]] = outer
    return blobs
