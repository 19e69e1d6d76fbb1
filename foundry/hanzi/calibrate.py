"""Makes characters that the user did write, without their own ink, to see what making does to a hand."""

from collections.abc import Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.core.cache import Cache
from foundry.core.parallel import in_batches
from foundry.core.polylines import Floats
from foundry.core.sample import Sample
from foundry.hanzi.assemble import Assembler
from foundry.hanzi.guide import traits
from foundry.hanzi.lay import lay
from foundry.hanzi.plan import SIMPLE
from foundry.hanzi.seams import spacing_of

TRIALS = 800  # written characters; more measure more closely, at a millisecond or two each
OUTLIER = 0.4  # the most that one trial says of a gain
STEADY = 10.0  # trials' worth of belief that a gain is the same for every character


def measures(ink: NDArray[np.bool_]) -> Floats:
    """The ink's spread across and down, and its boldness: a mean of line width and area over size."""
    moments = cv2.moments(ink.view(np.uint8), binaryImage=True)
    soft = cv2.GaussianBlur(
        ink.view(np.uint8) * np.uint8(255), (5, 5), 1
    )  # so that a ragged edge is no longer
    edge = cv2.magnitude(*(cv2.Sobel(soft, cv2.CV_32F, dx, 1 - dx) for dx in (0, 1))).sum() / (8 * 255)
    area = moments["m00"] + 1
    spreads = np.sqrt([moments["mu20"] / area + 1, moments["mu02"] / area + 1])
    return np.append(spreads, area / np.sqrt((edge + 1) * np.hypot(*spreads)))


def calibration(assembler: Assembler, samples: Sequence[Sample]) -> tuple[Floats, Floats]:
    """The hand's spacing, and the gains that make glyphs as large and as bold as its own.

    `samples` are those of the stock's donors. A prediction is an average, so it comes out a little small.
    """
    stock, text = assembler.stock, assembler.skeletons.table.text
    usual = np.flatnonzero(stock.table.counts >= min(SIMPLE + 1, np.median(stock.table.counts)))
    trials = usual[:: -(-len(usual) // TRIALS)].tolist()

    characters = [text.index(samples[at].char) for at in trials]
    plans = [(assembler.guide(character), assembler.plan(character, set())) for character in characters]
    layouts = [lay(plan, guide, stock, None) for guide, plan in plans]
    spacing = spacing_of(
        [
            (layout.gaps, guide.seams, layout.pieces)
            for layout, (guide, _) in zip(layouts, plans, strict=True)
        ],
        [stock.lift(tuple(range(*stock.table.starts[at : at + 2]))).gaps for at in trials],
    )
    spaced = replace(assembler, spacing=spacing)
    lacking = in_batches(
        lambda batch: [
            measures(samples[at].ink >= 128) / measures(spaced.attempt(*plan).ink > 0) - 1
            for at, plan in batch
        ],
        list(zip(trials, plans, strict=True)),
    )
    terms = np.array([traits(count) for count in stock.table.counts[trials]])
    # A mean of ratios, less one, stands for the log: a mean of logs would let bold samples count too little.
    system = terms.T @ terms + np.diag([1, STEADY])
    return spacing, np.linalg.solve(system, terms.T @ np.clip(lacking, -OUTLIER, OUTLIER))


def calibrated(assembler: Assembler, samples: Sequence[Sample], cache: Cache, learned: str) -> Assembler:
    """The calibration is kept for as long as the skeletons, which `learned` names."""
    saved = cache.load("calibration", learned)
    if saved is None:
        saved = dict(zip(("spacing", "gains"), calibration(assembler, samples), strict=True))
        cache.save("calibration", learned, (), saved)
    return replace(assembler, spacing=saved["spacing"], gains=saved["gains"])
