"""Makes characters that the user did write, without their own ink, to see what making does to a hand."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.core.cache import Cache
from foundry.core.parallel import in_batches
from foundry.core.polylines import Floats
from foundry.core.sample import Sample
from foundry.hanzi.assemble import Assembler
from foundry.hanzi.library import PartLibrary
from foundry.hanzi.rendered import Rendered
from foundry.hanzi.target import traits_of
from foundry.hanzi.tuning import SIMPLE
from foundry.hanzi.way import Way

Calibrated = TypeVar("Calibrated", Assembler, Rendered)

TRIALS = 800  # written characters; more measure more closely, at a millisecond or two each
OUTLIER = 0.4  # the most that one trial says of a gain
MOST_SCATTER = (0.1, 0.1, 0.04)  # of the logs of width, height and pen; more looks like another pen
STEADY = (1.0, 10.0, 2.0, 2.0)  # trials' worth of belief that a gain does not depend on each trait


def measures(ink: NDArray[np.bool_]) -> Floats:
    """Ink's spread across and down; its boldness, which is its area over its size; and its line width."""
    x, y, width, height = cv2.boundingRect(ink.view(np.uint8))
    ink = np.ascontiguousarray(ink[max(y - 4, 0) : y + height + 4, max(x - 4, 0) : x + width + 4])
    moments = cv2.moments(ink.view(np.uint8), binaryImage=True)
    # Blurred, so that a ragged edge is no longer than a smooth one.
    soft = cv2.GaussianBlur(ink.view(np.uint8) * np.uint8(255), (5, 5), 1)
    edge = cv2.magnitude(*(cv2.Sobel(soft, cv2.CV_32F, dx, 1 - dx) for dx in (0, 1))).sum() / (8 * 255)
    area = moments["m00"] + 1
    spreads = np.sqrt([moments["mu20"] / area + 1, moments["mu02"] / area + 1])
    return np.append(spreads, [area / np.hypot(*spreads), area / (edge + 1)])


def trials_of(library: PartLibrary) -> list[int]:
    """The donors to try: not the simple ones, which are made by rules of their own."""
    counts = library.table.counts
    usual = np.flatnonzero(counts >= min(SIMPLE + 1, np.median(counts)))
    return usual[:: -(-len(usual) // TRIALS)].tolist()


def gains_of(way: Way, samples: Sequence[Sample], terms: Floats) -> Floats:
    """The gains that make glyphs as large and as bold as the samples, which have so many `strokes`.

    A prediction is an average, so it comes out a little small, and more even than the hand.
    """
    pairs = in_batches(
        lambda batch: [
            (measures(s.ink >= 128), measures(next(way.makings(s.char)).glyph.ink)) for s in batch
        ],
        samples,
    )
    written, made = np.swapaxes(pairs, 0, 1)
    # Differences stand for the logs, since it is the means that must agree, and not the geometric means.
    system = terms.T @ terms + np.diag(STEADY)
    means = np.linalg.solve(system, terms.T @ np.clip((written - made) / made.mean(0), -OUTLIER, OUTLIER))
    lacking = np.log(written).var(0) - (np.log(made) + terms @ means).var(0)
    return np.vstack([means[:, :3], np.sqrt(lacking[[0, 1, 3]].clip(0)).clip(max=MOST_SCATTER)])


def calibrated(
    way: Calibrated, library: PartLibrary, samples: Sequence[Sample], cache: Cache, learned: str
) -> Calibrated:
    """The way, with its gains. `samples` are those of the library's donors.

    The gains are kept for as long as the skeletons, which `learned` names.
    """
    saved = cache.load("calibration", learned)
    if saved is None:
        trials = trials_of(library)
        gains = gains_of(way, [samples[at] for at in trials], traits_of(library.table)[trials])
        gains[-1] *= min(library.liveliness, 1)  # a steady hand's sizes follow the character, not chance
        saved = {"gains": gains}
        cache.save("calibration", learned, (), saved)
    return replace(way, gains=saved["gains"])
