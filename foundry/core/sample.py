"""One written character, as the reader hands it to the engine."""

import hashlib
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

SIDE = 256  # of a sample's and a glyph's picture, in pixels
BOX = 192  # of the writing box in the middle of a sample; ink may spill over it

Source = Literal["sheet", "picture", "pen", "page"]
Doubt = Literal["crossed_out", "another_character", "unfinished", "cut_off", "blurred", "unsure"]


@dataclass(frozen=True, eq=False)
class Sample:
    """`ink` is (SIDE, SIDE) with y down: 0 is paper, 255 is ink, and the pen's edge lies at 128.

    Samples from one kind of `source` share a scale, so their sizes compare. `others` holds a doubtful
    sample's likeliest other readings, best first. A sample from a free page has a `score` of up to 1 for
    how good it is.
    """

    char: str
    ink: NDArray[np.uint8]
    source: Source = "picture"
    doubt: Doubt | None = None
    others: str = ""
    score: float = 0.0

    @cached_property
    def digest(self) -> str:
        return hashlib.sha256(f"{self.char}{self.source}".encode() + self.ink.tobytes()).hexdigest()
