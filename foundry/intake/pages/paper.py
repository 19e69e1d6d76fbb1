"""The flat page's ink, without the light, the paper's colour, its rules or a teacher's red marks."""

from dataclasses import dataclass

import cv2
import numpy as np

from foundry.core.polylines import Floats
from foundry.intake.ink import FAINTEST_TAIL, MIN_DARKNESS, Grey, close, darkness
from foundry.intake.pages.flatten import Warp
from foundry.intake.pages.rules import Rule, erase, trace_rules

WIDEST_STROKE = 0.4  # of a character; anything wider is shadow or ground
RED_EXCESS = 30  # how much darker a red mark is in green light than in red, at least
PALEST_PEN = 0.5  # of the page's usual pen; less takes a second, paler pen, and more of what shows through
LINE_GAP = 2.2  # characters of blank paper over which two pieces are still one line
STRIKE_BAND = 0.27  # characters from the middle of a line within which a long stroke strikes it out


@dataclass(frozen=True)
class Page:
    """dark: (H, W) bytes. solid: (H, W), 1 for ink. lines: (K, 2) each, their middles, by x.

    `size` is a character's, roughly, in pixels, and `pen` the darkness of a stroke. `strikes` are the
    (L, 2) lines that were drawn through the writing.
    """

    dark: Grey
    solid: Grey
    lines: list[Floats]
    strikes: list[Floats]
    size: float
    pen: float

    def upside_down(self) -> "Page":
        far = np.array(self.dark.shape[::-1]) - 1
        lines, strikes = ([(far - line)[::-1] for line in some[::-1]] for some in (self.lines, self.strikes))
        return Page(cv2.flip(self.dark, -1), cv2.flip(self.solid, -1), lines, strikes, self.size, self.pen)


def clean_page(rgb: Grey, warp: Warp) -> Page:
    layout, size = warp.layout, warp.scale
    lines = _joined([warp.to_flat(line) for line in layout.lines], size)
    # Red light shows black and blue ink best, and red rules and marks least.
    planes = warp.apply(rgb, (1,) if layout.red_ink else (0, 1))
    dark, *green = (_darkness(255 - plane if layout.light_ink else plane, size) for plane in planes)
    pen = _pen(dark, lines, size)
    if green:
        dark[(cv2.subtract(green[0], dark) > RED_EXCESS) & (dark < 0.6 * pen)] = 0
    across, down = trace_rules(dark, size, pen), trace_rules(cv2.transpose(dark), size, pen)
    strikes = [rule for rule in across if _is_strike(rule, across, lines, size, pen)]
    for rule in across:
        erase(dark, rule, size)
    for rule in down:
        erase(dark.T, rule, size)
    pen = _pen(dark, lines, size)
    drawn = [np.column_stack([rule.left + np.arange(len(rule.y)), rule.y]) for rule in strikes]
    return Page(dark, _solid(dark, size, pen), lines, drawn, size, pen)


def _darkness(plane: Grey, size: float) -> Grey:
    half = cv2.blur(cv2.resize(plane, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), (3, 3))
    dark = darkness(plane, cv2.resize(close(half, int(WIDEST_STROKE * size / 2)), plane.shape[::-1]))
    grain = min(float(np.median(dark[::8, ::8])), 30.0)
    return cv2.LUT(dark, ((np.arange(256) - grain) * 255 / (255 - grain)).clip(0).astype(np.uint8))


def _pen(dark: Grey, lines: list[Floats], size: float) -> float:
    """The darkness of a firm stroke, from the darkest spots along the lines."""
    reach = int(size / 3)
    spots = np.concatenate(lines)[::3].astype(int).clip(reach, np.array(dark.shape[::-1]) - 1)
    darkest = [dark[y - reach : y + reach, x - reach : x + reach].max() for x, y in spots]
    return max(0.92 * float(np.quantile(darkest, 0.65)), MIN_DARKNESS)


def _solid(dark: Grey, size: float, pen: float) -> Grey:
    """Ink is what is at least half as dark as the stroke that it lies in, as for `ink.lift`."""
    smooth = cv2.GaussianBlur(dark, (3, 3), 0.6)
    peak = cv2.dilate(smooth, np.ones((5, 5), np.uint8))
    coarse = cv2.dilate(peak[::4, ::4], np.ones((int(size / 4) | 1,) * 2, np.uint8))
    floor = (np.clip(0.92 * coarse, PALEST_PEN * pen, None) * FAINTEST_TAIL).astype(np.uint8)
    level = cv2.max(peak, cv2.resize(floor, dark.shape[::-1], interpolation=cv2.INTER_NEAREST))
    return (smooth > level // 2).view(np.uint8)


def _joined(pieces: list[Floats], size: float) -> list[Floats]:
    """Pieces that continue each other as one line, from the top down."""
    lines: list[Floats] = []
    for piece in sorted(pieces, key=lambda piece: piece[0, 0]):
        start = np.median(piece[:6, 1])
        for at, line in enumerate(lines):
            level = np.median(line[line[:, 0] <= max(piece[0, 0], line[0, 0])][-6:, 1])
            if piece[0, 0] - line[-1, 0] < LINE_GAP * size and abs(start - level) < 0.45 * size:
                lines[at] = np.concatenate([line, piece[piece[:, 0] > line[-1, 0]]])
                break
        else:
            lines.append(piece)
    return sorted(lines, key=lambda line: line[:, 1].mean())


def _is_strike(rule: Rule, rules: list[Rule], lines: list[Floats], size: float, pen: float) -> bool:
    """Whether it runs through the middle of the writing, in ink, and is unlike the paper's own rules."""
    alike = sum(len(other.y) > 0.9 * len(rule.y) and other.darkness > 0.7 * rule.darkness for other in rules)
    if rule.darkness < 0.35 * pen or (alike > max(4, 0.6 * len(lines))):
        return False
    x = rule.left + np.arange(0, len(rule.y), 8)
    gaps = (np.abs(np.interp(x, line[:, 0], line[:, 1], np.inf, np.inf) - rule.y[::8]) for line in lines)
    return any(np.mean(gap < STRIKE_BAND * size) > 0.5 for gap in gaps)
