"""Each character's strokes, in writing order, as a Kai typeface draws them.

x runs right and y runs down; the typeface's em box is 0..1. A character without strokes raises KeyError.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from foundry.reference.packed import DATA, PackedLines, Points

POINTS = 12  # in each stroke of a skeleton


@cache
def _packed(name: str) -> PackedLines:
    return PackedLines(DATA / f"{name}.npz")


def characters() -> str:
    """Every character that has strokes, by code point."""
    return "".join(_packed("medians").index)


def has_strokes(char: str) -> bool:
    return char in _packed("medians").index


def stroke_count(char: str) -> int:
    return _packed("medians").count(char)


def medians(char: str) -> list[Points]:
    """Each stroke's centre line, (k, 2), from where the pen lands to where it lifts."""
    return _packed("medians").lines(char)


def outlines(char: str) -> list[Points]:
    """Each stroke's edge as one polygon, (k, 2), whose last point joins its first."""
    return _packed("outlines").lines(char)


def skeleton(char: str) -> Points:
    """The centre lines as (strokes, POINTS, 2), evenly spaced along each. The array is the caller's own."""
    return _skeletons()[_packed("medians").span(char)].copy()


@cache
def _skeletons() -> Points:
    return resample(*_packed("medians").everything())


def resample(lines: Points, counts: NDArray[np.int64]) -> Points:
    """(N, POINTS, 2), evenly spaced from end to end of N lines that follow each other, of `counts` points."""
    path = lines.astype(np.float64) @ [1, 1j]
    along = np.concatenate([[0], np.abs(np.diff(path)).cumsum()])
    last = counts.cumsum() - 1
    even = np.interp(np.linspace(along[last - counts + 1], along[last], POINTS, axis=1), along, path)
    return np.stack([even.real, even.imag], axis=2).astype(np.float32)
