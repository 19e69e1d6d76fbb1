"""Takes specks and stray marks out of a sample."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np

from foundry.core.errors import InputError
from foundry.core.sample import SIDE, Sample


def erase(sample: Sample, spots: Sequence[Sequence[float]]) -> Sample:
    """Each spot is x, y and a radius, as shares of the picture's side, from its top left corner."""
    ink = sample.ink.copy()
    for x, y, radius in np.rint(np.multiply(spots, SIDE)).astype(int).tolist():
        cv2.circle(ink, (x, y), radius, (0,), cv2.FILLED)
    if np.array_equal(ink, sample.ink):
        raise InputError("nothing_erased", "There is no ink at those spots; rub over the speck itself.")
    if ink.max() < 128:
        raise InputError("all_erased", "That would erase all the ink; remove the sample instead.")
    return replace(sample, ink=ink)
