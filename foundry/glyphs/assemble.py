"""Makes one glyph: plans it, inks it, checks it, and tries another way if it fails."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from foundry.glyphs.check import FAR, FAR_SIMPLE, faults_of
from foundry.glyphs.crumbs import without_crumbs
from foundry.glyphs.glyph import EXTENT, Glyph
from foundry.glyphs.lay import Guide, guide_of, lay
from foundry.glyphs.plan import LONGEST_RUN, SIMPLE, Piece, Planner
from foundry.glyphs.render import rendered
from foundry.glyphs.seams import UNCHANGED, gaps_of
from foundry.glyphs.stock import Stock
from foundry.strokes.discs import ink_of
from foundry.strokes.level import settled
from foundry.strokes.lines import Floats, closest
from foundry.style.learn import Skeletons
from foundry.style.priors import priors_of
from foundry.style.table import Table
from models.renderer import Renderer

UNNAMED_ASTRAY = 14.0  # pixels by which any point of a stroke from another part may miss the prediction
PLAIN = 0.7  # share of a simple character's prediction that gives way, in a lively hand: it blurs twins
TRIES = 3  # with the writer's ink, before the renderer takes over the piece at fault
TRIES_SIMPLE = 6  # simple characters are few, common, and show every flaw
STRANGER = 0.55  # the fault that a stroke from the renderer counts for: it is right, but not the writer's
TOUCH, WELL_APART = 1.3, 20.0  # the fault, in those, of a touch where the reference has this many pixels
NEARLY = 4.0  # pixels of paper that still look like a touch
GIVE_UP = 2.0  # the fault at which tidy ink from the renderer is the lesser evil
# A prediction draws the outer strokes in. A lively hand gets this much stretch back for each RIM pixels out.
FLARE, RIM = 0.08, 70.0
PRESSURE = 0.07  # the most that a lively hand's pen varies by glyph; more looks like another pen
VARIATION = 0.035  # of a variant's slant and proportions

LARGEST_GAIN = 0.14  # as a log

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


def traits(strokes: int) -> Floats:
    """What the logs of a glyph's gains are a linear function of."""
    return np.array([1, np.log(max(strokes, SIMPLE) / 10)])


def as_proportioned(char: str, predicted: Floats) -> Floats:
    """The reference strokes, with only the overall slant, size and place of the predicted ones.

    They end where most fonts' do: the reference's brush starts a stroke early, which makes 己 look like 已.
    """
    table = Table(char)
    first, last = np.median(priors_of(table)[:, :, [0, -1]], 1).swapaxes(0, 1)
    plain = table.reference + np.linspace(first, last, predicted.shape[1], axis=1, dtype=np.float32)
    terms = np.insert(plain.reshape(-1, 2), 2, 1, axis=1)
    return (terms @ np.linalg.lstsq(terms, predicted.reshape(-1, 2))[0]).reshape(predicted.shape)


@dataclass(frozen=True)
class Assembler:
    """Without a planner, the renderer inks everything, as in the paper.

    `gains`, (2, 3), take `traits` to the logs of multipliers of a glyph's width, height and pen.
    `spacing` is `seams.spacing_of` the hand.
    """

    stock: Stock
    skeletons: Skeletons
    renderer: Renderer
    planner: Planner | None
    gains: Floats = field(default_factory=lambda: np.zeros((2, 3)))
    spacing: Floats = field(default_factory=UNCHANGED.copy)

    def guide(self, character: int, form: int = 0) -> Guide:
        table, lively = self.skeletons.table, self.stock.liveliness
        reference, predicted = (x[table.rows(character)] for x in (table.reference, self.skeletons.strokes))
        reference = reference * np.float32(EXTENT)
        if self.planner and len(predicted) <= SIMPLE:
            plain = as_proportioned(table.text[character], predicted)
            predicted = predicted + min(PLAIN * lively**2, 1) * (plain - predicted)
        flare = FLARE * lively * (np.hypot(*predicted.T).T[..., None] / RIM - 1)
        predicted, rng = predicted * (1 + flare), np.random.default_rng([table.codes[character], form])
        if form:
            predicted = predicted @ (np.eye(2) + rng.normal(0, VARIATION, (2, 2))).astype(np.float32)
        gains = np.exp(
            (traits(len(predicted)) @ self.gains).clip(-LARGEST_GAIN, LARGEST_GAIN), dtype=np.float32
        )
        radii = gains[2] * (1 + PRESSURE * lively * rng.uniform(-1, 1)) * self.stock.pen.radii(predicted)
        return guide_of(reference, predicted * gains[:2], radii)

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
        if len(placed) <= SIMPLE:  # a touch is enough to make 刀 a 刃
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
