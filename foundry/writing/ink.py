"""Writes a page's tokens: each is bent, leant and pressed in a way of its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from foundry.font.joints import SLOTS, Play, played
from foundry.writing.drift import looseness
from foundry.writing.layout import SetLine
from foundry.writing.options import WritingOptions
from foundry.writing.outlines import Counts, Floats, Points, joined
from foundry.writing.paper import Paper
from foundry.writing.spacing import Run

# Less than between the forms of a font, since nothing here keeps neighbouring strokes from touching.
PLAY = Play(shift=0.012, turn=0.16, grow=0.14, stretch=0.14, flick=0.09)


@dataclass(frozen=True)
class Deformation:
    """What differs between two appearances of one glyph. Lengths are in hanzi sizes."""

    bend: float = 0.019  # the amplitude of each wave; more changes proportions more, and then bends strokes
    wavelengths: tuple[float, ...] = (2.2, 1.5, 1.1)
    play: Play = PLAY
    taper: float = 1.3  # the share of its width that a stroke's end gains or loses, for each of its length
    ripple: float = 0.014  # up and down within a word; more makes its letters dance
    small_turn: float = 0.13  # further radians for a mark as small as a comma, which the waves hardly bend
    small_size: float = 0.1  # and the same for the logarithm of its size
    width: float = 0.04  # the pen's, as a share, for a unit of pressure
    swell: float = 0.11  # the share by which the pen's width comes and goes within a token
    darkness: float = 0.92  # at the usual pressure; 1 is the ink's full colour
    darkening: float = 0.03  # for a unit of pressure


@dataclass(frozen=True)
class Ink:
    """A page's outlines in mm, as in `Outline`. Token n has `contours[n]` of them, in `colours[n]`.

    `darkness` (tokens,) is the share of the ink's full colour in each.
    """

    points: Points
    lengths: Counts
    contours: Counts
    darkness: Floats
    colours: NDArray[np.uint8]


def write_ink(
    run: Run, lines: Sequence[SetLine], paper: Paper, pen: float, options: WritingOptions, page: int
) -> Ink:
    """`pen` is the width of the font's strokes, in hanzi sizes."""
    how, loose = Deformation(), (1 + looseness(options.neatness)) / 2
    tokens = np.array([place for line in lines for place in range(line.first, line.last)], np.int64)
    inked = np.array([bool(run.shapes[place].outline) for place in tokens], bool)
    if not inked.any():
        none = np.zeros(0, np.int64)
        return Ink(np.zeros(0, complex), none, none, np.zeros(0), np.zeros((0, 3), np.uint8))
    tokens = tokens[inked]
    places, directions, widths, sizes = (
        np.concatenate(parts)[inked]
        for parts in zip(
            *(
                (each.places, each.directions, each.widths, np.full(len(each.places), each.size))
                for each in lines
            ),
            strict=True,
        )
    )
    outlines = [run.shapes[place].outline for place in tokens]
    whole, counts = joined(outlines), [len(outline.points) for outline in outlines]
    size, aspect, slant, tilt, _, _, pressure = (series[tokens] for series in run.drift)
    x, y = whole.points.real.astype(np.float32), whole.points.imag.astype(np.float32)

    def each(values: NDArray[Any]) -> NDArray[Any]:
        """A token's value at each of its points. Single precision is several times as fast."""
        return np.repeat(values.astype(np.complex64 if np.iscomplexobj(values) else np.float32), counts)

    def noise(stream: int, count: int = len(tokens)) -> Points:
        """A stream of its own for each use, so that more text changes nothing that is already written."""
        generator = np.random.default_rng([options.seed, 200 + stream, page])
        return generator.normal(size=2 * count).clip(-2, 2).view(complex)

    def wave(stream: int, wavelength: float) -> Floats:
        """Over each token, a plane wave with a heading and a phase of its own."""
        heading = noise(stream)
        number = 2 * np.pi / wavelength * np.exp(1j * np.angle(heading))
        return np.sin(x * each(number.real) + y * each(number.imag) + each(20 * np.abs(heading)))

    points = whole.points.astype(np.complex64)
    for stream, wavelength in enumerate(how.wavelengths):
        points += each(noise(10 + stream) * how.bend * loose * wavelength / 2) * wave(stream, wavelength)
    # Letters may be joined to each other, so a word's patches stay together, and its baseline ripples.
    apart = each(np.array([len(run.tokens[place]) == 1 for place in tokens]))
    token = np.repeat(np.arange(len(tokens)), counts)
    draws = (loose * noise(20, len(tokens) * 3 * SLOTS)).reshape(-1, 3, SLOTS)
    points += played(whole.joints, token, draws, how.play, 1) * apart
    points.imag += how.ripple * loose * (1 - apart) * (wave(23, 0.8) + wave(24, 1.9))

    # The pen stays as wide when a character comes out larger.
    swell = each(how.width * pressure + np.expm1(-size)) + how.swell * wave(21, 0.9)
    # One stroke is lifted off, and the next is pressed to its end.
    swell += (
        how.taper
        * np.abs(whole.joints.pull)
        * noise(25, len(tokens) * SLOTS).real[token * SLOTS + whole.joints.end]
    )
    points += whole.normals * (pen / 2 * swell.clip(-0.28, 0.38))

    small = noise(22) * np.array([max(0.0, 1 - abs(outline.extent) / 0.7) for outline in outlines]) * loose
    spin = np.exp(how.small_size * small.real + 1j * how.small_turn * small.imag)
    points = points * each(spin) + each(np.array([outline.centre for outline in outlines]) * (1 - spin))

    # Where the glyph's own x and y axes go on the page.
    frame = sizes * np.exp(size) * directions / (1j if options.vertical else 1)
    x_axis = frame * np.exp(aspect / 2) * (1 - 1j * tilt) * (1 if options.vertical else widths)
    y_axis = frame * np.exp(-aspect / 2) * (1j - slant) * (widths if options.vertical else 1)
    on_page = np.repeat(places, counts) + (points.real * each(x_axis) + points.imag * each(y_axis))

    darkness = (how.darkness + how.darkening * pressure).clip(0.5, 1)
    contours = np.array([len(outline.lengths) for outline in outlines])
    return Ink(on_page, whole.lengths, contours, darkness, _colours(paper, places, darkness, options))


def _colours(paper: Paper, places: Points, darkness: Floats, options: WritingOptions) -> NDArray[np.uint8]:
    under = np.full((len(places), 3), 255.0)
    if paper.photo is not None:
        rows, columns, _ = paper.photo.shape
        near = (
            (places[:, None] + np.array([0, 1 + 1j, -1 - 1.7j, 2 - 0.6j, -2 + 1.9j])) * columns / paper.width
        )
        seen = paper.photo[
            near.imag.astype(int).clip(0, rows - 1), near.real.astype(int).clip(0, columns - 1)
        ]
        under = np.median(seen, axis=1)
    return inked_over(under, darkness, paper, options)


def inked_over(
    under: NDArray[np.floating], darkness: NDArray[np.floating], paper: Paper, options: WritingOptions
) -> NDArray[np.uint8]:
    """The colours `under` (..., N, 3) with so much ink (N,) on them.

    Ink darkens its paper, and so lies in the same light and shade. Ink that is lighter covers it.
    """
    colour = np.array(options.colour())
    covers = paper.photo is not None and colour.mean() > paper.photo[::16, ::16].mean()
    full = colour if covers else colour * under / 255
    return np.rint(under + darkness[:, None] * (full - under)).astype(np.uint8)
