"""A registered sheet's darkness, without its lighting and without what the template printed."""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.core.sample import BOX
from foundry.intake.ink import Grey, close, darkness
from foundry.intake.sheets import geometry
from foundry.intake.sheets.creases import crease_shade
from foundry.intake.sheets.geometry import GRID, Rect
from foundry.intake.sheets.register import Sheet

SCALE = BOX / geometry.BOX_SIDE  # pixels a millimetre, as in a sample
AREA = Rect(GRID.left - 2.5, GRID.top - 0.3, GRID.right + 2.5, GRID.bottom + 0.3)
COARSE = 4  # times fewer pixels for the lighting
WIDEST_STROKE_MM = 4.5  # a dark band narrower than this is ink, and a wider one a shadow...
WIDEST_BLOT_MM = 17.0  # ...unless it is narrower than this and darker than DEEPEST_SHADOW
DEEPEST_SHADOW = 0.35
GUIDE_BAND = 7  # pixels on each side of a box's outline in which its dots may show
GUIDE_RUN = 11  # pixels; in that band, only what runs on for this long is ink
PRINT_MARGIN_MM = 0.4  # around a label or an anchor, for blur and misplacement
# Raised contrast fattens print and pen alike, and toner fattens the print alone: the contrast's share.
CONTRAST_SHARE = 0.75

Window = tuple[slice, slice]  # rows and columns


@cache
def window(area: Rect) -> Window:
    """The rows and columns of `area` in the flattened sheet."""
    left, top, right, bottom = (
        max(0, round((at - start) * SCALE)) for at, start in zip(area, AREA[:2] * 2, strict=True)
    )
    return slice(top, bottom), slice(left, right)


def handwriting(grey: Grey, sheet: Sheet) -> Grey:
    """The darkness of AREA, at SCALE."""
    flat = sheet.warp.flatten(grey, AREA, SCALE, smooth=True)
    dark = darkness(flat, _paper(flat))
    _erase_creases(dark)
    dots = [
        window(Rect(x, y, x, y).grown(geometry.ANCHOR_DOT / 2 + PRINT_MARGIN_MM))
        for x, y in geometry.anchors()
    ]
    fattening = _fattening(dark, dots) if _is_clipped(flat, dark) else 0.0
    for dot in dots:
        dark[dot] = 0
    for index, char in enumerate(sheet.code.characters):
        dark[window(geometry.label(index, char).grown(PRINT_MARGIN_MM))] = 0
    _erase_guides(dark, len(sheet.code.characters))
    if fattening > 0:
        share = min(1.0, CONTRAST_SHARE * fattening)
        soft = cv2.GaussianBlur(dark, (0, 0), 1.0)
        thin = cv2.erode(soft, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
        dark = np.asarray(cv2.addWeighted(soft, 1 - share, thin, share, 0))
    return dark


def _paper(flat: Grey) -> Grey:
    """How bright the bare paper would be at each pixel."""
    height, width = flat.shape
    padded = cv2.copyMakeBorder(flat, 0, -height % COARSE, 0, -width % COARSE, cv2.BORDER_REPLICATE)
    small = np.asarray(cv2.resize(padded, None, fx=1 / COARSE, fy=1 / COARSE, interpolation=cv2.INTER_AREA))
    stroke, blot = (round(mm * SCALE / COARSE) for mm in (WIDEST_STROKE_MM, WIDEST_BLOT_MM))
    # Padded, or a shadow that only just reaches in would look as narrow as a stroke.
    near, far = (close(np.pad(small, side, "edge"), side)[side:-side, side:-side] for side in (stroke, blot))
    blots = cv2.dilate((near < DEEPEST_SHADOW * far).astype(np.uint8), np.ones((7, 7), np.uint8))
    paper = np.where(blots, far, near)
    # A closing rides on the brightest grains of noise; bring it down to the paper's middle tone.
    grain = np.median((paper[::3, ::3] - small[::3, ::3]) / paper[::3, ::3].clip(1))
    paper = cv2.convertScaleAbs(paper, alpha=1 - float(grain))
    return np.asarray(cv2.resize(paper, None, fx=COARSE, fy=COARSE))[:height, :width]


def _is_clipped(flat: Grey, dark: Grey) -> bool:
    """Whether the paper is pure white and the pen black, as in a two-tone scan or from a scanner app."""
    peaks = [dark[window(geometry.box(index).grown(-1))].max() for index in range(geometry.CELLS)]
    pens = [peak for peak in peaks if peak > 127]
    return bool(np.mean(flat[::5, ::5] >= 250) > 0.5 and pens and np.median(pens) >= 245)


def _fattening(dark: Grey, dots: list[Window]) -> float:
    """How far, in pixels, the anchors' edges lie outside those in the template."""
    area = np.median([dark[dot].sum() / 255 for dot in dots])
    return float(np.sqrt(area / np.pi) - geometry.ANCHOR_DOT / 2 * SCALE)


def _erase_creases(dark: Grey) -> None:
    for view in (dark, dark.T):
        if (shade := crease_shade(view, SCALE)) is not None:
            rows = np.flatnonzero(shade.max(axis=1))
            view[rows] = _without(view[rows], shade[rows].astype(np.float32))


def _erase_guides(dark: Grey, boxes: int) -> None:
    """A box is made of dots, and a pen makes lines: along the outline, keep only what a line fits in."""
    context = GUIDE_BAND + GUIDE_RUN // 2 + 2
    strips: list[NDArray[np.uint8]] = []
    for index in range(boxes):
        rows, columns = window(geometry.box(index))
        for view, across, along in ((dark, rows.start, columns.start), (dark.T, columns.start, rows.start)):
            for line in (across, across + BOX):
                strips.append(view[line - context : line + context, along - context : along + BOX + context])
    if not strips:
        return
    # Every box has the same dots, so their median shows them as this printer and this camera did.
    dots = np.median(strips[:: (len(strips) // 50) | 1], axis=0).clip(0, 150).astype(np.float32)
    stack = _without(np.stack(strips, axis=1), dots[:, None]).reshape(len(dots), -1)
    lines = np.zeros_like(stack)
    for angle in np.arange(8) * np.pi / 8:
        run = np.zeros((GUIDE_RUN, GUIDE_RUN), np.uint8)
        x, y = np.round(
            np.outer([np.cos(angle), np.sin(angle)], np.arange(GUIDE_RUN) - GUIDE_RUN // 2)
        ).astype(int)
        run[y + GUIDE_RUN // 2, x + GUIDE_RUN // 2] = 1
        np.maximum(lines, cv2.morphologyEx(stack, cv2.MORPH_OPEN, run), out=lines)
    edge = context - GUIDE_BAND
    band = np.s_[edge:-edge, edge:-edge]
    for strip, clean in zip(strips, np.split(lines, len(strips), axis=1), strict=True):
        strip[band] = np.minimum(strip[band], clean[band])


def _without(dark: Grey, shade: NDArray[np.float32]) -> Grey:
    """What `dark` would be had `shade` not taken its share of the light."""
    return ((dark - shade) * (255 / (255 - shade))).clip(0).astype(np.uint8)
