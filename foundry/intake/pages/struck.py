"""Spots a character that is struck or scribbled out, which the recogniser often reads through."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from foundry.core.polylines import Floats
from foundry.intake.ink import Grey
from foundry.intake.pages.fitting import Fitter, Match
from foundry.reference import bundled

SIDE = 48  # pixels of the square to which the character's box is brought
LONG = 0.88  # of that side: the least length of a strike
CENTRAL = 0.24  # of it, from the middle, within which a strike passes
STEEPEST = 62  # degrees from level; many characters have a long upright of their own
ON_STROKE = 0.07  # of the side, within which a point of the line lies on a stroke
ALONG = 0.87  # the cosine from which a stroke runs the line's way
STRETCH = 1.25  # how much longer than in the reference a stroke may be and still account for what it covers


class Marks(NamedTuple):
    """The terms of a logistic regression, which `python -m lab.page_risk` fits."""

    always: float  # 1
    crossed: float  # the finder's log odds of a scribble, against what is usual on the page
    line: float  # the length of a straight line that is none of the strokes, in sides of its box


WEIGHTS = Marks(always=-6.59, crossed=0.6, line=3.93)


def find_marks(characters: Sequence[tuple[str, frozenset[int], Match]], fitter: Fitter) -> list[Marks]:
    """For each label with its pieces and match, all from one page."""
    rows = []
    for char, own, match in characters:
        mask, skeleton = fitter.picture(own), fitter.in_picture(own, match.skeleton)
        rows.append((1, match.crossed, _unexplained_line(char, mask, skeleton)))
    usual = np.median(rows, axis=0) * (0, 1, 0) if rows else 0
    return [Marks(*np.subtract(row, usual).tolist()) for row in rows]


def struck_odds(marks: Marks) -> float:
    return sum(weight * mark for weight, mark in zip(WEIGHTS, marks, strict=True))


def _unexplained_line(char: str, mask: Grey, skeleton: Floats) -> float:
    """Of the long straight lines through the ink's middle, the greatest length that no stroke accounts for.

    In sides of the ink's box. `mask` is upright and cropped, and `skeleton` is the finder's, in its pixels.
    """
    if max(mask.shape) > 2.2 * min(mask.shape):
        return 0.0
    square = cv2.resize(mask, (SIDE, SIDE), interpolation=cv2.INTER_AREA) > 40
    lines = _straight_lines(square.view(np.uint8))
    if not len(lines):
        return 0.0
    model = bundled().skeleton(char)
    model = (model / np.ptp(model, axis=(0, 1)).clip(0.2)) @ np.array([1, 1j])
    fitted = (skeleton / mask.shape[::-1]) @ np.array([1, 1j])
    due, drawn = np.diff(model), np.diff(fitted)
    credit = np.minimum(1, STRETCH * np.abs(due) / (np.abs(drawn) + 1e-6)).ravel()
    middles, ways = ((fitted[:, 1:] + fitted[:, :-1]) / 2).ravel(), (due / (np.abs(due) + 1e-6)).ravel()
    worst = 0.0
    for start, end in lines:
        along = np.abs((ways * np.conj(end - start)).real) > ALONG * abs(end - start)
        near = np.abs(np.linspace(start, end, 20)[:, None] - middles) < ON_STROKE
        worst = max(worst, abs(end - start) * (1 - (near * along * credit).max(1).mean()))
    return float(worst)


def _straight_lines(square: Grey) -> Floats:
    """(N, 2) complex ends, in sides: a dozen or fewer of the long unbroken runs of ink."""
    rays = _rays()
    inked = cv2.remap(square, rays, None, cv2.INTER_NEAREST)
    long = cv2.erode(inked, np.ones((1, round(LONG * SIDE)), np.uint8), borderValue=0).any(1)
    lines = []
    for row in np.flatnonzero(long):
        edges = np.flatnonzero(np.diff(inked[row], prepend=0, append=0)).reshape(-1, 2)
        first, last = edges[np.diff(edges).argmax()]
        lines.append(rays[row, [first, last - 1]] @ np.array([1, 1j]))
    return np.array(lines[:: len(lines) // 12 + 1]) / SIDE


@cache
def _rays() -> Grey:
    """(lines, steps, 2): the pixels along each line that a strike may take."""
    angles = np.radians(np.arange(-STEEPEST, STEEPEST + 1, 2.5))
    offsets, steps = np.arange(-CENTRAL * SIDE, CENTRAL * SIDE), np.arange(-0.72 * SIDE, 0.72 * SIDE)
    points = (SIDE - 1) / 2 * (1 + 1j) + np.exp(1j * angles)[:, None, None] * (steps + 1j * offsets[:, None])
    return np.stack([points.real, points.imag], -1).reshape(-1, len(steps), 2).round().astype(np.int16)
