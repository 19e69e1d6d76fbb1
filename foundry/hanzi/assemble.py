"""Makes a glyph from the writer's parts: plans it, inks it, checks it, and tries again if it fails."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from itertools import count, product

import numpy as np
from numpy.typing import NDArray

from foundry.core.glyph import Glyph
from foundry.core.polylines import Floats
from foundry.hanzi.check import FAR, FAR_SIMPLE, faults_of
from foundry.hanzi.despeckle import despeckle
from foundry.hanzi.library import PartLibrary
from foundry.hanzi.place import place
from foundry.hanzi.plan import Bans, Plan, Planner
from foundry.hanzi.render import rendered
from foundry.hanzi.target import NO_GAINS, Target, centring, for_pieces, target_of
from foundry.hanzi.topology import conflicts, depths
from foundry.hanzi.tuning import SIMPLE, Tuning
from foundry.hanzi.way import Loan, Made, Way
from foundry.skeletons.table import Table
from foundry.strokes.discs import ink_of
from models.renderer import Renderer

UNNAMED_ASTRAY = 14.0  # pixels by which any point of a stroke from another part may miss the prediction
STRANGER = 0.55  # the fault that a stroke from the renderer counts for: it is right, but not the writer's
BROKEN = 1.3  # the fault of strokes that cross, meet or part where they should not
WELL_APART = -20.0  # the depth of reference strokes that must not even touch in a simple character
NEARLY = 4.0  # pixels of paper that still look like a touch


@dataclass(frozen=True)
class Inked:
    """A plan carried out. `faults` has the worst of each piece, and then of each unlent stroke."""

    plan: Plan
    ink: NDArray[np.uint8]
    faults: Floats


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

    def target(self, character: int, form: int = 0) -> Target:
        table, placing, lively = self.table, self.tuning.placing, self.library.liveliness
        predicted = self.planner.skeletons.strokes[table.rows(character)]
        predicted = for_pieces(table, character, predicted, lively, placing)
        return target_of(table, character, predicted, form, self.library.widths, self.gains, placing.scatter)

    def ink(self, target: Target, plan: Plan) -> Inked:
        placing, radius = self.tuning.placing, float(target.radii.mean())
        layout = place(plan, target, self.library, placing)
        scale, shift = centring(layout.placed, radius)
        placed, predicted = layout.placed * scale + shift, target.predicted * scale + shift
        ink = ink_of(layout.discs * np.array([scale, scale, 1], np.float32) + np.append(shift, np.float32(0)))
        if plan.unlent:
            ink |= rendered(self.renderer, placed[list(plan.unlent)], radius)
        ink = despeckle(ink, placed)
        far = FAR if len(placed) > SIMPLE else FAR_SIMPLE + radius / 4
        worst = faults_of(ink, placed, predicted, target.reference, layout.pieces, radius, far).worst()
        # Strokes from another part must have come out in the predicted proportions: 未 is not 末.
        worst = np.maximum(worst, np.sqrt(layout.misses / UNNAMED_ASTRAY))
        if len(placed) <= self.tuning.retries.held:
            should, does = depths(target.reference), depths(layout.placed)
            broken = conflicts(should, does) > 0
            if len(placed) <= SIMPLE:  # even a touch may make it another character
                broken |= (should < WELL_APART) & (does > -2 * radius - NEARLY)
            own = np.array([piece.named for piece in plan.pieces] + [False] * len(plan.unlent))[layout.pieces]
            broken &= (
                layout.pieces[:, None] != layout.pieces
            ) | ~own  # in a named part the writer knows best
            worst = np.maximum(worst, BROKEN * broken.any(1))
        faults = np.zeros(len(plan.pieces) + len(plan.unlent), np.float32)
        np.maximum.at(faults, layout.pieces, worst)
        return Inked(plan, ink, faults)

    def best(self, character: int, target: Target, banned: Bans) -> Inked:
        """Plans again without the piece at fault; the last of several tries takes single strokes."""
        tried, banned = [], set(banned)
        tries = self.tuning.retries.tries * (1 if len(target.radii) > SIMPLE else 3)
        for attempt in range(tries):
            tried.append(
                last := self.ink(target, self.planner.plan(character, banned, 1 < attempt == tries - 1))
            )
            if last.faults.max() <= 1 or (culprit := last.faults.argmax()) >= len(last.plan.pieces):
                break
            banned.update(zip(*last.plan.pieces[culprit][:2], strict=True))
        return min(tried, key=lambda each: each.faults.max() + STRANGER * bool(each.plan.unlent))

    def makings(self, char: str, without: Loan | None = None) -> Iterator[Made]:
        """Each comes from other donors, if there are any."""
        character = self.table.index[char]
        rows = self.library.rows_of(without) if without else ()
        banned = set(product(range(self.table.counts[character]), rows))
        for form in count():
            best = self.best(character, self.target(character, form), banned)
            pieces, cost = best.plan.pieces, self.planner.cost(best.plan) / self.table.counts[character]
            yield Made(
                Glyph.of(char, best.ink.view(np.bool_), form),
                "drawn" if best.plan.unlent else "assembled",
                tuple(self.library.loan_of(piece.rows) for piece in pieces),
                float(np.exp(-0.5 * cost) / (1 + (best.faults.max() / 1.4) ** 4)),
            )
            if pieces:
                # The costliest piece is the likeliest fault, and the cheapest is the most repeated.
                changed = (min if form % 2 else max)(
                    pieces, key=lambda piece: piece.cost / len(piece.strokes)
                )
                banned.update(zip(changed.strokes, changed.rows, strict=True))

    def borrowers(self, lenders: Collection[str]) -> set[str]:
        """Only those that share a named part with a lender are planned to find out."""
        table = self.table
        names = {
            part.name for char in lenders if char in table.index for part in table.source.parts(char).walk()
        }
        sharing = {row for name in names for row in table.parts[name].characters.tolist()}
        return {
            table.text[row]
            for row in sharing
            if any(
                self.library.donor_of(piece.rows[0]).char in lenders
                for piece in self.planner.plan(row).pieces
            )
        }
