"""From how dark each pixel is to a sample's ink: the steps that sheets and single pictures share.

Darkness is the share of the paper's light that is missing, from 0 to 255.
"""

import math
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.core.sample import SIDE

Grey = NDArray[Any]  # one channel, of bytes unless said; OpenCV does not declare which type it returns

MIN_DARKNESS = 36  # of the palest pen; what shows through from the back of the paper stays below it
FAINTEST_TAIL = 0.7  # of the pen's darkness: lower keeps paler tails, and widens blurred ones
DEBLURRING = (1.7,) * 5  # the steps; more reopen finer gaps, and roughen the edges of a grainy picture
BLURRED_CORE = 1.05  # how much darker than it looks a blurred pen may be
FINE_CORE = 1.4  # and the pen of small writing
GRAIN = 0.006  # of the pen's darkness: a stroke that is rougher is smoothed; less also smooths a clean pen
GRAIN_STEPS = 8  # the most of that; more evens a pencil's line further, and rounds its corners
SOBEL_BLUR = 0.7  # pixels that measuring an edge's slope adds to its blur; more gives bolder small writing
CRISP = 1.2  # pixels of blur that need no sharpening, which would only bring up dust
ANTIALIAS = 0.7  # pixels of blur after it, or a sharpened edge would follow the pixels' steps
EDGE_GAIN = 1.5  # steepens the edge so that paper is 0 and a stroke's core is 255
MAX_BLUR = 3.3  # one sigma of an edge, in sample pixels
MIN_HANZI_AREA = 100  # pixels; less is a touch of the pen, not even 丶
HAIRLINE = 20  # pixels; a pale blob this long is the trace of a lifted pen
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
    return np.asarray(cv2.bitwise_not(cv2.divide(grey, np.maximum(paper, 1), scale=255)))


def close(grey: Grey, side: int) -> Grey:
    """The picture without any dark thing narrower than `side`. The edge of a shadow stays where it is."""
    return np.asarray(cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((side | 1, side | 1), np.uint8)))


def blobs(mask: Grey) -> tuple[int, Grey, Grey, Grey]:
    """The count (with the ground as 0), labels, OpenCV's stats and centres of a mask's connected parts."""
    return cv2.connectedComponentsWithStats(mask.view(np.uint8))


def lift(dark: Grey, faintest: float, ideograph: bool, known_blur: float = 0.0) -> Writing | None:
    """The writing in one character's darkness, or None if nothing in it is darker than `faintest`.

    The edge lies at half of the darkness of the stroke that it bounds, which is where it was before
    any blur, so that the pen keeps its width and a fading tail its length. `known_blur` is the
    camera's, where something printed shows it.
    """
    smooth = cv2.GaussianBlur(dark.astype(np.float32), (0, 0), 0.6)
    if smooth.max() < faintest:
        return None
    blur, worst_blur = _blur(smooth, _pen(smooth, faintest))
    blur = min(max(blur, known_blur), 1.5 * blur, 1.5 * MAX_BLUR)  # a fine line shows 2/3 of its blur
    sharp, need = smooth, min(2 * (blur - CRISP), 1)
    if need > 0:
        sharp = _deblurred(smooth, 0.9 * blur, need, BLURRED_CORE * _pen(smooth, faintest))
        sharp = cv2.GaussianBlur(sharp, (0, 0), ANTIALIAS)
    return _outlined(sharp, faintest, ideograph, worst_blur)


def lift_enlarged(
    dark: Grey, own: NDArray[np.bool_], scale: tuple[float, float], faintest: float, ideograph: bool
) -> Writing | None:
    """As `lift`, for small writing that lies within `own`, and is enlarged by `scale` once it is sharp.

    Its pen is hardly wider than the blur, and so is darker than any of it looks. Held to how it looks,
    it would come out too wide.
    """
    dark = _without_grain(dark.astype(np.float32))
    if (dark * own).max() < faintest:
        return None
    pen = _pen(dark * own, faintest)
    blur, worst_blur = (math.sqrt(max(seen**2 - SOBEL_BLUR**2, 0.1)) for seen in _blur(dark, pen))
    sharp = _deblurred(dark, min(blur, MAX_BLUR), 1, FINE_CORE * pen) * own
    large = cv2.resize(sharp, None, fx=scale[0], fy=scale[1], interpolation=cv2.INTER_CUBIC)
    return _outlined(cv2.GaussianBlur(large, (0, 0), ANTIALIAS), faintest, ideograph, worst_blur * max(scale))


def _without_grain(dark: Grey) -> Grey:
    """Coherence-enhancing diffusion: it smooths along a stroke, and not across it or where strokes meet."""
    x, y = cv2.Sobel(dark, -1, 1, 0), cv2.Sobel(dark, -1, 0, 1)
    xx, xy, yy = (cv2.GaussianBlur(product, (9, 9), 2) for product in (x * x, x * y, y * y))
    spread = cv2.magnitude(xx - yy, 2 * xy) + 1e-3
    rate = 0.4 * (spread / (xx + yy + 1)) ** 3
    cos, sin = (xx - yy) / spread, 2 * xy / spread  # of twice the angle across the stroke
    weights = rate * (1 - cos) / 2, rate * (1 + cos) / 2, -rate * sin / 4
    core = np.flatnonzero(dark > 0.5 * dark.max())
    for _ in range(GRAIN_STEPS):
        bends = (cv2.Sobel(dark, -1, *order, ksize=1) for order in ((2, 0), (0, 2), (1, 1)))
        change = sum(map(cv2.multiply, weights, bends))
        if np.abs(np.take(change, core)).sum() <= GRAIN * dark.take(core).sum():
            break
        dark = dark + change
    return dark


def _outlined(sharp: Grey, faintest: float, ideograph: bool, blur: float) -> Writing | None:
    if sharp.max() <= 0.6 * faintest:
        return None
    pen = _pen(sharp, faintest)
    peak = cv2.blur(cv2.dilate(sharp, np.ones((7, 7), np.uint8)), (3, 3))
    level = sharp / np.clip(peak, FAINTEST_TAIL * pen, pen)
    ink = np.clip(level * (255 * EDGE_GAIN) + (128 - 127.5 * EDGE_GAIN), 0, 255).astype(np.uint8)
    solid = (ink >= 128).astype(np.uint8)
    outlines = cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]
    width = 2 * cv2.countNonZero(solid) / max(sum(cv2.arcLength(line, True) for line in outlines), 4.0)
    kept = _without_dust(solid, cv2.GaussianBlur(sharp, (0, 0), 0.8) > 0.7 * pen, width, ideograph)
    if cv2.countNonZero(kept) < (MIN_HANZI_AREA if ideograph else 1):
        return None
    return Writing(ink * cv2.dilate(kept, np.ones((5, 5), np.uint8)) * (kept | (1 - solid)), width, blur)


def _deblurred(dark: Grey, blur: float, need: float, darkest: float) -> Grey:
    """Van Cittert's deconvolution, held between paper and ink, which reopens small counters and gaps."""
    sharp = dark
    for step in DEBLURRING:
        lost = dark - cv2.GaussianBlur(sharp, (0, 0), blur)
        sharp = np.clip(sharp + need * step * lost, 0, darkest)
    return sharp


def _pen(dark: Grey, faintest: float) -> float:
    """The darkness of a firm stroke's core."""
    inked = dark[dark > max(0.4 * dark.max(), 0.6 * faintest)]
    at = round(0.8 * (len(inked) - 1))
    return float(np.partition(inked, at)[at])  # `quantile` takes five times as long on so few


def _blur(dark: Grey, pen: float) -> tuple[float, float]:
    """One sigma of the strokes' edges, from their slope: over all, and in the direction of any shake."""
    edge = np.flatnonzero(np.abs(dark - pen / 2) < pen / 5)
    across, down = (cv2.Sobel(dark, -1, dx, dy, scale=1 / 8).take(edge) for dx, dy in ((1, 0), (0, 1)))
    if not across.size:
        return 0.5, 0.5
    slope, facing = np.hypot(across, down), np.rint(np.arctan2(down, across) / (np.pi / 4)).astype(int) & 3
    groups = [slope, *(slope[facing == way] for way in range(4))]
    steep = [np.sort(group)[3 * len(group) // 4] for group in groups if len(group) >= min(len(slope), 250)]
    blurs = [pen / math.sqrt(2 * math.pi) / max(float(value), 1e-3) for value in steep]
    return blurs[0], max(blurs)


def _without_dust(solid: Grey, core: NDArray[np.bool_], width: float, ideograph: bool) -> Grey:
    """`solid` without blobs that are short and pale (no `core`), or small and far from the rest."""
    count, labels, stats, _ = blobs(solid)
    dots = stats[:, cv2.CC_STAT_AREA] / min(width, 7.0) ** 2  # in touches of a fine pen
    firm = np.bincount(labels[core], minlength=count) > 0
    hairline = np.hypot(stats[:, cv2.CC_STAT_WIDTH], stats[:, cv2.CC_STAT_HEIGHT]) >= HAIRLINE
    kept = np.where(firm, dots > (0.45 if ideograph else 0.3), (dots > 4) | hairline) & (
        stats[:, cv2.CC_STAT_AREA] >= 10
    )
    kept[0] = False
    specks = kept & (dots < (1.5 if ideograph else 0.6))
    if specks.any() and (ideograph or (kept & ~specks).any()):
        near = cv2.dilate(
            (kept & ~specks).astype(np.uint8)[labels], np.ones((2 * DUST_GAP + 1,) * 2, np.uint8)
        )
        kept &= ~specks | (np.bincount(labels[near > 0], minlength=count) > 0)
    return solid if kept[1:].all() else kept.astype(np.uint8).take(labels)


def framed(ink: Grey, centre: tuple[float, float]) -> Grey:
    """(SIDE, SIDE), with `centre` (x, y) in its middle. Ink that would spill is moved, or else shrunk."""
    x, y, width, height = cv2.boundingRect(ink)
    piece = ink[y : y + height, x : x + width]
    room = SIDE - 2
    if max(width, height) > room:
        size = [max(1, round(side * room / max(width, height))) for side in (width, height)]
        piece = np.asarray(cv2.resize(piece, size, interpolation=cv2.INTER_AREA))
        height, width = piece.shape
    left = min(max(round(SIDE / 2 + x - centre[0]), 1), SIDE - 1 - width)
    top = min(max(round(SIDE / 2 + y - centre[1]), 1), SIDE - 1 - height)
    frame = np.zeros((SIDE, SIDE), np.uint8)
    frame[top : top + height, left : left + width] = piece
    return frame
