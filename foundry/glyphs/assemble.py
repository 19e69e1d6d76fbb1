"""Makes one glyph: plans it, inks it, checks it, and tries another way if it fails."""

from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.glyphs.check import faults_of
from foundry.glyphs.glyph import EXTENT, Glyph
from foundry.glyphs.plan import LONGEST_RUN, Piece, Planner
from foundry.glyphs.render import rendered
from foundry.glyphs.stock import Stock
from foundry.glyphs.warp import carried
from foundry.sample import SIDE
from foundry.strokes.discs import ink_of
from foundry.strokes.level import settled
from foundry.strokes.lines import Floats, nearest
from foundry.style.learn import Skeletons
from models.renderer import Renderer

# Shares of a donor's own departure from the average hand that come along with it. More is livelier, and
# less fits its new neighbours better.
KEEP_PLACE = 0.15
KEEP_SHAPE = 0.9
KEEP_SHAPE_UNNAMED = 0.3  # strokes from another part must take on the new one's proportions
UNNAMED_ASTRAY = 11.0  # pixels by which any point of theirs may miss the prediction
# A simple character has little but its proportions to tell it from a twin (己已巳, 土士), and a
# prediction blurs them. Up to this many strokes it keeps the reference's, and is held to them as if unnamed.
SIMPLE = 5
TRIES = 3  # with the writer's ink, before the renderer takes over the piece at fault
GIVE_UP = 2.0  # the fault at which tidy ink from the renderer is the lesser evil
SPECK = 34  # pixels; a smaller blob that holds no stroke is a crumb
VARIATION = 0.035  # of a variant's slant and proportions

Origin = Literal["written", "assembled", "drawn"]


@dataclass(frozen=True)
class Made:
    """A glyph and its history. `drawn` means that the renderer inked at least one stroke."""

    glyph: Glyph
    origin: Origin
    donors: str
    confidence: float


class Gains(NamedTuple):
    """Multipliers of a made glyph's size and of its pen's width."""

    size: float = 1.0
    pen: float = 1.0


@dataclass(frozen=True)
class Attempt:
    pieces: list[Piece]
    ink: NDArray[np.uint8]
    faults: Floats  # the worst of each piece


def as_proportioned(reference: Floats, predicted: Floats) -> Floats:
    """The reference strokes, with only the overall slant, size and place of the predicted ones."""
    terms = np.insert(reference.reshape(-1, 2), 2, 1, axis=1)
    return (terms @ np.linalg.lstsq(terms, predicted.reshape(-1, 2))[0]).reshape(predicted.shape)


def without_crumbs(ink: NDArray[np.uint8], skeleton: Floats) -> NDArray[np.uint8]:
    """A tiny blob goes, unless it is all that there is of a stroke: then it becomes a proper dot."""
    count, blobs = cv2.connectedComponents(ink, ltype=cv2.CV_16U)
    areas = cv2.calcHist([blobs], [0], None, [count], [0, count]).ravel()
    for blob in np.flatnonzero(areas < SPECK):
        crumb = blobs == blob
        ink[crumb] = 0
        centre = np.argwhere(crumb).mean(0)[::-1].astype(np.float32)
        columns, rows = (
            (skeleton[nearest(centre[None], skeleton)[0].argmin()] + 0.5).astype(int).clip(0, SIDE - 1).T
        )
        if ink[rows, columns].mean() < 0.3:
            ink[
                cv2.dilate(crumb.view(np.uint8), cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (5, 5))) > 0
            ] = 1
    return ink


@dataclass(frozen=True)
class Assembler:
    """Without a planner, the renderer inks everything, as in the paper."""

    stock: Stock
    skeletons: Skeletons
    renderer: Renderer
    planner: Planner | None
    gains: Gains = field(default_factory=Gains)

    def attempt(self, character: int, predicted: Floats, pieces: list[Piece]) -> Attempt:
        stock, radii = self.stock, self.gains.pen * self.stock.pen.radii(predicted)
        radius = float(radii.mean())
        placed, piece_of = predicted.copy(), np.zeros(len(predicted), np.intp)
        inked = [np.zeros((0, 3), np.float32)]
        for at, piece in enumerate(pieces):
            strokes, rows = list(piece.strokes), list(piece.rows)
            piece_of[strokes] = at
            if rows:
                keep = KEEP_SHAPE if piece.named else KEEP_SHAPE_UNNAMED
                pen = float(radii[strokes].sum() / stock.radii[rows].sum())
                fitted, expected, target = (
                    x.reshape(-1, 2) for x in (stock.fitted[rows], stock.expected[rows], predicted[strokes])
                )
                discs, moved = carried(
                    stock.discs(piece.rows), fitted, expected, target, stock.axes, pen, KEEP_PLACE, keep
                )
                placed[strokes] = moved.reshape(len(rows), -1, 2)
                inked.append(discs)

        discs, points = np.concatenate(inked), placed.reshape(-1, 2).T.copy()
        scale, shift = settled(points.min(1) - radius, points.max(1) + radius, np.zeros(2), self.gains.size)
        shift = shift.astype(np.float32)
        discs[:, :2], placed = discs[:, :2] * scale + shift, placed * scale + shift
        ink = ink_of(discs)
        if drawn := [stroke for piece in pieces if not piece.rows for stroke in piece.strokes]:
            ink |= rendered(self.renderer, placed[drawn], radius)
        ink = without_crumbs(ink, placed)
        reference = self.skeletons.table.reference[self.skeletons.table.rows(character)] * np.float32(EXTENT)
        worst = faults_of(ink, placed, predicted * scale + shift, reference, piece_of, radius).worst()
        # Strokes from another part must have come out in the predicted proportions: 未 is not 末.
        unnamed = [stroke for piece in pieces if not piece.named for stroke in piece.strokes]
        misses = (placed - predicted * scale - shift)[unnamed]
        worst[unnamed] = np.maximum(worst[unnamed], np.sqrt(np.hypot(*misses.T).max(0) / UNNAMED_ASTRAY))
        return Attempt(pieces, ink, np.array([worst[list(piece.strokes)].max() for piece in pieces]))

    def best_attempt(self, character: int, predicted: Floats, banned: set[tuple[int, int]]) -> Attempt:
        if self.planner is None:
            return self.attempt(character, predicted, [Piece(tuple(range(len(predicted))), (), 0)])
        attempts, banned = [], set(banned)
        for tried in range(TRIES):
            pieces = self.planner.plan(character, banned, LONGEST_RUN if tried < TRIES - 1 else 1)
            if len(predicted) <= SIMPLE:
                pieces = [replace(piece, named=False) for piece in pieces]
            attempts.append(last := self.attempt(character, predicted, pieces))
            if last.faults.max() <= 1:
                break
            culprit = last.pieces[last.faults.argmax()]
            banned.update(zip(culprit.strokes, culprit.rows, strict=False))
        best = min(attempts, key=lambda attempt: attempt.faults.max())
        if best.faults.max() > GIVE_UP:
            pieces = [
                p if fault <= GIVE_UP else Piece(p.strokes, (), p.cost)
                for p, fault in zip(best.pieces, best.faults, strict=True)
            ]
            tidy = self.attempt(character, predicted, pieces)
            return tidy if tidy.faults.max() < best.faults.max() / GIVE_UP else best
        return best

    def make(self, character: int, forms: range) -> list[Made]:
        """These forms of a character of the skeletons' table, each from other donors if there are any."""
        table, made = self.skeletons.table, []
        banned: set[tuple[int, int]] = set()
        for form in forms:
            predicted = self.skeletons.strokes[table.rows(character)]
            if self.planner and len(predicted) <= SIMPLE:
                predicted = as_proportioned(table.reference[table.rows(character)], predicted)
            if form:
                change = np.random.default_rng([table.codes[character], form]).normal(0, VARIATION, (2, 2))
                predicted = predicted @ (np.eye(2) + change).astype(np.float32)
            best = self.best_attempt(character, predicted, banned)
            lent = [piece for piece in best.pieces if piece.rows]
            if lent:
                cheapest = min(lent, key=lambda piece: piece.cost / len(piece.strokes))
                banned.update(zip(cheapest.strokes, cheapest.rows, strict=True))
            cost = sum(piece.cost for piece in best.pieces) / len(predicted)
            made.append(
                Made(
                    Glyph.of(table.text[character], best.ink.view(np.bool_), form),
                    "assembled" if len(lent) == len(best.pieces) else "drawn",
                    "".join(dict.fromkeys(self.stock.donor_of(piece.rows[0]).char for piece in lent)),
                    float(np.exp(-0.5 * cost) / (1 + (best.faults.max() / 1.4) ** 4)),
                )
            )
        return made
