"""A piece of ink with a place. Lengths are in ems, with y up from the baseline."""

from dataclasses import dataclass, replace
from typing import Literal, Self

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.core.glyph import EM
from foundry.core.weight import widen

PIXELS = 2 * EM  # to the em: signs are small, and are resized more than once
MIDDLE = 0.38  # the height of a hanzi's centre

Role = Literal["text", "vertical", "narrow"]


@dataclass(frozen=True, eq=False)
class Bitmap:
    """`ink` has y down, and no blank rows or columns around it."""

    ink: NDArray[np.bool_]
    left: float = 0
    bottom: float = 0

    @classmethod
    def of(cls, ink: NDArray[np.bool_], left: float = 0, bottom: float = 0) -> Self:
        """The ink in a picture whose lower left corner lies at `left`, `bottom`."""
        x, y, width, height = cv2.boundingRect(np.ascontiguousarray(ink).view(np.uint8))
        below = len(ink) - y - height
        return cls(ink[y : y + height, x : x + width].copy(), left + x / PIXELS, bottom + below / PIXELS)

    @property
    def width(self) -> float:
        return self.ink.shape[1] / PIXELS

    @property
    def height(self) -> float:
        return len(self.ink) / PIXELS

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def top(self) -> float:
        return self.bottom + self.height

    @property
    def x(self) -> float:
        return self.left + self.width / 2

    @property
    def y(self) -> float:
        return self.bottom + self.height / 2

    def moved(self, x: float = 0, y: float = 0) -> Self:
        return replace(self, left=self.left + x, bottom=self.bottom + y)

    def centred(self, x: float = 0.5, y: float = MIDDLE) -> Self:
        return self.moved(x - self.x, y - self.y)

    def upside_down(self) -> Self:
        return replace(self, ink=self.ink[::-1, ::-1])

    def turned(self) -> "Bitmap":
        """A quarter turn clockwise about the middle of the em square."""
        return Bitmap(np.rot90(self.ink, -1)).centred(0.5 + self.y - MIDDLE, MIDDLE + 0.5 - self.x)

    def widened(self, by: float) -> "Bitmap":
        """With strokes wider by `by`, or narrower where it is negative."""
        if abs(by) * PIXELS < 0.5:
            return self
        margin = int(abs(by) * PIXELS) + 2
        ink = widen(np.pad(self.ink, margin), by * PIXELS)
        return Bitmap.of(ink, self.left - margin / PIXELS, self.bottom - margin / PIXELS)

    def resized(self, across: float, up: float, pen: float) -> "Bitmap":
        """Scaled about its centre, as if written at that size with the same pen, `pen` wide."""
        size = (max(1, round(self.ink.shape[1] * across)), max(1, round(len(self.ink) * up)))
        ink = cv2.resize(self.ink.astype(np.float32), size, interpolation=cv2.INTER_LINEAR)
        scaled = Bitmap.of(ink >= 0.5 * ink.max()).centred(self.x, self.y)
        return scaled.widened(pen * (1 - (across * up) ** 0.5))


def joined(*bitmaps: Bitmap) -> Bitmap:
    """All the bitmaps as one."""
    left, bottom = min(bitmap.left for bitmap in bitmaps), min(bitmap.bottom for bitmap in bitmaps)
    right, top = max(bitmap.right for bitmap in bitmaps), max(bitmap.top for bitmap in bitmaps)
    ink = np.zeros((int((top - bottom) * PIXELS) + 2, int((right - left) * PIXELS) + 2), np.bool_)
    for bitmap in bitmaps:
        x, y = round((bitmap.left - left) * PIXELS), len(ink) - round((bitmap.bottom - bottom) * PIXELS)
        ink[y - len(bitmap.ink) : y, x : x + bitmap.ink.shape[1]] |= bitmap.ink
    return Bitmap.of(ink, left, bottom)


@dataclass(frozen=True)
class Sign:
    """A finished sign, with x counted from its origin.

    `form` is 0 for the main glyph and counts up for variants. A "vertical" sign stands in for `char`
    in columns, and a "narrow" one beside Latin letters.
    """

    char: str
    bitmap: Bitmap
    advance: float
    form: int = 0
    role: Role = "text"
