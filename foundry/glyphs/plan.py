"""Chooses whose ink each stroke of a new character gets."""

from collections.abc import Container
from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from foundry.glyphs.stock import Stock
from foundry.reference.parts import Part, parts
from foundry.strokes.lines import Floats
from foundry.style.learn import Skeletons
from foundry.style.table import Rows

# Costs are for each stroke, like `Stock.flaws`, but for SEAM, which is for each piece.
SEAM = 0.9  # higher keeps larger parts whole, flaws and all
STRETCH = 1.0  # for the square of the log of a part's change of size
UNLIKE = 0.16  # for shapes that differ in the reference
UNEXPECTED = 0.25  # for ink that differs from the predicted shape
UNNAMED = 0.1  # for strokes that only look like the wanted ones
LEFT_OVER = 0.8  # what a stroke outside any part is expected to cost
RENDERED = 1.2  # what a stroke from the rendering network costs
CHANCE = 0.06  # of noise, which spreads the work among good donors
CHOICES = 4  # donors kept for each place
MARKS = [0, 4, 7, 11]  # the points of a stroke that stand for its place
OTHER_TURN = 0.95  # radians between the directions of two strokes that make them different kinds
LONGEST_RUN = 4  # of strokes that are matched by shape alone

Choices = tuple[Rows, Rows, Floats]  # (D, n) offered rows; the best few of them, in order; their costs


@dataclass(frozen=True)
class Piece:
    """Strokes of the new character, and the rows of the stock that ink them; none means the renderer."""

    strokes: tuple[int, ...]
    rows: tuple[int, ...]
    cost: float
    named: bool = False


def kin(name: str) -> str:
    """A part's name, whichever way it is drawn."""
    return name.partition(".")[0]


def same_turns(wanted: Floats, offered: Floats) -> NDArray[np.bool_]:
    """Whether each of (D, n, POINTS, 2) runs turns where the (n, POINTS, 2) wanted one does: 刀 is not 乃."""
    ours, theirs = (np.diff(strokes @ [1, 1j]) for strokes in (wanted, offered))
    angles = np.abs(np.angle(ours[..., None] * theirs[..., None, :].conj()))
    steps = np.arange(angles.shape[-1])
    angles[..., np.abs(steps[:, None] - steps) > 1] = np.pi  # a corner may come one step sooner or later
    return np.maximum(angles.min(-1), angles.min(-2)).max((1, 2)) < OTHER_TURN


def proportions(strokes: Floats, isotropy: float, flat: float) -> tuple[Floats, Floats]:
    """(O, n, POINTS, 2) parts as (O, 2, n, POINTS) shapes of unit spread, and their (O, 2) spreads."""
    points = strokes.transpose(0, 3, 1, 2).reshape(len(strokes), 2, -1)
    points = points - points.mean(2, keepdims=True)
    spread = np.sqrt(np.square(points).mean(2, keepdims=True))
    spread += isotropy * (spread.mean(1, keepdims=True) - spread) + flat
    return (points / spread).reshape(len(strokes), 2, strokes.shape[1], -1), spread[..., 0]


def likeness(reference: Floats, own: Floats) -> Floats:
    """(O, K) keys of (O, n, POINTS, 2) parts, whose squared distance is the cost of a swap.

    `own` is the part in this hand: as it was written, or as it is predicted.
    """
    shape, (own_shape, size) = proportions(reference, 0.5, 0.01)[0], proportions(own, 0, 5)
    runs = np.diff(shape)
    runs /= np.hypot(runs[:, :1], runs[:, 1:]) + np.float32(1e-6)
    runs[..., -1] *= 1.6  # a hook or none makes another character
    keys = np.concatenate(
        [UNLIKE**0.5 * shape[..., MARKS], UNLIKE**0.5 * runs, UNEXPECTED**0.5 * own_shape[..., MARKS]], -1
    )
    return np.hstack([keys.reshape(len(keys), -1) / reference.shape[1] ** 0.5, STRETCH**0.5 * np.log(size)])


@dataclass(frozen=True)
class Offers:
    """Like sets of the stock's strokes: (D, n) rows, their `likeness` keys, flaws and characters' codes."""

    rows: Rows
    keys: Floats
    flaws: Floats
    codes: Rows


class Planner:
    def __init__(self, stock: Stock, skeletons: Skeletons, seed: int) -> None:
        self.stock, self.skeletons, self.seed = stock, skeletons, seed
        self.runs = [self.offers(self.runs_of(count)) for count in range(1, LONGEST_RUN + 1)]
        self.run_choices = lru_cache(maxsize=256)(self._run_choices)
        self.kin_of = {
            tuple(rows): kin(name)
            for name, part in stock.table.parts.items()
            for rows in part.strokes.tolist()
        }
        self.part_choices = lru_cache(maxsize=None)(self._part_choices)

    def runs_of(self, count: int) -> Rows:
        character = self.stock.table.character
        firsts = np.flatnonzero(character[: len(character) - count + 1] == character[count - 1 :])
        return firsts[:, None] + np.arange(count)

    def offers(self, rows: Rows) -> Offers:
        table = self.stock.table
        keys = likeness(table.reference[rows], self.stock.fitted[rows])
        return Offers(
            rows,
            keys,
            self.stock.flaws(rows) + np.square(keys).sum(1),
            table.codes[table.character[rows[:, 0]]],
        )

    def rank(self, wanted: Rows, offers: Offers) -> tuple[Rows, Floats]:
        """For (O, n) rows of the skeletons, the best offers and their costs, (O, CHOICES) each.

        A character never lends to itself: its variants are to differ from it.
        """
        table = self.skeletons.table
        keys = likeness(table.reference[wanted], self.skeletons.strokes[wanted])
        costs = np.square(keys).sum(1)[:, None] - 2 * keys @ offers.keys.T + offers.flaws
        costs[table.codes[table.character[wanted[:, :1]]] == offers.codes] = np.inf
        luck = np.random.default_rng([self.seed, *wanted[0]]).standard_exponential(costs.shape, np.float32)
        drawn = costs + CHANCE * np.log(luck + 1e-9)
        best = np.argpartition(drawn, min(CHOICES, drawn.shape[1]) - 1, 1)[:, :CHOICES]
        best = np.take_along_axis(best, np.take_along_axis(drawn, best, 1).argsort(1), 1)
        return best, np.take_along_axis(costs, best, 1)

    def _part_choices(self, name: str) -> dict[int, Choices]:
        """For every place where the part occurs, by the row of its first stroke."""
        if (theirs := self.stock.table.parts.get(name)) is None:
            return {}
        ours = self.skeletons.table.parts[name].strokes
        ranked = zip(ours[:, 0].tolist(), *self.rank(ours, self.offers(theirs.strokes)), strict=True)
        return {first: (theirs.strokes, best, costs) for first, best, costs in ranked}

    def _run_choices(self, first: int, count: int) -> Choices:
        best, costs = self.rank(first + np.arange(count)[None], self.runs[count - 1])
        rows = self.runs[count - 1].rows
        alike = same_turns(
            self.skeletons.table.reference[first : first + count], self.stock.table.reference[rows[best[0]]]
        )
        return rows, best[0, alike], costs[0, alike] + UNNAMED

    def plan(
        self, character: int, banned: Container[tuple[int, int]], longest_run: int = LONGEST_RUN
    ) -> list[Piece]:
        """The cheapest pieces that cover a character, and pair none of its strokes with a `banned` row."""
        start = int(self.skeletons.table.starts[character])

        def first_allowed(strokes: tuple[int, ...], choices: Choices, named: bool) -> list[Piece]:
            for at, cost in zip(choices[1].tolist(), choices[2].tolist(), strict=True):
                rows = tuple(choices[0][at].tolist())
                if not any(pair in banned for pair in zip(strokes, rows, strict=True)):
                    return [Piece(strokes, rows, cost * len(strokes) + SEAM, named)]
            return []

        def cover(part: Part) -> tuple[float, list[Piece]]:
            pieces = [piece for child in part.children for piece in cover(child)[1]]
            left = len(part.strokes) - sum(len(piece.strokes) for piece in pieces)
            split = sum(piece.cost for piece in pieces) + left * LEFT_OVER + (SEAM if left else 0)
            choices = self.part_choices(part.name).get(start + part.strokes[0])
            whole = first_allowed(part.strokes, choices, True) if choices else []
            return (whole[0].cost, whole) if whole and whole[0].cost < split else (split, pieces)

        root = parts(self.skeletons.table.text[character])
        pieces = cover(root)[1]
        left = sorted(set(root.strokes).difference(*(piece.strokes for piece in pieces)))
        wholes = {part.strokes: kin(part.name) for part in root.walk()}
        best: list[list[Piece]] = [[]]  # best[k] covers the first k strokes that are left
        for end, last in enumerate(left, 1):
            ways = [[*best[-1], Piece((last,), (), RENDERED + SEAM)]]
            for count in range(1, min(end, longest_run) + 1):
                if left[end - count] == last - count + 1:
                    choices = self.run_choices(start + last - count + 1, count)
                    for piece in first_allowed(tuple(left[end - count : end]), choices, False):
                        # A whole part that merely looks like another is its twin, as 己 is to 已.
                        if count == 1 or wholes.get(piece.strokes, "") in ("", self.kin_of.get(piece.rows)):
                            ways.append([*best[end - count], piece])
            best.append(min(ways, key=lambda way: sum(piece.cost for piece in way)))
        return pieces + best[-1]
