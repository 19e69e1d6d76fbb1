"""Side bearings and kerning, from the shapes of the signs."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from foundry.signs.bitmap import PIXELS, Bitmap, Role, Sign
from foundry.signs.drawing import Proportions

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


def spaced(char: str, bitmap: Bitmap, hand: Proportions) -> tuple[Bitmap, float]:
    """The bitmap moved clear of its origin, and its advance. Each side gets about the same area of white."""
    heights, lefts, rights = _edges(bitmap)
    body = hand.x_height if char.islower() else hand.cap
    zone = (heights > 0) & (heights < body)
    if not char.isalnum() or not zone.any():
        zone[:] = True
    upright = hand.slant * (heights[zone] - hand.x_height / 2)
    lefts, rights = lefts[zone] - upright, rights[zone] - upright
    left = np.minimum(lefts, lefts.min() + DEPTH).mean()
    right = np.maximum(rights, rights.max() - DEPTH).mean()
    bearing = LOOSE.get(char, BEARING + 0.008 * char.isdigit()) + 0.15 * hand.pen
    clear = -OVERHANG if char in TAILED else CLEAR
    start, end = min(left - bearing, bitmap.left - clear), max(right + bearing, bitmap.right + clear)
    return bitmap.moved(-start), float(end - start)


@dataclass(frozen=True)
class Kerning:
    """`pairs` has the ems to add between the signs of two `classes`, by their places in that list."""

    classes: list[list[tuple[str, Role]]]
    pairs: dict[tuple[int, int], float]


def kerning(signs: Sequence[Sign]) -> Kerning:
    """For the proportional signs. A pair holds for all the signs of its classes, in all their forms."""
    groups: dict[str, list[Sign]] = {}
    for sign in signs:
        if sign.advance != 1 and (name := _kerning_class(sign.char)):
            groups.setdefault(name, []).append(sign)
    whites = [np.min([_white(sign) for sign in group], axis=0) for group in groups.values()]
    before, after = np.transpose(whites, (1, 0, 2))
    # Ink a little higher or lower is near too.
    after = (after[:, None, :] + 1.2 * np.abs(HEIGHTS[:, None] - HEIGHTS)).min(axis=2)
    gaps = np.array([(row + before).min(axis=1) for row in after])
    letter = np.array([name[0].isalpha() for name in groups])
    tucked = letter | [name in TUCKED for name in groups]
    may_close = np.outer(letter, tucked) | np.outer(tucked, letter)
    pull = np.clip(0.7 * (gaps - FARTHEST), 0, STRONGEST) * may_close
    change = np.maximum(NEAREST - gaps, 0) - pull
    return Kerning(
        [list(dict.fromkeys((sign.char, sign.role) for sign in group)) for group in groups.values()],
        {(a, b): float(change[a, b]) for a, b in np.argwhere(np.abs(change) >= SLIGHT).tolist()},
    )


def _kerning_class(char: str) -> str:
    """A letter's accented forms share one. Pairs grow as the classes' square, so rare signs have none."""
    base = unicodedata.normalize("NFD", char)[0]
    if char.isascii() or char in "‘’“”":
        return char
    return f"{base} accented" if base.isascii() and char.isalpha() else ""


def _edges(bitmap: Bitmap) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.float64]]:
    """The height of each row that has ink, and where that ink starts and ends."""
    rows = np.flatnonzero(bitmap.ink.any(axis=1))
    lefts, rights = bitmap.ink[rows].argmax(axis=1), bitmap.ink[rows, ::-1].argmax(axis=1)
    return bitmap.top - (rows + 0.5) / PIXELS, bitmap.left + lefts / PIXELS, bitmap.right - rights / PIXELS


def _white(sign: Sign) -> NDArray[np.float64]:
    """(2, HEIGHTS): the room before and after the ink, within the advance."""
    heights, lefts, rights = _edges(sign.bitmap)
    bands = np.searchsorted(HEIGHTS, heights).clip(max=len(HEIGHTS) - 1)
    white = np.ones((2, len(HEIGHTS)))
    np.minimum.at(white[0], bands, lefts)
    np.minimum.at(white[1], bands, sign.advance - rights)
    return white
