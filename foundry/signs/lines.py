"""The geometry of lines whose points are x + yj."""

import numpy as np
from numpy.typing import NDArray

from foundry.signs.references import Line


def walked(line: Line) -> NDArray[np.float64]:
    """The length up to each point."""
    return np.append(0, np.abs(np.diff(line)).cumsum())


def evenly(line: Line, count: int) -> Line:
    run = walked(line)
    return np.interp(np.linspace(0, run[-1], count), run, line)


def frame(lines: Line) -> tuple[Line, NDArray[np.float64]]:
    """The centre and the longer side, (..., 1) each, of the box around (..., P) points."""
    x, y = lines.real, lines.imag
    centre = (x.min(-1) + x.max(-1)) / 2 + 1j * (y.min(-1) + y.max(-1)) / 2
    return centre[..., None], np.maximum(np.ptp(x, axis=-1), np.ptp(y, axis=-1))[..., None]


def pairs(lines: Line) -> NDArray[np.float32]:
    """(..., 2): x and y."""
    return np.stack([lines.real, lines.imag], -1).astype(np.float32)
