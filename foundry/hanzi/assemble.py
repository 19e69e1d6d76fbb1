"""Makes one glyph: plans it, inks it, checks it, and tries another way if it fails."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from foundry.core.glyph import Glyph
from foundry.core.polylines import Floats, closest
from foundry.hanzi.check import FAR, FAR_SIMPLE, faults_of
from foundry.hanzi.crumbs import without_crumbs
from foundry.hanzi.guide import Guide, guide_for
from foundry.hanzi.lay import lay
from foundry.hanzi.plan import LONGEST_RUN, SIMPLE, Piece, Planner
from foundry.hanzi.render import rendered
from foundry.hanzi.seams import UNCHANGED, gaps_of
from foundry.hanzi.stock import Stock
from foundry.skeletons.learn import Skeletons
from foundry.strokes.discs import ink_of
from foundry.strokes.level import settled
from models.renderer import Renderer

UNNAMED_ASTRAY = 14.0  # pixels by which any point of a stroke from another part may miss the prediction
TRIES = 3  # with the writer's ink, before the renderer takes over the piece at fault
STRANGER = 0.55  # the fault that a stroke from the renderer counts for: it is right, but not the writer's
GIVE_UP = 2.0  # the fault at which tidy ink from the renderer is the lesser evil
# Simple characters are few, common, and show every flaw.
TRIES_SIMPLE = 6
TOUCH, WELL_APART = 1.3, 20.0  # the fault of a touch where the reference keeps strokes this many pixels apart
NEARLY = 4.0  # pixels of paper that still look like a touch

Origin = Literal["written", "assembled", "drawn"]


@dataclass(frozen=True)
class Made:
    """A glyph and its history. `drawn` means that the renderer inked at least one stroke."""

    glyph: Glyph
    origin: Origin
    donors: str
    confidence: float


@dataclass(frozen=True)
class Attempt:
    pieces: list[Piece]
    ink: NDArray[np.uint8]
    faults: Floats  # the worst of each piece

    @property
    def demerit(self) -> float:
        return float(self.faults.max()) + STRANGER * (not all(piece.rows for piece in self.pieces))


@dataclass(frozen=True)
class Assembler:
    """Without a planner, the renderer inks everything, as in the paper.

    `gains`, (2, 3), take `guide.traits` to the logs of multipliers of a glyph's width, height and pen.
    `spacing` is `seams.spacing_of` the hand.
    """

    stock: Stock
    skeletons: Skeletons
    renderer: Renderer
    planner: Planner | None
    gains: Floats = field(default_factory=lambda: np.zeros((2, 3)))
    spacing: Floats = field(default_factory=UNCHANGED.copy)

    def guide(self, character: int, form: int = 0) -> Guide:
        return guide_for(self.skeletons, character, form, self.stock, self.gains, self.planner is not None)

    def plan(
        self, character: int, banned: set[tuple[int, int]], longest_run: int = LONGEST_RUN
    ) -> list[Piece]:
        count = self.skeletons.table.counts[character]
        if self.planner is None:
            return [Piece(tuple(range(count)), (), 0)]
        pieces = self.planner.plan(character, banned, longest_run)
        return [piece._replace(named=False) for piece in pieces] if count <= SIMPLE else pieces

    def attempt(self, guide: Guide, pieces: list[Piece]) -> Attempt:
        layout = lay(pieces, guide, self.stock, self.spacing if self.planner else None)
        radius = float(guide.radii.mean())
        points = layout.placed.reshape(-1, 2).T.copy()
        scale, shift = settled(points.min(1) - radius, points.max(1) + radius, np.zeros(2), 1.0)
        shift, discs = shift.astype(np.float32), layout.discs
        if drawn := [stroke for piece in pieces if not piece.rows for stroke in piece.strokes]:
            discs = discs[~np.isin(layout.owners, drawn)]
        placed, predicted = layout.placed * scale + shift, guide.predicted * scale + shift
        ink = ink_of(discs * np.array([scale, scale, 1], np.float32) + np.append(shift, np.float32(0)))
        if drawn:
            ink |= rendered(self.renderer, placed[drawn], radius)
        ink = without_crumbs(ink, placed)
        far = FAR if len(placed) > SIMPLE else FAR_SIMPLE + radius / 4
        worst = faults_of(ink, placed, predicted, guide.reference, layout.pieces, radius, far).worst()
        # Strokes from another part must have come out in the predicted proportions: 未 is not 末.
        worst = np.maximum(worst, np.sqrt(layout.misses / UNNAMED_ASTRAY))
        if len(placed) <= SIMPLE:
            touching = gaps_of(layout.discs, layout.owners, len(placed))[0] < NEARLY
            touched = (touching & (closest(guide.reference)[0] > WELL_APART)).any(1)
            worst = np.maximum(worst, TOUCH * touched)
        faults = np.zeros(len(pieces), np.float32)
        np.maximum.at(faults, layout.pieces, worst)
        return Attempt(pieces, ink, faults)

    def best_attempt(self, character: int, guide: Guide, banned: set[tuple[int, int]]) -> Attempt:
        attempts, banned = [], set(banned)
        tries = TRIES if len(guide.radii) > SIMPLE else TRIES_SIMPLE
        for tried in range(tries if self.planner else 1):
            pieces = self.plan(character, banned, LONGEST_RUN if tried < 2 / 3 * tries else 1)
            attempts.append(last := self.attempt(guide, pieces))
            culprit = last.pieces[last.faults.argmax()]
            if last.faults.max() <= 1 or not culprit.rows:
                break
            banned.update(zip(culprit.strokes, culprit.rows, strict=False))
        best = min(attempts, key=lambda attempt: attempt.demerit)
        if self.planner and best.faults.max() > GIVE_UP:
            pieces = [
                p if fault <= GIVE_UP else Piece(p.strokes, (), p.cost)
                for p, fault in zip(best.pieces, best.faults, strict=True)
            ]
            tidy = self.attempt(guide, pieces)
            return tidy if tidy.faults.max() < best.faults.max() / GIVE_UP else best
        return best

    def make(self, character: int, forms: range) -> list[Made]:
        """These forms of a character of the skeletons' table, each from other donors if there are any."""
        table, made = self.skeletons.table, []
        banned: set[tuple[int, int]] = set()
        for form in forms:
            best = self.best_attempt(character, self.guide(character, form), banned)
            lent = [piece for piece in best.pieces if piece.rows]
            if lent:
                cheapest = min(lent, key=lambda piece: piece.cost / len(piece.strokes))
                banned.update(zip(cheapest.strokes, cheapest.rows, strict=True))
            cost = sum(piece.cost for piece in best.pieces) / table.counts[character]
            made.append(
                Made(
                    Glyph.of(table.text[character], best.ink.view(np.bool_), form),
                    "assembled" if len(lent) == len(best.pieces) else "drawn",
                    "".join(dict.fromkeys(self.stock.donor_of(piece.rows[0]).char for piece in lent)),
                    float(np.exp(-0.5 * cost) / (1 + (best.faults.max() / 1.4) ** 4)),
                )
            )
        return made
