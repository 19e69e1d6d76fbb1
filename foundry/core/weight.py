"""A thinner or bolder pen, with every stroke kept whole and every counter kept open."""

import cv2
import numpy as np
from numpy.typing import NDArray
from skimage.morphology import skeletonize

from foundry.core.glyph import Glyph, Pen

SOFTEN = 0.8  # pixels of blur on the distances: edges move by parts of a pixel, at a little detail
KEEP = 0.5  # the share of its width that a narrow gap or a thin stroke always keeps


def reweigh(glyph: Glyph, pen: Pen, weight: float) -> Glyph:
    """The glyph as a pen `weight` times as wide would have written it."""
    if weight == 1:
        return glyph
    return Glyph.of(glyph.char, widen(glyph.ink, (weight - 1) * pen.width), glyph.form)


def widen(ink: NDArray[np.bool_], by: float) -> NDArray[np.bool_]:
    """Make the strokes `by` pixels wider, or narrower where it is negative."""
    left, top, width, height = cv2.boundingRect(ink.view(np.uint8))
    if not width:
        return ink
    margin = int(abs(by) / KEEP) + 4
    near = np.s_[max(0, top - margin) : top + height + margin, max(0, left - margin) : left + width + margin]
    result = np.zeros_like(ink)
    result[near] = _spread(ink[near], by / 2) if by > 0 else _thinned(ink[near], -by / 2)
    return result


def _thinned(ink: NDArray[np.bool_], reach: float) -> NDArray[np.bool_]:
    thin = ~_spread(~ink, reach)
    if _pieces(thin) == _pieces(ink):
        return thin
    spine = cv2.dilate(skeletonize(ink).astype(np.uint8), cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    return thin | (ink & (spine > 0))


def _pieces(ink: NDArray[np.bool_]) -> tuple[int, int]:
    """How many blots there are, and how many edges, those of counters included."""
    solid = ink.astype(np.uint8)
    edges, _ = cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return cv2.connectedComponents(solid)[0], len(edges)


def _spread(region: NDArray[np.bool_], reach: float) -> NDArray[np.bool_]:
    """Move the region's edge outwards by `reach`, or by less where the room beside it is narrow."""
    inside = region.astype(np.uint8)
    distance = _depth(1 - inside) - _depth(inside)
    smooth = cv2.GaussianBlur(distance, (0, 0), SOFTEN)
    side = 2 * int(reach / (1 - KEEP) + 1) + 1
    room = cv2.dilate(smooth, np.ones((side, side), np.uint8))
    rim = smooth[~region & (distance <= 1.5)]  # two pixels deep
    if reach < 1 and len(rim):  # less than a pixel is met by area, with the rim's innermost pixels
        reach = float(np.quantile(rim, reach / 2))
    return region | (smooth < np.minimum(reach, (1 - KEEP) * room))


def _depth(inside: NDArray[np.uint8]) -> NDArray[np.float32]:
    """How far each pixel's centre lies within the edge."""
    return np.maximum(np.asarray(cv2.distanceTransform(inside, cv2.DIST_L2, 5), np.float32) - 0.5, 0)
