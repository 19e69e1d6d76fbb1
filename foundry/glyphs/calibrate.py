"""Makes characters that the user did write, without their own ink, to see what making does to a hand."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from foundry.glyphs.assemble import Assembler, Gains
from foundry.sample import Sample

TRIALS = 300  # written characters; more measure the gains more closely, at a millisecond or two each
LIMIT = 1.15  # no gain goes beyond this, either way


def measures(ink: NDArray[np.bool_]) -> tuple[float, float]:
    """The ink's area, and its root mean square distance from its centre."""
    points = np.argwhere(ink)
    return len(points), float(np.sqrt(points.var(0).sum()))


def calibrate(assembler: Assembler, samples: Sequence[Sample]) -> Gains:
    """The gains with which made glyphs are as large and as dark as written ones.

    A prediction is an average, so it comes out a little small; and stretched parts carry more or less ink.
    """
    table = assembler.skeletons.table
    rows = {sample: table.text.index(sample.char) for sample in samples}
    compound = sorted(samples, key=lambda sample: table.counts[rows[sample]])[len(samples) // 3 :]
    trials = compound[:: -(-len(compound) // TRIALS)]
    written = np.mean([measures(sample.ink >= 128) for sample in trials], 0)
    made = np.mean([measures(assembler.make(rows[sample], range(1))[0].glyph.ink) for sample in trials], 0)
    area, size = written / made
    # Strokes that overlap take a share of any change, so area follows size and pen a little less than fully.
    return Gains(*np.clip([size, (area / size) ** 1.1], 1 / LIMIT, LIMIT).tolist())
