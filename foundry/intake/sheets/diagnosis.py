"""Why a picture shows no markers: it is something else, or a sheet that is too small, blurred or streaked."""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.intake.ink import Grey, close, darkness
from foundry.intake.sheets.geometry import FRAME_WIDTH, MARKER_SIDE

SIDE = 500  # pixels at which the picture is judged
SMALL_SIDE = 1100  # pixels; a whole sheet in a smaller picture has too few to a millimetre
SCALE = 10  # pixels a millimetre at which print is examined
SOFT_EDGE_MM = 0.28  # print that is more blurred than this explains a code that cannot be read
MIN_EDGES = 0.25  # black-to-white changes a millimetre along a strip; its modules make about twice as many


class _Bar(NamedTuple):
    centre: Sequence[float]
    length: float
    degrees: float


def why_no_sheet(grey: Grey) -> str | None:
    """A key of `problems.MESSAGES`, or None if the picture is of something else."""
    if max(grey.shape) < 100:
        return "too_small"
    shrink = max(grey.shape) / SIDE
    size = [max(1, round(side / shrink)) for side in grey.shape[::-1]]
    bars = _facing_bars(np.asarray(cv2.resize(grey, size, interpolation=cv2.INTER_AREA)))
    if not bars:
        return None
    if max(grey.shape) < SMALL_SIDE:
        return "too_small"
    strips = [_levelled(grey, bar, shrink) for bar in bars]
    if max(edge_blur(strip, 99) for strip in strips) > SOFT_EDGE_MM:
        return "too_blurred"
    return "streaked" if all(map(_has_modules, strips)) else None


def edge_blur(printed: Grey, percentile: float) -> float:
    """One sigma, in mm, of the edges in print seen at SCALE, by that percentile of its slopes."""
    levels = printed.astype(np.float32)
    low, high = np.percentile(levels, [5, 95])
    slope = np.percentile(np.hypot(*np.gradient(levels)), percentile)
    return float((high - low) / (np.sqrt(2 * np.pi) * max(slope, 1e-6)) / SCALE)


def _facing_bars(small: Grey) -> list[_Bar]:
    """Two like bars that face each other across light paper, as a sheet's strips do from afar, or none."""
    soft = np.asarray(cv2.GaussianBlur(small, (0, 0), 3))
    dark = darkness(soft, close(soft, 35))
    for level in (50, 65, 80):
        bars = _bars(dark > level)
        for bar, other in ((a, b) for a in bars for b in bars if len(bars) <= 4):
            apart = np.linalg.norm(np.subtract(bar.centre, other.centre)) / bar.length
            if 0.7 < bar.length / other.length < 1.43 and 1.1 < apart < 1.65:
                return [bar, other]
    return []


def _bars(dark: NDArray[np.bool_]) -> list[_Bar]:
    """A bar that runs along the picture's edge is the table beside the paper."""
    joined = cv2.morphologyEx(dark.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
    bars = []
    for outline in cv2.findContours(joined, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]:
        centre, (width, height), degrees = cv2.minAreaRect(outline)
        length, breadth = max(width, height), min(width, height)
        at_edge = ((outline == 0) | (outline == np.array(dark.shape[::-1]) - 1)).any(axis=2).mean()
        if (
            length > max(100, 7 * breadth)
            and cv2.contourArea(outline) > 0.4 * length * breadth
            and at_edge < 0.2
        ):
            bars.append(_Bar(centre, length, degrees if width > height else degrees + 90))
    return bars


def _levelled(grey: Grey, bar: _Bar, shrink: float) -> Grey:
    """The bar as a strip at SCALE, with as much paper again around it."""
    size = np.array([FRAME_WIDTH, 2 * MARKER_SIDE]) * SCALE
    centre = np.multiply(bar.centre, shrink)
    view = cv2.getRotationMatrix2D(centre.tolist(), bar.degrees, size[0] / (bar.length * shrink))
    view[:, 2] += size / 2 - centre
    return np.asarray(cv2.warpAffine(grey, view, size.astype(int).tolist(), borderMode=cv2.BORDER_REPLICATE))


def _has_modules(strip: Grey) -> bool:
    middle = cv2.blur(strip, (3, 3))[len(strip) * 3 // 8 : len(strip) * 5 // 8]
    white = middle > np.percentile(strip, [5, 95]).mean()
    return bool(np.diff(white, axis=1).sum(axis=1).mean() > MIN_EDGES * FRAME_WIDTH)
