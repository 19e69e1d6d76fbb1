"""Finds the square markers in a picture, and sorts them into sheets."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.intake.sheets.geometry import MARKER_CODES, MARKER_SIDE, Points, marker_bits, marker_corners

# How far a marker may lie from where a sheet's other markers put it, as a share of its distance from
# them. More allows a steeper camera; at 0.7, sheets that lie side by side could be mixed up.
SLACK = 0.5
MAX_UNLIKE = 1.0  # how much two markers of one sheet may differ in size and direction
MAX_MARKERS = 120  # twelve sheets in one picture


@dataclass(frozen=True, eq=False)
class Marker:
    """`corners` is (4, 2), in pixels, in the order of `geometry.marker_corners`."""

    number: int
    mirrored: bool
    corners: Points


def find_markers(grey: NDArray[np.uint8], side: int, streak: int = 0) -> list[Marker]:
    """Searches a copy of at most about `side` pixels, without white lines narrower than `streak` of them."""
    factor = max(1.0, max(grey.shape) / side)
    factor = float(round(factor)) if factor > 1.7 else factor  # whole factors shrink much faster
    if min(grey.shape) < 32 * factor:
        return []
    small = cv2.resize(grey, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)
    if streak:
        small = cv2.morphologyEx(small, cv2.MORPH_OPEN, np.ones((streak, streak), np.uint8))
    quads, ids, _ = _detector(max(small.shape)).detectMarkers(small)
    markers = []
    for quad, found in zip(quads[:MAX_MARKERS], [] if ids is None else ids.ravel(), strict=False):
        mirrored, number = divmod(int(found), len(MARKER_CODES))
        corners = (quad.reshape(4, 2).astype(np.float64) + 0.5) * factor - 0.5
        markers.append(Marker(number, bool(mirrored), corners[[1, 0, 3, 2]] if mirrored else corners))
    return markers


def _detector(side: int) -> cv2.aruco.ArucoDetector:
    patterns = [marker_bits(number) for number in range(len(MARKER_CODES))]
    patterns += [np.ascontiguousarray(bits[:, ::-1]) for bits in patterns]
    table = np.concatenate([cv2.aruco.Dictionary.getByteListFromBits(bits) for bits in patterns])
    settings = cv2.aruco.DetectorParameters()
    settings.adaptiveThreshWinSizeMin = settings.adaptiveThreshWinSizeMax = max(15, side // 60) | 1
    settings.adaptiveThreshConstant = 10
    settings.minMarkerPerimeterRate = 52 / side
    settings.maxMarkerPerimeterRate = 0.6
    settings.polygonalApproxAccuracyRate = 0.05
    settings.perspectiveRemovePixelPerCell = 6
    settings.perspectiveRemoveIgnoredMarginPerCell = 0.25
    settings.maxErroneousBitsInBorderRate = 0.1
    settings.errorCorrectionRate = 1.0
    settings.minDistanceToBorder = 1
    settings.cornerRefinementMethod = cv2.aruco.CORNER_REFINE_CONTOUR
    return cv2.aruco.ArucoDetector(cv2.aruco.Dictionary(table, 4, 1), settings)


def group_by_sheet(markers: list[Marker]) -> list[list[Marker]]:
    """The groups of three or more markers that lie as a sheet's do, the fullest first."""
    left, sheets = list(markers), []
    while left:
        grown = []
        for seed in left:
            grown.append(_grow(seed, left))
            if len(grown[-1]) == len(MARKER_CODES):
                break
        best = max(grown, key=len)
        if len(best) < 3:
            break
        sheets.append(best)
        left = [marker for marker in left if marker not in best]
    return sheets


def corners_of(sheet: list[Marker]) -> tuple[Points, Points]:
    """The markers' corners on the sheet and in the picture, each (4 * markers, 2)."""
    on_sheet = np.concatenate([marker_corners(marker.number) for marker in sheet])
    return on_sheet, np.concatenate([marker.corners for marker in sheet])


def _grow(seed: Marker, markers: list[Marker]) -> list[Marker]:
    """Adds the best-placed marker again and again, the near ones first."""
    sheet = [seed]
    while True:
        numbers = {marker.number for marker in sheet}
        others = [
            other for other in markers if other.number not in numbers and other.mirrored == seed.mirrored
        ]
        if not others:
            return sheet
        (due, seen), (held, shown) = (
            [corners.reshape(-1, 4, 2) for corners in corners_of(group)] for group in (others, sheet)
        )
        # The markers' own edges give the axes: a strip's course would mislead on curled paper.
        back = np.linalg.pinv(_axes(shown).mean(axis=0))
        steps = due.mean(axis=1)[:, None] - held.mean(axis=1)
        nearest = np.linalg.norm(steps, axis=2).argmin(axis=1)
        step = steps[np.arange(len(others)), nearest]
        reach = np.linalg.norm(step, axis=1)
        miss = np.linalg.norm((seen.mean(axis=1) - shown.mean(axis=1)[nearest]) @ back - step, axis=1)
        alike = np.abs(_axes(seen) @ back - np.eye(2)).max(axis=(1, 2)) < MAX_UNLIKE
        fits = alike & (miss < SLACK * reach)
        if not fits.any():
            return sheet
        sheet.append(others[int(np.where(fits, miss + 0.3 * reach, np.inf).argmin())])


def _axes(quads: Points) -> Points:
    """(markers, 2, 2): the pixels that a millimetre to the right, and one down, amount to."""
    right = quads[:, 1] - quads[:, 0] + quads[:, 2] - quads[:, 3]
    down = quads[:, 3] - quads[:, 0] + quads[:, 2] - quads[:, 1]
    return np.stack([right, down], axis=1) / (2 * MARKER_SIDE)
