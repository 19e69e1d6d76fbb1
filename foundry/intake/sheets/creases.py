"""Finds the shade of folds and of a scanner's streaks: pale lines far longer than any character."""

import cv2
import numpy as np

from foundry.intake.ink import MIN_DARKNESS, Grey

LENGTH_MM = 40  # a shorter one also finds creases that fade in and out, but may take a pencil line for one
PALEST = MIN_DARKNESS // 3  # fainter shade does no harm
DARKEST = 140  # a line that is darker is ink: someone struck the row out
WANDER = np.ones((3, 1), np.uint8)  # a crease may move by a pixel across for each millimetre along


def crease_shade(dark: Grey, scale: float) -> Grey | None:
    """The darkness of the creases that run roughly along the rows, if there are any.

    This is a path opening: each pixel gets the darkness that holds all along the best path through it.
    """
    columns = _coarse(dark, round(scale))
    ahead = _runs(columns, 1)
    if ahead[-1].max() <= PALEST:
        return None
    shade = np.zeros_like(columns)
    for forward, backward in zip(ahead, _runs(columns, -1)[::-1], strict=True):
        np.maximum(shade, np.minimum(forward, backward), out=shade)
    shade[(shade > DARKEST) | (cv2.dilate(shade, np.ones((9, 1), np.uint8)) <= PALEST)] = 0
    return np.asarray(cv2.resize(shade, dark.shape[::-1]))


def _coarse(dark: Grey, step: int) -> Grey:
    """The mean of each `step` pixels along the rows. A transposed page is not copied, which would be slow."""
    if dark.flags.c_contiguous:
        return np.ascontiguousarray(cv2.blur(dark, (step, 1))[:, step // 2 :: step])
    return np.ascontiguousarray(cv2.blur(dark.T, (1, step))[step // 2 :: step].T)


def _runs(columns: Grey, way: int) -> list[Grey]:
    """For each length, the darkness that holds along the best path of that many steps from each pixel."""
    runs = [columns]
    for _ in range(LENGTH_MM):
        onward = np.roll(cv2.dilate(runs[-1], WANDER), -way, axis=1)
        onward[:, -1 if way > 0 else 0] = 0
        runs.append(np.minimum(columns, onward))
    return runs
