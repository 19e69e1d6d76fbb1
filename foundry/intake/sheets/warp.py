"""The map from a sheet's millimetres to a picture's pixels, for paper that need not lie flat."""

import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.intake.sheets.geometry import Points, Rect

STIFFNESS = 2e-4  # of the spline: more ignores noise in the points, less follows a sharp crease
NODE_MM = 4.0  # between the points at which `flatten` evaluates the map
BAND_NODES = 8
_UNIT = 100.0  # millimetres; keeps the spline's system well conditioned


@dataclass(frozen=True)
class Warp:
    """A thin-plate spline that bends the sheet, and then a camera's homography.

    Pixel coordinates are OpenCV's: a pixel's middle is a whole number.
    """

    homography: NDArray[np.float64]
    knots: Points
    weights: NDArray[np.float64]
    surprise: NDArray[np.float64]  # for each knot, how far (mm) it lies from where the others would put it

    @classmethod
    def through(cls, on_sheet: Points, in_picture: Points) -> Self:
        homography = cv2.findHomography(on_sheet, in_picture)[0]
        if homography is None:
            raise np.linalg.LinAlgError("the points do not span a sheet")
        bends = _project(np.linalg.inv(homography), in_picture) - on_sheet
        count = len(on_sheet)
        system = np.zeros((count + 3, count + 3))
        system[:count] = _basis(on_sheet, on_sheet)
        system[count:, :count] = system[:count, count:].T
        system[:count, :count] += STIFFNESS * np.eye(count)
        # OpenCV's own solver: NumPy's starts threads, which cost more than a system this small.
        solvable, inverse = cv2.invert(system)
        if not solvable:
            raise np.linalg.LinAlgError("the points do not span a sheet")
        weights = inverse[:, :count] @ bends
        surprise = np.hypot(*weights[:count].T) / np.abs(np.diag(inverse)[:count])
        return cls(homography.astype(np.float64), on_sheet, weights, surprise)

    def __call__(self, on_sheet: Points) -> Points:
        flat = on_sheet.reshape(-1, 2)
        bent = flat + np.einsum("pk,kd->pd", _basis(flat, self.knots), self.weights)
        return _project(self.homography, bent).reshape(on_sheet.shape)

    def flatten(
        self, grey: NDArray[np.uint8], area: Rect, scale: float, smooth: bool = False
    ) -> NDArray[np.uint8]:
        """`area` as if scanned at `scale` pixels a millimetre; beyond the picture, its edge goes on."""
        width, height = round((area.right - area.left) * scale), round((area.bottom - area.top) * scale)
        step = round(NODE_MM * scale)
        # One node more on each side, since `resize` does not extrapolate.
        x, y = ((np.arange(-1, size // step + 2) + 0.5) * step / scale for size in (width, height))
        nodes = self(np.stack(np.meshgrid(area.left + x, area.top + y), axis=-1)).clip(-3e4, 3e4)
        method = cv2.INTER_CUBIC if smooth else cv2.INTER_LINEAR
        flat = np.empty((height, width), np.uint8)
        # In bands, since the whole page's map would take eight times the memory of the page.
        for row in range(0, math.ceil(height / step), BAND_NODES):
            band = flat[row * step : (row + BAND_NODES) * step]
            map_x, map_y = (
                cv2.resize(axis, None, fx=step, fy=step)[step : step + len(band), step : step + width]
                for axis in cv2.split(nodes[row : row + BAND_NODES + 2].astype(np.float32))
            )
            band[:] = cv2.remap(grey, map_x, map_y, method, borderMode=cv2.BORDER_REPLICATE)
        return flat


def _project(homography: NDArray[np.floating], points: Points) -> Points:
    return np.asarray(cv2.perspectiveTransform(points[None].astype(np.float64), homography)[0], np.float64)


def _basis(points: Points, knots: Points) -> NDArray[np.float64]:
    """(points, knots + 3): the radial terms, then the affine ones."""
    squares = ((points[:, :1] - knots[:, 0]) ** 2 + (points[:, 1:] - knots[:, 1]) ** 2) / _UNIT**2
    return np.hstack([0.5 * squares * np.log(squares + 1e-12), np.ones((len(points), 1)), points / _UNIT])
