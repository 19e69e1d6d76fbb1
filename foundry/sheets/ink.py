"""From how dark each pixel is to a sample's ink: the steps that sheets and single pictures share.

Darkness is the share of the paper's light that is missing, from 0 to 255.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.sample import SIDE

Grey = NDArray[np.uint8]

MIN_DARKNESS = 36  # of the palest pen; what shows through from the back of the paper stays below it
FAINTEST_TAIL = 0.7  # of the pen's darkness: lower keeps paler tails, and widens blurred ones
EDGE_GAIN = 1.7  # steepens the edge so that paper is 0 and a stroke's core is 255
MAX_BLUR = 3.3  # one sigma of an edge, in sample pixels
DUST_GAP = 36  # pixels of clear paper that make a speck dust rather than a dot


@dataclass(frozen=True)
class Writing:
    """`ink` is as in a Sample, at any size. `width` is the pen's, and `blur` one sigma, in pixels."""

    ink: Grey
    width: float
    blur: float

    @property
    def blurred(self) -> bool:
        return self.blur > max(MAX_BLUR, 0.25 * self.width)


def darkness(grey: Grey, paper: Grey) -> Grey:
    return np.asarray(cv2.bitwise_not(cv2.divide(grey, cv2.max(paper, np.array(1.0)), scale=255)))


def close(grey: Grey, side: int) -> Grey:
    """The picture without any dark thing narrower than `side`. The edge of a shadow stays where it is."""
    return np.asarray(cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((side | 1, side | 1), np.uint8)))


def lift(dark: Grey, faintest: float, ideograph: bool) -> Writing | None:
    """The writing in one character's darkness, or None if nothing in it is darker than `faintest`.

    The edge lies at half of the darkness of the stroke that it bounds, which is where it was before
    any blur, so that the pen keeps its width and a fading tail its length.
    """
    smooth = cv2.GaussianBlur(dark.astype(np.float32), (0, 0), 0.6)
    if smooth.max() < faintest:
        return None
    pen = float(np.quantile(smooth[smooth > max(0.4 * smooth.max(), 0.6 * faintest)], 0.8))
    peak = cv2.blur(cv2.dilate(smooth, np.ones((7, 7), np.uint8)), (3, 3))
    level = smooth / np.clip(peak, FAINTEST_TAIL * pen, pen)
    ink = np.clip(level * (255 * EDGE_GAIN) + (128 - 127.5 * EDGE_GAIN), 0, 255).astype(np.uint8)
    solid = (ink >= 128).astype(np.uint8)
    outline = sum(cv2.arcLength(line, True) for line in cv2.findContours(solid, cv2.RETR_LIST, 1)[0])
    width = 2 * int(solid.sum()) / max(outline, 4.0)
    kept = _without_dust(solid, smooth, pen, width, ideograph)
    if not kept.any():
        return None
    edge = (kept - cv2.erode(kept, None)).astype(bool)  # type: ignore[call-overload]
    slope = np.hypot(*(cv2.Sobel(smooth, -1, *axis, scale=1 / 8)[edge] for axis in ((1, 0), (0, 1))))
    blur = pen / (np.sqrt(2 * np.pi) * max(float(np.quantile(slope, 0.75)), 1e-3)) if slope.size else 0.0
    return Writing(ink * cv2.dilate(kept, np.ones((5, 5), np.uint8)) * (kept | (1 - solid)), width, blur)


def _without_dust(
    solid: Grey, smooth: NDArray[np.floating], pen: float, width: float, ideograph: bool
) -> Grey:
    count, labels, stats, _ = cv2.connectedComponentsWithStats(solid)
    dots = stats[:, cv2.CC_STAT_AREA] / min(width, 7.0) ** 2  # in touches of a fine pen
    firm = np.bincount(labels[smooth > 0.7 * pen], minlength=count) > 0
    kept = np.where(firm, dots > 0.3, dots > 4) & (stats[:, cv2.CC_STAT_AREA] >= 8)
    kept[0] = False
    specks = kept & (dots < (1.5 if ideograph else 0.6))
    if specks.any() and (ideograph or (kept & ~specks).any()):
        near = cv2.dilate(
            (kept & ~specks).astype(np.uint8)[labels], np.ones((2 * DUST_GAP + 1,) * 2, np.uint8)
        )
        kept &= ~specks | (np.bincount(labels[near > 0], minlength=count) > 0)
    return kept.astype(np.uint8)[labels]


def framed(ink: Grey, centre: tuple[float, float]) -> Grey:
    """(SIDE, SIDE), with `centre` (x, y) in its middle. Ink that would spill is moved, or else shrunk."""
    x, y, width, height = cv2.boundingRect(ink)
    piece = ink[y : y + height, x : x + width]
    room = SIDE - 2
    if max(width, height) > room:
        size = [max(1, round(side * room / max(width, height))) for side in (width, height)]
        piece = np.asarray(cv2.resize(piece, size, interpolation=cv2.INTER_AREA))
        height, width = piece.shape
    left = int(np.clip(round(SIDE / 2 + x - centre[0]), 1, SIDE - 1 - width))
    top = int(np.clip(round(SIDE / 2 + y - centre[1]), 1, SIDE - 1 - height))
    frame = np.zeros((SIDE, SIDE), np.uint8)
    frame[top : top + height, left : left + width] = piece
    return frame
