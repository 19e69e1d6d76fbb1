"""A traced glyph, held as the very bytes that it takes in a TrueType font."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_MAGIC = b"handfont outlines 1\n"
_ENTRY = struct.Struct("<IHI")  # code point, form, length of the record


@dataclass(frozen=True)
class Outline:
    """`record` is the glyph's entry in the `glyf` table, and is empty where there is no ink."""

    char: str
    form: int
    record: bytes

    @property
    def box(self) -> tuple[int, int, int, int]:
        """Left, bottom, right and top, in font units."""
        return struct.unpack_from(">4h", self.record, 2) if self.record else (0, 0, 0, 0)

    @property
    def contours(self) -> int:
        return int.from_bytes(self.record[:2])

    @property
    def points(self) -> int:
        return struct.unpack_from(">H", self.record, 8 + 2 * self.contours)[0] + 1 if self.record else 0


def encode(controls: NDArray[np.complex128], bounds: NDArray[np.int64]) -> bytes:
    """The `glyf` record of closed quadratic B-splines, given in whole font units as x + yj.

    Each starts with one point on the curve, as some PDF writers need.
    """
    starts = bounds[:-1]
    if not len(starts):
        return b""
    points = np.insert(controls, starts, np.round((controls[starts] + controls[bounds[1:] - 1]) / 2))
    xy = np.array([points.real, points.imag], np.int16)
    moves = xy.copy()
    moves[:, 1:] -= xy[:, :-1]
    sizes = np.abs(moves)
    long, short = sizes > 255, (sizes > 0) & (sizes <= 255)
    bits = short * 2 + (~long & (moves >= 0)) * 16
    flags = (bits[0] + bits[1] * 2).astype(np.uint8)
    added = np.arange(len(starts))
    flags[starts + added] |= 1
    pairs = np.where(long, moves, sizes).astype(">i2").view(np.uint8).reshape(2, -1, 2)
    header = np.concatenate([[len(starts)], xy.min(axis=1), xy.max(axis=1), bounds[1:] + added, [0]])
    return header.astype(">i2").tobytes() + flags.tobytes() + pairs[np.dstack([long, sizes > 0])].tobytes()


def pack(outlines: Sequence[Outline]) -> bytes:
    """The outlines as one file for a cache."""
    entries = b"".join(_ENTRY.pack(ord(each.char), each.form, len(each.record)) for each in outlines)
    return b"".join([_MAGIC, len(outlines).to_bytes(4), entries, *(each.record for each in outlines)])


def unpack(data: bytes) -> list[Outline]:
    """What `pack` was given. Raises ValueError for a file that is cut short or of another version."""
    first = len(_MAGIC) + 4
    at = first + _ENTRY.size * int.from_bytes(data[len(_MAGIC) : first])
    if not data.startswith(_MAGIC) or at > len(data):
        raise ValueError("not a pack of outlines")
    outlines = []
    for code, form, length in _ENTRY.iter_unpack(data[first:at]):
        outlines.append(Outline(chr(code), form, data[at : at + length]))
        at += length
    if at != len(data):
        raise ValueError("a damaged pack of outlines")
    return outlines
