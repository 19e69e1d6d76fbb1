"""Mends a draft that is not the printed character: takes out strokes without ink, and fills bare ink."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from lab.recipes.composing.drafts import EMPTY, Draft, join
from lab.recipes.composing.fits import FAR, Fit, Limits, rough, settle, thinned
from lab.recipes.composing.fitting import gaps
from lab.recipes.composing.lookalikes import Lookalikes
from lab.recipes.composing.printed import Ink

ROUNDS = 5
BEAM = 2  # drafts that are mended further in each round
SETTLED = 5  # of each round's drafts that get a close fit
MISCOUNT = 1.2e-4  # What a stroke too many or too few adds to a fit's cost.
PIECE = 0.2e-4  # What each piece adds. More keeps parts whole.
LINKED = 0.04  # Bare ink this close, in ems, is one patch.


class Repairer:
    def __init__(self, lookalikes: Lookalikes, limits: Limits) -> None:
        self.lookalikes, self.limits = lookalikes, limits

    def repair(self, start: Fit | None, ink: Ink, count: int) -> Fit | None:
        """The best fit of `count` strokes within the limits. With no `start`, it begins from the ink."""

        def price(cost: float, draft: Draft) -> float:
            return cost + MISCOUNT * abs(len(draft) - count) + PIECE * draft.pieces.max()

        sparse = thinned(ink, 4)
        drafts = [d for n in (0, 1, -1) for d in self.lookalikes.of(ink, count + n, 3)]
        beam, seen, passed = [start] if start else [], set(), []
        for _ in range(ROUNDS):
            drafts += [draft for fit in beam for draft in self._edits(fit, count)]
            fresh = {key: draft for draft in drafts if (key := draft.origins.tobytes()) not in seen}
            seen |= fresh.keys()
            tried = sorted((rough(draft, sparse) for draft in fresh.values()), key=lambda pair: price(*pair))
            fits = sorted(
                (settle(draft, ink) for _, draft in tried[:SETTLED]), key=lambda f: price(f.cost, f.draft)
            )
            passed += [fit for fit in fits if len(fit.draft) == count and self.limits.strain(fit) <= 1]
            if any(self.limits.strain(fit) < 0.8 for fit in passed):
                break
            beam, drafts = fits[:BEAM], []
        return min(passed, key=lambda fit: price(fit.cost, fit.draft), default=None)

    def _edits(self, fit: Fit, count: int) -> Iterator[Draft]:
        draft, strains = fit.draft, self.limits.strains(fit)
        strokes = np.arange(len(draft))
        bare = np.bincount(fit.nearest, np.maximum(fit.bare - FAR, 0), len(draft))
        blame = np.bincount(draft.pieces, np.maximum(strains - 0.6, 0) + 5 * bare)
        cuts = [strokes < 0, strains > 1, strokes == strains.argmax(), strokes == bare.argmax()]
        cuts += [(strains > 0.8) | (bare > 0.1), draft.pieces == blame.argmax()]
        cuts += [draft.pieces != draft.pieces[end] for end in (0, -1)]  # what is left may be one known part
        if len(draft) > count:
            cuts += [strokes == stroke for stroke in fit.inked.argsort()[:2]]
        for cut in {cut.tobytes(): cut for cut in cuts}.values():
            yield from self._filled(fit, cut, count)
        if (loosened := fit.moved > self.limits.moved * 0.7).any():
            pieces = np.where(loosened, draft.pieces.max() + 1 + strokes, draft.pieces)
            yield replace(draft, strokes=fit.loose, pieces=pieces).only(strokes)

    def _filled(self, fit: Fit, cut: NDArray, count: int) -> Iterator[Draft]:
        """The draft without the `cut` strokes, alone and with something in the ink that is then bare."""
        kept, bare = EMPTY, fit.ink
        if not cut.all():
            kept, bare = (
                fit.draft.only(~cut),
                fit.ink[:, gaps(fit.loose[~cut], fit.ink, 0.015)[3] > FAR * 0.85],
            )
        lacking = count - len(kept)
        if len(kept) and cut.any() and lacking <= 0:
            yield kept
        patches = _patches(bare)
        if not patches or lacking < 0:
            return
        asked = [(np.hstack([p for p in patches if 6 * p.size > patches[0].size]), max(lacking, 1), 3)]
        if lacking > 1:
            asked += [(patches[0], n, 2) for n in range(1, min(lacking, 4))] + [(asked[0][0], lacking - 1, 1)]
        elif len(patches) > 1:
            asked += [(patch, 1, 1) for patch in patches[:2]]
        for ink, strokes, best in asked:
            for found in self.lookalikes.of(ink, strokes, best):
                yield join(kept, found, int(cut.argmax()) if cut.any() else _turn(kept, found))


def _patches(ink: Ink) -> list[Ink]:
    """Connected pieces of three points or more, the largest first."""
    if not ink.size:
        return []
    spots = ink[0] + 1j * ink[1]
    count, labels = connected_components(np.abs(spots[:, None] - spots) < LINKED, directed=False)
    patches = [ink[:, labels == label] for label in range(count)]
    return sorted((patch for patch in patches if patch.shape[1] > 2), key=lambda patch: -patch.size)


def _turn(draft: Draft, added: Draft) -> int:
    """When to write `added`: before the first piece that lies further right and down."""
    middle = added.strokes.mean()
    later = (np.bincount(draft.pieces, draft.strokes.mean(axis=(1, 2))) / np.bincount(draft.pieces) > middle)[
        draft.pieces
    ]
    return int(later.argmax()) if later.any() else len(draft)
