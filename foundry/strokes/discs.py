"""Ink as a union of discs. Discs can be moved about while the pen keeps its width."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree

from foundry.core.kernels import compiled
from foundry.core.polylines import Floats
from foundry.core.sample import SIDE
from foundry.strokes.match import axis_of

RIDGE = 0.9  # nearer 1 keeps more of the edge's corners and roughness, with more discs
EDGE = 0.16  # pixels by which a distance transform at twice the size overstates a radius
BURR = 1.4  # radius below which a disc off the centre line is only the grain of the pixels
THINNEST = 1.0  # radius of a line that is sure to come out unbroken


@dataclass(frozen=True)
class Discs:
    """In pixels, y down. axis: (A, 2), the ink's thinned centre line, sorted by y, with `radii`, (A,).

    discs: (K, 3) x, y and radius; each hangs from the axis point `anchors`, (K,).
    """

    axis: Floats
    radii: Floats
    discs: Floats
    anchors: NDArray[np.intp]


def discs_of(ink: NDArray[np.uint8]) -> Discs:
    """`ink` must reach 128 somewhere."""
    x, y, width, height = cv2.boundingRect((ink >= 128).view(np.uint8))
    crop = np.pad(ink, 2)[y : y + height + 4, x : x + width + 4]
    corner = np.array([x - 2, y - 2], np.float32)
    smooth = cv2.GaussianBlur(crop, (3, 3), 0.6)
    smooth = smooth if smooth.max() >= 140 else crop  # a mere speck must not vanish
    doubled = cv2.resize(crop, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC) >= 128
    depth = cv2.distanceTransform(doubled.view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    depth = np.sqrt(np.rint(depth * depth))  # OpenCV's roots differ in the last bit from run to run
    sides = cv2.dilate(depth, np.array([[0, 1, 0], [1, 0, 1], [0, 1, 0]], np.uint8))
    corners = cv2.dilate(depth, np.array([[1, 0, 1], [0, 0, 0], [1, 0, 1]], np.uint8))
    rows, columns = np.nonzero(doubled & (sides < depth + RIDGE) & (corners < depth + RIDGE * 2**0.5))
    discs: Floats = np.column_stack([columns / 2 - 0.25, rows / 2 - 0.25, depth[rows, columns] / 2 - EDGE])
    discs = spaced(discs.astype(np.float32))

    axis = axis_of(np.asarray(smooth, np.uint8))
    columns, rows = axis.astype(int).T
    radii = cv2.dilate(depth, np.ones((3, 3), np.uint8))[2 * rows, 2 * columns] / 2 - EDGE
    gaps, anchors = KDTree(axis).query(discs[:, :2])
    kept = (discs[:, 2] > BURR) | (gaps < 1.2)
    discs, anchors = discs[kept], anchors[kept]
    discs[:, :2] += corner
    return Discs(axis + corner, np.maximum(radii, THINNEST), discs, anchors)


def spaced(discs: Floats) -> Floats:
    """Only the largest disc in each cell of a grid, which is coarser where discs are larger."""
    discs = discs[np.argsort(-discs[:, 2], kind="stable")]
    cell = np.where(discs[:, 2] > 5, 2, 1)
    keys = ((discs[:, 0] + 1) // cell * 1024 + (discs[:, 1] + 1) // cell) * 2 + cell
    return discs[np.unique(keys, return_index=True)[1]]


@compiled
def ink_of(discs: Floats) -> NDArray[np.uint8]:
    """A (SIDE, SIDE) picture of (K, 3) discs, 1 for ink."""
    canvas = np.zeros((SIDE, SIDE), np.uint8)
    for k in range(len(discs)):
        x, y, radius = discs[k, 0], discs[k, 1], max(discs[k, 2], THINNEST)
        for row in range(max(int(np.ceil(y - radius)), 0), min(int(y + radius) + 1, SIDE)):
            half = np.sqrt(max(radius * radius - (row - y) ** 2, 0.0))
            canvas[row, max(int(np.ceil(x - half)), 0) : max(int(x + half) + 1, 0)] = 1
    return canvas
