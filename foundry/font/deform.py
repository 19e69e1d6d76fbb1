"""Slight, smooth changes that make another form of a glyph, as its writer might have on another line."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foundry.font.outline import Outline
from foundry.font.shapes import Shapes, Values

WAVES = 4


@dataclass(frozen=True)
class Deformation:
    """The most of each change. More gives forms that differ more plainly, and look less carefully written."""

    size: float = 0.06  # as a share
    aspect: float = 0.05  # the share that the width gains and the height loses
    turn: float = 0.045  # radians
    lean: float = 0.05  # x for each unit of height
    bend: float = 0.02  # of the glyph's longer side, for each wave
    waves: tuple[float, float] = (4, 9)  # the least and most radians of a wave along that side
    rise: float = 28  # font units


HANZI = Deformation()
LETTERS = Deformation(size=0.045, aspect=0.035, turn=0.035, lean=0.04, bend=0.014, rise=10)
# A comma is one flick of the pen, and no two lie alike.
PUNCTUATION = Deformation(size=0.14, aspect=0.1, turn=0.2, lean=0.1, bend=0.025, waves=(2, 5), rise=35)


def deformed(
    shapes: Shapes, outlines: Sequence[Outline], by: Deformation, strength: float, seed: int
) -> Shapes:
    """Each of the `shapes` changed in a way that its character, its form and the seed alone decide."""
    size, aspect, turn, lean, rise, *waves = np.array([_draws(each, seed) for each in outlines]).T
    (left, right), (bottom, top) = shapes.span(shapes.points.real), shapes.span(shapes.points.imag)
    centre, side = (left + right + 1j * (bottom + top)) / 2, np.maximum(right - left, top - bottom).clip(1)
    points = shapes.points - shapes.each(centre)

    change = points * shapes.each(by.size * size + 1j * by.turn * turn)
    change += points.conj() * shapes.each(by.aspect * aspect) + points.imag * shapes.each(by.lean * lean)
    change += shapes.each(1j * by.rise * rise)
    for length, heading, phase, push in np.reshape(waves, (WAVES, 4, -1)):
        wave = np.interp(length, (-1, 1), by.waves) / side * np.exp(1j * np.pi * heading)
        swing = np.sin((points * shapes.each(wave)).real + shapes.each(np.pi * phase))
        change += swing * shapes.each(by.bend * side * np.exp(1j * np.pi * push))
    return shapes.at(shapes.points + strength * change)


def _draws(outline: Outline, seed: int) -> Values:
    """Numbers spread evenly from -1 to 1. A hash gives the same ones in every release of NumPy."""
    digest = hashlib.shake_128(f"{seed} {ord(outline.char)} {outline.form}".encode()).digest(5 + 4 * WAVES)
    return np.frombuffer(digest, np.uint8) / 127.5 - 1
