"""Clears a made glyph of the specks that cutting ink free leaves behind."""

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.core.kernels import compiled
from foundry.core.polylines import Floats
from foundry.core.sample import SIDE

SPECK, HELD = 130, 0.4  # a blob under this many pixels goes, unless it holds this share of some stroke
SMALLEST_DOT = 34  # pixels; a smaller one looks like dirt, and is thickened


def despeckle(ink: NDArray[np.uint8], skeleton: Floats) -> NDArray[np.uint8]:
    """`ink` itself, changed."""
    count, blobs = cv2.connectedComponents(ink, ltype=cv2.CV_16U)
    clear_specks(ink, np.asarray(blobs, np.uint16), count, skeleton)
    return ink


@compiled
def clear_specks(ink: NDArray[np.uint8], blobs: NDArray[np.uint16], count: int, skeleton: Floats) -> None:
    areas, seen, held = np.zeros(count, np.intp), np.zeros(count, np.intp), np.zeros(count, np.bool_)
    pixels, labels = np.empty(SIDE * SIDE, np.uint16), blobs.reshape(-1)
    eights, found = ink.reshape(-1).view(np.uint64), 0
    for eight in range(len(eights)):
        for at in range(8 * eight, 8 * eight + 8 if eights[eight] else 0):
            pixels[found], found = at, found + (labels[at] > 0)
            areas[labels[at]] += 1
    for blob in range(1, count):
        for stroke in range(len(skeleton) if areas[blob] < SPECK else 0):
            seen[blob] = 0
            for point in skeleton[stroke]:
                x, y = min(max(int(point[0] + 0.5), 2), SIDE - 3), min(max(int(point[1] + 0.5), 2), SIDE - 3)
                seen[blob] += blob in (
                    blobs[y, x],
                    blobs[y - 2, x],
                    blobs[y + 2, x],
                    blobs[y, x - 2],
                    blobs[y, x + 2],
                )
            held[blob] |= seen[blob] >= HELD * skeleton.shape[1]
    for at in pixels[:found]:
        blob, y, x = labels[at], at // SIDE, at % SIDE
        if areas[blob] < SPECK and not held[blob]:
            ink[y, x] = 0
        elif areas[blob] < SMALLEST_DOT:
            for row in range(max(y - 2, 0), min(y + 3, SIDE)):
                for column in range(max(x - 2, 0), min(x + 3, SIDE)):
                    ink[row, column] |= (row - y) ** 2 + (column - x) ** 2 <= 5
