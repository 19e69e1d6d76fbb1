"""Makes characters that the user did write, without their own ink, to see what making does to a hand."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.core.cache import Cache
from foundry.core.parallel import in_batches
from foundry.core.polylines import Floats
from foundry.core.sample import Sample
from foundry.hanzi.assemble import Assembler
from foundry.hanzi.gaps import spacing_of
from foundry.hanzi.library import PartLibrary
from foundry.hanzi.place import place
from foundry.hanzi.target import traits
from foundry.hanzi.tuning import SIMPLE
from foundry.skeletons.table import Rows

TRIALS = 800  # written characters; more measure more closely, at a millisecond or two each
OUTLIER = 0.4  # the most that one trial says of a gain
MOST_SCATTER = (0.1, 0.1, 0.04)  # of the logs of width, height and pen; more looks like another pen
STEADY = 10.0  # trials' worth of belief that a gain is the same for every character


def measures(ink: NDArray[np.bool_]) -> Floats:
    """Ink's spread across and down; its boldness, a mean of line width and area over size; its line width."""
    moments = cv2.moments(ink.view(np.uint8), binaryImage=True)
    soft = cv2.GaussianBlur(
        ink.view(np.uint8) * np.uint8(255), (5, 5), 1
    )  # so that a ragged edge is no longer
    edge = cv2.magnitude(*(cv2.Sobel(soft, cv2.CV_32F, dx, 1 - dx) for dx in (0, 1))).sum() / (8 * 255)
    area = moments["m00"] + 1
    spreads = np.sqrt([moments["mu20"] / area + 1, moments["mu02"] / area + 1])
    return np.append(spreads, [area / np.sqrt((edge + 1) * np.hypot(*spreads)), area / (edge + 1)])


def trials_of(library: PartLibrary) -> list[int]:
    """The donors to try: not the simple ones, which are made by rules of their own."""
    counts = library.table.counts
    usual = np.flatnonzero(counts >= min(SIMPLE + 1, np.median(counts)))
    return usual[:: -(-len(usual) // TRIALS)].tolist()


def gains_of(samples: Sequence[Sample], strokes: Rows, make: Callable[[int], NDArray[np.bool_]]) -> Floats:
    """The gains that make glyphs as large and as bold as the samples; `make` gives the glyph for one of them.

    A prediction is an average, so it comes out a little small, and more even than the hand.
    """
    pairs = in_batches(
        lambda batch: [(measures(samples[at].ink >= 128), measures(make(at))) for at in batch],
        range(len(samples)),
    )
    written, made = np.swapaxes(pairs, 0, 1)
    terms = np.array([traits(count) for count in strokes])
    # A mean of ratios, less one, stands for the log: a mean of logs would let bold samples count too little.
    system = terms.T @ terms + np.diag([1, STEADY])
    means = np.linalg.solve(system, terms.T @ np.clip(written / made - 1, -OUTLIER, OUTLIER))
    lacking = np.log(written).var(0) - (np.log(made) + terms @ means).var(0)
    return np.vstack([means[:, :3], np.sqrt(lacking[[0, 1, 3]].clip(0)).clip(max=MOST_SCATTER)])


def calibration(assembler: Assembler, samples: Sequence[Sample]) -> tuple[Floats, Floats]:
    """The hand's spacing and gains. `samples` are those of the library's donors."""
    library, index = assembler.library, assembler.table.index
    trials = trials_of(library)
    characters = [index[samples[at].char] for at in trials]
    plans = [(assembler.target(character), assembler.planner.plan(character)) for character in characters]
    layouts = [place(plan, target, library, assembler.tuning.placing) for target, plan in plans]
    spacing = spacing_of(
        [(each.gaps[0], target.seams, each.pieces) for each, (target, _) in zip(layouts, plans, strict=True)],
        [library.lift(tuple(range(*library.table.starts[at : at + 2]))).gaps for at in trials],
    )
    spaced = replace(assembler, spacing=spacing)
    return spacing, gains_of(
        [samples[at] for at in trials],
        library.table.counts[trials],
        lambda at: spaced.ink(*plans[at]).ink > 0,
    )


def calibrated(assembler: Assembler, samples: Sequence[Sample], cache: Cache, learned: str) -> Assembler:
    """The calibration is kept for as long as the skeletons, which `learned` names."""
    saved = cache.load("calibration", learned)
    if saved is None:
        saved = dict(zip(("spacing", "gains"), calibration(assembler, samples), strict=True))
        cache.save("calibration", learned, (), saved)
    return replace(assembler, spacing=saved["spacing"], gains=saved["gains"])
