"""Takes the hairs off a letter that was written over something printed, such as another template's guide."""

import cv2
import numpy as np
from numpy.typing import NDArray
from skimage.morphology import skeletonize

from foundry.intake.ink import Grey, blobs

FINE = 2  # times as many pixels, for widths that are not whole numbers
HAIR = 0.62  # of the pen's width: what is thinner is a hair...
WIDEST_HAIR = 4.5  # ...if it is also under this many pixels, which is finer than a brush draws
SHORTEST = 8  # pen widths of line; a smaller sign, such as a comma, is a dot whose tail is its own
TAPER = 0.2  # the largest share of the remaining line that may be thinner than EVEN
EVEN = 0.8  # of the pen's width; a brush or a nib, whose fine lines are its own, has much line below this
MIN_HAIRS = 0.04  # of the whole line; less is the ends of strokes


def without_hairs(ink: Grey) -> Grey:
    """The ink as it is, unless an even pen wrote it and much finer lines hang on that."""
    solid = (cv2.resize(ink, None, fx=FINE, fy=FINE) >= 128).view(np.uint8)
    radii = cv2.distanceTransform(solid, cv2.DIST_L2, 5)[skeletonize(solid > 0)]
    if not radii.size:
        return ink
    pen = float(np.median(radii[radii > HAIR * np.quantile(radii, 0.8)]))
    finest = min(HAIR * pen, FINE * WIDEST_HAIR / 2)
    line = radii[radii >= finest]
    if (
        not SHORTEST * 2 * pen < len(line) < (1 - MIN_HAIRS) * len(radii)
        or np.mean(line < EVEN * pen) > TAPER
    ):
        return ink
    side = round(2 * finest) | 1
    body = cv2.morphologyEx(solid, cv2.MORPH_OPEN, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side)))
    if _breaks(solid, body):
        return ink
    near = cv2.resize(
        cv2.dilate(body, np.ones((3, 3), np.uint8)) * 255, ink.shape[::-1], interpolation=cv2.INTER_AREA
    )
    return np.minimum(ink, near)


def _breaks(solid: NDArray[np.uint8], body: Grey) -> bool:
    """Whether the thin lines were all that held two large pieces together."""
    _, labels, stats, _ = blobs(body)
    large = 1 + np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] > 0.1 * body.sum())
    whole = blobs(solid)[1]
    return len({whole[labels == piece][0] for piece in large}) < len(large)
