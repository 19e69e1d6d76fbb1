"""Finished ink, as the engine hands it to the font builder."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from foundry.core.sample import SIDE

EM = 218  # the em square in the middle of a glyph's picture, in pixels
EXTENT = 170  # a typical hanzi's longer side, in pixels


@dataclass(frozen=True, eq=False)
class Glyph:
    """A (SIDE, SIDE) picture with y down, placed as it sits in the em square, eight pixels to a byte.

    `form` is 0 for a character's main glyph, and counts up for its variants.
    """

    char: str
    bits: bytes
    form: int = 0

    @classmethod
    def of(cls, char: str, ink: NDArray[np.bool_], form: int = 0) -> Self:
        return cls(char, np.packbits(ink).tobytes(), form)

    @property
    def ink(self) -> NDArray[np.bool_]:
        return np.unpackbits(np.frombuffer(self.bits, np.uint8)).reshape(SIDE, SIDE).view(np.bool_)


@dataclass(frozen=True)
class Pen:
    """The hand's usual line: `width` in glyph pixels; `slant` as x gained for each unit of height."""

    width: float
    slant: float
