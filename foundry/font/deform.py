"""Slight, smooth changes that make another form of a glyph, as its writer might have on another line."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foundry.font.crossings import eased
from foundry.font.joints import SLOTS, Play, joints_of, played
from foundry.font.outline import Outline
from foundry.font.shapes import Points, Shapes, Values

WAVES = 4
RETREATS = (1, -0.8, 0.4)  # shares of its joints' moves that a glyph tries in turn
SIDE = 900  # font units of a typical hanzi, near enough for every hand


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
    bold: float = 2.0  # font units by which each edge moves out, as the pen is pressed
    play: Play | None = None  # letters keep their joints, since their parts are few


HANZI = Deformation(size=0.085, aspect=0.07, turn=0.055, lean=0.07, play=Play())
LETTERS = Deformation(size=0.045, aspect=0.035, turn=0.035, lean=0.04, bend=0.014, rise=10)
# A comma is one flick of the pen, and no two lie alike.
PUNCTUATION = Deformation(size=0.14, aspect=0.1, turn=0.2, lean=0.1, bend=0.025, waves=(2, 5), rise=35)


def deformed(
    shapes: Shapes, outlines: Sequence[Outline], by: Deformation, strength: float, seed: int
) -> Shapes:
    """Each of the `shapes` changed in a way that its character, its form and the seed alone decide."""
    size, aspect, turn, lean, rise, bold, *waves = draws(outlines, f"form {seed}", 6 + 4 * WAVES).T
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
    tangents = shapes.tangents()
    change += 1j * tangents / np.abs(tangents).clip(1) * shapes.each(by.bold * bold)
    shapes = shapes.at(shapes.points + strength * change)
    if by.play:
        noise = strength * np.sqrt(3) * draws(outlines, f"joints {seed}", 6 * SLOTS).view(np.complex128)
        shapes = _loosened(shapes, noise.reshape(-1, 3, SLOTS), by.play)
    return shapes


def _loosened(shapes: Shapes, noise: Points, play: Play) -> Shapes:
    """Strokes that were apart stay apart, or 己 might become 已: a glyph is moved less until they do."""
    moves = played(joints_of(shapes, SIDE), shapes.each(np.arange(len(noise))), noise, play, SIDE)
    points, waiting = shapes.points, np.ones(len(noise), np.bool_)
    for share in RETREATS:
        tried, crossed = eased(shapes.at(shapes.points + share * moves))
        points = np.where(shapes.each(waiting & ~crossed), tried.points, points)
        if not (waiting := waiting & crossed).any():
            break
    return shapes.at(points)


def draws(outlines: Sequence[Outline], purpose: str, count: int) -> Values:
    """(outlines, count), spread evenly from -1 to 1. A hash gives the same ones in every release of NumPy."""
    keys = (f"{purpose} {ord(each.char)} {each.form}".encode() for each in outlines)
    digests = b"".join(hashlib.shake_128(key).digest(count) for key in keys)
    return np.frombuffer(digests, np.uint8).reshape(-1, count) / 127.5 - 1
