"""The odds that a character has some of another's ink, or lacks some of its own.

A logistic regression on a few clues. `python -m lab.page_risk` fits its weights, on pages that it writes
in the training fonts.
"""

from collections.abc import Sequence
from typing import NamedTuple

import cv2
import numpy as np

from foundry.core.characters import is_hanzi
from foundry.intake.pages.fitting import Fitter, Match
from foundry.intake.pages.segment import Character, Pieces
from foundry.intake.pages.settle import Sharing
from foundry.reference import bundled

NEAR = 0.35  # characters within which other ink bears on one
SURELY = 8.0  # log odds of a reading beyond which more says nothing


class Clues(NamedTuple):
    """Lengths are in characters. What the finder says is taken against what it usually says on the page.

    Closeness is that of the nearest other ink: 0 from NEAR on, and 1 where it touches.
    """

    always: float  # 1
    crowding: float  # the root of the share of the page's characters that touch another
    overlap: float  # of its box with those of its neighbours in the line
    intruding: float  # others' ink in its box, as a share of its own
    unclear: float  # the share of its ink that was cut from a neighbour's by a guess
    movable: float  # how near the next best sharing came, by place alone, from 0 to 1
    narrow: float  # how much shorter along the line than it should be, as a log, times closeness
    wide: float  # and how much longer
    far: float  # the share of its ink that no stroke explains
    doubted: float  # the finder's odds against it
    unread: float  # the ink beside it that no character of the line accounts for
    wide_neighbour: float  # how much too long a close neighbour is
    displaced: float  # how far its worst stroke is from where the others would have it, times closeness
    poached: float  # how much nearer to others' ink than to its own that place is
    alone: float = 0.0  # how far the odds of the reading of its ink alone are below SURELY


WEIGHTS = Clues(
    always=-6.73,
    crowding=0.39,
    overlap=5.74,
    intruding=5.3,
    unclear=5.14,
    movable=0.79,
    narrow=1.73,
    wide=4.26,
    far=21.8,
    doubted=0.11,
    unread=2.33,
    wide_neighbour=1.22,
    displaced=7.89,
    poached=12.0,
    alone=0.22,
)


def risk(clues: Clues) -> float:
    return sum(weight * clue for weight, clue in zip(WEIGHTS, clues, strict=True))


def shortfall(odds: float) -> float:
    return min(max(SURELY - odds, 0), 1.5 * SURELY)


def gather_clues(
    characters: Sequence[Character], matches: dict[Character, Match], fitter: Fitter, sharing: Sharing
) -> dict[Character, Clues]:
    """For each character that has a match, before its second reading. `characters` are in order."""
    pieces = fitter.pieces
    owners = {piece: c for c in characters for piece in c.pieces}
    usual_far, usual_odds = np.median([(match.far, match.odds) for match in matches.values()], axis=0)
    crowding = float(np.sqrt(np.mean([any(map(pieces.is_cut, c.pieces)) for c in matches])))
    clues = {}
    for at, c in enumerate(characters):
        if c not in matches:
            continue
        size, match, box = c.line.size, matches[c], pieces.box(c.pieces)
        near = {
            piece: 1 - gap / size / NEAR
            for piece, gap in pieces.gaps(c.pieces, NEAR * size).items()
            if pieces.areas[piece] > 0.003 * size**2
        }
        beside = [o for o in characters[max(0, at - 1) : at + 2] if o is not c and o.line is c.line]
        spans = [pieces.box(other.pieces)[::2] for other in beside if other.pieces]
        overlap = max([-NEAR, *((min(right, box[2]) - max(left, box[0])) / size for left, right in spans)])
        closeness = max([0, *near.values()])
        area = sum(pieces.areas[piece] for piece in c.pieces)
        neighbours = [(owners[piece], share) for piece, share in near.items() if piece in owners]
        displaced, poached = _displacement(c, match, fitter) if near else (0, 0)
        clues[c] = Clues(
            always=1,
            crowding=crowding,
            overlap=float(np.clip(overlap + 0.1, 0, 0.4)),
            intruding=float(np.sqrt(np.clip(cv2.countNonZero(pieces.window(box)) / area - 1, 0, 0.2))),
            unclear=float(np.sqrt(min(sharing.unclear.get(c, 0), 0.3))),
            movable=float(np.clip(1 - sharing.margins.get(c, 8) / 8, 0, 1.3)),
            narrow=closeness * max(0, -sharing.stretch[c]),
            wide=closeness * max(0, sharing.stretch[c]),
            far=float(np.clip(match.far - usual_far, 0, 0.2)),
            doubted=float(np.clip(usual_odds - match.odds, -3, 10)),
            unread=_unread(c, beside, pieces, {p: share for p, share in near.items() if p not in owners}),
            wide_neighbour=max([0, *(sharing.stretch[o] * share for o, share in neighbours if o in matches)]),
            displaced=closeness * displaced,
            poached=poached,
        )
    return clues


def _displacement(character: Character, match: Match, fitter: Fitter) -> tuple[float, float]:
    """The reference is laid over the fitted strokes as a whole. A stroke whose ink a neighbour has is then
    fitted far from its place, and the neighbour's ink lies there."""
    model, size = bundled().skeleton(character.char), character.line.size
    terms = np.column_stack([model.reshape(-1, 2), np.ones(model.size // 2)])
    due = (terms @ np.linalg.lstsq(terms, match.skeleton.reshape(-1, 2), rcond=1e-3)[0]).reshape(model.shape)
    box = fitter.pieces.box(character.pieces, int(NEAR * size / 2))
    own = fitter.pieces.mask(character.pieces, box)
    x, y = (due - box[:2]).round().astype(int).clip(0, np.array(own.shape[::-1]) - 1).transpose(2, 0, 1)
    free = (~own, ((fitter.pieces.window(box) == 0) | (own > 0)).view(np.uint8))
    to_own, to_others = (cv2.distanceTransform(paper, cv2.DIST_L1, 3)[y, x].clip(0, size) for paper in free)
    displaced = np.linalg.norm(due - match.skeleton, axis=2).mean(1).max() / size
    poached = (to_own - to_others).mean(1).max() / size + 0.15
    return float(min(displaced, 0.35)), float(np.clip(poached, 0, 0.3))


def _unread(
    character: Character, beside: list[Character], pieces: Pieces, unowned: dict[int, float]
) -> float:
    """From 0 to 1: ink near it that nobody owns, or a neighbour that was read and has no ink."""
    size = character.line.size
    if any(
        not o.pieces and abs(o.guess.x - character.guess.x) < (0.9 + 0.3 * is_hanzi(o.char)) * size
        for o in beside
    ):
        return 1.0
    return min(sum(pieces.areas[piece] * near for piece, near in unowned.items()) / size**2 / 0.03, 1) ** 0.5
