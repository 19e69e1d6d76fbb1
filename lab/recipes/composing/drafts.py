"""A character while it is being composed: strokes of traced characters, in new places."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from foundry.reference import POINTS, Reference

Box = tuple[float, float, float, float]  # left, top, right, bottom

THIN = 0.06  # A side shorter than this, in ems, is not stretched to fill a box.


@dataclass(frozen=True)
class Draft:
    """strokes: (n, POINTS, 2). origins: (n, 2), a code point and a stroke of it. pieces: (n,), from 0 up.

    The strokes of one piece come from one character, and move together.
    """

    strokes: NDArray[np.float32]
    origins: NDArray[np.int64]
    pieces: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.pieces)

    def only(self, strokes: NDArray) -> "Draft":
        """The strokes that an index or a mask picks."""
        pieces = np.unique(self.pieces[strokes], return_inverse=True)[1]
        return Draft(self.strokes[strokes], self.origins[strokes], pieces)

    def into(self, box: Box) -> "Draft":
        if not len(self):
            return self
        own, wanted = np.reshape(box_of(self.strokes), (2, 2)), np.reshape(box, (2, 2))
        scale = np.maximum(wanted[1] - wanted[0], THIN) / np.maximum(own[1] - own[0], THIN)
        shift = (wanted[0] + wanted[1] - scale * (own[0] + own[1])) / 2
        return replace(self, strokes=(self.strokes * scale + shift).astype(np.float32))


EMPTY = Draft(np.zeros((0, POINTS, 2), np.float32), np.zeros((0, 2), np.int64), np.zeros(0, np.int64))


def lift(reference: Reference, char: str, strokes: Sequence[int]) -> Draft:
    """One piece, where it stands in a traced character."""
    own = sorted(strokes)
    origins = np.array([(ord(char), stroke) for stroke in own])
    return Draft(reference.skeleton(char)[own], origins, np.zeros(len(own), np.int64))


def join(outer: Draft, inner: Draft, at: int) -> Draft:
    """`inner` is written after the first `at` strokes of `outer`."""
    later = inner.pieces + (outer.pieces.max() + 1 if len(outer) else 0)
    pairs = (outer.strokes, inner.strokes), (outer.origins, inner.origins), (outer.pieces, later)
    return Draft(*(np.concatenate([a[:at], b, a[at:]]) for a, b in pairs))


def box_of(points: NDArray) -> Box:
    """Of (..., 2) points."""
    x, y = points[..., 0], points[..., 1]
    return float(x.min()), float(y.min()), float(x.max()), float(y.max())


def within(outer: Box, inner: Box) -> Box:
    """`inner`, which is in shares of `outer`, in ems."""
    left, top, width, height = outer[0], outer[1], outer[2] - outer[0], outer[3] - outer[1]
    return left + inner[0] * width, top + inner[1] * height, left + inner[2] * width, top + inner[3] * height


def share_of(outer: Box, inner: Box) -> Box:
    """The inverse of `within`."""
    left, top, width, height = (
        outer[0],
        outer[1],
        max(outer[2] - outer[0], 1e-6),
        max(outer[3] - outer[1], 1e-6),
    )
    return (
        (inner[0] - left) / width,
        (inner[1] - top) / height,
        (inner[2] - left) / width,
        (inner[3] - top) / height,
    )
