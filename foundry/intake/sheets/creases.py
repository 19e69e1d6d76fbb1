"""Finds the shade of folds and of a scanner's streaks: pale lines far longer than any character."""

from collections.abc import Iterator
from itertools import takewhile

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
    ahead = list(takewhile(lambda run: run.max() > PALEST, _runs(columns, 1)))
    if len(ahead) <= LENGTH_MM:
        return None
    shade = np.zeros_like(columns)
    for forward, backward in zip(ahead, list(_runs(columns, -1))[::-1], strict=True):
        np.maximum(shade, np.minimum(forward, backward), out=shade)
    shade[(shade > DARKEST) | (cv2.dilate(shade, np.ones((9, 1), np.uint8)) <= PALEST)] = 0
    return np.asarray(cv2.resize(shade, dark.shape[::-1]))


def _coarse(dark: Grey, step: int) -> Grey:
    """The mean of each `step` pixels along the rows. NumPy is quick only at summing whole rows."""
    turned = cv2.transpose(dark) if dark.flags.c_contiguous else dark.T
    sums = turned[: len(turned) // step * step].reshape(-1, step, len(dark)).sum(1, np.uint16)
    return cv2.transpose(cv2.convertScaleAbs(sums, alpha=1 / step))


def _runs(columns: Grey, way: int) -> Iterator[Grey]:
    """For each length, the darkness that holds along the best path of that many steps from each pixel."""
    yield (run := columns)
    for _ in range(LENGTH_MM):
        onward = np.roll(cv2.dilate(run, WANDER), -way, axis=1)
        onward[:, -1 if way > 0 else 0] = 0
        yield (run := np.minimum(columns, onward))
