"""Ink as a union of discs. Discs can be moved about while the pen keeps its width."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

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
    depth = depth_of(doubled)
    axis = axis_of(np.asarray(smooth, np.uint8))
    radii, discs, anchors = hung(ridge_of(depth), axis, depth)
    discs[:, :2] += corner
    return Discs(axis + corner, radii, discs, anchors)


@compiled
def depth_of(ink: NDArray[np.bool_]) -> Floats:
    """The distance to paper, in ink with a margin. OpenCV's spends most of its time on the paper."""
    height, width = ink.shape
    upright, depth = np.zeros(ink.shape, np.float32), np.zeros(ink.shape, np.float32)
    for row in range(1, height - 1):
        for k in range(width):
            upright[row, k] = (upright[row - 1, k] + np.float32(1)) * ink[row, k]
    for row in range(height - 2, 0, -1):
        for k in range(width):
            upright[row, k] = min(upright[row, k], upright[row + 1, k] + np.float32(1))
        here = upright[row]
        for k in range(1, width - 1):
            if here[k] > 0:
                least, step = here[k] ** 2, 1
                while step * step < least and step <= min(k, width - 1 - k):
                    least = min(least, np.float32(step * step) + min(here[k - step], here[k + step]) ** 2)
                    step += 1
                depth[row, k] = np.sqrt(least)
    return depth


@compiled
def ridge_of(depth: Floats) -> Floats:
    """The (K, 3) discs that no neighbour holds, from the depth of ink at twice its size, with a margin.

    Only the largest in each cell of a grid is kept; the grid is coarser where discs are larger.
    """
    height, width = depth.shape
    slots, found = np.zeros((2, height // 2 + 2, width // 2 + 2), np.int32), 0
    discs = np.empty((depth.size // 2, 3), np.float32)
    for row in range(1, height - 1):
        above, here, below = depth[row - 1], depth[row], depth[row + 1]
        for k in range(1, width - 1):
            if here[k] == 0 or max(above[k], below[k], here[k - 1], here[k + 1]) >= here[k] + RIDGE:
                continue
            if max(above[k - 1], above[k + 1], below[k - 1], below[k + 1]) >= here[k] + RIDGE * 2**0.5:
                continue
            radius = np.float32(here[k] / 2 - EDGE)
            coarse = int(radius > 5)
            cell = coarse, (row + 1) >> (1 + coarse), (k + 1) >> (1 + coarse)
            if slots[cell] == 0:
                slots[cell] = found = found + 1
            elif radius <= discs[slots[cell] - 1, 2]:
                continue
            at = slots[cell] - 1
            discs[at, 0], discs[at, 1], discs[at, 2] = k / 2 - 0.25, row / 2 - 0.25, radius
    return discs[:found]


@compiled
def hung(discs: Floats, axis: Floats, depth: Floats) -> tuple[Floats, Floats, NDArray[np.intp]]:
    """The radii along the axis; the discs that are more than grain; and the axis point nearest to each."""
    radii = np.full(len(axis), THINNEST, np.float32)
    for at in range(len(axis)):
        for near in range(9):
            row, column = 2 * int(axis[at, 1]) + near // 3 - 1, 2 * int(axis[at, 0]) + near % 3 - 1
            radii[at] = max(radii[at], depth[row, column] / 2 - EDGE)
    kept, anchors, found, level = np.empty_like(discs), np.zeros(len(discs), np.intp), 0, 0
    for k in range(len(discs)):
        x, y, least = discs[k, 0], discs[k, 1], np.float32(1e9)
        while level < len(axis) - 1 and axis[level, 1] < y:
            level += 1
        for step in range(-1, 2, 2):
            at = level + min(step, 0)
            while 0 <= at < len(axis) and ((axis[at, 1] - y) ** 2 < least or step * (axis[at, 1] - y) < 0):
                square = (axis[at, 0] - x) ** 2 + (axis[at, 1] - y) ** 2
                anchors[found] = at if square < least else anchors[found]
                least = min(square, least)
                at += step
        kept[found, 0], kept[found, 1], kept[found, 2] = x, y, discs[k, 2]
        found += int(discs[k, 2] > BURR or least < 1.2**2)
    return radii, kept[:found], anchors[:found]


def ink_of(discs: Floats) -> NDArray[np.uint8]:
    """A (SIDE, SIDE) picture of (K, 3) discs, 1 for ink."""
    return np.unpackbits(bits_of(discs).view(np.uint8), bitorder="little").reshape(SIDE, SIDE)


@compiled
def bits_of(discs: Floats) -> NDArray[np.uint64]:
    """The same, 64 pixels to a word, so that a disc's row is one step."""
    words, ones = np.zeros((SIDE, SIDE // 64), np.uint64), ~np.uint64(0)
    for k in range(len(discs)):
        x, y, radius = discs[k, 0], discs[k, 1], max(discs[k, 2], np.float32(THINNEST))
        top, bottom = max(int(np.ceil(y - radius)), 0), min(int(y + radius) + 1, SIDE)
        for word in range(max(int(x - radius), 0) >> 6, min((int(x + radius) >> 6) + 1, SIDE // 64)):
            middle = x - np.float32(64 * word)
            for row in range(top, bottom):
                half = np.sqrt(max(radius * radius - (np.float32(row) - y) ** 2, np.float32(0)))
                first, last = int(np.ceil(middle - half)), int(np.floor(middle + half))
                span = ones << np.uint64(min(max(first, 0), 63)) & ones >> np.uint64(
                    63 - min(max(last, 0), 63)
                )
                words[np.uint64(row), np.uint64(word)] |= span * np.uint64((first < 64) & (last >= 0))
    return words
