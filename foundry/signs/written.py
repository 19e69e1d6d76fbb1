"""Gives a written sign its right size and height: people write commas large, in the middle of a box."""

import unicodedata
from collections.abc import Mapping, Sequence
from statistics import median

import cv2
import numpy as np

from foundry.core.glyph import EM, Pen
from foundry.core.sample import Sample
from foundry.intake.hairs import without_hairs
from foundry.signs.bitmap import PIXELS, Bitmap
from foundry.signs.drawing import Proportions
from foundry.signs.repertoire import FRACTIONS, HALF_WIDTH, JOINING

DUST = 0.4  # of the square of a sign's stroke width: a smaller blot beside it is not part of it
EVEN = 0.65  # how far a sign's strokes go towards the hanzi's width: one page's colour against fidelity
CAPS = (0.56, 0.59, 0.68)  # ems: the least, usual and greatest height of capitals beside hanzi
X_HEIGHTS = (0.58, 0.65, 0.72)  # of the capitals' height
DIGIT_HEIGHTS = (0.9, 0.97, 1.0)
OWN_SIZE = 0.3  # how much of its difference from the others a letter keeps: life against an even line

SOLID = "【】●■▲▼◆★〓♥❤"
HUNG = "gjpqyfJQçɡβγζημξρφχψ,，;；'\"`^*‘’“”°′″「『"  # placed by their top
STOOD = ".。．、!！?？」』&%$"  # placed by their bottom, like letters and digits
FREE = {"f": (1, 1.3), "J": (1, 1.2), "Q": (0.95, 1.15), "i": (0.85, 1.1), "j": (0.9, 1.1), "t": (0.9, 1.15)}
DESCENDING = "ηρςχψζξдруфцщþŋ"
ASCENDING = "бйёфξζðþđħłάέήίόύώ"


def ink_of(sample: Sample, pen: Pen) -> Bitmap | None:
    """The sample's ink at its written size, or None where it has none."""
    x, y, width, height = cv2.boundingRect((sample.ink > 127).astype(np.uint8))
    near = np.pad(sample.ink, 4)[y : y + height + 8, x : x + width + 8]
    near = without_hairs(near) if sample.char.isalnum() else near
    grey = cv2.resize(near, None, fx=PIXELS / EM, fy=PIXELS / EM, interpolation=cv2.INTER_LINEAR)
    ink = (cv2.GaussianBlur(grey, (0, 0), 1.2) > 127).astype(np.uint8)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(ink)
    if count < 2:
        return None
    areas = np.append(0, stats[1:, cv2.CC_STAT_AREA])
    edges, _ = cv2.findContours(ink, cv2.RETR_LIST, cv2.CHAIN_APPROX_TC89_L1)
    stroke = 2 * areas.sum() / max(1, sum(cv2.arcLength(edge, True) for edge in edges))
    bitmap = Bitmap.of((areas >= min(areas.max(), DUST * stroke**2))[labels])
    own = stroke / PIXELS
    blot = max(bitmap.width, bitmap.height) < 6 * own and len(edges) < count  # a ring has two edges
    if blot or sample.char in SOLID:  # not lines, so no width to go by
        return bitmap
    return bitmap.widened(np.clip(EVEN * (pen.width / EM - own), -0.3 * own, 0.3 * own))


def proportions_of(written: Mapping[str, Sequence[Bitmap]], pen: Pen) -> tuple[Proportions, float]:
    """The hand's proportions, kept within what reads well, and the scale that brings its signs to them."""
    width = pen.width / EM

    def height(chars: str) -> float:
        heights = [written[char][0].height - width for char in chars if char in written]
        return max(median(heights), width) if len(heights) >= 3 else 0

    def within(value: float, limits: tuple[float, float, float]) -> float:
        return min(max(value, limits[0]), limits[2]) if value else limits[1]

    x_height, digit = height("acemnorsuvwxz"), height("0123456789")
    own = height("ABCDEFGHIKLMNOPRSTUVWXYZ") or digit or x_height / X_HEIGHTS[1]
    cap = within(own, CAPS)
    own = own or cap
    hand = Proportions(
        pen=width,
        slant=min(max(pen.slant, -0.25), 0.35),
        cap=cap,
        x_height=cap * within(x_height / own, X_HEIGHTS),
        digit=cap * within(digit / own, DIGIT_HEIGHTS),
    )
    return hand, cap / own


def fitted(char: str, ink: Bitmap, model: Bitmap, pen: float, scale: float) -> Bitmap:
    """The ink at about the size of `model`, which is how the sign would have been drawn, and in its place."""
    tall = model.height > 0.55 * model.width
    own, wanted = (ink.height, model.height) if tall else (ink.width, model.width)
    ratio = own * scale / wanted
    plain = unicodedata.normalize("NFKD", char)[0]
    if char.isalnum() and plain not in FREE:
        ratio = min(max(ratio**OWN_SIZE, 0.95), 1.06)
    else:
        least, most = FREE.get(plain, (0.82, 1.12 + 0.02 / wanted))
        ratio = min(max(ratio, least), most)
    if char in JOINING:
        dotted = char in "…⋯"
        across = min(wanted / ink.width, 8)
        up = min(across if dotted else 1, 0.9 / ink.height)
        bitmap = ink.resized(across, up, pen if dotted else 0)
    else:
        factor = min(max((ratio * wanted - pen) / max(own - pen, pen / 2), 0.2), 2.5)
        factor = min(factor, 0.95 / ink.height, max(1, (model.height + 0.15) / ink.height))
        widest = 0.44 if char in HALF_WIDTH else 0.94
        bitmap = ink.resized(min(factor, (widest - pen) / max(ink.width - pen, pen)), factor, pen)
    bitmap = bitmap.centred(model.x, model.y)
    if char in HUNG or plain in "gjpqy":
        return bitmap.moved(y=model.top - bitmap.top)
    if char in STOOD or (char.isalnum() and plain.isascii()):
        return bitmap.moved(y=model.bottom - bitmap.bottom)
    return bitmap


def placed(char: str, ink: Bitmap, hand: Proportions, scale: float) -> Bitmap:
    """A sign that has no reference, placed by what Unicode says of it."""
    if is_wide(char):
        factor = min(1, 0.92 / max(ink.width, ink.height))
        return ink.resized(factor, factor, hand.pen).centred()
    low, high = 0.0, hand.cap
    if char.islower():
        low, high = -hand.cap / 3 * (char in DESCENDING), high if char in ASCENDING else hand.x_height
    factor = (high - low + hand.pen) / ink.height if char.isupper() or char.islower() else scale
    factor = min(factor, 2, 0.94 / max(ink.width, ink.height))
    bitmap = ink.resized(factor, factor, hand.pen).centred(y=high / 2)
    return bitmap.moved(y=low - hand.pen / 2 - bitmap.bottom) if char.isalnum() else bitmap


def is_wide(char: str) -> bool:
    """Whether a sign without a reference takes a whole em."""
    width = unicodedata.east_asian_width(char)
    return width in "WF" or (
        char > "\u2100" and char not in "™" + FRACTIONS and unicodedata.category(char)[0] in "SN"
    )
