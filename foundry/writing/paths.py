"""A page's ink as path commands, which PDF and SVG spell almost alike."""

from collections.abc import Iterator

import numpy as np

from foundry.writing.ink import Ink
from foundry.writing.outlines import following

UNITS = 50  # to the mm: whole numbers of them are finer than a printer's dots


def paths(ink: Ink, move: str, curve: str, close: str) -> Iterator[tuple[complex, str]]:
    """For each token, its origin and its path from there, in UNITS. The short numbers halve a file.

    `move` is a template for two numbers, and `curve` for six.
    """
    if not len(ink.points):
        return
    starts = ink.lengths.cumsum() - ink.lengths
    bounds = np.concatenate([[0], ink.contours.cumsum()])
    # Each contour is spelled from its first point round to that point again.
    points = np.insert(ink.points[following(ink.lengths)], starts, ink.points[starts]) * UNITS
    cuts = np.append(starts + np.arange(len(starts)), len(points))[bounds]
    origins = np.rint(points[cuts[:-1]])
    numbers = np.rint(points - np.repeat(origins, np.diff(cuts))).view(float).astype(int).tolist()
    segments = (ink.lengths // 3).tolist()
    for token, origin in enumerate(origins.tolist()):
        template = "".join(
            move + curve * count + close for count in segments[bounds[token] : bounds[token + 1]]
        )
        yield origin, template % tuple(numbers[2 * cuts[token] : 2 * cuts[token + 1]])
