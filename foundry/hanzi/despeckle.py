"""Clears a made glyph of the crumbs that cutting ink free leaves behind."""

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.core.polylines import Floats
from foundry.core.sample import SIDE

SPECK = 34  # pixels; a smaller dot looks like dirt, and is thickened
CRUMB, HELD = 130, 0.4  # a blob under this many pixels goes, unless it holds this share of some stroke
AROUND = np.array([(0, 0), (-2, 0), (2, 0), (0, -2), (0, 2)])  # where a stroke's point looks for its ink
THICKER = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))


def despeckle(ink: NDArray[np.uint8], skeleton: Floats) -> NDArray[np.uint8]:
    """`ink` itself, changed."""
    count, blobs = cv2.connectedComponents(ink, ltype=cv2.CV_16U)
    areas = cv2.calcHist([blobs], [0], None, [count], [0, count]).ravel()
    for blob in np.flatnonzero(areas < CRUMB):
        columns, rows = ((skeleton + 0.5).astype(int).clip(2, SIDE - 3)[:, :, None] + AROUND).T
        if (blobs[rows, columns] == blob).any(0).mean(0).max() < HELD:
            ink[blobs == blob] = 0
        elif areas[blob] < SPECK:
            ink[cv2.dilate((blobs == blob).view(np.uint8), THICKER) > 0] = 1
    return ink
