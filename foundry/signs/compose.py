"""Signs that are put together from others, such as ǎ, ⑵, ² and ½."""

from collections.abc import Sequence

import cv2
import numpy as np

from foundry.signs.bitmap import PIXELS, Bitmap, joined
from foundry.signs.drawing import Proportions

# Combining accents, and the signs that they are written like.
ACCENTS = dict(zip("\u0300\u0301\u0302\u0303\u0304\u0307\u0308\u030a\u030c\u0327", "ˋˊˆ˜ˉ˙¨°ˇ¸", strict=True))
LIFT = 0.05  # ems between a letter and its accent
SMALL_PEN = 0.8  # of the pen's width, for what is written small
SCRIPT = 0.6  # the size of a superscript, a subscript or a fraction's digits, against that in the line
SCRIPT_PEN = (
    0.5  # how much of the pen's width they get back: more looks like the same pen, and fills their eyes
)
RAISED, LOWERED = 0.72, -0.26  # the baselines of superscripts and subscripts, in heights of a capital
BAR_GAP = 0.05  # ems between a fraction's bar and its digits


def accented(letter: Bitmap, accent: Bitmap, hand: Proportions, below: bool = False) -> Bitmap:
    if below:
        return joined(letter, accent.moved(letter.x - accent.x, letter.bottom + hand.pen - accent.top))
    crowded = letter.top > hand.x_height + 0.1
    if crowded and accent.height > 2.5 * hand.pen:
        accent = accent.resized(0.9, 0.75, hand.pen)
    upper = np.flatnonzero(letter.ink[: max(1, len(letter.ink) // 2)].any(axis=0))
    x = letter.left + (upper[0] + upper[-1]) / 2 / PIXELS + hand.slant * 0.15
    return joined(letter, accent.centred(x, letter.top + LIFT * (0.7 if crowded else 1) + accent.height / 2))


def dotless(letter: Bitmap, hand: Proportions) -> Bitmap:
    """The stem of an i or a j."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(letter.ink.astype(np.uint8))
    stem = labels == 1 + stats[1:, cv2.CC_STAT_HEIGHT].argmax()
    stem[: max(0, min(int((letter.top - hand.x_height - hand.pen) * PIXELS), len(stem) // 2))] = False
    return Bitmap.of(stem, letter.left, letter.bottom)


def in_a_row(bitmaps: Sequence[Bitmap], gap: float = 0.07) -> Bitmap:
    row = [bitmaps[0]]
    for bitmap in bitmaps[1:]:
        row.append(bitmap.moved(row[-1].right + gap - bitmap.left))
    return joined(*row)


def shrunk(bitmap: Bitmap, width: float, height: float, hand: Proportions) -> Bitmap:
    """No larger than `width` by `height`, in a pen that gets a little finer with it."""
    up = min(1, height / bitmap.height)
    across = min(up, width / bitmap.width)
    if across == 1:
        return bitmap
    return bitmap.resized(across, min(up, 1.5 * across), hand.pen * SMALL_PEN * min(1, 0.05 / hand.pen))


def enclosed(inner: Bitmap, frame: Bitmap, hand: Proportions) -> Bitmap:
    """`inner` in the middle of a ring or of a pair of brackets."""
    return joined(frame.centred(), shrunk(inner, 0.54, 0.5, hand).centred())


def scripted(bitmap: Bitmap, baseline: float, hand: Proportions) -> Bitmap:
    """Written small, on a `baseline` that is given in heights of a capital."""
    small = bitmap.resized(SCRIPT, SCRIPT, hand.pen * SCRIPT_PEN)
    return small.centred(y=baseline * hand.cap + SCRIPT * bitmap.y)


def fraction(above: Bitmap, bar: Bitmap, below: Bitmap, hand: Proportions) -> Bitmap:
    """One digit over the other, as in an exercise book."""
    above, below = (scripted(digit, 0, hand) for digit in (above, below))
    length = max(above.width, below.width) + 0.14
    bar = bar.resized(length / bar.width, min(1, 2 * hand.pen / bar.height), 0).centred(y=0.55 * hand.cap)
    above = above.centred(y=bar.top + BAR_GAP + above.height / 2)
    return joined(above, bar, below.centred(y=bar.bottom - BAR_GAP - below.height / 2))


def ticked(tick: Bitmap, box: Bitmap, hand: Proportions) -> Bitmap:
    return joined(box.centred(), shrunk(tick, 0.72 * box.width, 0.72 * box.height, hand).centred())
