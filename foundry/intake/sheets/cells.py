"""Shares a sheet's ink out among its cells, and makes a sample of each."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.core.sample import Doubt, Sample
from foundry.intake.ink import MIN_DARKNESS, Grey, framed, lift
from foundry.intake.problems import Refusal
from foundry.intake.sheets import geometry
from foundry.intake.sheets.printing import AREA, SCALE, Window, handwriting, window
from foundry.intake.sheets.register import Sheet

BLOB_LEVEL = 0.25  # of the page's usual pen: what is darker belongs to a blob
FAINTEST_PEN = 0.33  # of the page's usual pen: a cell with nothing darker is empty
OWN_SHARE = 0.85  # a blob with less in one cell, and some in two boxes, is characters that touch
MAX_BLURRED = 0.6  # share of the cells beyond which the whole page is to be taken again
STRAY_MM = 3.5  # a blob that comes no nearer to a box than this is no part of its character
REACH_MM = 5.0  # how far beyond its cell a character is followed


@dataclass(frozen=True)
class _Page:
    """A flattened sheet. `blur` is in pixels.

    `labels` number its blobs. Each row of `blobs` is one's number, top, left, bottom and right.
    """

    dark: Grey
    seen: Grey | None
    faintest: float
    blur: float
    labels: NDArray[np.integer]
    blobs: NDArray[np.integer]


def read_cells(grey: Grey, sheet: Sheet) -> tuple[list[Sample], str]:
    """The samples, and the characters whose cells are empty."""
    characters = sheet.code.characters
    dark = handwriting(grey, sheet)
    seen = _seen(grey, sheet, dark)
    peaks = np.array([cv2.blur(dark[window(geometry.box(i))], (3, 3)).max() for i in range(len(characters))])
    if not (peaks >= MIN_DARKNESS).any():
        return [], characters
    pen = float(np.quantile(peaks[peaks >= MIN_DARKNESS], 0.75))
    mask = cv2.threshold(
        cv2.blur(dark, (3, 3)), max(BLOB_LEVEL * pen, MIN_DARKNESS / 2), 1, cv2.THRESH_BINARY
    )[1]
    page = _Page(dark, seen, max(MIN_DARKNESS, FAINTEST_PEN * pen), sheet.blur * SCALE, *_blobs(mask))
    samples, empty = [], ""
    for index, char in enumerate(characters):
        sample = _sample(page, index, char)
        if sample:
            samples.append(sample)
        else:
            empty += char
    if len(samples) >= 5 and sum(sample.doubt == "blurred" for sample in samples) > MAX_BLURRED * len(
        samples
    ):
        raise Refusal("too_blurred", sheet.code.page)
    return samples, empty


def _blobs(mask: Grey) -> tuple[Grey, NDArray[np.integer]]:
    """See `_Page`. OpenCV's own statistics take four times as long as its labels and outlines together."""
    labels = cv2.connectedComponents(mask)[1]
    outlines, nesting = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    blobs = []
    for outline in (outline for at, outline in enumerate(outlines) if nesting[0, at, 3] < 0):
        x, y, width, height = cv2.boundingRect(outline)
        blobs.append((labels[outline[0, 0, 1], outline[0, 0, 0]], y, x, y + height, x + width))
    return labels, np.array(blobs, int).reshape(-1, 5)


def _seen(grey: Grey, sheet: Sheet, dark: Grey) -> Grey | None:
    """Clears what lies beyond the picture's edge. Returns a mask of what is well inside, unless all is."""
    corners = sheet.warp(geometry.anchors())
    margin = 0.02 * max(grey.shape)
    if (corners > margin).all() and (corners < np.array(grey.shape[::-1]) - margin).all():
        return None
    inside = sheet.warp.flatten(np.pad(np.full_like(grey[2:, 2:], 255), 1), AREA, SCALE)
    dark[inside < 255] = 0
    return np.asarray(cv2.erode(inside, np.ones((9, 9), np.uint8)))


def _sample(page: _Page, index: int, char: str) -> Sample | None:
    rows, columns = window(geometry.cell(index).grown(REACH_MM))
    own = _own_ink(page, index)
    x, y, width, height = cv2.boundingRect(own)
    if not width:
        return None
    pad = 8
    top, left = max(0, y - pad), max(0, x - pad)
    crop = np.s_[top : y + height + pad, left : x + width + pad]
    halo = cv2.dilate(own[crop], np.ones((9, 9), np.uint8)) * (page.labels[rows, columns][crop] == 0)
    dark = page.dark[rows, columns][crop] * (own[crop] | halo)
    writing = lift(dark, page.faintest, geometry.is_ideograph(char), page.blur)
    if writing is None:
        return None
    doubt: Doubt | None = "blurred" if writing.blurred else None
    box = geometry.box(index)
    if page.seen is not None:
        at_edge = (writing.ink >= 128) & (page.seen[rows, columns][crop] < 255)
        if at_edge.any() or page.seen[window(box.grown(-1.5))].min() < 255:
            doubt = "cut_off"
    centre_x = ((box.left + box.right) / 2 - AREA.left) * SCALE - columns.start - left
    centre_y = ((box.top + box.bottom) / 2 - AREA.top) * SCALE - rows.start - top
    return Sample(char, framed(writing.ink, (centre_x, centre_y)), "sheet", doubt)


def _own_ink(page: _Page, index: int) -> Grey:
    """A mask, over the cell and REACH_MM around it, of the blobs that lie mostly in the cell."""
    cell, box = geometry.cell(index), geometry.box(index)
    around, inside, near = window(cell.grown(REACH_MM)), window(cell), window(box.grown(STRAY_MM))
    own = np.zeros(page.labels[around].shape, np.uint8)
    _, tops, lefts, bottoms, rights = page.blobs.T
    nearby = (
        (tops < near[0].stop) & (bottoms > near[0].start) & (lefts < near[1].stop) & (rights > near[1].start)
    )
    for number, top, left, bottom, right in page.blobs[nearby].tolist():
        extent = np.s_[top:bottom, left:right]
        blob = page.labels[extent] == number
        share = np.count_nonzero(blob[_within(inside, extent)]) / np.count_nonzero(blob)
        spill = max(
            inside[1].start - left, right - inside[1].stop, inside[0].start - top, bottom - inside[0].stop
        )
        shared = (
            share < OWN_SHARE
            and spill > 4 * SCALE
            and np.count_nonzero(blob[_within(window(box), extent)]) > SCALE**2
        )
        if (shared or share > 0.5) and blob[_within(near, extent)].any():
            bounds = inside if shared else around
            own[_within(bounds, around)][_within(extent, bounds)] |= blob[_within(bounds, extent)]
    return own


def _within(part: Window, whole: Window) -> Window:
    """Where, in a picture of `whole`, it overlaps `part`."""
    rows, columns = (
        slice(max(inner.start - outer.start, 0), max(inner.stop - outer.start, 0))
        for inner, outer in zip(part, whole, strict=True)
    )
    return rows, columns
