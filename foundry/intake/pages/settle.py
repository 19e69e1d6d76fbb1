"""Settles which ink is whose where place alone leaves it open, by asking the stroke finder.

A local search: a piece goes to a neighbour, or to nobody, if both characters then look better.
"""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from foundry.core.characters import is_hanzi
from foundry.intake.pages.fitting import Fitter, Match, can_fit
from foundry.intake.pages.parting import part_shared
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
    orphan: float = 4.0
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
    tried: tuple[float, float] = (1.2, 6.0)
    # The most moves that it is asked about, for each character of the page.
    tries: float = 0.4
    # A move that gains this much by place alone is made without asking.
    plain: float = 2.0
    # What the finder is taken to hold against a move that it was not asked about.
    unasked: float = 1.0
    rounds: int = 2


COSTS = Costs()


@dataclass(frozen=True)
class Sharing:
    """How each character came by its ink.

    margins: by how much that beats the next best sharing, where there is one.
    unclear: the share of its ink that was cut from a neighbour's and could as well be theirs.
    stretch: the log of its length along the line, over its due.
    """

    margins: dict[Character, float]
    unclear: dict[Character, float]
    stretch: dict[Character, float]


@dataclass(frozen=True)
class _Move:
    pieces: frozenset[int]
    giver: Character | None
    taker: Character | None

    @property
    def outcome(self) -> list[tuple[Character, frozenset[int]]]:
        given = [(self.giver, self.giver.pieces - self.pieces)] if self.giver else []
        return given + ([(self.taker, self.taker.pieces | self.pieces)] if self.taker else [])


@lru_cache(4096)
def _usual_sides(char: str) -> list[float]:
    """Its width and height in the reference; for a sign, the most that they may be."""
    if bundled().has_strokes(char):
        return list((np.ptp(bundled().skeleton(char), axis=(0, 1)) + 0.1).tolist())
    return [0.55 if char in "，。、,." else 1.0] * 2


def settle(characters: list[Character], fitter: Fitter) -> Sharing:
    """Moves pieces between the characters, in place."""
    search = _Search(characters, fitter)
    margins = search.run()
    unclear = part_shared(characters, fitter)
    stretch = {c: search.shape(c, c.pieces)[2] - search.usual[2] for c in characters if c.pieces}
    return Sharing(margins, unclear, stretch)


class _Search:
    def __init__(self, characters: list[Character], fitter: Fitter, costs: Costs = COSTS) -> None:
        self.characters, self.fitter, self.pieces, self.costs = characters, fitter, fitter.pieces, costs
        self._gaps: dict[int, dict[int, float]] = {}
        self._placed: dict[tuple[Character, frozenset[int]], float] = {}
        self._gains: dict[frozenset[tuple[Character, frozenset[int]]], float] = {}
        self._asked: set[_Move] = set()
        self._tries = costs.tries * len(characters) + 20
        shapes = [self.shape(c, c.pieces) for c in characters if can_fit(c)]
        self.usual: list[float] = np.median(shapes or [[0] * 4], axis=0).tolist()

    def run(self) -> dict[Character, float]:
        """Moves the pieces: by place, and then with the finder. Returns the margins, as in Sharing."""
        active = set(self.characters)
        for _ in range(self.costs.rounds):
            active = self._apply(
                [(change + self.costs.plain, move) for change, move in self._placed_moves(active)]
            )
        for _ in range(self.costs.rounds):
            if not self._apply(self._weighed(self._placed_moves(set(self.characters)))):
                break
        moves = self._placed_moves(set(self.characters))
        return self._margins(
            [
                (self._gains.get(frozenset(move.outcome), change + self.costs.unasked), move)
                for change, move in moves
            ]
        )

    def _placed_moves(self, active: set[Character]) -> list[tuple[float, _Move]]:
        return sorted(
            ((self._change_of_place(move), move) for move in self._moves(active)), key=lambda pair: pair[0]
        )

    def _margins(self, changes: list[tuple[float, _Move]]) -> dict[Character, float]:
        worst_first = sorted(changes, key=lambda pair: -pair[0])
        return {c: change for change, move in worst_first if self._matters(move) for c, _ in move.outcome}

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

    def _weighed(self, moves: list[tuple[float, _Move]]) -> list[tuple[float, _Move]]:
        """The moves that are worth asking the finder about, with the whole change of cost of each."""
        now = dict(zip(self.characters, self._fits([(c, c.pieces) for c in self.characters]), strict=True))
        usual, (least, most) = np.median(list(now.values())), self.costs.tried
        hopes = [
            (change - min(max(0, *(now[c] - usual for c, _ in move.outcome)), most - least), change, move)
            for change, move in moves
            if change < most
        ]
        tried = []
        for hope, change, move in sorted(hopes, key=lambda triple: triple[0]):
            if hope < least and (move in self._asked or len(self._asked) < self._tries):
                self._asked.add(move)
                tried.append((change, move))
        after = iter(self._fits([claim for _, move in tried for claim in move.outcome]))
        weighed = [(change + sum(next(after) - now[c] for c, _ in m.outcome), m) for change, m in tried]
        for change, move in weighed:
            self._gains[frozenset(move.outcome)] = change
            self._gains[frozenset((c, c.pieces) for c, _ in move.outcome)] = -change
        return weighed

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

    def shape(self, character: Character, own: frozenset[int]) -> list[float]:
        """How far its middle is from where it was read, and the logs of its sides against the reference's."""
        left, top, right, bottom = self.pieces.box(own)
        size, x = character.line.size, character.guess.x
        along, across = _usual_sides(character.char)[:: -1 if self.fitter.sideways else 1]
        return [
            ((left + right) / 2 - x) / size,
            ((top + bottom) / 2 - character.y) / size,
            math.log(((right - left) / size + 0.08) / along),
            math.log(((bottom - top) / size + 0.08) / across),
        ]

    def place_cost(self, character: Character, own: frozenset[int]) -> float:
        if not own:
            return self.costs.empty
        if (character, own) not in self._placed:
            costs, size, shape = self.costs, character.line.size, self.shape(character, own)
            if is_hanzi(character.char):
                scatter = (costs.along, costs.across, costs.shape, costs.shape)
                off = [(a - b) / by for a, b, by in zip(shape, self.usual, scatter, strict=True)]
            else:  # a sign may be small and sit anywhere across the line
                off = [shape[0] / costs.along / 1.3, *(max(side, 0) / costs.shape for side in shape[2:])]
            spacing = costs.gap * self._spanning_gaps(own, size) / size
            self._placed[character, own] = 3 * sum(math.log1p(value**2 / 5) for value in off) + spacing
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
