"""A draft laid over a printed form, and whether the two are the same character."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from lab.recipes.composing.drafts import Draft
from lab.recipes.composing.fitting import bend, gaps, lengthen
from lab.recipes.composing.printed import PIXELS, Ink


def _stiffness(move: float, stretch: float, shear: float, curve: float) -> NDArray:
    return np.array(
        [[move, stretch, shear, curve, curve, 3 * curve], [move, shear, stretch, curve, 3 * curve, curve]]
    )


# For each stage: the spacing of points in ems, the reach of each round of matching, and the warp's stiffness.
ROUGH = 0.045, np.array([0.06, 0.045, 0.035, 0.03, 0.025, 0.02, 0.02]), _stiffness(0.001, 0.01, 0.6, 0.3)
CLOSE = 0.025, np.array([0.025, 0.02, 0.02, 0.015, 0.015, 0.012]), _stiffness(0.001, 0.005, 0.1, 0.05)
EACH = 0.018, np.array([0.022, 0.018, 0.015, 0.012, 0.012]), _stiffness(0.1, 0.04, 0.1, 0.1)
NEAR = 0.018  # Lines this near, in ems, are the same line.
FAR = 0.032  # Ink this far from every stroke is unexplained.
INKED = 0.7  # Ink points are about this many for each point that is sampled on a stroke.
SHORTEST = 0.035  # A stroke that has shrunk below this only makes up the count.
PATCH = 0.035  # The radius within which unexplained ink adds up.


@dataclass(frozen=True)
class Fit:
    """The draft with its pieces bent into place, and its strokes as they lie when each may move alone.

    For each stroke, `astray` is how far it then lies from the ink, `moved` how far it went, and `inked` the
    share of its length that has ink of its own. `bare` is each ink point's distance from its `nearest`
    stroke, and `unexplained` the largest sum of those distances in one patch.
    """

    draft: Draft
    loose: NDArray
    ink: Ink
    astray: NDArray
    moved: NDArray
    inked: NDArray
    bare: NDArray
    nearest: NDArray
    unexplained: float
    cost: float


def thinned(ink: Ink, step: int) -> Ink:
    """One point in each square of `step` pixels."""
    cells = (ink[:2] * (PIXELS / step)).astype(np.int32)
    return np.ascontiguousarray(ink[:, np.unique(cells[0] * 1024 + cells[1], return_index=True)[1]])


def rough(draft: Draft, sparse: Ink) -> tuple[float, Draft]:
    """A quick fit, and its cost, by which to choose among drafts."""
    strokes = bend(draft.strokes, draft.pieces, sparse, *ROUGH)
    _, ours, _, theirs = gaps(strokes, sparse, ROUGH[0] / 2)
    return float(ours @ ours / len(ours) + theirs @ theirs / len(theirs)), replace(draft, strokes=strokes)


def settle(draft: Draft, ink: Ink) -> Fit:
    strokes = bend(draft.strokes, draft.pieces, ink, *CLOSE)
    loose = bend(strokes, np.arange(len(draft)), ink, *EACH)
    loose = lengthen(loose, ink, gaps(loose, ink, EACH[0])[2])
    owner, ours, nearest, bare = gaps(loose, ink, 0.01)
    starts = np.searchsorted(owner, np.arange(len(draft)))
    points = np.diff([*starts, len(owner)])
    off = np.maximum(ours - NEAR, 0)
    astray = np.add.reduceat(off, starts) / np.sqrt(np.maximum(points, 4))
    inked = np.bincount(nearest, bare < FAR, len(draft)) / points
    moved = np.linalg.norm(loose - strokes, axis=2).mean(axis=1)
    spots = ink[0, bare > NEAR] + 1j * ink[1, bare > NEAR]
    patches = (np.abs(spots[:, None] - spots) < PATCH) @ (bare[bare > NEAR] - NEAR)
    cost = float(ours @ ours / len(ours) + bare @ bare / len(bare) + 0.3 * moved @ moved / len(moved))
    return Fit(
        replace(draft, strokes=strokes),
        loose,
        ink,
        astray,
        moved,
        inked,
        bare,
        nearest,
        float(patches.max(initial=0)),
        cost,
    )


@dataclass(frozen=True)
class Limits:
    """The worst that a `Fit` may measure and still be the printed character."""

    astray: float = 0.036
    moved: float = 0.05
    uninked: float = (
        0.33  # A stroke with all of its ink has an `inked` of about INKED; this much may be missing.
    )
    unexplained: float = 0.3

    def strains(self, fit: Fit) -> NDArray:
        """For each stroke, its worst measure as a share of the limit."""
        lines = np.stack([fit.draft.strokes, fit.loose])
        length = np.linalg.norm(np.diff(lines, axis=2), axis=3).sum(axis=2).min(axis=0)
        shares = fit.astray / self.astray, fit.moved / self.moved, (INKED - fit.inked) / self.uninked
        return np.where(length < SHORTEST, 2, np.max(shares, axis=0))

    def strain(self, fit: Fit) -> float:
        return max(float(self.strains(fit).max()), fit.unexplained / self.unexplained)
