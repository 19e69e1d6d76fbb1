"""Settles which ink is whose where place alone leaves it open, by asking the stroke finder.

A local search: a piece goes to a neighbour, or to nobody, if both characters then look better. Where the
other way is nearly as good, both are contested, and neither is taken.
"""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from scipy.spatial import KDTree

from foundry.core.characters import is_hanzi
from foundry.core.polylines import Floats
from foundry.intake.pages.fitting import Fitter, Match
from foundry.intake.pages.segment import SPECK, Character
from foundry.reference import bundled


@dataclass(frozen=True)
class Costs:
    """Roughly negative log likelihoods. Lengths are in characters, and areas in squares of them."""

    # How far a character's middle usually is from where it was read, along the line and across it.
    along: float = 0.15
    across: float = 0.16
    # How far the log of its width or height usually is from the reference's, once the hand's is allowed for.
    shape: float = 0.18
    # For each length of clear paper between a piece and the rest of its character.
    gap: float = 9.0
    # For a piece that nobody owns, and more by the root of its area; for a character left with no ink.
    orphan: float = 2.0
    orphan_area: float = 30.0
    empty: float = 9.0
    # The weights of the finder's `Match`. More of any trusts it further against place.
    odds: float = 0.4
    misfit: float = 90.0
    missing: float = 35.0
    stray: float = 10.0
    # Pieces further than this from a character are not offered to it.
    near: float = 0.36
    # A move is put to the finder if place alone holds less than this against it: between two characters
    # that fit well, and otherwise. More tries more moves, and is slower.
    tried: tuple[float, float] = (1.5, 6.0)
    fits_well: float = -0.3
    rounds: int = 3


COSTS = Costs()


@dataclass(frozen=True)
class Sharing:
    """How each character came by its ink.

    margins: by how much that beats the next best sharing, where one was tried. unclear: the share of its ink
    that was cut from a neighbour's and could as well be theirs. misplaced: the cost of its place and shape.
    """

    margins: dict[Character, float]
    unclear: dict[Character, float]
    misplaced: dict[Character, float]


@dataclass(frozen=True)
class _Move:
    pieces: frozenset[int]
    giver: Character | None
    taker: Character | None

    @property
    def outcome(self) -> list[tuple[Character, frozenset[int]]]:
        given = [(self.giver, self.giver.pieces - self.pieces)] if self.giver else []
        return given + ([(self.taker, self.taker.pieces | self.pieces)] if self.taker else [])


def can_fit(character: Character) -> bool:
    return bool(character.pieces) and bundled().has_strokes(character.char)


@lru_cache(4096)
def _reference_sides(char: str) -> Floats:
    return np.log(np.ptp(bundled().skeleton(char), axis=(0, 1)) + 0.1)


def settle(characters: list[Character], fitter: Fitter) -> Sharing:
    """Moves pieces between the characters, in place."""
    search = _Search(characters, fitter)
    margins = search.run()
    unclear = part_shared(characters, fitter)
    return Sharing(margins, unclear, {c: search.place_cost(c, c.pieces) for c in characters})


class _Search:
    def __init__(self, characters: list[Character], fitter: Fitter, costs: Costs = COSTS) -> None:
        self.characters, self.fitter, self.pieces, self.costs = characters, fitter, fitter.pieces, costs
        self._gaps: dict[int, dict[int, float]] = {}
        self._placed: dict[tuple[Character, frozenset[int]], float] = {}
        shapes = [self._shape(c, c.pieces) for c in characters if can_fit(c)]
        self.usual = np.median(shapes, axis=0) if shapes else np.zeros(4)

    def run(self) -> dict[Character, float]:
        """Moves the pieces. Returns by how much each character's ink beats the next best sharing."""
        active = set(self.characters)
        for _ in range(self.costs.rounds):
            active = self._apply([(self._change_of_place(move) + 2, move) for move in self._moves(active)])
        margins: dict[Character, float] = defaultdict(lambda: np.inf)
        active = set(self.characters)
        for last in [False] * self.costs.rounds + [True]:
            changes = self._weighed(self._moves(active))
            for character in active:
                margins.pop(character, None)
            active = set() if last else self._apply(changes)
            for change, move in changes:
                if self._matters(move):
                    for character, _ in move.outcome:
                        margins[character] = min(margins[character], change)
            active |= {c for _, m in changes if {m.giver, m.taker} & active for c, _ in m.outcome}
        return margins

    def _matters(self, move: _Move) -> bool:
        size = move.outcome[0][0].line.size
        return sum(self.pieces.areas[piece] for piece in move.pieces) > 2 * SPECK * size**2

    def _apply(self, changes: list[tuple[float, _Move]]) -> set[Character]:
        """Makes the best moves that do not meet, and returns the characters that changed."""
        changed: set[Character] = set()
        moved: set[int] = set()
        for change, move in sorted(changes, key=lambda pair: pair[0]):
            if change < 0 and not {move.giver, move.taker} & changed and not move.pieces & moved:
                for character, own in move.outcome:
                    character.pieces = own
                    changed.add(character)
                moved |= move.pieces
        return changed

    def _moves(self, active: set[Character]) -> list[_Move]:
        owners = {piece: character for character in self.characters for piece in character.pieces}
        moves = []
        for character in self.characters:
            size = character.line.size
            for piece in character.pieces:
                if character in active and len(character.pieces) > 1:
                    moves.append(_Move(frozenset({piece}), character, None))
                for other in self._near(piece, size):
                    owner = owners.get(other)
                    alive = owner or (
                        SPECK < self.pieces.areas[other] / size**2 < 0.3 and self._is_whole(other)
                    )
                    if alive and owner is not character and {owner, character} & active:
                        moves.append(_Move(frozenset({other}), owner, character))
        for left, right in zip(self.characters, self.characters[1:], strict=False):
            if left.line is right.line and {left, right} & active:
                for giver, taker, way in ((left, right, -1), (right, left, 1)):
                    order = sorted(giver.pieces, key=lambda piece: way * sum(self.pieces.boxes[piece][::2]))
                    moves += [_Move(frozenset(order[:n]), giver, taker) for n in range(1, min(len(order), 5))]
        return list(dict.fromkeys(moves))

    def _is_whole(self, piece: int) -> bool:
        return piece not in self.pieces.parted

    def _near(self, piece: int, size: float) -> dict[int, float]:
        if piece not in self._gaps:
            self._gaps[piece] = self.pieces.gaps(frozenset({piece}), self.costs.near * size)
        return self._gaps[piece]

    def _weighed(self, moves: list[_Move]) -> list[tuple[float, _Move]]:
        """The moves that are worth asking about, with the change of cost that each would bring."""
        now = dict(zip(self.characters, self._fits([(c, c.pieces) for c in self.characters]), strict=True))
        tried = []
        for move in moves:
            change, worst = self._change_of_place(move), max(now[c] for c, _ in move.outcome)
            if change < np.clip(self.costs.tried[0] + worst - self.costs.fits_well, *self.costs.tried):
                tried.append((change, move))
        after = iter(self._fits([claim for _, move in tried for claim in move.outcome]))
        return [(change + sum(next(after) - now[c] for c, _ in move.outcome), move) for change, move in tried]

    def _fits(self, claims: list[tuple[Character, frozenset[int]]]) -> list[float]:
        asked = [(c.char, own) for c, own in claims if own and bundled().has_strokes(c.char)]
        matches = dict(zip(asked, self.fitter.fit(asked), strict=True))
        return [
            fit_cost(matches[c.char, own], self.costs) if (c.char, own) in matches else 0 for c, own in claims
        ]

    def _change_of_place(self, move: _Move) -> float:
        change = sum(self.place_cost(c, own) - self.place_cost(c, c.pieces) for c, own in move.outcome)
        if move.giver and move.taker:
            return change
        area = sum(self.pieces.areas[piece] for piece in move.pieces) / move.outcome[0][0].line.size ** 2
        return change + (self.costs.orphan + self.costs.orphan_area * area**0.5) * (1 if move.giver else -1)

    def _shape(self, character: Character, own: frozenset[int]) -> Floats:
        """How far its middle is from where it was read, and the logs of its sides against the reference's."""
        left, top, right, bottom = self.pieces.box(own)
        line, x = character.line, character.guess.x
        sides = np.log(np.array([right - left, bottom - top]) / line.size + 0.08)
        if bundled().has_strokes(character.char):
            sides -= _reference_sides(character.char)[:: -1 if self.fitter.sideways else 1]
        return np.array(
            [((left + right) / 2 - x) / line.size, ((top + bottom) / 2 - line.at(x)) / line.size, *sides]
        )

    def place_cost(self, character: Character, own: frozenset[int]) -> float:
        if not own:
            return self.costs.empty
        if (character, own) not in self._placed:
            costs, size, shape = self.costs, character.line.size, self._shape(character, own)
            if is_hanzi(character.char):
                off = (shape - self.usual) / (costs.along, costs.across, costs.shape, costs.shape)
            else:  # a sign may be small and sit anywhere across the line
                largest = 0.55 if character.char in "，。、,." else 1.0
                off = np.append(
                    shape[0] / costs.along / 1.3, np.maximum(shape[2:] - np.log(largest), 0) / costs.shape
                )
            spacing = costs.gap * self._spanning_gaps(own, size) / size
            self._placed[character, own] = float(3 * np.log1p(off**2 / 5).sum() + spacing)
        return self._placed[character, own]

    def _spanning_gaps(self, own: frozenset[int], size: float) -> float:
        """The total length of the shortest links that join the pieces."""
        first, *rest = own
        away = {piece: self._near(first, size).get(piece, 1.3 * self.costs.near * size) for piece in rest}
        total = 0.0
        while away:
            total += away.pop(piece := min(away, key=away.__getitem__))
            near = self._near(piece, size)
            away = {other: min(gap, near.get(other, gap)) for other, gap in away.items()}
        return total


def fit_cost(match: Match, costs: Costs = COSTS) -> float:
    return float(
        -costs.odds * np.clip(match.odds, -14, 7)
        + costs.misfit * match.misfit
        + costs.missing * match.missing
        + costs.stray * max(0, max(match.stray.values()) - 0.04)
    )


def part_shared(characters: list[Character], fitter: Fitter) -> dict[Character, float]:
    """Cuts each blob that several characters share again, giving each pixel to the nearest stroke.

    Returns, for each of those characters, the share of its ink that could as well be the other's.
    """
    pieces, unclear = fitter.pieces, defaultdict[Character, float](float)
    sharers = defaultdict[int, list[Character]](list)
    for character in characters:
        for blob in {pieces.blob[piece] for piece in character.pieces if pieces.is_cut(piece)}:
            sharers[blob].append(character)
    fitted = [c for c in dict.fromkeys(c for some in sharers.values() for c in some) if can_fit(c)]
    matches = dict(zip(fitted, fitter.fit([(c.char, c.pieces) for c in fitted]), strict=True))
    areas = {c: sum(pieces.areas[piece] for piece in c.pieces) for c in characters}
    for blob, some in sharers.items():
        old = [frozenset(piece for piece in c.pieces if pieces.blob[piece] == blob) for c in some]
        pixels = np.concatenate([pieces.pixels(piece) for own in old for piece in own])
        whole = len(pixels) == pieces.areas[blob]
        if len(some) == 1 or not whole or not all(c in matches for c in some):
            unclear.update(dict.fromkeys(some if len(some) > 1 or not whole else (), 1.0))
            continue
        away = (
            np.stack([KDTree(_dense(matches[c].skeleton)).query(pixels)[0] for c in some]) / some[0].line.size
        )
        nearest, (first, second) = away.argmin(0), np.sort(away, axis=0)[:2]
        open_question = second < 1.6 * first + 0.03
        for at, (character, own) in enumerate(zip(some, old, strict=True)):
            mine = pixels[nearest == at]
            character.pieces = character.pieces - own | ({pieces.cut(blob, mine)} if len(mine) else set())
            unclear[character] += np.count_nonzero(open_question & (away[at] <= second)) / areas[character]
    return unclear


def _dense(skeleton: Floats) -> Floats:
    share = np.linspace(0, 1, 4)[:, None, None, None]
    return (skeleton[:, :-1] * (1 - share) + skeleton[:, 1:] * share).reshape(-1, 2)
