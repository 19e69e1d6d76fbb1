"""Shares a page's ink out among the characters that the recogniser saw, by where it lies."""

from dataclasses import dataclass, field
from functools import cached_property

import cv2
import numpy as np

from foundry.core.characters import is_hanzi
from foundry.core.polylines import Floats
from foundry.intake.ink import Grey, blobs
from foundry.intake.pages.recognise import Guess, Line

# Lengths are in characters, and areas in squares of them.
SPECK = 0.0012  # a smaller blob is nobody's
CORE = 0.33  # from a line's middle: ink this near is surely the line's
BAND = 0.52  # a blob that comes no nearer than this is not, unless it lies close to a character
CLOSE = 0.24  # the widest gap within a character
REACH = 0.85  # along the line, from where a character was read, beyond which no ink is its own
PLACE = 0.2  # how far the recogniser's places are usually off
SHARED = 0.22  # how far a blob must reach into each of two characters to be of both
LARGEST = 4.5  # a longer blob is a drawing, a frame or a row of joined characters

Box = tuple[int, int, int, int]  # left, top, right, bottom


@dataclass(eq=False)
class Character:
    """One place in a line, and the pieces of ink that it owns."""

    guess: Guess
    line: Line
    pieces: frozenset[int] = field(default_factory=frozenset)

    @property
    def char(self) -> str:
        return self.guess.char

    @cached_property
    def y(self) -> float:
        """Of the line's middle, where it was read."""
        return float(self.line.at(self.guess.x))


class Pieces:
    """A page's ink in numbered pieces: blobs, and parts of blobs that several characters share."""

    def __init__(self, solid: Grey) -> None:
        _, self.labels, self.stats, _ = blobs(solid)
        self.boxes: list[Box] = [(x, y, x + w, y + h) for x, y, w, h, _ in self.stats.tolist()]
        self.areas: list[int] = self.stats[:, cv2.CC_STAT_AREA].tolist()
        self.blob = list(range(len(self.boxes)))  # that each piece is or was cut from
        self.parted: set[int] = set()  # the pieces that are gone, cut into others

    def pixels(self, piece: int) -> Grey:
        """(N, 2), as x and y."""
        left, top, right, bottom = self.boxes[piece]
        y, x = np.nonzero(self.labels[top:bottom, left:right] == piece)
        return np.column_stack([x + left, y + top])

    def cut(self, piece: int, pixels: Grey) -> int:
        """Makes a new piece of some of a piece's pixels."""
        self.labels[pixels[:, 1], pixels[:, 0]] = len(self.boxes)
        (left, top), (right, bottom) = pixels.min(0).tolist(), (pixels.max(0) + 1).tolist()
        self.boxes.append((left, top, right, bottom))
        self.areas.append(len(pixels))
        self.blob.append(self.blob[piece])
        self.parted.add(piece)
        return len(self.boxes) - 1

    def is_cut(self, piece: int) -> bool:
        return self.blob[piece] != piece

    def box(self, pieces: frozenset[int], margin: int = 0) -> Box:
        left, top, right, bottom = zip(*(self.boxes[piece] for piece in pieces), strict=True)
        height, width = self.labels.shape
        return (
            max(0, min(left) - margin),
            max(0, min(top) - margin),
            min(width, max(right) + margin),
            min(height, max(bottom) + margin),
        )

    def window(self, box: Box) -> Grey:
        return self.labels[box[1] : box[3], box[0] : box[2]]

    def mask(self, pieces: frozenset[int], box: Box) -> Grey:
        return self._among(pieces, self.window(box))

    def _among(self, pieces: frozenset[int], labels: Grey) -> Grey:
        own = np.zeros(len(self.boxes), np.uint8)
        own[list(pieces)] = 255
        return own.take(labels)

    def gaps(self, pieces: frozenset[int], most: float) -> dict[int, float]:
        """The other pieces within `most` pixels of these, and how far off each is."""
        labels = self.window(self.box(pieces, int(most) + 1))[::2, ::2].copy()  # a stroke is wider than that
        away = cv2.distanceTransform(~self._among(pieces, labels), cv2.DIST_L2, 3)
        near = np.flatnonzero((away > 0) & (away <= most / 2 + 0.25) & (labels > 0))
        near = near[np.argsort(-away.take(near))]
        return dict(zip(labels.take(near).tolist(), (2 * away.take(near) - 0.5).tolist(), strict=True))


def segment(pieces: Pieces, lines: list[Line], guesses: list[list[Guess]]) -> list[Character]:
    """The characters in reading order. One whose ink went to a neighbour has no pieces."""
    rows = [[Character(guess, line) for guess in row] for line, row in zip(lines, guesses, strict=True)]
    rows = [row for row in rows if row]
    if not rows:
        return []
    for row, own in zip(rows, _by_line(pieces, [row[0].line for row in rows]), strict=True):
        _share_line(pieces, row, own)
    characters = [character for row in rows for character in row]
    _adopt_strays(pieces, characters)
    return characters


def _by_line(pieces: Pieces, lines: list[Line]) -> list[dict[int, Grey]]:
    """Each line's pieces, with their pixels. A blob that reaches the middle of two lines is cut between."""
    owned: list[dict[int, Grey]] = [{} for _ in lines]
    spans = np.array([(line.left, line.y.min(), line.right, line.y.max(), line.size) for line in lines])
    sizes = spans[:, 4]
    for piece, (left, top, right, bottom) in list(enumerate(pieces.boxes))[1:]:
        near = np.flatnonzero(
            (right > spans[:, 0])
            & (left < spans[:, 2])
            & (bottom > spans[:, 1] - BAND * sizes)
            & (top < spans[:, 3] + BAND * sizes)
            & (pieces.areas[piece] > SPECK * sizes**2)
            & (min(right - left, bottom - top) < LARGEST * sizes)
        )
        if not len(near):
            continue
        pixels = pieces.pixels(piece)
        off = np.stack([np.abs(pixels[:, 1] - lines[at].at(pixels[:, 0])) / sizes[at] for at in near])
        nearest = off.argmin(0)
        claims = np.bincount(nearest[off.min(0) < CORE], minlength=len(near)) / sizes[near] ** 2
        if (claims > 0.012).sum() > 1:
            nearest = np.where(claims[:, None] > 0.012, off, np.inf).argmin(0)
            for at in np.unique(nearest):
                owned[near[at]][pieces.cut(piece, pixels[nearest == at])] = pixels[nearest == at]
        elif off[best := off.mean(1).argmin()].min() < BAND and off[best].mean() < BAND + 0.1:
            owned[near[best]][piece] = pixels
    return owned


def _share_line(pieces: Pieces, row: list[Character], own: dict[int, Grey]) -> None:
    if not own:
        return
    line, ids = row[0].line, list(own)
    columns = np.stack(
        [
            np.bincount((pixels[:, 0] - line.left).clip(0, len(line.y) - 1), minlength=len(line.y))
            for pixels in own.values()
        ]
    )
    cuts = _cuts(row, columns) + line.left
    for piece in ids:
        x = own[piece][:, 0]
        cell = np.searchsorted(cuts, x, side="right")  # odd cells are characters, even ones lie between
        counts = np.bincount(cell)
        deep = [
            at
            for at in np.flatnonzero(counts)
            if np.ptp(x[cell == at]) > SHARED * line.size and counts[at] > 0.02 * line.size**2
        ]
        if len(deep) > 1:
            cell = np.array(deep)[np.abs(cell[:, None] - deep).argmin(1)]
            parts = {at: pieces.cut(piece, own[piece][cell == at]) for at in deep}
        else:
            parts = {counts.argmax(): piece}
        for at, part in parts.items():
            if at % 2:
                row[at // 2].pieces |= {part}


def _cuts(row: list[Character], columns: Grey) -> Floats:
    """Where each character starts and ends, from the ink of each piece in each of the line's columns."""
    line = row[0].line
    before = columns.cumsum(1)
    severed = np.minimum(before, before[:, -1:] - before).sum(0) / line.size**2
    clear = cv2.distanceTransform((columns.sum(0) == 0).view(np.uint8)[None], cv2.DIST_L1, 3)[0] / line.size
    cost = 14 * np.sqrt(severed) - 12 * np.minimum(clear, 0.12)
    x = np.arange(len(cost))

    def best(low: float, high: float, likeliest: float, slack: float) -> int:
        span = slice(int(np.clip(low, 0, len(x) - 1)), int(np.clip(high, max(low, 0) + 1, len(x))))
        return int(x[span][(cost[span] + 0.5 * ((x[span] - likeliest) / slack / line.size) ** 2).argmin()])

    places = [character.guess.x - line.left for character in row]
    halves = [line.size * (0.5 if is_hanzi(character.char) else 0.22) for character in row]
    starts = [
        best(at - REACH * line.size, at, at - 1.3 * half, PLACE)
        for at, half in zip(places, halves, strict=True)
    ]
    ends = [
        best(at, at + REACH * line.size, at + 1.3 * half, PLACE)
        for at, half in zip(places, halves, strict=True)
    ]
    for at in range(len(row) - 1):
        room = places[at + 1] - places[at] - halves[at] - halves[at + 1]
        if room < 0.55 * line.size:
            middle = places[at] + (places[at + 1] - places[at]) * halves[at] / (halves[at] + halves[at + 1])
            ends[at] = starts[at + 1] = best(places[at], places[at + 1], middle, 0.6 * PLACE)
    return np.maximum.accumulate(np.column_stack([starts, ends]).ravel())


def _adopt_strays(pieces: Pieces, characters: list[Character]) -> None:
    """Gives each small piece that nobody owns, such as a dot above the line, to the hanzi nearest to it."""
    owned = {piece for character in characters for piece in character.pieces}
    hanzi = {piece: c for c in characters if is_hanzi(c.char) for piece in c.pieces}
    size, offers = float(np.median([c.line.size for c in characters])), []
    for piece, area in enumerate(pieces.areas):
        if piece not in owned and piece not in pieces.parted and SPECK < area / size**2 < 0.06:
            for other, gap in pieces.gaps(frozenset({piece}), CLOSE * size).items():
                if character := hanzi.get(other):
                    left, top, right, bottom = pieces.box(character.pieces | {piece})
                    if max(right - left, bottom - top) < 1.6 * character.line.size:
                        offers.append((gap, piece, character))
    for _, piece, character in sorted(offers, key=lambda offer: offer[0]):
        if piece not in owned:
            owned.add(piece)
            character.pieces |= {piece}
