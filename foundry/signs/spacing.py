"""Side bearings and kerning, from the shapes of the signs."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from foundry.signs.drawing import Style
from foundry.signs.mark import PIXELS, Mark, Sign
from foundry.signs.repertoire import repertoire

BEARING = 0.066  # ems of white beside a straight stem: colour against crowding
DEPTH = 0.09  # ems of a hollow, such as that of a c, that still count as white between letters
OVERHANG, TAILED = 0.04, "fjq_"  # ems by which these may pass their advance
CLEAR = 0.012  # ems that all others keep clear, so that they do not touch where there is no kerning
LOOSE = {"·": 0.16, ".": 0.075, ",": 0.075, ":": 0.09, ";": 0.08, "!": 0.09, "1": 0.085}
NEAREST, FARTHEST = 0.05, 0.14  # ems between two signs, outside which they are kerned
STRONGEST = 0.11  # ems that kerning may take away
SLIGHT = 0.015  # ems: less is not worth a pair
TUCKED = ".,'\"‘’-"  # besides letters, what may be drawn nearer to a letter
HEIGHTS = np.arange(-0.24, 0.9, 0.02)


def spaced(char: str, mark: Mark, style: Style) -> tuple[Mark, float]:
    """The mark moved clear of its origin, and its advance. Each side gets about the same area of white."""
    heights, lefts, rights = _edges(mark)
    body = style.x_height if char.islower() else style.cap
    zone = (heights > 0) & (heights < body)
    if not char.isalnum() or not zone.any():
        zone[:] = True
    upright = style.slant * (heights[zone] - style.x_height / 2)
    lefts, rights = lefts[zone] - upright, rights[zone] - upright
    left = np.minimum(lefts, lefts.min() + DEPTH).mean()
    right = np.maximum(rights, rights.max() - DEPTH).mean()
    bearing = LOOSE.get(char, BEARING + 0.008 * char.isdigit()) + 0.15 * style.pen
    clear = -OVERHANG if char in TAILED else CLEAR
    start, end = min(left - bearing, mark.left - clear), max(right + bearing, mark.right + clear)
    return mark.moved(-start), float(end - start)


def kerning(signs: Sequence[Sign]) -> dict[tuple[int, int], float]:
    """Ems to add between pairs of proportional signs, by their places in `signs`."""
    places = [i for i, sign in enumerate(signs) if sign.advance != 1 and _is_kerned(sign.char)]
    before, after = np.array([_white(signs[i]) for i in places]).transpose(1, 0, 2)
    # Ink a little higher or lower is near too.
    after = (after[:, None, :] + 1.2 * np.abs(HEIGHTS[:, None] - HEIGHTS)).min(axis=2)
    gaps = np.array([(row + before).min(axis=1) for row in after])
    letter = np.array([signs[i].char.isalpha() for i in places])
    tucked = letter | [signs[i].char in TUCKED for i in places]
    may_close = np.outer(letter, tucked) | np.outer(tucked, letter)
    pull = np.clip(0.7 * (gaps - FARTHEST), 0, STRONGEST) * may_close
    change = np.maximum(NEAREST - gaps, 0) - pull
    return {(places[a], places[b]): float(change[a, b]) for a, b in np.argwhere(np.abs(change) >= SLIGHT)}


def _is_kerned(char: str) -> bool:
    """The repertoire, Greek and Russian. Pairs grow with the square of the signs, so the rest go without."""
    return char in repertoire() or "Α" <= char <= "ё"


def _edges(mark: Mark) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]:
    """The height of each row that has ink, and where that ink starts and ends."""
    rows = np.flatnonzero(mark.ink.any(axis=1))
    lefts, rights = mark.ink[rows].argmax(axis=1), mark.ink[rows, ::-1].argmax(axis=1)
    return mark.top - (rows + 0.5) / PIXELS, mark.left + lefts / PIXELS, mark.right - rights / PIXELS


def _white(sign: Sign) -> NDArray[np.float64]:
    """(2, HEIGHTS): the room before and after the ink, within the advance."""
    heights, lefts, rights = _edges(sign.mark)
    bands = np.searchsorted(HEIGHTS, heights).clip(max=len(HEIGHTS) - 1)
    white = np.ones((2, len(HEIGHTS)))
    np.minimum.at(white[0], bands, lefts)
    np.minimum.at(white[1], bands, sign.advance - rights)
    return white
