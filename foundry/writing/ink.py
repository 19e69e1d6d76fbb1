"""Writes a page's tokens: each is bent, leant and pressed in a way of its own."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from foundry.writing.drift import looseness
from foundry.writing.layout import SetLine
from foundry.writing.options import WritingOptions
from foundry.writing.outlines import Counts, Floats, Points, joined
from foundry.writing.paper import Paper
from foundry.writing.spacing import Run


@dataclass(frozen=True)
class Deformation:
    """What differs between two appearances of one glyph. Lengths are in hanzi sizes."""

    bend: float = 0.017  # the amplitude of each wave; more changes proportions more, and then bends strokes
    wavelengths: tuple[float, ...] = (2.2, 1.5, 1.1)
    shift: float = 0.011  # of each separate patch of ink; more makes neighbouring strokes touch
    ripple: float = 0.014  # up and down within a word; more makes its letters dance
    small_turn: float = 0.13  # further radians for a mark as small as a comma, which the waves hardly bend
    small_size: float = 0.1  # and the same for the logarithm of its size
    width: float = 0.055  # the pen's, as a share, for a unit of pressure
    swell: float = 0.11  # the share by which the pen's width comes and goes within a token
    darkness: float = 0.93  # at the usual pressure; 1 is the ink's full colour
    darkening: float = 0.035  # for a unit of pressure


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
    whole = joined(outlines)
    owner = np.repeat(np.arange(len(tokens)), [len(outline.points) for outline in outlines])
    size, aspect, slant, tilt, _, _, pressure = (series[tokens] for series in run.drift)

    def noise(stream: int, count: int, columns: int) -> Floats:
        """A stream of its own for each use, so that more text changes nothing that is already written."""
        return (
            np.random.default_rng([options.seed, 200 + stream, page])
            .normal(size=(count, columns))
            .clip(-2, 2)
            .T
        )

    def wave(stream: int, wavelength: float) -> Floats:
        """Over each token, a plane wave with a heading and a phase of its own."""
        x, y, phase = noise(stream, len(tokens), 3)
        number = 2 * np.pi / wavelength * np.exp(1j * np.arctan2(y, x))
        return np.sin((whole.points * number[owner]).real + 10 * phase[owner])

    points = whole.points.copy()
    for stream, wavelength in enumerate(how.wavelengths):
        x, y = noise(10 + stream, len(tokens), 2) * how.bend * loose * wavelength / 2
        points += (x + 1j * y)[owner] * wave(stream, wavelength)
    x, y = noise(20, whole.blobs.max() + 1, 2) * how.shift * loose
    # Letters may be joined to each other, so a word's patches stay together, and its baseline ripples.
    apart = np.array([len(run.tokens[place]) == 1 for place in tokens])
    points += np.repeat((x + 1j * y)[whole.blobs], whole.lengths) * apart[owner]

    points += 1j * how.ripple * loose * ~apart[owner] * (wave(23, 0.8) + wave(24, 1.9))

    # The pen stays as wide when a character comes out larger.
    swell = (how.width * pressure + np.expm1(-size))[owner] + how.swell * wave(21, 0.9)
    points += whole.normals * (pen / 2 * swell.clip(-0.2, 0.35))

    small = np.array([max(0.0, 1 - abs(outline.extent) / 0.7) for outline in outlines]) * loose
    turn, grow = noise(22, len(tokens), 2) * small
    centres = np.array([outline.centre for outline in outlines])[owner]
    points = centres + (points - centres) * np.exp(how.small_size * grow + 1j * how.small_turn * turn)[owner]

    # Where the glyph's own x and y axes go on the page.
    frame = sizes * np.exp(size) * directions / (1j if options.vertical else 1)
    x_axis = frame * np.exp(aspect / 2) * (1 - 1j * tilt) * (1 if options.vertical else widths)
    y_axis = frame * np.exp(-aspect / 2) * (1j - slant) * (widths if options.vertical else 1)
    points = places[owner] + points.real * x_axis[owner] + points.imag * y_axis[owner]

    darkness = (how.darkness + how.darkening * pressure).clip(0.5, 1)
    contours = np.array([len(outline.lengths) for outline in outlines])
    return Ink(points, whole.lengths, contours, darkness, _colours(paper, places, darkness, options))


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
    full = np.array(options.colour()) * (under / 255 if is_dye(paper, options) else 1)
    return np.rint(under + darkness[:, None] * (full - under)).astype(np.uint8)


def is_dye(paper: Paper, options: WritingOptions) -> bool:
    """Ink darkens its paper, and so lies in the same light and shade. Ink that is lighter covers it."""
    return paper.photo is None or np.mean(options.colour()) <= paper.photo[::16, ::16].mean()
