"""Chooses whose ink each stroke of a new character gets."""

from collections.abc import Set
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from foundry.hanzi.likeness import Offers, best_offers, likeness
from foundry.hanzi.stock import Stock
from foundry.hanzi.tolls import tolls_of
from foundry.reference.parts import Part, parts
from foundry.skeletons.learn import Skeletons
from foundry.skeletons.table import Rows

# Costs are for each stroke, like `Stock.flaws`, but for SEAM, which is for each piece.
SEAM = 0.7  # higher keeps larger parts whole, flaws and all
UNNAMED = 0.1  # for strokes that only look like the wanted ones
LEFT_OVER = 1.1  # what a stroke outside any part is expected to cost
SURE = 0.15  # a part that costs less is taken whole, without a look at its own parts
RENDERED = 2.0  # what a stroke from the rendering network costs
CHANCE = 0.13  # of noise in a lively hand, which spreads the work among good donors
# A simple character shows every flaw, and has little but its proportions to tell it from a twin (己已巳).
SIMPLE = 5  # strokes at most
CARE_SIMPLE, CARE_UNNAMED = 6.0, 3.0  # times that flaws count there, and among the many unnamed offers
LONGEST_RUN = 4  # of strokes that are matched by shape alone


class Piece(NamedTuple):
    """Strokes of the new character, and the rows of the stock that ink them; none means the renderer."""

    strokes: tuple[int, ...]
    rows: tuple[int, ...]
    cost: float
    named: bool = False


def kin(name: str) -> str:
    """A part's name, whichever way it is drawn."""
    return name.partition(".")[0]


class Planner:
    def __init__(self, stock: Stock, skeletons: Skeletons, seed: int) -> None:
        self.stock, self.skeletons, self.seed = stock, skeletons, seed
        self.chance = CHANCE * stock.liveliness**3
        self.runs = [self.offers(self.runs_of(count), False) for count in range(1, LONGEST_RUN + 1)]
        self.parts = {name: self.offers(part.strokes, True) for name, part in stock.table.parts.items()}
        tolls = tolls_of(self.parts, skeletons, len(stock.fitted), self.chance)
        for offers in self.parts.values():
            offers.tolls[:] = tolls[offers.rows].mean(1) - tolls[offers.rows].mean(1).min()
        self.choices = lru_cache(maxsize=512)(self._choices)
        self.kin_of = {
            tuple(rows): kin(name)
            for name, part in stock.table.parts.items()
            for rows in part.strokes.tolist()
        }

    def runs_of(self, count: int) -> Rows:
        character = self.stock.table.character
        firsts = np.flatnonzero(character[: len(character) - count + 1] == character[count - 1 :])
        return firsts[:, None] + np.arange(count)

    def offers(self, rows: Rows, named: bool) -> Offers:
        table, rows = self.stock.table, np.ascontiguousarray(rows)
        keys, codes = (
            likeness(table.reference, self.stock.fitted, rows, self.stock.liveliness, named),
            table.codes[table.character[rows[:, 0]]],
        )
        flaws, tolls = self.stock.flaws(rows), np.zeros(len(rows), np.float32)
        return Offers(rows, keys, flaws, tolls, codes, table.reference, self.stock.liveliness, named)

    def _choices(self, character: int, strokes: tuple[int, ...], name: str) -> list[tuple[list[int], float]]:
        """The best few rows for these strokes, and their costs: of the part `name`, or else any like them."""
        table, offers = self.skeletons.table, self.parts[name] if name else self.runs[len(strokes) - 1]
        wanted, code = table.starts[character] + np.array([strokes]), ord(table.text[character])
        care = CARE_SIMPLE if table.counts[character] <= SIMPLE else 1.0 if name else CARE_UNNAMED
        most = RENDERED + SEAM if name or len(strokes) == 1 else LEFT_OVER + SEAM / 2  # or else it would lose
        best, costs = best_offers(
            table.reference,
            self.skeletons.strokes,
            wanted,
            code,
            offers,
            most,
            care,
            self.chance / care,
            hash((self.seed, code, *strokes)) % 2**32,
        )
        return list(zip(offers.rows[best[best >= 0]].tolist(), costs.tolist(), strict=False))

    def plan(
        self, character: int, banned: Set[tuple[int, int]] = frozenset(), longest_run: int = LONGEST_RUN
    ) -> list[Piece]:
        """The cheapest pieces that cover a character, and pair none of its strokes with a `banned` row."""

        def first_allowed(strokes: tuple[int, ...], name: str = "") -> list[Piece]:
            for rows, cost in self.choices(character, strokes, name):
                if not banned or banned.isdisjoint(zip(strokes, rows, strict=True)):
                    cost += 0 if name else UNNAMED
                    return [Piece(strokes, tuple(rows), cost * len(strokes) + SEAM, bool(name))]
            return []

        def cover(part: Part) -> list[Piece]:
            whole = first_allowed(part.strokes, part.name) if part.name in self.parts else []
            if whole and whole[0].cost < SEAM + SURE * len(part.strokes):
                return whole
            pieces = [piece for child in part.children for piece in cover(child)]
            left = len(part.strokes) - sum(len(piece.strokes) for piece in pieces)
            split = sum(piece.cost for piece in pieces) + left * LEFT_OVER + (SEAM if left else 0)
            return whole if whole and whole[0].cost < split else pieces

        root = parts(self.skeletons.table.text[character])
        pieces = cover(root)
        left = sorted(set(root.strokes).difference(*(piece.strokes for piece in pieces)))
        if not left:
            return pieces
        wholes = {part.strokes: kin(part.name) for part in root.walk()}
        best: list[list[Piece]] = [[]]  # best[k] covers the first k strokes that are left
        for end, last in enumerate(left, 1):
            ways = [[*best[-1], Piece((last,), (), RENDERED + SEAM)]]
            for count in range(1, min(end, longest_run) + 1):
                if left[end - count] == last - count + 1:
                    for piece in first_allowed(tuple(left[end - count : end])):
                        # A whole part that merely looks like another is its twin, as 己 is to 已.
                        if count == 1 or wholes.get(piece.strokes, "") in ("", self.kin_of.get(piece.rows)):
                            ways.append([*best[end - count], piece])
            best.append(min(ways, key=lambda way: sum(piece.cost for piece in way)))
        return pieces + best[-1]
