"""Writes a reference in the hand's pen, with the small accidents of real writing."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.signs.bitmap import PIXELS, Bitmap
from foundry.signs.lines import walked
from foundry.signs.references import CAP, DIGIT, X_HEIGHT, Line, Reference
from foundry.signs.repertoire import JOINING

WOBBLE = 0.017  # ems by which a sign is bent: liveliness against tidiness
GUIDE_WOBBLE = 0.55  # of that, for digits and letters, to which the learned pen adds its own
SLIP = 0.007  # ems by which each stroke misses its place
TILT = 0.034  # radians, and the same share of size
RISE = 0.09  # strokes climb to the right, as those of a hand used to hanzi do
WIDEST = 0.075  # ems: a broader pen would fill the eye of an e
FINE = 0.72  # of the pen's width, for crowded signs
DOT = 1.75  # of the pen's width
PRESS = 1.12  # of the pen's width: makes up for the taper, and for how little ink a sign has
HASTE = 0.25  # how much finer the line gets where the pen is quick: life against an even colour
_SHIFT = 4  # bits of OpenCV's fixed-point coordinates


@dataclass(frozen=True)
class Proportions:
    """How a hand writes signs, in ems. Heights are those of the pen's centre line."""

    pen: float
    slant: float
    cap: float
    x_height: float
    digit: float


@dataclass(frozen=True, eq=False)
class Draft:
    """A sign before it is inked, in ems. `floor` is where the ink of a letter or a digit should end.

    `speeds` are logs, about each stroke's mean, for each point of lines that the learned pen has written.
    """

    lines: tuple[Line, ...]
    filled: tuple[bool, ...]
    pen: float
    floor: float | None
    speeds: tuple[NDArray[np.float64], ...] | None = None


def drafted(char: str, reference: Reference, hand: Proportions, random: np.random.Generator) -> Draft:
    strokes = [_sized(char, reference, stroke.line, hand) for stroke in reference.strokes]
    every = np.concatenate(strokes)
    centre = complex(every.real.min() + every.real.max(), every.imag.min() + every.imag.max()) / 2
    # Dashes and rules must meet their neighbours, and shapes stand upright.
    steady = 0.1 if char in JOINING + "_" else 1 if char.isalnum() and not reference.wide else 0.55
    slant = hand.slant * (0.4 if reference.wide else 1)
    lean = 0 if steady < 0.5 else RISE * steady
    bend = _Bend(random, min(steady, GUIDE_WOBBLE))
    lines = []
    for stroke in strokes:
        line = bend(stroke - centre) + complex(*random.normal(0, SLIP * steady, 2))
        lines.append(centre + line + slant * line.imag + 1j * lean * line.real)
    pen = min(hand.pen * PRESS, WIDEST) * (FINE if reference.fine else 1)
    floor = every.imag.min() - pen / 2 if steady == 1 else None
    return Draft(tuple(lines), tuple(stroke.filled for stroke in reference.strokes), pen, floor)


def inked(draft: Draft, random: np.random.Generator) -> Bitmap:
    every, pen = np.concatenate(draft.lines), draft.pen
    left, bottom = every.real.min() - 2 * pen, every.imag.min() - 2 * pen
    right, top = every.real.max() + 2 * pen, every.imag.max() + 2 * pen
    canvas = np.zeros((int((top - bottom) * PIXELS), int((right - left) * PIXELS)), np.uint8)
    for at, (line, fill) in enumerate(zip(draft.lines, draft.filled, strict=True)):
        path, widths = _pen_path(line, draft.speeds[at] if draft.speeds else None, pen, random)
        fixed = np.column_stack([path.real - left, path.imag - bottom, widths / 2 - 0.5 / PIXELS])
        fixed = (fixed * (PIXELS << _SHIFT)).astype(np.int32)
        if fill:
            cv2.fillPoly(canvas, [fixed[:, :2].copy()], 1, shift=_SHIFT)
        for x, y, radius in fixed.tolist():
            cv2.circle(canvas, (x, y), max(radius, 1 << _SHIFT), 1, -1, cv2.LINE_8, _SHIFT)
    bitmap = Bitmap.of(canvas[::-1] > 0, left, bottom)
    # Accidents change a letter's shape, but it still stands on the line.
    return bitmap if draft.floor is None else bitmap.moved(y=0.7 * (draft.floor - bitmap.bottom))


class _Bend:
    """A smooth random deformation about the origin."""

    def __init__(self, random: np.random.Generator, strength: float) -> None:
        self.turn = 1 + complex(*random.uniform(-1.5, 1.5, 2)) * TILT * strength
        self.stretch = random.uniform(-2, 2) * TILT * strength
        self.waves = random.uniform(6, 11, 3) * np.exp(2j * np.pi * random.random(3))
        self.pushes = WOBBLE * strength * 0.8 * np.exp(2j * np.pi * random.random(3))
        self.phases = random.uniform(0, 2 * np.pi, 3)

    def __call__(self, points: Line) -> Line:
        bent = points * self.turn + points.real * self.stretch
        for wave, push, phase in zip(self.waves, self.pushes, self.phases, strict=True):
            bent += push * (np.sin((points * wave).real + phase) - np.sin(phase))
        return bent


def _sized(char: str, reference: Reference, line: Line, hand: Proportions) -> Line:
    if reference.wide:
        return line
    if char.isdigit():
        return line * hand.digit / DIGIT
    if not char.islower():
        return line * hand.cap / CAP
    heights = np.interp(
        line.imag,
        [-1, 0, X_HEIGHT, CAP, 2 * CAP],
        [-hand.cap / CAP, 0, hand.x_height, hand.cap, 2 * hand.cap],
    )
    return line.real * hand.x_height / X_HEIGHT + 1j * heights


def _pen_path(
    line: Line, speeds: NDArray[np.float64] | None, pen: float, random: np.random.Generator
) -> tuple[Line, NDArray[np.float64]]:
    """Close points along the line, and the pen's width at each: it lands, presses, and lifts off."""
    if len(line) == 1:
        return line + np.linspace(-0.15, 0.15, 4) * pen * (1 - 0.8j), np.full(4, pen * DOT)
    run = walked(line)
    length = run[-1]
    along = np.linspace(0, length, int(length / pen * 4) + 3)
    landing = 1 + 0.16 * np.exp(-along / 0.05)
    lifting = 1 - random.uniform(0.25, 0.45) * np.exp((along - length) / min(0.08, 0.35 * length))
    pressure = 1 + 0.08 * np.sin(along * random.uniform(8, 14) + random.uniform(0, 2 * np.pi))
    if speeds is not None:  # a real pen is slow as it lands, so this holds the landing too
        pressure = np.exp(-HASTE * np.interp(along, run, speeds).clip(-0.6, 1)) / landing
    short = 1 + 0.25 * max(0, 1 - length / 0.3)  # commas and accents would look starved
    return np.interp(along, run, line), pen * landing * lifting * pressure * short
