"""What the stroke finder makes of some pieces of ink as one character. Nothing else here calls it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from foundry.core.polylines import Floats
from foundry.core.sample import Sample
from foundry.intake.ink import Grey
from foundry.intake.pages.segment import Box, Character, Pieces
from foundry.reference import bundled
from foundry.strokes.find import Fit, find_strokes
from foundry.strokes.fits import finder

MARGIN = 12  # pixels around the ink, into which a stroke may be fitted
SLACK = 0.035  # of a character's extent: ink and strokes this near each other agree
FAR = 0.08  # and ink this far from any stroke is unexplained
LOOSE = 0.055  # or, from this far, poorly explained

Claim = tuple[str, frozenset[int]]  # that these pieces are this character


@dataclass(frozen=True)
class Match:
    """Lengths are shares of the character's extent.

    skeleton: (strokes, points, 2), in the flat page's pixels. `odds` and `crossed` are the log odds of the
    right character against any fault, and of a scribble against the right character. `missing` is how far the
    worst stroke lies from any ink, and `stray` how far each piece lies from any stroke. `misfit` sums both
    kinds over the whole character, and `far` is the share of its ink that no stroke explains. `loose` is
    (N, 2), the pixels of the flat page that strokes explain poorly. `error` is how far the finder thinks that
    its worst stroke may be off.
    """

    skeleton: Floats
    odds: float
    crossed: float
    missing: float
    stray: dict[int, float]
    misfit: float
    far: float
    loose: Grey
    error: float


def can_fit(character: Character) -> bool:
    return bool(character.pieces) and bundled().has_strokes(character.char)


class Fitter:
    """Remembers its answers. `sideways` is for a page of columns, whose characters' tops point left."""

    def __init__(self, pieces: Pieces, sideways: bool) -> None:
        self.pieces, self.sideways = pieces, sideways
        self._known: dict[Claim, Match] = {}

    def upright(self, picture: Grey) -> Grey:
        return cv2.rotate(picture, cv2.ROTATE_90_CLOCKWISE) if self.sideways else picture

    def turned(self, points: Floats) -> Floats:
        """(..., 2) points of the flat page as they lie once it is upright, but for a shift."""
        return points[..., ::-1] * (-1, 1) if self.sideways else points

    def picture(self, own: frozenset[int]) -> Grey:
        """Those pieces alone, upright and cropped."""
        return self.upright(self.pieces.mask(own, self.pieces.box(own)))

    def in_picture(self, own: frozenset[int], points: Floats) -> Floats:
        """Points of the flat page, in the pixels of that picture."""
        left, top, _, bottom = self.pieces.box(own)
        return self.turned(points - (left, bottom - 1 if self.sideways else top))

    def fit(self, claims: Sequence[Claim]) -> list[Match]:
        """Each claim needs some ink, and a character with reference strokes."""
        fresh = [claim for claim in dict.fromkeys(claims) if claim not in self._known]
        boxes = [self.pieces.box(own, MARGIN) for _, own in fresh]
        masks = [self.pieces.mask(own, box) for (_, own), box in zip(fresh, boxes, strict=True)]
        samples = [Sample(char, self.upright(mask)) for (char, _), mask in zip(fresh, masks, strict=True)]
        for claim, box, mask, fit in zip(
            fresh, boxes, masks, find_strokes(samples, finder(), bundled()), strict=True
        ):
            self._known[claim] = self._match(fit, mask, box)
        return [self._known[claim] for claim in claims]

    def _match(self, fit: Fit, mask: Grey, box: Box) -> Match:
        x, y = fit.skeleton[..., 0], fit.skeleton[..., 1]
        skeleton = np.stack([y, len(mask) - 1 - x], -1) if self.sideways else fit.skeleton
        extent, inked = max(max(mask.shape) - 2 * MARGIN, MARGIN), np.flatnonzero(mask > 0)
        points = np.round(skeleton).astype(np.int32).clip(0, np.array(mask.shape[::-1], np.int32) - 1)
        to_ink = cv2.distanceTransform(~mask, cv2.DIST_L2, 3)[points[..., 1], points[..., 0]] / extent
        drawn = cv2.polylines(np.full_like(mask, 255), list(points), False, 0)
        to_strokes = cv2.distanceTransform(drawn, cv2.DIST_L2, 3).take(inked) / extent
        labels = self.pieces.window(box).take(inked)
        areas, sums = np.bincount(labels), np.bincount(labels, to_strokes)
        right, another, crossed = (fit.verdict + 1e-9).tolist()
        return Match(
            skeleton=skeleton + np.array(box[:2]),
            odds=math.log(right / (another + crossed)),
            crossed=math.log(crossed / right),
            missing=float(to_ink.mean(1).max()),
            stray={piece: float(sums[piece] / areas[piece]) for piece in np.flatnonzero(areas).tolist()},
            misfit=float(np.maximum(to_strokes - SLACK, 0).mean() + np.maximum(to_ink - SLACK / 3, 0).mean()),
            far=np.count_nonzero(to_strokes > FAR) / len(inked),
            loose=np.column_stack(np.divmod(inked[to_strokes > LOOSE], mask.shape[1])[::-1]) + box[:2],
            error=float(fit.error.max()) / extent,
        )
