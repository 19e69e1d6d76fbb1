"""Brings each hanzi's size and tilt towards those that are usual for the hand."""

from dataclasses import dataclass

import numpy as np

from foundry.font.metrics import CENTRE
from foundry.font.shapes import Shapes, Values

# Edges within about this many radians of the usual direction count as level or upright strokes. More takes
# in sweeps, which ought to slope.
SPREAD = 0.25
# A glyph whose level or upright edges are this share of all has half of its tilt corrected. More spares
# characters such as 人, which have none.
EVIDENCE = 0.04
MOST_SIZE, MOST_TILT = 0.18, 0.12  # the largest corrections, as a logarithm and in radians
# A hanzi's size grows as this power of the length of its edges: 口 is rightly smaller than 囊.
GROWTH = 0.25


@dataclass(frozen=True)
class Norm:
    """A hand's usual glyph. `tilt` and `lean` are radians by which level and upright strokes turn left."""

    size: float = 0
    tilt: float = 0
    lean: float = 0


def norm_of(shapes: Shapes) -> Norm:
    """Rounded, so that a few new samples seldom change it."""
    tilt = lean = 0.0
    for _ in range(6):
        tilt += float(np.median(_departures(shapes, tilt)))
        lean += float(np.median(_departures(shapes, lean + np.pi / 2)))
    return Norm(round(float(np.median(_sizes(shapes))), 2), round(tilt, 2), round(lean, 2))


def tidied(shapes: Shapes, norm: Norm, amount: float, pen: float) -> Shapes:
    """`pen` is the width of a line in font units, which a glyph keeps as it grows or shrinks."""
    growth = np.exp(amount * (norm.size - _sizes(shapes)).clip(-MOST_SIZE, MOST_SIZE))
    tilt, lean = (
        shapes.each(amount * _departures(shapes, usual).clip(-MOST_TILT, MOST_TILT))
        for usual in (norm.tilt, norm.lean + np.pi / 2)
    )
    points = shapes.points - CENTRE
    points = (points + lean * points.imag - 1j * tilt * points.real) * shapes.each(growth)
    tangents = shapes.tangents()
    outwards = 1j * tangents / np.abs(tangents).clip(1)
    return shapes.at(CENTRE + points + outwards * shapes.each(pen / 2 * (1 - growth)))


def _sizes(shapes: Shapes) -> Values:
    """The logarithm of how far the ink spreads, less what the amount of it accounts for."""
    lengths = np.abs(shapes.tangents())
    total = shapes.sum(lengths).clip(1)
    offsets = shapes.points - shapes.each(shapes.sum(shapes.points * lengths) / total)
    radius = np.sqrt(shapes.sum(np.abs(offsets) ** 2 * lengths) / total).clip(1)
    return np.log(radius) - GROWTH * np.log(total / radius)


def _departures(shapes: Shapes, usual: float) -> Values:
    """Radians by which the edges that run near the `usual` direction, either way, turn left of it."""
    tangents = shapes.tangents() * np.exp(-1j * usual)
    lengths, angles = np.abs(tangents), np.angle(tangents**2) / 2
    weights = lengths * np.exp(-((angles / SPREAD) ** 2) / 2)
    return shapes.sum(weights * angles) / (shapes.sum(weights) + EVIDENCE * shapes.sum(lengths)).clip(1)
