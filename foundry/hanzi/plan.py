"""Chooses whose ink each stroke of a new character gets."""

from collections.abc import Collection, Set
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from foundry.core.glyph import EXTENT
from foundry.hanzi.candidates import Candidates, best_candidates, likeness
from foundry.hanzi.library import PartLibrary
from foundry.hanzi.topology import conflicts, depths
from foundry.hanzi.tuning import SIMPLE, Costs
from foundry.hanzi.way import Loan
from foundry.reference import Part
from foundry.skeletons.learn import Skeletons
from foundry.skeletons.table import Rows

SURE = 0.15  # a part that costs less for each stroke is taken whole, without a look at its own parts
SHORTEST_WHOLE = 4  # strokes of a part that no sample has, from which like strokes are sought for all of it
NEVER = 1e3  # a cost that nothing makes up for

Bans = Set[
    tuple[int, int]
]  # strokes of the new character, each with a row of the library that it must not get


class Piece(NamedTuple):
    """Strokes of the new character, and the library's rows that ink them. `named` ones are the same part."""

    strokes: tuple[int, ...]
    rows: tuple[int, ...]
    cost: float
    named: bool


class Plan(NamedTuple):
    """The pieces of a character, and the strokes that no sample can lend, which the renderer inks."""

    pieces: list[Piece]
    unlent: tuple[int, ...] = ()


def kin(name: str) -> str:
    """A part's name, whichever way it is drawn."""
    return name.partition(".")[0]


class Planner:
    def __init__(self, library: PartLibrary, skeletons: Skeletons, costs: Costs, seed: int) -> None:
        self.library, self.skeletons, self.costs, self.seed = library, skeletons, costs, seed
        self.temperature = costs.temperature * library.liveliness**3
        self.runs = [self.candidates(self.runs_of(count + 1), False) for count in range(costs.longest_run)]
        self.parts = {name: self.candidates(part.strokes, True) for name, part in library.table.parts.items()}
        self.choices = lru_cache(maxsize=512)(self._choices)
        self.kin_of = {
            tuple(rows): kin(name)
            for name, part in library.table.parts.items()
            for rows in part.strokes.tolist()
        }

    def shun(self, loans: Collection[Loan]) -> None:
        """From now on no piece has any of these strokes."""
        shunned = np.zeros(len(self.library.fitted), np.bool_)
        shunned[[row for loan in loans for row in self.library.rows_of(loan)]] = True
        for each in (*self.runs, *self.parts.values()) if loans else ():
            each.flaws[shunned[each.rows].any(1)] = NEVER
        self.choices.cache_clear()

    def runs_of(self, count: int) -> Rows:
        character = self.library.table.character
        firsts = np.flatnonzero(character[: len(character) - count + 1] == character[count - 1 :])
        return firsts[:, None] + np.arange(count)

    def candidates(self, rows: Rows, named: bool) -> Candidates:
        library, costs, rows = self.library, self.costs, np.ascontiguousarray(rows)
        table, unlike = library.table, costs.unlike_named if named else costs.unlike
        weights = float(unlike), costs.unexpected / library.liveliness**2
        keys, codes = (
            likeness(table.reference, library.fitted, rows, weights),
            table.codes[table.character[rows[:, 0]]],
        )
        return Candidates(rows, keys, library.flaws(rows), codes, table.reference, weights, named)

    def _choices(self, character: int, strokes: tuple[int, ...], name: str) -> list[Piece]:
        """The best few pieces for these strokes: of the part `name`, or else any that are like them."""
        table, costs = self.skeletons.table, self.costs
        wanted, code = table.starts[character] + np.array([strokes]), ord(table.text[character])
        candidates = self.parts[name] if name else self.runs[len(strokes) - 1]
        care = costs.care if table.counts[character] <= SIMPLE else 1.0
        # What costs more than this would lose to the renderer, or to single strokes.
        most = costs.rendered + costs.seam if name or len(strokes) == 1 else costs.left_over + costs.seam / 2
        best, prices = best_candidates(
            table.reference,
            self.skeletons.strokes,
            wanted,
            code,
            candidates,
            most,
            care,
            self.temperature / care,
            hash((self.seed, code, *strokes)) % 2**32,
        )
        found = candidates.rows[best[best >= 0]]
        if not name and len(strokes) > 1:
            should = depths(table.reference[wanted[0]] * np.float32(EXTENT))
            alike = [
                not conflicts(should, depths(candidates.reference[rows] * np.float32(EXTENT))).any()
                for rows in found
            ]
            found, prices = found[alike], prices[: len(found)][alike]
        named = bool(name) and table.counts[character] > SIMPLE
        return [
            Piece(strokes, tuple(rows), price * len(strokes) + costs.seam, named)
            for rows, price in zip(found.tolist(), prices.tolist(), strict=False)
        ]

    def cost(self, plan: Plan) -> float:
        unlent = len(plan.unlent) * (self.costs.rendered + self.costs.seam)
        return sum(piece.cost for piece in plan.pieces) + unlent

    def plan(self, character: int, banned: Bans = frozenset(), single_strokes: bool = False) -> Plan:
        """The cheapest cover of a character. With `single_strokes`, only named parts come in one piece."""
        costs = self.costs

        def first_allowed(strokes: tuple[int, ...], name: str = "") -> list[Piece]:
            for piece in self.choices(character, strokes, name):
                if not banned or banned.isdisjoint(zip(strokes, piece.rows, strict=True)):
                    return [piece]
            return []

        def twin(piece: Piece, name: str) -> bool:
            """A whole part that merely looks like another is its twin, as 己 is to 已."""
            return len(piece.strokes) > 1 and self.kin_of.get(piece.rows, kin(name)) != kin(name)

        def cover(part: Part) -> list[Piece]:
            whole = first_allowed(part.strokes, part.name) if part.name in self.parts else []
            if not whole and not single_strokes and SHORTEST_WHOLE <= len(part.strokes) <= costs.longest_run:
                whole = [piece for piece in first_allowed(part.strokes) if not twin(piece, part.name)]
            if whole and whole[0].cost < costs.seam + SURE * len(part.strokes):
                return whole
            pieces = [piece for child in part.children for piece in cover(child)]
            left = len(part.strokes) - sum(len(piece.strokes) for piece in pieces)
            split = sum(piece.cost for piece in pieces) + left * costs.left_over + (costs.seam if left else 0)
            return whole if whole and whole[0].cost < split else pieces

        table = self.skeletons.table
        root = table.source.parts(table.text[character])
        pieces = cover(root)
        left = sorted(set(root.strokes).difference(*(piece.strokes for piece in pieces)))
        wholes = {part.strokes: part.name for part in root.walk()} if left else {}
        best = [Plan(pieces)]  # best[k] also covers the first k strokes that are left
        for end, last in enumerate(left, 1):
            ways = [Plan(best[-1].pieces, (*best[-1].unlent, last))]
            for count in range(1, min(end, 1 if single_strokes else costs.longest_run) + 1):
                if left[end - count] == last - count + 1:
                    for piece in first_allowed(tuple(left[end - count : end])):
                        if piece.strokes not in wholes or not twin(piece, wholes[piece.strokes]):
                            ways.append(Plan([*best[end - count].pieces, piece], best[end - count].unlent))
            best.append(min(ways, key=self.cost))
        return best[-1]
