"""How a few open-licence fonts depart from the reference in each stroke.

Fonts agree on much that the reference typeface does not show, so a mix of them is a better first guess.
"""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.fft import dct

from foundry.core.polylines import Floats
from foundry.reference.charsets import full
from foundry.reference.strokes import POINTS, stroke_count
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
WAVES = dct(np.eye(POINTS, dtype=np.float32), norm="ortho", axis=0)[:5]  # smooth shapes that a stroke keeps
UNIT = 0.012  # of a stored coefficient


def save_priors(departures: Floats, folder: Path) -> None:
    """departures: (T, len(PRIORS), POINTS, 2), for every character of `full()` in order."""
    coefficients = (WAVES @ departures / UNIT).round().clip(-127, 127).astype(np.int8)
    np.savez_compressed(folder / FILE, coefficients=coefficients.transpose(1, 2, 3, 0).copy())


@cache
def stored(folder: Path) -> tuple[NDArray[np.int8], dict[str, int]]:
    starts = np.cumsum([0, *map(stroke_count, full())]).tolist()
    with np.load(folder / FILE) as file:
        return file["coefficients"].transpose(3, 0, 1, 2), dict(zip(full(), starts, strict=False))


def priors_of(table: Table, folder: Path = WEIGHTS) -> Floats:
    """(T, len(PRIORS), POINTS, 2), zero where a font lacks the character."""
    coefficients, start = stored(folder)
    shifts = np.array([start[char] for char in table.text]) - table.starts[:-1]
    picked = coefficients[np.arange(len(table.character)) + shifts[table.character]] * np.float32(UNIT)
    return np.tensordot(picked, WAVES, (2, 0)).swapaxes(2, 3)
