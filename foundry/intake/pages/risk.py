"""The odds that a character has some of another's ink, or lacks some of its own.

A logistic regression on a few clues. `python -m lab.page_risk` fits its weights, on pages that it writes
in the training fonts.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from foundry.core.polylines import Floats
from foundry.intake.pages.fitting import Fitter, Match
from foundry.intake.pages.segment import Box, Character, Pieces
from foundry.intake.pages.settle import Sharing
from foundry.reference import bundled

NEAR = 0.35  # characters within which other ink bears on one
LEAST_PIECE = 0.002  # squares of a character; a smaller piece bears on none
SURELY = 8.0  # log odds of a reading beyond which more says nothing


class Clues(NamedTuple):
    """Lengths are in characters. What the finder says is taken against what it usually says on the page.

    Closeness is 0 from NEAR on, and 1 where ink touches.
    """

    always: float  # 1
    overlap: float  # of its box with those of its neighbours in the line
    intruding: float  # others' ink in its box, as a share of its own
    unclear: float  # the share of its ink that was cut from a neighbour's by a guess
    movable: float  # how near the next best sharing came, from 0 to 1
    narrow: float  # how much shorter along the line than it should be, as a log, times closeness
    wide: float  # and how much longer
    far: float  # the share of its ink that no stroke explains
    detached: float  # how far its worst piece lies from any stroke
    loose: float  # its poorly explained ink that lies close to another's
    loose_beside: float  # its neighbours' poorly explained ink that lies close to it
    doubted: float  # the finder's odds against it
    error: float  # the log of how far the finder thinks that its worst stroke may be off
    error_beside: float  # that of a neighbour, times its closeness
    dot_beside: float  # the closeness of another's small piece, in or near its box
    sign_beside: float  # that of a neighbour which the finder cannot check
    displaced: float  # how far its worst stroke is from where the others would have it, times closeness
    poached: float  # how much nearer to others' ink than to its own that place is
    alone: float = 0.0  # how far the odds of the reading of its ink alone are below SURELY


WEIGHTS = Clues(
    always=-5.73,
    overlap=2.43,
    intruding=4.58,
    unclear=2.36,
    movable=0.6,
    narrow=2.12,
    wide=2.88,
    far=6.54,
    detached=9.61,
    loose=7.0,
    loose_beside=4.2,
    doubted=0.09,
    error=0.49,
    error_beside=0.37,
    dot_beside=0.28,
    sign_beside=0.71,
    displaced=4.87,
    poached=15.32,
    alone=0.24,
)


def risk(clues: Clues) -> float:
    return sum(weight * clue for weight, clue in zip(WEIGHTS, clues, strict=True))


def shortfall(odds: float) -> float:
    return _within(SURELY - odds, 0, 1.5 * SURELY)


def gather_clues(
    characters: Sequence[Character], matches: dict[Character, Match], fitter: Fitter, sharing: Sharing
) -> dict[Character, Clues]:
    """For each character that has a match, before its second reading. `characters` are in order."""
    pieces = fitter.pieces
    owners = {piece: c for c in characters for piece in c.pieces}
    far, odds, error = np.median([(m.far, m.odds, m.error) for m in matches.values()], axis=0).tolist()
    clues = {}
    for at, c in enumerate(characters):
        if c not in matches:
            continue
        size, match, box = c.line.size, matches[c], pieces.box(c.pieces)
        near = {
            piece: 1 - gap / size / NEAR
            for piece, gap in pieces.gaps(c.pieces, NEAR * size).items()
            if pieces.areas[piece] > LEAST_PIECE * size**2
        }
        beside = [o for o in characters[max(0, at - 1) : at + 2] if o is not c and o.line is c.line]
        spans = [pieces.box(other.pieces)[::2] for other in beside if other.pieces]
        overlap = max([-NEAR, *((min(right, box[2]) - max(left, box[0])) / size for left, right in spans)])
        closeness, area = max([0, *near.values()]), sum(pieces.areas[piece] for piece in c.pieces)
        neighbours = {
            owners[piece]: near[piece] for piece in sorted(near, key=near.__getitem__) if piece in owners
        }
        fitted = {
            matches[other].error / error: share for other, share in neighbours.items() if other in matches
        }
        theirs = [matches[other].loose for other in neighbours if other in matches]
        loose, loose_beside, displaced, poached = (
            _contested(c, match, theirs, pieces) if near else (0, 0, 0, 0)
        )
        clues[c] = Clues(
            always=1,
            overlap=_within(overlap + 0.1, 0, 0.4),
            intruding=_within(cv2.countNonZero(pieces.window(box)) / area - 1, 0, 0.2) ** 0.5,
            unclear=min(sharing.unclear.get(c, 0), 0.3) ** 0.5,
            movable=_within(1 - sharing.margins.get(c, 8) / 8, 0, 1.3),
            narrow=closeness * max(0, -sharing.stretch[c]),
            wide=closeness * max(0, sharing.stretch[c]),
            far=_within(match.far - far, 0, 0.2),
            detached=_within(max(match.stray.values()) - 0.03, 0, 0.1),
            loose=min(loose / area, 0.1) ** 0.5,
            loose_beside=min(loose_beside / area, 0.1) ** 0.5,
            doubted=_within(odds - match.odds, -3, 10),
            error=math.log(match.error / error),
            error_beside=max([0, *(share * math.log(ratio) for ratio, share in fitted.items())]),
            dot_beside=max([0, *(share * _as_dot(pieces, p, box, area, size) for p, share in near.items())]),
            sign_beside=max([0, *(share for other, share in neighbours.items() if other not in matches)]),
            displaced=closeness * displaced,
            poached=poached,
        )
    return clues


def _within(value: float, low: float, high: float) -> float:
    return min(max(value, low), high)


def _as_dot(pieces: Pieces, piece: int, box: Box, area: int, size: float) -> float:
    """From 0 to 1: how well the piece would do as a dot of the character with this box and area."""
    middle = sum(pieces.boxes[piece][::2]) / 2
    outside = max(box[0] - middle, middle - box[2]) / size
    return _within(1.5 - pieces.areas[piece] / area / 0.08, 0, 1) * _within(1 - outside / 0.3, 0, 1)


def _contested(
    character: Character, match: Match, theirs: list[Floats], pieces: Pieces
) -> tuple[float, float, float, float]:
    """Its loose pixels and `theirs`, each counted by its closeness to the other side; displaced; poached.

    The reference is laid over the fitted strokes as a whole. A stroke whose ink a neighbour has is then
    fitted far from its place, and the neighbour's ink lies there.
    """
    model, size = bundled().skeleton(character.char), character.line.size
    terms = np.column_stack([model.reshape(-1, 2), np.ones(model.size // 2)])
    due = (terms @ np.linalg.lstsq(terms, match.skeleton.reshape(-1, 2), rcond=1e-3)[0]).reshape(model.shape)
    box = pieces.box(character.pieces, int(NEAR * size))
    own = pieces.mask(character.pieces, box)
    free = (~own, ((pieces.window(box) == 0) | (own > 0)).view(np.uint8))
    to_own, to_others = (cv2.distanceTransform(paper, cv2.DIST_L1, 3, dstType=cv2.CV_8U) for paper in free)

    def away(distances: Floats, points: Floats) -> Floats:
        spots = (points - box[:2]).round().astype(int).clip(0, np.array(own.shape[::-1]) - 1)
        return np.minimum(distances[spots[..., 1], spots[..., 0]] / size, 1)

    def closeness(distances: Floats, points: Floats) -> float:
        return float(np.maximum(1 - away(distances, points) / NEAR, 0).sum())

    displaced = float(np.linalg.norm(due - match.skeleton, axis=2).mean(1).max()) / size
    poached = float((away(to_own, due) - away(to_others, due)).mean(1).max()) + 0.15
    beside = sum(closeness(to_own, points) for points in theirs)
    return closeness(to_others, match.loose), beside, min(displaced, 0.35), _within(poached, 0, 0.3)
