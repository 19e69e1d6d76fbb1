"""Reads the modules of a sheet's two strips."""

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.intake.ink import Grey
from foundry.intake.sheets import geometry
from foundry.intake.sheets.code import PageCode, decode
from foundry.intake.sheets.geometry import MARKER_SIDE, MARKERS_A_STRIP, Rect
from foundry.intake.sheets.warp import Warp

SCALE = 10.0  # pixels a millimetre
BLOCKS = MARKERS_A_STRIP - 1  # of modules, in a strip
# Curl can carry the middle of a block a little off the line between its markers: by these, in mm.
SHIFTS = np.array([(x, y) for y in (0, -0.3, 0.3, -0.6, 0.6) for x in (0, -0.25, 0.25, -0.5, 0.5)])
ROW_SHIFTS = (0, -0.2, 0.2, -0.4, 0.4)  # mm, for a strip whose markers may have lost an edge to a streak
ROUNDS = 3  # in which a streaked row's modules are read again, knowing their neighbours


def read_code(grey: Grey, warp: Warp) -> PageCode | None:
    areas = [Rect(0, top, geometry.FRAME_WIDTH, top + MARKER_SIDE).grown(1) for top in geometry.STRIP_TOPS]
    centres = geometry.module_centres().reshape(2, -1, 8, 2)
    strips = [
        (warp.flatten(grey, area, SCALE).astype(np.float32), middles - area[:2])
        for area, middles in zip(areas, centres, strict=True)
    ]
    if code := decode(np.concatenate([_modules(*strip) for strip in strips])):
        return code
    tops, bottoms = (
        [_streaked_modules(strip, np.add(middles, (0, y))) for y in ROW_SHIFTS] for strip, middles in strips
    )
    tries = sorted(
        ((top, bottom) for top in tops for bottom in bottoms), key=lambda pair: pair[0][0] + pair[1][0]
    )
    return next(
        filter(None, (decode(np.concatenate([top[1], bottom[1]])) for top, bottom in tries[:6])), None
    )


def _at(strip: Grey, millimetres: NDArray[np.float64]) -> NDArray[np.float32]:
    places = (millimetres * SCALE).astype(int)
    return strip[places[..., 1], places[..., 0]]


def _modules(strip: Grey, middles: NDArray[np.float64]) -> NDArray[np.bool_]:
    """(128, 8), True for black."""
    # A module's middle, less some of what its neighbours blur into it.
    sharp = cv2.blur(strip, (5, 5)) - 0.45 * cv2.blur(strip, (19, 19))
    blocks = []
    for block in np.split(_at(sharp, middles + SHIFTS[:, None, None]), BLOCKS, axis=1):
        # The shift that hits the modules' middles gives the most contrast.
        best = block[block.std(axis=(1, 2)).argmax()]
        window = np.ones((5, 15), np.uint8)
        blocks.append(best < (cv2.erode(best, window) + cv2.dilate(best, window)) / 2)
    return np.concatenate(blocks)


def _streaked_modules(strip: Grey, middles: NDArray[np.float64]) -> tuple[float, NDArray[np.bool_]]:
    """How badly they fit, and the modules, where a clogged printer has left out most of a row's height.

    That row's black is only a pale grey, so each row gets its own threshold, once the share that blurs in
    from the rows above and below has been taken off.
    """
    paper = cv2.blur(cv2.dilate(strip, np.ones((101, 101), np.uint8)), (101, 101))
    levels = _at(cv2.blur(1 - strip / paper.clip(1), (5, 9)), middles)
    black = levels > levels.mean(axis=0)
    for _ in range(ROUNDS):
        misfit = 0.0
        for row, level in enumerate(levels.T):
            rows = np.pad(black, ((0, 0), (1, 1)))[:, row : row + 3]
            terms = np.column_stack([rows, np.ones(len(rows))])
            weights = np.linalg.lstsq(terms, level)[0]
            rest = level - terms @ weights
            black[:, row] = rest + weights[1] * rows[:, 1] > weights[1] / 2
            misfit += float(rest.std() / max(weights[1], 1e-3))
    return misfit, black
