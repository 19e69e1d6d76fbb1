"""The one wrapper of potrace: bitmaps in, the polygons that best follow their edges out.

Where the program is not installed, potrace_fallback.py runs in its place.
"""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import numpy as np
from numpy.typing import NDArray

from foundry.core.errors import HandfontError
from foundry.core.kernels import repeatable

SPECK = 6  # blots and pinholes of up to this many pixels go: a smaller file against the finest loops
STEPS = 10  # potrace writes whole numbers, this many to a pixel

# Where the installer puts the program; the second is conda's place on Windows.
FETCHED = os.pathsep.join(str(Path(sys.prefix, "potrace", place)) for place in ("bin", "Library/bin"))

_ZERO, _MINUS, _SPACE, _GREY, _MOVE, _LINE = b"0- gml"


@dataclass(frozen=True)
class Picture:
    """Rows from the top down, eight pixels to a byte, each row padded to a whole byte."""

    width: int
    height: int
    bits: bytes


@dataclass(frozen=True, eq=False)
class Polygons:
    """`corners` are x + yj in pixels, y up. Each row of `ranges` is a polygon's start and end in them.

    `owners` has each polygon's bitmap, in rising order. Ink lies on the right, as TrueType has it, and each
    polygon ends on the corner where it began.
    """

    corners: NDArray[np.complex128]
    ranges: NDArray[np.int64]
    owners: NDArray[np.int64]

    def areas(self) -> NDArray[np.float64]:
        """In pixels; those of holes are negative."""
        whole = np.rint(self.corners * STEPS)  # exact sums do not depend on the other bitmaps
        swept = np.append(0, (whole[1:].conj() * whole[:-1]).imag.cumsum())
        return (swept[self.ranges[:, 1] - 1] - swept[self.ranges[:, 0]]) / (2 * STEPS**2)

    def only(self, kept: NDArray[np.bool_]) -> "Polygons":
        return Polygons(self.corners, self.ranges[kept], self.owners[kept])


def polygons(bitmaps: Sequence[Picture]) -> Polygons:
    """Trace all the bitmaps in one child process."""
    if program := shutil.which("potrace") or shutil.which("potrace", path=FETCHED):
        # PDF is the simplest of potrace's formats that holds many pages.
        command = [program, "-b", "pdf", "-c", "-a0", "-n", "-zblack", f"-t{SPECK}", f"-u{STEPS}", "-o-"]
    else:
        command = [sys.executable, "-P", "-m", "foundry.font.potrace_fallback", str(SPECK), str(STEPS)]
    with TemporaryFile() as pictures, TemporaryFile() as paths:  # pipes would wake a thread at each 4 KB
        pictures.write(b"".join(b"P4 %d %d\n%b" % (each.width, each.height, each.bits) for each in bitmaps))
        pictures.seek(0)
        done = subprocess.run(command, stdin=pictures, stdout=paths, stderr=subprocess.PIPE, check=False)
        paths.seek(0)
        pdf = np.frombuffer(paths.read(), np.uint8)
    rows = np.empty((len(pdf) // len("0 0 l\n"), 4), np.int64)
    count, pages = _read_paths(pdf, rows)
    if done.returncode or pages != len(bitmaps):
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2] or "no message"
        raise HandfontError("trace_failed", f"potrace failed ({cause}); reinstall it and build again.")
    x, y, moves, owners = rows[:count][::-1].T
    corners, bounds = (x + 1j * y) / STEPS, np.append(0, np.flatnonzero(moves) + 1)
    starts = bounds[:-1]
    order = np.lexsort((y[starts], x[starts], owners[starts]))  # the program and the package have their own
    return Polygons(corners, np.column_stack([starts, bounds[1:]])[order], owners[starts][order])


@repeatable
def _read_paths(pdf: NDArray[np.uint8], rows: NDArray[np.int64]) -> tuple[int, int]:
    """Fills a row (x, y, 1 or 0, page) for each line `x y m` or `x y l`. Counts the rows and the pages."""
    count = pages = number = before = earlier = 0
    sign = 1
    for at in range(1, len(pdf) - 1):
        byte = pdf[at]
        if _ZERO <= byte <= _ZERO + 9:
            number = 10 * number + (byte - _ZERO)
        elif byte == _MINUS:
            sign = -1
        elif byte <= _SPACE:
            earlier, before, number, sign = before, sign * number, 0, 1
        elif pdf[at - 1] == _SPACE and pdf[at + 1] < _SPACE:  # an operator of one letter ends its line
            pages += byte == _GREY  # a page starts by choosing black
            if byte in (_MOVE, _LINE):
                rows[count, 0], rows[count, 1] = earlier, before
                rows[count, 2], rows[count, 3] = byte == _MOVE, pages - 1
                count += 1
    return count, pages
