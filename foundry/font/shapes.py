"""Many glyphs' control points in one array, so that each step runs once for a batch, not for each glyph."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.complex128]
Indices = NDArray[np.int64]
Values = NDArray[np.float64]

BATCH = 256  # glyphs whose points still fit in a processor's cache

# The flags of a point in the `glyf` table. Those for y are the next bits up.
_ON_CURVE, _SHORT, _SAME_OR_POSITIVE = 1, 2, 16


@dataclass(frozen=True, eq=False)
class Shapes:
    """Closed quadratic B-splines, with ink on their right. Every glyph has at least one.

    `points` are x + yj in font units. Contour i is `points[contours[i] : contours[i + 1]]`, and glyph i has
    the contours from `glyphs[i]` up to `glyphs[i + 1]`.
    """

    points: Points
    contours: Indices
    glyphs: Indices

    @cached_property
    def firsts(self) -> Indices:
        """(glyphs + 1): where each glyph's points start."""
        return self.contours[self.glyphs]

    def each(self, values: NDArray[Any]) -> NDArray[Any]:
        """From a value for each glyph to one for each point."""
        return np.repeat(values, np.diff(self.firsts))

    def sum(self, values: NDArray[Any]) -> NDArray[Any]:
        """From a value for each point to one for each glyph."""
        return np.add.reduceat(values, self.firsts[:-1])

    def span(self, values: NDArray[Any]) -> tuple[NDArray[Any], NDArray[Any]]:
        """Each glyph's least and greatest value."""
        return np.minimum.reduceat(values, self.firsts[:-1]), np.maximum.reduceat(values, self.firsts[:-1])

    def neighbours(self) -> tuple[Points, Points]:
        """The point before each one on its contour, and the point after."""
        starts, ends = self.contours[:-1], self.contours[1:] - 1
        after, before = np.roll(self.points, -1), np.roll(self.points, 1)
        after[ends], before[starts] = self.points[starts], self.points[ends]
        return before, after

    def tangents(self) -> Points:
        """The curve's direction near each point, as long as the stretch of curve that the point governs."""
        before, after = self.neighbours()
        return (after - before) / 2

    def polygons(self, chords: int) -> tuple[Points, Indices]:
        """Corners on the curves, so many to a span, and each closed polygon's start and end in them."""
        (before, after), t = self.neighbours(), np.arange(chords)[:, None] / chords
        offsets = (before - self.points) * (1 - t) ** 2 + (after - self.points) * t**2
        corners = (self.points + offsets / 2).T.ravel()
        closed = np.insert(corners, chords * self.contours[1:], corners[chords * self.contours[:-1]])
        bounds = chords * self.contours + np.arange(len(self.contours))
        return closed, np.column_stack([bounds[:-1], bounds[1:]])

    def at(self, points: Points) -> Self:
        return replace(self, points=points)


def bounds_of(counts: Any) -> Indices:
    """Where runs of these lengths start, and where the last one ends."""
    return np.append(0, np.cumsum(counts, dtype=np.int64))


def runs(starts: Indices, counts: Indices, step: int = 1) -> Indices:
    """`counts[i]` indices from each `starts[i]`, end to end."""
    return np.repeat(starts - step * bounds_of(counts)[:-1], counts) + step * np.arange(counts.sum())


def encode(shapes: Shapes) -> list[bytes]:
    """Each glyph's record in the `glyf` table. A contour starts on the curve, as some PDF writers need."""
    controls, starts = np.rint(shapes.points), shapes.contours[:-1]
    points = np.insert(controls, starts, np.rint((controls[starts] + controls[shapes.contours[1:] - 1]) / 2))
    whole = Shapes(points, shapes.contours + np.arange(len(shapes.contours)), shapes.glyphs)
    firsts, counts = whole.firsts, np.diff(shapes.glyphs)

    flags = np.zeros(len(points), np.uint8)
    flags[whole.contours[:-1]] = _ON_CURVE
    streams, spans = [], []
    for axis, values in enumerate((points.real.astype(np.int16), points.imag.astype(np.int16))):
        moves = np.diff(values, prepend=values[:1])
        moves[firsts[:-1]] = values[firsts[:-1]]
        sizes = np.abs(moves)
        long, some = sizes > 255, sizes > 0
        flags |= (some & ~long) * np.uint8(_SHORT << axis)
        flags |= (~long & (moves >= 0)) * np.uint8(_SAME_OR_POSITIVE << axis)
        pairs, used = np.where(long, moves, sizes).astype(">i2").view(np.uint8), np.column_stack([long, some])
        streams.append(_cut(pairs[used.ravel()], bounds_of(whole.sum(long + some.astype(np.int32)))))
        spans.append(whole.span(values))

    (left, right), (bottom, top) = spans
    heads = np.column_stack([counts, left, bottom, right, top]).astype(">i2").ravel()
    ends = whole.contours[1:] - 1 - np.repeat(firsts[:-1], counts)
    ends = np.insert(ends, shapes.glyphs[1:], 0).astype(">u2")  # the 0 says that there are no instructions
    numbers = np.arange(len(firsts))
    parts = _cut(heads, 5 * numbers), _cut(ends, shapes.glyphs + numbers), _cut(flags, firsts), *streams
    return list(map(b"".join, zip(*parts, strict=True)))


def _cut(values: NDArray[Any], bounds: Indices) -> list[bytes]:
    data = values.tobytes()
    return [data[start:end] for start, end in pairwise((bounds * values.itemsize).tolist())]


def decode(records: Sequence[bytes]) -> Shapes:
    """The shapes of records that `encode` wrote. It does not read other fonts' records."""
    data = np.frombuffer(b"".join([*records, bytes(2)]), np.uint8)
    starts = bounds_of(list(map(len, records)))[:-1]

    def words(at: Indices) -> Indices:
        return (data[at].view(np.int8).astype(np.int64) << 8) + data[at + 1]

    counts = words(starts)
    glyphs, ends = bounds_of(counts), words(runs(starts + 10, counts, 2)) + 1
    sizes = ends[glyphs[1:] - 1]
    firsts = bounds_of(sizes)
    at = starts + 12 + 2 * counts
    flags, at = data[runs(at, sizes)], at + sizes
    points = np.empty(len(flags), np.complex128)
    for axis, values in enumerate((points.real, points.imag)):
        short, same = flags & (_SHORT << axis) > 0, flags & (_SAME_OR_POSITIVE << axis) > 0
        long = ~(short | same)
        offsets = bounds_of(short + 2 * long.view(np.int8))
        places = offsets[:-1] + np.repeat(at - offsets[firsts[:-1]], sizes)
        moves = data[places] * (short * (2 * same.astype(np.int16) - 1))
        moves[long] = words(places[long])
        walked = bounds_of(moves)
        values[:] = walked[1:] - np.repeat(walked[firsts[:-1]], sizes)
        at = at + np.diff(offsets[firsts])
    contours = np.append(0, ends + np.repeat(firsts[:-1], counts))
    return Shapes(points[flags & _ON_CURVE == 0], contours - np.arange(len(contours)), glyphs)
