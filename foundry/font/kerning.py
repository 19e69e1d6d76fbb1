"""How much of its em a hanzi or a full-width sign gives up in a line, on its left and on its right."""

import unicodedata
from collections.abc import Sequence

import numpy as np

from foundry.core.options import Script
from foundry.font.fit import Fit
from foundry.font.metrics import UNITS
from foundry.font.shapes import Indices, Shapes, Values
from foundry.signs.repertoire import JOINING, SAME, STOPS, TALL_STOPS

# These are shares of a typical hanzi's longer side.
BEARING = 0.135  # paper beside a stem; more sets hanzi further apart
TUCK = 0.1  # the most by which a lone tip or tail stands out into that paper
DEPTH = 0.07  # how far in from its edge ink still counts as being at the edge
AIR = 0.08  # of what a hanzi is narrower than usual, on each side: 卜 takes more room than its ink

# Font units of paper before and after a sign's ink. A writer puts a stop close, and pauses after it.
AROUND_STOP = {"simplified": (50, 320), "traditional": (170, 200)}
OUTSIDE, INSIDE = 130, 10  # of a bracket or a quote
AROUND_OTHERS = 80
STOP_TO_CLOSER = -230  # between a stop and a closing bracket or quote, as in 。”
# Word applies no features, so the advance of punctuation already lacks its trims, but for this much on each
# side: there its neighbours stand further off too.
LEFT_TO_TRIM = 36
STEP = 12  # font units to which trims are rounded: more gives fewer rules, and a less even line

OPENING, CLOSING = ("Ps", "Pi"), ("Pe", "Pf")  # Unicode's categories of brackets and quotes


def hanzi_trims(shapes: Shapes, fit: Fit) -> Indices:
    """(glyphs, 2). Each side keeps about the same paper, so a tip comes nearer its neighbour than a stem."""
    x, lengths = shapes.points.real, np.abs(shapes.tangents())
    (left, right), (bottom, top) = shapes.span(x), shapes.span(shapes.points.imag)
    tall = ((top - bottom) / fit.side).clip(max=1)  # the tips of 一 would run on into a neighbour's strokes

    def bearing(edge: Values) -> Values:
        near = shapes.sum(lengths * np.exp(-np.abs(x - shapes.each(edge)) / (DEPTH * fit.side)))
        tuck = (DEPTH * np.log(fit.side / near.clip(1))).clip(0, TUCK)
        return (BEARING - tall * tuck) * fit.side + AIR * (fit.width - (right - left)).clip(0)

    return _rounded(left - bearing(left), UNITS - right - bearing(right))


def sign_trims(shapes: Shapes, chars: Sequence[str], script: Script) -> Indices:
    """(glyphs, 2), for signs that take an em."""
    left, right = shapes.span(shapes.points.real)
    before, after = np.array([_paper(char, script) for char in chars]).T
    return _rounded((left - before).clip(0), (UNITS - right - after).clip(0))


def narrowed(trims: Indices, chars: Sequence[str]) -> Indices:
    """(glyphs, 2): what comes off the advance itself. Only punctuation gives up its em."""
    marks = [is_stop(char) or unicodedata.category(char) in OPENING + CLOSING for char in chars]
    return (trims - LEFT_TO_TRIM).clip(0) * np.array(marks)[:, None]


def is_stop(char: str) -> bool:
    return SAME.get(char, char) in STOPS + TALL_STOPS


def is_closer(char: str) -> bool:
    return unicodedata.category(char) in CLOSING


def _paper(char: str, script: Script) -> tuple[int, int]:
    if char in JOINING:
        return UNITS, UNITS
    if is_stop(char):
        return AROUND_STOP[script]
    if is_closer(char):
        return INSIDE, OUTSIDE
    return (OUTSIDE, INSIDE) if unicodedata.category(char) in OPENING else (AROUND_OTHERS, AROUND_OTHERS)


def _rounded(left: Values, right: Values) -> Indices:
    return np.rint(np.column_stack([left, right]) / STEP).astype(np.int64) * STEP
