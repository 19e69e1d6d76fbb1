"""Why a picture shows no markers: it is something else, or a sheet that is far too small or blurred."""

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.intake.ink import Grey, close, darkness

SIDE = 500  # pixels at which the picture is judged
SMALL_SIDE = 1100  # pixels; a whole sheet in a smaller picture has too few to a millimetre


def why_no_sheet(grey: Grey) -> str:
    """A key of `problems.MESSAGES`."""
    if max(grey.shape) < 100:
        return "too_small"
    size = [max(1, round(side * SIDE / max(grey.shape))) for side in grey.shape[::-1]]
    small = np.asarray(cv2.resize(grey, size, interpolation=cv2.INTER_AREA))
    if _shows_strips(small):
        return "too_small" if max(grey.shape) < SMALL_SIDE else "too_blurred"
    return "not_a_sheet"


def _shows_strips(small: Grey) -> bool:
    """Whether two like bars face each other across light paper, as a sheet's strips do from afar."""
    soft = np.asarray(cv2.GaussianBlur(small, (0, 0), 3))
    dark = darkness(soft, close(soft, 35))
    return any(_two_bars(dark > level) for level in (50, 65, 80))


def _two_bars(dark: NDArray[np.bool_]) -> bool:
    joined = cv2.morphologyEx(dark.astype(np.uint8), cv2.MORPH_CLOSE, np.ones((9, 9), np.uint8))
    bars = []
    for outline in cv2.findContours(joined, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]:
        centre, size, _ = cv2.minAreaRect(outline)
        if max(size) > max(100, 7 * min(size)) and cv2.contourArea(outline) > 0.4 * size[0] * size[1]:
            bars.append((np.array(centre), max(size)))
    return len(bars) <= 4 and any(
        0.7 < length / other_length < 1.43 and 1.1 < np.linalg.norm(centre - other) / length < 1.65
        for centre, length in bars
        for other, other_length in bars
    )
