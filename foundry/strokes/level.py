"""Brings a hand's samples to the size and place of glyphs."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.core.characters import is_hanzi
from foundry.core.glyph import EXTENT
from foundry.core.kernels import compiled
from foundry.core.parallel import in_batches
from foundry.core.sample import BOX, SIDE, Sample
from foundry.reference import Reference

LARGEST = SIDE - 20  # a character longer than this is shrunk, to leave room for a bolder pen
USUAL_FILL = 0.76  # of the box, assumed for a source that has signs but no hanzi to measure
# A glyph is centred between its box and its weight: the box alone lets one long tail push it aside, and
# the weight alone lets that tail run into the next character.
MASS_SHARE = 0.4
SCALE_STEP = 1.02  # scales are rounded to this, so that replacing one sample leaves the others as they were


def box_of(ink: NDArray[np.uint8]) -> NDArray[np.float64]:
    """(2, 2): the low and the high corner, as x and y, of the ink's pixels."""
    x, y, width, height = cv2.boundingRect((ink >= 128).view(np.uint8))
    return np.array([[x, y], [x + width, y + height]]) - 0.5


@compiled
def settled(
    low: NDArray[np.floating], high: NDArray[np.floating], mass: NDArray[np.floating], scale: float
) -> tuple[float, NDArray[np.floating]]:
    """The scale, at most `scale`, and then the shift that put ink in the middle of a glyph's picture."""
    scale, shift = min(scale, LARGEST / max(high[0] - low[0], high[1] - low[1], 1.0)), np.empty(2)
    for side in range(2):
        middle, slack = (low[side] + high[side]) / 2, (LARGEST - scale * (high[side] - low[side])) / 2
        towards_mass = min(max(MASS_SHARE * scale * (middle - mass[side]), -slack), slack)
        shift[side] = (SIDE - 1) / 2 - scale * middle + towards_mass
    return scale, shift


def source_scale(samples: Sequence[Sample], reference: Reference) -> float:
    """What makes a typical hanzi of these samples EXTENT pixels long."""
    hanzi = [sample for sample in samples if reference.has_strokes(sample.char)]
    usual = [
        sample for sample in hanzi if reference.stroke_count(sample.char) >= 6
    ] or hanzi  # simple ones run small
    extent = np.median([np.ptp(box_of(s.ink), axis=0).max() for s in usual]) if usual else USUAL_FILL * BOX
    return float(SCALE_STEP ** round(np.log(EXTENT / extent) / np.log(SCALE_STEP)))


def placed(sample: Sample, scale: float) -> Sample:
    low, high = box_of(sample.ink)
    x, y, width, height = cv2.boundingRect(sample.ink)
    moments = cv2.moments(sample.ink[y : y + height, x : x + width])
    mass = np.array([x + moments["m10"] / moments["m00"], y + moments["m01"] / moments["m00"]])
    scale, shift = settled(low, high, mass, scale)
    if not is_hanzi(sample.char):  # a sign's height in its box is a hint to the font builder
        hint = (SIDE - 1) / 2 * (1 - scale)
        shift = np.clip(hint, 4 - scale * low, SIDE - 5 - scale * high)
    # Only where there is ink, and the two pixels around it that the interpolation reaches.
    corners = np.array([[x - 2, y - 2], [x + width + 2, y + height + 2]]) * scale + shift
    (left, top), (right, bottom) = np.ceil(corners).clip(0, SIDE).astype(int).tolist()
    move = np.array([[scale, 0, shift[0] - left], [0, scale, shift[1] - top]])
    ink = np.zeros((SIDE, SIDE), np.uint8)
    ink[top:bottom, left:right] = cv2.warpAffine(
        sample.ink, move, (right - left, bottom - top), flags=cv2.INTER_CUBIC
    )
    return replace(sample, ink=ink)


def levelled(samples: Sequence[Sample], reference: Reference) -> dict[Sample, Sample]:
    """The samples that have ink, levelled and in order, each with the sample that it was made from.

    Each keeps its size among those from the same kind of source.
    """
    inked = [sample for sample in samples if sample.ink.max() >= 128]
    scales = {
        source: source_scale([s for s in inked if s.source == source], reference)
        for source in {s.source for s in inked}
    }
    moved = in_batches(lambda batch: [placed(sample, scales[sample.source]) for sample in batch], inked)
    return {new: old for new, old in zip(moved, inked, strict=True) if new.ink.max() >= 128}


def level(samples: Sequence[Sample], reference: Reference) -> list[Sample]:
    return list(levelled(samples, reference))
