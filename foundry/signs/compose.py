"""Signs that are put together from others, such as ǎ, ⑵ and Ⅳ."""

from collections.abc import Sequence

import cv2
import numpy as np

from foundry.signs.drawing import Style
from foundry.signs.mark import PIXELS, Mark, joined

# Combining accents, and the signs that they are written like.
ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0307\u0308\u030a\u030c\u0327", "ˋˊˆ˜ˉ˙¨°ˇ¸", strict=True))
LIFT = 0.05  # ems between a letter and its accent
SMALL_PEN = 0.8  # of the pen's width, for what is written small


def accented(letter: Mark, accent: Mark, style: Style, below: bool = False) -> Mark:
    if below:
        return joined(letter, accent.moved(letter.x - accent.x, letter.bottom + style.pen - accent.top))
    crowded = letter.top > style.x_height + 0.1
    if crowded and accent.height > 2.5 * style.pen:
        accent = accent.resized(0.9, 0.75, style.pen)
    upper = np.flatnonzero(letter.ink[: max(1, len(letter.ink) // 2)].any(axis=0))
    x = letter.left + (upper[0] + upper[-1]) / 2 / PIXELS + style.slant * 0.15
    return joined(letter, accent.centred(x, letter.top + LIFT * (0.7 if crowded else 1) + accent.height / 2))


def dotless(letter: Mark, style: Style) -> Mark:
    """The stem of an i or a j."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(letter.ink.astype(np.uint8))
    stem = labels == 1 + stats[1:, cv2.CC_STAT_HEIGHT].argmax()
    stem[: max(0, min(int((letter.top - style.x_height - style.pen) * PIXELS), len(stem) // 2))] = False
    return Mark.of(stem, letter.left, letter.bottom)


def in_a_row(marks: Sequence[Mark], gap: float = 0.07) -> Mark:
    row = [marks[0]]
    for mark in marks[1:]:
        row.append(mark.moved(row[-1].right + gap - mark.left))
    return joined(*row)


def shrunk(mark: Mark, width: float, height: float, style: Style) -> Mark:
    """No larger than `width` by `height`, in a pen that gets a little finer with it."""
    up = min(1, height / mark.height)
    across = min(up, width / mark.width)
    if across == 1:
        return mark
    return mark.resized(across, min(up, 1.5 * across), style.pen * SMALL_PEN * min(1, 0.05 / style.pen))


def enclosed(inner: Mark, frame: Mark, style: Style) -> Mark:
    """`inner` in the middle of a ring or of a pair of brackets."""
    return joined(frame.centred(), shrunk(inner, 0.54, 0.5, style).centred())
