"""Chooses whose ink each stroke of a new character gets."""

from collections.abc import Collection

import numpy as np

from foundry.core.glyph import EXTENT
from foundry.hanzi.candidates import NEVER, Wanted, candidates_of
from foundry.hanzi.cover import UNLENT, Plan, cover_parts, cover_rest
from foundry.hanzi.library import PartLibrary
from foundry.hanzi.tuning import SIMPLE, Costs
from foundry.hanzi.way import Loan
from foundry.reference import Part
from foundry.skeletons.learn import Skeletons

# Strokes of the new character, or `candidates.ANY`, each with a row of the library that it must not get.
Bans = Collection[tuple[int, int]]


def kin(name: str) -> str:
    """A part's name, whichever way it is drawn."""
    return name.partition(".")[0]


def lent_rows(plan: Plan) -> dict[int, tuple[int, ...]]:
    """The library's rows in each of the plan's pieces."""
    pieces: dict[int, list[int]] = {}
    for piece, row in zip(plan.pieces.tolist(), plan.rows.tolist(), strict=True):
        if row != UNLENT:
            pieces.setdefault(piece, []).append(row)
    return {piece: tuple(sorted(rows)) for piece, rows in pieces.items()}


def bans_of(plan: Plan, piece: int) -> list[tuple[int, int]]:
    return [(stroke, plan.rows[stroke]) for stroke in np.flatnonzero(plan.pieces == piece).tolist()]


class Planner:
    def __init__(self, library: PartLibrary, skeletons: Skeletons, costs: Costs, seed: int) -> None:
        self.library, self.skeletons, self.costs, self.seed = library, skeletons, costs, seed % 2**31
        self.temperature = costs.temperature * library.liveliness**3
        self.reference = skeletons.table.reference * np.float32(EXTENT)
        self.groups = {name: group for group, name in enumerate(library.table.parts, costs.longest_run)}
        self.kins = {kin(name): group for name, group in self.groups.items()}
        self.candidates = candidates_of(library, costs, {name: self.kins[kin(name)] for name in self.groups})

    def shun(self, loans: Collection[Loan]) -> None:
        """From now on no piece has any of these strokes."""
        shunned, candidates = np.zeros(len(self.library.strokes.fitted), np.bool_), self.candidates
        shunned[[row for loan in loans for row in self.library.rows_of(loan)]] = True
        candidates.flaws[np.logical_or.reduceat(shunned[candidates.rows], candidates.starts[:-1])] = NEVER

    def flattened(self, part: Part, depth: int = 0) -> list[int]:
        """A part's tree, as `cover_parts` reads it. A kin that no sample has is 0."""
        name, strokes = part.name, part.strokes
        tree = [self.groups.get(name, -1), self.kins.get(kin(name), 0), depth, len(strokes), *strokes]
        for child in part.children:
            tree += self.flattened(child, depth + 1)
        return tree

    def plan(self, character: int, banned: Bans = (), single_strokes: bool = False) -> Plan:
        """The cheapest cover of a character. With `single_strokes`, only named parts come in one piece."""
        table, costs = self.skeletons.table, self.costs
        char, rows = table.text[character], table.rows(character)
        reference, bans = self.reference[rows], np.array(banned, np.intp).reshape(-1, 2)
        count, tree = len(reference), np.array(self.flattened(table.source.parts(char)))
        # A written character is made only as a trial, and stands for the many rarer ones.
        share = 0 if char in self.library.table.index else table.source.frequency(char)
        care = 1 + (costs.care - 1) * (1 if count <= SIMPLE else share / (share + costs.common))
        wanted = Wanted(
            ord(char), reference, self.skeletons.strokes[rows], bans, care, self.temperature / care, self.seed
        )
        unlent_costs = np.full(count, costs.rendered + costs.seam, np.float32)
        plan = Plan(np.full(count, UNLENT), np.arange(count), np.zeros(count, np.bool_), unlent_costs)
        longest = 1 if single_strokes else costs.longest_run
        for cover in (cover_parts, cover_rest):
            if UNLENT in plan.rows.tolist():
                cover(plan, self.candidates, self.library.strokes, wanted, tree, costs, longest)
        return plan
