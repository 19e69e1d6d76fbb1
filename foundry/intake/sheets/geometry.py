"""Where everything is on a printed sheet. People keep filled-in paper, so none of this may ever change.

Lengths are millimetres from the top left corner of the frame, with y down. The frame is the same on
every paper, and lies in the middle of it. docs/architecture.md describes the format in words.
"""

from functools import cache
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Paper = Literal["a4", "letter"]
Points = NDArray[np.float64]

PAPERS: dict[Paper, tuple[float, float]] = {"a4": (210.0, 297.0), "letter": (215.9, 279.4)}
FRAME_WIDTH, FRAME_HEIGHT = 190.0, 262.0

COLUMNS, ROWS = 10, 9
CELLS = COLUMNS * ROWS
CELL_WIDTH, CELL_HEIGHT = 19.0, 24.0
GRID_TOP = 24.5
BOX_SIDE = 13.0
GUIDE_DOT = 0.25  # diameter; a box is a square of these, one every millimetre
ANCHOR_DOT = 1.0  # diameter; there is one at each corner of each cell
PROMPT_SIDE = 4.4

STRIP_TOPS = (0.0, 254.0)
MARKER_SIDE = 8.0
MARKER_PITCH = 45.5
MARKERS_A_STRIP = 5
# The 4 by 4 bits inside each marker's black border, row by row, with 1 for white. Any two differ in at
# least five bits, however they are turned or mirrored.
MARKER_CODES = (0x6CDC, 0x465D, 0xD8E0, 0x50E7, 0x891D, 0xA646, 0x9ECA, 0x18FA, 0x0C3F, 0xC86D)
BLOCK_COLUMNS = 32  # bytes of the code between two markers; each is a column of eight 1 mm modules
BLOCK_INDENT = 10.75


class Rect(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    def grown(self, by: float) -> "Rect":
        return Rect(self.left - by, self.top - by, self.right + by, self.bottom + by)


GRID = Rect(0.0, GRID_TOP, FRAME_WIDTH, GRID_TOP + ROWS * CELL_HEIGHT)


def frame_origin(paper: Paper) -> tuple[float, float]:
    """The frame's top left corner, from the paper's."""
    width, height = PAPERS[paper]
    return (width - FRAME_WIDTH) / 2, (height - FRAME_HEIGHT) / 2


@cache
def cell(index: int) -> Rect:
    row, column = divmod(index, COLUMNS)
    left, top = column * CELL_WIDTH, GRID_TOP + row * CELL_HEIGHT
    return Rect(left, top, left + CELL_WIDTH, top + CELL_HEIGHT)


@cache
def box(index: int) -> Rect:
    left, top, right, bottom = cell(index)
    x, y = (left + right) / 2, (top + bottom) / 2
    return Rect(x, y, x, y).grown(BOX_SIDE / 2)


def is_ideograph(char: str) -> bool:
    return "\u3400" <= char <= "\u9fff" or "\uf900" <= char <= "\ufaff" or char >= "\U00020000"


def label(index: int, char: str) -> Rect:
    """All that is printed about a cell lies in here: its prompt and, beside a sign, the sign's name."""
    left, top, right, _ = box(index)
    bottom = top - 1.8
    return Rect(left, bottom - PROMPT_SIDE, left + PROMPT_SIDE if is_ideograph(char) else right, bottom)


def anchors() -> Points:
    """(110, 2)."""
    columns, rows = np.meshgrid(np.arange(COLUMNS + 1), np.arange(ROWS + 1))
    return np.stack([columns.ravel() * CELL_WIDTH, GRID_TOP + rows.ravel() * CELL_HEIGHT], axis=1)


def marker_corners(marker: int) -> Points:
    """(4, 2), clockwise from the top left."""
    strip, place = divmod(marker, MARKERS_A_STRIP)
    square = np.array([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]])
    return square * MARKER_SIDE + (place * MARKER_PITCH, STRIP_TOPS[strip])


def marker_bits(marker: int) -> NDArray[np.uint8]:
    """(4, 4), with 1 for white."""
    return np.unpackbits(np.frombuffer(MARKER_CODES[marker].to_bytes(2), np.uint8)).reshape(4, 4)


def module_centres() -> Points:
    """(256, 8, 2): for each byte of the code, the middle of each bit's module, highest bit first."""
    block, column = np.divmod(np.arange(2 * (MARKERS_A_STRIP - 1) * BLOCK_COLUMNS), BLOCK_COLUMNS)
    strip, place = np.divmod(block, MARKERS_A_STRIP - 1)
    x = (place * MARKER_PITCH + BLOCK_INDENT + column + 0.5)[:, None]
    y = np.array(STRIP_TOPS)[strip][:, None] + np.arange(8) + 0.5
    return np.stack(np.broadcast_arrays(x, y), axis=-1)
