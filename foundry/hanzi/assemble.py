"""Makes a glyph from the writer's parts: plans it, inks it, checks it, and tries again if it fails."""

import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foundry.core.glyph import Glyph
from foundry.core.polylines import Floats
from foundry.hanzi.candidates import ANY
from foundry.hanzi.check import Fault, faults_of
from foundry.hanzi.cover import UNLENT, Plan
from foundry.hanzi.despeckle import despeckle
from foundry.hanzi.library import PartLibrary
from foundry.hanzi.place import Layout, place
from foundry.hanzi.plan import Bans, Planner, bans_of, lent_rows
from foundry.hanzi.render import rendered
from foundry.hanzi.target import NO_GAINS, Target, for_pieces, target_of, traits_of
from foundry.hanzi.tuning import SIMPLE, Tuning
from foundry.hanzi.way import Loan, Made, Way
from foundry.skeletons.table import Table
from foundry.strokes.discs import ink_of
from models.renderer import Renderer


class Draft(NamedTuple):
    """A plan carried out, but for its `unlent` strokes. The worst `fault` is in the piece `culprit`."""

    plan: Plan
    lent: dict[int, tuple[int, ...]]
    unlent: bool
    layout: Layout
    ink: NDArray[np.uint8]
    fault: float
    culprit: int


@dataclass(frozen=True)
class Assembler(Way):
    """`gains` come from `calibrate`."""

    planner: Planner
    renderer: Renderer
    tuning: Tuning
    gains: Floats = field(default_factory=NO_GAINS.copy)

    @property
    def library(self) -> PartLibrary:
        return self.planner.library

    @property
    def table(self) -> Table:
        return self.planner.skeletons.table

    @cached_property
    def predicted(self) -> Floats:
        return for_pieces(self.planner.skeletons, self.library.liveliness, self.tuning.placing)

    @cached_property
    def traits(self) -> Floats:
        return traits_of(self.table)

    def target(self, character: int, form: int = 0) -> Target:
        char, predicted = self.table.text[character], self.predicted[self.table.rows(character)]
        return target_of(char, predicted, self.traits[character], form, self.library.widths, self.gains)

    def draft(self, character: int, target: Target, plan: Plan) -> Draft:
        lent, reference = lent_rows(plan), self.planner.reference[self.table.rows(character)]
        layout = place(plan, lent, target, self.library, self.tuning.placing)
        ink = ink_of(layout.discs)
        faults = faults_of(ink, reference, layout, plan, self.tuning.limits)
        worst, unlent = faults.argmax(), sum(map(len, lent.values())) < len(reference)
        return Draft(
            plan, lent, unlent, layout, ink, faults.item(worst), plan.pieces.item(worst // len(Fault))
        )

    def best(self, character: int, target: Target, banned: Bans) -> Draft:
        """Plans again without the piece at fault; the last of several tries takes single strokes."""
        tried, retries = [], self.tuning.retries
        tries = retries.tries * (1 if len(target.radii) > SIMPLE else 3)
        for attempt in range(tries):
            plan = self.planner.plan(character, banned, 1 < attempt == tries - 1)
            tried.append(last := self.draft(character, target, plan))
            if last.fault <= 1 or last.culprit not in last.lent:
                break
            banned = [*banned, *bans_of(plan, last.culprit)]
        return min(tried, key=lambda each: each.fault + retries.rendered * each.unlent)

    def finished(self, draft: Draft) -> NDArray[np.bool_]:
        ink, layout = draft.ink, draft.layout
        if draft.unlent:
            ink |= rendered(self.renderer, layout.placed[draft.plan.rows == UNLENT], layout.radius)
        return despeckle(ink, layout.placed).view(np.bool_)

    def confidence(self, draft: Draft) -> float:
        """0 to 1: it falls with the plan's cost, its least sure stroke, and its worst fault."""
        rows, costs = draft.plan.rows, draft.plan.costs.tolist()
        sure = min(self.library.strokes.confidence[rows[rows != UNLENT]].tolist(), default=1)
        return math.exp(-0.3 * sum(costs) / len(costs)) * sure**0.2 / (1 + (draft.fault / 1.4) ** 4)

    def makings(self, char: str, without: Loan | None = None) -> Iterator[Made]:
        """Each comes from other donors, if there are any."""
        character = self.table.index[char]
        banned = [(ANY, row) for row in self.library.rows_of(without)] if without else []
        for form in count():
            best = self.best(character, self.target(character, form), banned)
            yield Made(
                Glyph.of(char, self.finished(best), form),
                "drawn" if best.unlent else "assembled",
                tuple(map(self.library.loan_of, best.lent.values())),
                self.confidence(best),
            )
            if best.lent:
                # The costliest piece is the likeliest fault, and the cheapest is the most repeated.
                banned += bans_of(best.plan, (min if form % 2 else max)(best.lent, key=best.plan.costs.item))

    def borrowers(self, lenders: Collection[str]) -> set[str]:
        """Only those that share a named part with a lender are planned to find out."""
        table = self.table
        names = {
            part.name for char in lenders if char in table.index for part in table.source.parts(char).walk()
        }
        sharing = {row for name in names for row in table.parts[name].characters.tolist()}
        codes, wanted = self.library.strokes.codes, set(map(ord, lenders))
        rows = {table.text[character]: self.planner.plan(character).rows for character in sharing}
        return {
            char for char, lent in rows.items() if wanted.intersection(codes[lent[lent != UNLENT]].tolist())
        }
