"""How a hand varies as it writes: from one character to the next, along a line, and down a page."""

from typing import NamedTuple

import numpy as np

from foundry.writing.outlines import Floats

LINE_REACH, PAGE_REACH = 6.0, 120.0  # characters over which each kind of drift loses 63% of its memory


class Spread(NamedTuple):
    """Standard deviations: from each character to the next, along a line, and down a page."""

    each: float
    line: float
    page: float


class Variation(NamedTuple):
    """At a neatness of 0.5. Lengths are in hanzi sizes and angles in radians; more of any looks more hurried.

    They add to what the font's glyphs vary by. `lab/drift.py` measures the same terms on real writing.
    """

    size: Spread = Spread(0.04, 0.035, 0.03)  # of its logarithm
    aspect: Spread = Spread(0.035, 0.02, 0.02)  # of the logarithm of width over height
    slant: Spread = Spread(0.025, 0.025, 0.025)  # of upright strokes
    tilt: Spread = Spread(0.022, 0.018, 0.018)  # of level strokes
    across: Spread = Spread(0.018, 0.04, 0.015)  # of the place across the line
    gap: Spread = Spread(0.028, 0.03, 0.02)
    pressure: Spread = Spread(0.55, 0.65, 0.5)  # in units that `ink.py` turns into width and darkness


class Drift(NamedTuple):
    """One value for each token."""

    size: Floats
    aspect: Floats
    slant: Floats
    tilt: Floats
    across: Floats
    gap: Floats
    pressure: Floats


def looseness(neatness: float) -> float:
    """What every spread is multiplied by: 1.7 when hurried, 1 by default and 0.3 when careful."""
    return 1.7 - 1.4 * neatness


def wander(count: int, reach: float, *seed: int) -> Floats:
    """A first-order autoregression with unit variance. A longer one starts with the same values."""
    kernel = np.exp(-np.arange(int(5 * reach) + 1) / reach)
    noise = np.random.default_rng(seed).standard_normal(count + len(kernel) - 1)
    # A hand has no outliers: one character at four deviations would look like a fault.
    return np.clip(np.convolve(noise, kernel / np.linalg.norm(kernel), "valid"), -2.3, 2.3)


def drift(count: int, neatness: float, seed: int, variation: Variation) -> Drift:
    def series(place: int, name: str) -> Floats:
        terms = zip(getattr(variation, name), (0.01, LINE_REACH, PAGE_REACH), strict=True)
        walks = [
            spread * wander(count, reach, seed, place, term) for term, (spread, reach) in enumerate(terms)
        ]
        return np.sum(walks, axis=0) * (1.0 if name == "pressure" else looseness(neatness))

    return Drift(*(series(place, name) for place, name in enumerate(Drift._fields)))
