"""The single-line references in strokes.txt, as smooth lines of points x + yj, in ems."""

from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

CAP, X_HEIGHT, DIGIT = 0.66, 0.44, 0.64  # of the references' centre lines
SMOOTH = 8  # points put between two that are given

Line = NDArray[np.complex128]


@dataclass(frozen=True, eq=False)
class Stroke:
    line: Line
    filled: bool


@dataclass(frozen=True)
class Reference:
    strokes: tuple[Stroke, ...]
    wide: bool
    fine: bool


@cache
def references() -> dict[str, Reference]:
    _, narrow, wide = files(__package__).joinpath("strokes.txt").read_text("utf-8").split("\n\n")
    return {
        row[0]: Reference(tuple(map(_stroke, row[2:].split(" | "))), section is wide, "fine" in row)
        for section in (narrow, wide)
        for row in section.splitlines()[1:]
    }


def _stroke(text: str) -> Stroke:
    words = text.split()
    given = [word for word in words if "," in word]
    points = [complex(*map(int, word.rstrip("!").split(","))) / 100 for word in given]
    if "o" in words:
        centre, radii = points
        turn = np.linspace(1.4, 1.6 + 2 * np.pi, 6 * SMOOTH)
        return Stroke(centre + radii.real * np.cos(turn) + 1j * radii.imag * np.sin(turn), "fill" in words)
    ends = sorted({0, len(points) - 1, *(i for i, word in enumerate(given) if word.endswith("!"))})
    runs = [_curve(np.array(points[start : end + 1])) for start, end in pairwise(ends)]
    return Stroke(np.concatenate([*runs, points[-1:]]), "fill" in words)


def _curve(points: Line) -> Line:
    """A cubic Hermite curve through the points, up to but without the last."""
    lengths = np.abs(np.diff(points))
    slopes = np.gradient(points, np.append(0, lengths.cumsum()), edge_order=2 if len(points) > 2 else 1)
    t = np.arange(SMOOTH)[:, None] / SMOOTH
    blend = t * t * (3 - 2 * t)
    bend = lengths * t * (1 - t) * (slopes[:-1] * (1 - t) - slopes[1:] * t)
    return (points[:-1] * (1 - blend) + points[1:] * blend + bend).T.ravel()
