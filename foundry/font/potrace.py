"""The one wrapper of potrace: bitmaps in, the polygons that best follow their edges out.

Where the program is not on PATH, this module runs itself in its place, on the `potracer` package.
"""

import re
import shutil
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from foundry.core.errors import HandfontError

SPECK = 9  # blots and pinholes of up to this many pixels go; a fine pen's dot is about twice that
STEPS = 10  # potrace writes whole numbers, this many to a pixel

_PAGE = re.compile(rb"^0 g\r?$(.*?)^endstream", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Bitmap:
    """Rows from the top down, eight pixels to a byte, each row padded to a whole byte."""

    width: int
    height: int
    bits: bytes


@dataclass(frozen=True, eq=False)
class Polygons:
    """`corners` are x + yj in pixels, y up. Each row of `ranges` is a polygon's start and end in them.

    Ink lies on the right, as TrueType has it, and each polygon ends on the corner where it began.
    """

    corners: NDArray[np.complex128]
    ranges: NDArray[np.int64]


def polygons(bitmaps: Sequence[Bitmap]) -> list[Polygons]:
    """Trace all the bitmaps in one child process."""
    if program := shutil.which("potrace"):
        # PDF is the simplest of potrace's formats that holds many pages.
        command = [program, "-b", "pdf", "-c", "-a0", "-n", "-zblack", f"-t{SPECK}", f"-u{STEPS}", "-o-"]
    else:
        command = [sys.executable, "-P", "-m", __name__]
    pictures = b"".join(b"P4 %d %d\n%b" % (each.width, each.height, each.bits) for each in bitmaps)
    done = subprocess.run(command, input=pictures, capture_output=True, check=False)
    pages = _PAGE.findall(done.stdout)
    if done.returncode or len(pages) != len(bitmaps):
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2] or "no message"
        raise HandfontError("trace_failed", f"potrace failed ({cause}); reinstall it and build again.")
    return [_parse(page) for page in pages]


def _parse(page: bytes) -> Polygons:
    """Read PDF's `x y m`, `x y l`, `h` and `f`."""
    numbers = page.translate(bytes.maketrans(b"ml", b"10"), b"hf").strip()
    rows = np.fromstring(numbers, np.int64, sep=" ").reshape(-1, 3)[::-1]
    corners = (rows[:, :2] / STEPS).view(np.complex128).ravel()
    bounds = np.append(0, np.flatnonzero(rows[:, 2]) + 1)
    order = np.argsort(corners[bounds[:-1]])  # the program and the package each have their own
    return Polygons(corners, np.column_stack([bounds[:-1], bounds[1:]])[order])


def _stand_in() -> None:
    """Write what the program would, as far as `polygons` reads it."""
    import potrace

    pictures = sys.stdin.buffer
    while header := pictures.readline():
        width, height = map(int, header.split()[1:])
        rows = np.frombuffer(pictures.read((width + 7) // 8 * height), np.uint8).reshape(height, -1)
        paper = np.unpackbits(rows, axis=1, count=width)[::-1] == 0
        path = potrace.Bitmap(paper).trace(SPECK, potrace.POTRACE_TURNPOLICY_BLACK, 0, opticurve=False)
        lines = ["0 g"]
        for curve in path:
            points = [curve.start_point, *(point for side in curve for point in (side.c, side.end_point))]
            lines += [
                f"{(point.x * STEPS + 0.5) // 1:.0f} {(point.y * STEPS + 0.5) // 1:.0f} {'l' if i else 'm'}"
                for i, point in enumerate(points)
            ]
        print(*lines, "endstream", sep="\n")


if __name__ == "__main__":
    _stand_in()
