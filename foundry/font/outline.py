"""A traced glyph, held as the very bytes that it takes in a TrueType font."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass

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
