"""From a sheet's markers to what its code says and exactly where its cells lie."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.intake.problems import Refusal
from foundry.intake.sheets import diagnosis, geometry
from foundry.intake.sheets.code import PageCode
from foundry.intake.sheets.geometry import GRID, MARKER_SIDE, MARKERS_A_STRIP, Points
from foundry.intake.sheets.markers import Marker, corners_of, find_markers, group_by_sheet
from foundry.intake.sheets.strips import read_code
from foundry.intake.sheets.warp import Warp

# The pixels at which markers are sought, and the widest white streak to close: as usual, far away, out of
# focus, and from a clogged printer.
SEARCHES = ((2000, 0), (4000, 0), (900, 0), (2000, 5), (2000, 7))
MIN_SHEET_SIDE = 600  # pixels; a smaller picture cannot show a sheet's markers
MIN_RESOLUTION = 3.2  # pixels a millimetre; below it a fine pen's strokes run together
SCALE = 5.0  # pixels a millimetre at which the anchors are read
SEARCHES_MM = (3.0, 3.0, 2.5, 1.5)  # around each anchor, in turn; wider would reach the prompts
MAX_SURPRISE_MM = 1.5  # an anchor further than this from where its neighbours put it is a dot of ink
MIN_ANCHORS = 0.5  # the share that must be found


@dataclass(frozen=True)
class Sheet:
    """`blur` is one sigma of the printed edges, in millimetres."""

    code: PageCode
    warp: Warp
    blur: float


def find_sheets(grey: NDArray[np.uint8], thorough: bool = True) -> list[Sheet | Refusal]:
    """Each sheet that shows in a picture, by page number, or why it cannot be read.

    A `thorough` search goes on at other sizes until every sheet is read, and gives its best attempt.
    """
    if max(grey.shape) < MIN_SHEET_SIDE:
        return []
    best: list[Sheet | Refusal] = []
    most = -1
    for side, streak in dict.fromkeys((min(side, max(grey.shape)), streak) for side, streak in SEARCHES):
        sheets, failures = [], []
        for markers in group_by_sheet(find_markers(grey, side, streak)):
            try:
                sheets.append(_register(grey, markers))
            except Refusal as refusal:
                failures.append((len(markers), refusal))
        # Beside a whole sheet, one strip or less is the edge of another on the same table.
        refusals = [why for markers, why in failures if markers > MARKERS_A_STRIP or not sheets]
        if (sheets or refusals) and len(sheets) > most:
            sheets.sort(key=lambda sheet: sheet.code.page)
            best, most = [*sheets, *(refusals if sheets else refusals[:1])], len(sheets)
        if (sheets and not failures) or not (thorough or best):
            break
    return best


def _register(grey: NDArray[np.uint8], markers: list[Marker]) -> Sheet:
    on_sheet, in_picture = corners_of(markers)
    quads = in_picture.reshape(-1, 4, 2)
    resolution = np.median(np.linalg.norm(quads - np.roll(quads, 1, axis=1), axis=2)) / MARKER_SIDE
    if resolution < MIN_RESOLUTION:
        raise Refusal("too_small")
    blurs = [_blur(grey, marker) for marker in markers]
    cause = "too_blurred" if np.quantile(blurs, 0.8) > diagnosis.SOFT_EDGE_MM else "partial_sheet"
    if len({marker.number // MARKERS_A_STRIP for marker in markers}) < 2:
        raise Refusal(cause)
    try:
        warp = Warp.through(on_sheet, in_picture)
        code = read_code(grey, warp)
        if code is None:
            whole = cause == "partial_sheet" and len(markers) == 2 * MARKERS_A_STRIP
            raise Refusal("streaked" if whole else cause)
        warp = _follow_anchors(grey, warp, on_sheet, in_picture)
    except np.linalg.LinAlgError as error:
        raise Refusal(cause) from error
    if len(warp.knots) - len(on_sheet) < MIN_ANCHORS * len(geometry.anchors()):
        raise Refusal(cause, code.page)
    return Sheet(code, warp, float(np.median(blurs)))


def _blur(grey: NDArray[np.uint8], marker: Marker) -> float:
    """The width (one sigma, in mm) of the marker's edges."""
    scale, margin = diagnosis.SCALE, 2
    corners = geometry.marker_corners(marker.number)
    square = ((corners - corners[0] + margin) * scale).astype(np.float32)
    view = cv2.getPerspectiveTransform(marker.corners.astype(np.float32), square)
    side = round((MARKER_SIDE + 2 * margin) * scale)
    return diagnosis.edge_blur(
        cv2.warpPerspective(grey, view, (side, side), borderMode=cv2.BORDER_REPLICATE), 95
    )


def _follow_anchors(grey: NDArray[np.uint8], warp: Warp, on_sheet: Points, in_picture: Points) -> Warp:
    """Bends the warp through the anchor dots. Each round reaches further into a fold."""
    due = geometry.anchors()
    for reach in SEARCHES_MM:
        seen = _find_anchors(grey, warp, due, reach)
        found = np.flatnonzero(np.isfinite(seen[:, 0]))
        moved = np.abs(seen[found] - due[found]).max(initial=0)
        pixels = warp(np.nan_to_num(seen))
        while True:
            warp = Warp.through(np.vstack([due[found], on_sheet]), np.vstack([pixels[found], in_picture]))
            surprise = warp.surprise[: len(found)]
            if surprise.max(initial=0) <= MAX_SURPRISE_MM:
                break
            found = np.delete(found, surprise.argmax())
        if len(found) > 0.95 * len(due) and moved < reach / 2:
            break
    return warp


def _find_anchors(grey: NDArray[np.uint8], warp: Warp, due: Points, reach: float) -> Points:
    """Where on the sheet, by `warp`, each anchor shows: a dark dot in a clear ring. NaN where none does."""
    area = GRID.grown(6)
    flat = cv2.GaussianBlur(warp.flatten(grey, area, SCALE), (0, 0), 0.25 * SCALE)
    radius = np.hypot(*np.mgrid[-8:9, -8:9]) / SCALE
    ring = cv2.erode(flat, ((radius > 1.4) & (radius <= 1.6)).astype(np.uint8))
    half, dot = round(reach * SCALE), round(geometry.ANCHOR_DOT * SCALE)
    seen = np.full_like(due, np.nan)
    for index, (x, y) in enumerate(np.round((due - area[:2]) * SCALE).astype(int)):
        window = np.s_[y - half : y + half + 1, x - half : x + half + 1]
        contrast = 1 - (flat[window] + 1.0) / (ring[window] + 1.0)
        if contrast.max() < 0.25:
            continue
        y, x = np.add(np.unravel_index(contrast.argmax(), contrast.shape), (y - half, x - half))
        patch = flat[y - dot : y + dot + 1, x - dot : x + dot + 1].astype(float)
        moments = cv2.moments(((patch.min() + ring[y, x]) / 2 + 1 - patch).clip(0))
        middle = np.array([moments["m10"], moments["m01"]]) / moments["m00"] + (x - dot, y - dot)
        seen[index] = (middle + 0.5) / SCALE + area[:2]
    return seen
