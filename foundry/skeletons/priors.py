"""How a few open-licence fonts depart from the reference in each stroke.

Fonts agree on much that the reference typeface does not show, so a mix of them is a better baseline.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from foundry.core.polylines import Floats, lengths
from foundry.reference import POINTS
from foundry.skeletons.table import Table
from models.storage import WEIGHTS

PRIORS = (
    "lxgw-wenkai",
    "noto-sans-sc",
    "smiley-sans",
    "tw-kai",
    "yozfont",
    "zcool-kuaile",
    "zcool-xiaowei",
    "zhi-mang-xing",
)
FILE = "priors.npz"
# The smooth shapes that a stroke keeps: the first rows of the orthonormal cosine transform.
WAVES = np.cos(np.outer(range(5), np.arange(0.5, POINTS)) * np.pi / POINTS, dtype=np.float32)
WAVES /= np.linalg.norm(WAVES, axis=1, keepdims=True)
UNIT = 0.012  # of a stored coefficient


def save_priors(table: Table, departures: Floats, folder: Path) -> None:
    """departures: (T, len(PRIORS), POINTS, 2), for the strokes of the table."""
    coefficients = (WAVES @ departures / UNIT).round().clip(-127, 127).astype(np.int8)
    np.savez_compressed(
        folder / FILE,
        coefficients=coefficients.transpose(1, 2, 3, 0).copy(),
        codes=table.codes,
        counts=table.counts,
    )


@cache
def stored(folder: Path) -> tuple[NDArray[np.int8], dict[str, int]]:
    """The coefficients, and the row at which each character's begin."""
    with np.load(folder / FILE) as file:
        starts = zip(
            map(chr, file["codes"]), (file["counts"].cumsum() - file["counts"]).tolist(), strict=True
        )
        return file["coefficients"].transpose(3, 0, 1, 2).copy(), dict(starts)


def priors_of(table: Table, folder: Path = WEIGHTS) -> Floats:
    """(T, len(PRIORS), POINTS, 2), zero where a font lacks the character.

    A composed character's strokes have the shapes of those that they were taken from, at their new size.
    """
    source, (coefficients, start) = table.source, stored(folder)
    origins = [origin for char in table.text for origin in source.origins(char)]
    picked = coefficients[[start[char] + stroke for char, stroke in origins]] * np.float32(UNIT)
    moved = np.flatnonzero(np.array([ord(char) for char, _ in origins]) != table.codes[table.character])
    if len(moved):
        lenders = Table(sorted({origins[row][0] for row in moved}), source)
        rows = [lenders.starts[lenders.index[origins[row][0]]] + origins[row][1] for row in moved]
        sizes = lengths(table.reference[moved]) / lengths(lenders.reference[rows])
        picked[moved] *= np.minimum(sizes, 1)[:, None, None, None]
        picked[moved, :, 0] = 0
    return np.tensordot(picked, WAVES, (2, 0)).swapaxes(2, 3)
