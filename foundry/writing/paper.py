"""Paper: what is printed on it, and the lines that writing follows. Lengths are in mm, from the top left."""

import io
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from foundry.writing.options import PAGE_SIZES, WritingOptions
from foundry.writing.outlines import Floats, Points

Colour = tuple[int, int, int]
SIT = 0.62  # hanzi sizes from the middle of the writing down to its rule


@dataclass(frozen=True, eq=False)
class Line:
    """`path` is the middle of the writing, from its start. `size` is that of a hanzi on it.

    On squared paper, `cells` has the distance of each square's centre along the path.
    """

    path: Points
    size: float
    cells: Floats | None = None

    @cached_property
    def _distances(self) -> Floats:
        return np.concatenate([[0], np.abs(np.diff(self.path)).cumsum()])

    @property
    def length(self) -> float:
        return float(self._distances[-1])

    def at(self, distances: Floats) -> tuple[Points, Points]:
        """Places, and unit directions there. Beyond its ends the line runs straight on."""
        step = (np.searchsorted(self._distances, distances) - 1).clip(0, len(self.path) - 2)
        directions = (np.diff(self.path) / np.diff(self._distances))[step]
        return self.path[step] + directions * (distances - self._distances[step]), directions


@dataclass(frozen=True)
class Rule:
    start: complex
    end: complex
    width: float


@dataclass(frozen=True, eq=False)
class Paper:
    """`guided` is whether there are rules for the hand to follow. `photo` (H, W, 3) fills the page."""

    width: float
    height: float
    lines: list[Line]
    guided: bool
    rules: tuple[Rule, ...] = ()
    rule_colour: Colour = (0, 0, 0)
    photo: NDArray[np.uint8] | None = None

    @cached_property
    def jpeg(self) -> bytes:
        """The photo, encoded afresh: nothing of its EXIF data, such as where it was taken, goes along."""
        from PIL import Image

        assert self.photo is not None
        Image.fromarray(self.photo).save(file := io.BytesIO(), "JPEG", quality=90)
        return file.getvalue()


@dataclass(frozen=True)
class Stationery:
    size: float  # of the writing, unless the user chooses
    pitch: float  # between lines, in hanzi sizes
    margins: tuple[float, float, float]  # at each end of a line, before the first line, and after the last
    colour: Colour = (0, 0, 0)


STATIONERY = {
    "plain": Stationery(6.5, 1.7, (20, 22, 22)),
    "ruled": Stationery(5.8, 1.55, (15, 25, 17), (150, 168, 192)),
    "letter": Stationery(7.0, 1.7, (20, 32, 22), (214, 72, 68)),
    "squared": Stationery(6.4, 1.72, (15, 22, 20), (84, 158, 116)),
}
SQUARE = 1.35  # a square's side, in hanzi sizes; the rest of the pitch is the strip between rows
THIN, THICK = 0.16, 0.6


def printed_paper(options: WritingOptions) -> Paper:
    """The ruling grows with the size of the writing."""
    kind, (width, height) = STATIONERY[options.paper], PAGE_SIZES[options.page_size]
    size, (side, head, foot) = options.size or kind.size, kind.margins
    long, deep = (height, width) if options.vertical else (width, height)
    if options.vertical:
        side, head, foot = max(side, 22), min(head, foot), min(head, foot)
    pitch, square = kind.pitch * size, SQUARE * size
    edges = head + pitch * np.arange(int((deep - head - foot) / pitch) + 1)
    edges += (deep - edges[-1] - head) / 2 if options.vertical else 0
    start, end = side, long - side

    def on_page(along: float, across: float) -> complex:
        return complex(width - across, along) if options.vertical else complex(along, across)

    def rule(first: tuple[float, float], last: tuple[float, float], weight: float = THIN) -> Rule:
        return Rule(on_page(*first), on_page(*last), weight)

    rules: list[Rule] = []
    cells, middles, inset = None, edges[1:] - pitch / 2, 0.0
    if options.paper == "squared":
        count = int((end - start) / square)
        start, end = (long - count * square) / 2, (long + count * square) / 2
        cells, middles = (np.arange(count) + 0.5) * square, edges[1:] - square / 2
        for top, bottom in zip(edges[1:] - square, edges[1:], strict=True):
            rules += [rule((start, across), (end, across)) for across in (top, bottom)]
            rules += [rule((along, top), (along, bottom)) for along in start + square * np.arange(1, count)]
        first, last = edges[0], edges[-1] + pitch - square
        corners = [(start, first), (end, first), (end, last), (start, last)]
        rules += [rule(corners[at - 1], corners[at], THICK * 0.7) for at in range(4)]
    elif options.paper != "plain":
        rules, inset = [rule((start, across), (end, across)) for across in edges], 0.25 * size
        if not options.vertical:
            middles = edges[1:] - SIT * size
        if options.paper == "letter":
            rules += [rule((start, across), (end, across), THICK) for across in (edges[0] - 1, edges[-1] + 1)]
    lines = [
        Line(np.array([on_page(start + inset, middle), on_page(end - inset, middle)]), size, cells)
        for middle in middles
    ]
    return Paper(width, height, lines, options.paper != "plain", tuple(rules), kind.colour)
