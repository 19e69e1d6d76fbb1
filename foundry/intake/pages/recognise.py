"""Reads a line of the flat page with PP-OCR's recogniser, and says roughly where each character lies."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter1d

from foundry.core.polylines import Floats
from foundry.intake.ink import Grey
from foundry.intake.pages.layout import shrunk
from foundry.intake.pages.paper import Page
from foundry.strokes.ocr import HEIGHT, alphabet, recogniser

STRIP = 1.4  # characters across what the recogniser sees; more cuts fewer tails, and shows them smaller
SQUEEZE = 0.8  # of what it sees, along the line; less is quicker, and says less well where a character is
OVERRUN = 1.1  # characters read beyond each end of a line
FRAME = 8  # pixels of the strip for each of the recogniser's answers
LAG = 0.08  # characters by which its answer for a character comes after the middle of it
SLOT, ALONE = 40, 20  # pixels for each character that is read again alone, and how many go in one strip
READINGS = 8  # kept for each character


@dataclass(frozen=True)
class Line:
    """The middle of a line at each x from `left` on, and the size of its characters, in pixels."""

    left: int
    y: Floats
    size: float

    @property
    def right(self) -> int:
        return self.left + len(self.y)

    def at(self, x: Floats | float) -> Floats:
        return self.y[np.clip(np.asarray(x).astype(int) - self.left, 0, len(self.y) - 1)]


@dataclass(frozen=True)
class Guess:
    """A character at about `x`: the chances of its likeliest readings, best first."""

    x: float
    chances: dict[str, float]

    @property
    def char(self) -> str:
        return next(iter(self.chances))


def measure_lines(page: Page, boxes: Grey) -> list[Line]:
    """The page's lines, centred on their ink and sized by it. `boxes` are OpenCV's stats of its blobs."""
    low, high = boxes[:, :2], boxes[:, :2] + boxes[:, 2:4]
    middle, plausible = (low + high) / 2, boxes[:, 2:4].max(1) < 3 * page.size
    windows = []
    for line in page.lines:
        level = np.interp(middle[:, 0], *line.T)
        own = plausible & (np.abs(middle[:, 1] - level) < 0.5 * page.size)
        seen = []
        for x in np.arange(line[0, 0], line[-1, 0] + 1, page.size):
            if (near := own & (np.abs(middle[:, 0] - x) < 0.6 * page.size)).any():
                seen.append(((low[:, 1] - level)[near].min(), (high[:, 1] - level)[near].max()))
        windows.append(np.reshape(seen, (-1, 2)))
    heights = np.diff(np.concatenate(windows))
    usual = float(np.quantile(heights, 0.55)) if len(heights) else page.size
    lines = []
    for line, spans in zip(page.lines, windows, strict=True):
        spans = np.vstack([spans, np.tile([-usual / 2, usual / 2], (2, 1))])
        size = float(np.clip(np.quantile(np.diff(spans), 0.55), 0.4 * page.size, 2 * page.size))
        size = usual if 0.8 < size / usual < 1.25 else size
        left = max(0, int(line[0, 0] - OVERRUN * size))
        x = np.arange(left, min(line[-1, 0] + OVERRUN * size, page.dark.shape[1]))
        y = gaussian_filter1d(np.interp(x[::8], *line.T), size / 10, mode="nearest") + np.median(
            spans.mean(1)
        )
        lines.append(Line(left, np.interp(x, x[::8], y), size))
    return lines


def strip_of(page: Page, line: Line) -> Grey:
    """(HEIGHT, W) darkness along the line, with a stroke at 255."""
    step = STRIP * line.size / HEIGHT / 2
    x = line.left + step / SQUEEZE * np.arange(
        2 * FRAME * max(2, round(len(line.y) * SQUEEZE / step / FRAME / 2))
    )
    y = line.at(x) + step * (np.arange(2 * HEIGHT)[:, None] - HEIGHT + 0.5)
    across, down = (np.broadcast_to(values, y.shape).astype(np.float32) for values in (x, y))
    strip = shrunk(cv2.remap(page.dark, across, down, cv2.INTER_LINEAR), 0.5)
    return (strip * np.float32(255 / page.pen)).clip(0, 255).astype(np.uint8)


def read_strip(strip: Grey) -> list[Guess]:
    """Their x is a share of the strip's length."""
    chances = _chances(strip)
    best, names, guesses = chances.argmax(1), _names(), []
    for run in np.split(np.arange(len(best)), np.flatnonzero(np.diff(best)) + 1):
        if not 0 < best[run[0]] < len(names):  # a blank or a space
            continue
        around = np.arange(max(0, run[0] - 1), min(run[-1] + 2, len(best)))
        weights = chances[around, best[run[0]]]
        readings = _likeliest(chances[around[weights.argmax()], 1 : len(names)])
        guesses.append(Guess(float(np.average(around + 0.5, weights=weights)) / len(best), readings))
    return guesses


def read_line(page: Page, line: Line) -> list[Guess]:
    strip = strip_of(page, line)
    length = strip.shape[1] * STRIP * line.size / HEIGHT / SQUEEZE
    return [
        Guess(line.left + guess.x * length - LAG * line.size, guess.chances) for guess in read_strip(strip)
    ]


@cache
def _names() -> list[str]:
    """By the recogniser's column."""
    names = [""] * (max(alphabet().values()) + 1)
    for char, column in alphabet().items():
        names[column] = char
    return names


def read_alone(masks: Sequence[Grey], size: float) -> list[dict[str, float]]:
    """The likeliest readings of each upright picture, with nothing of its neighbours' ink in sight.

    They are set side by side, since the recogniser reads a line better than a single character.
    """
    readings = []
    for start in range(0, len(masks), ALONE):
        batch = masks[start : start + ALONE]
        strip = np.zeros((HEIGHT, SLOT * len(batch) + 2 * FRAME), np.uint8)
        for at, mask in enumerate(batch):
            scale = min((SLOT - 4) / SQUEEZE / mask.shape[1], (HEIGHT - 6) / len(mask), 0.85 * HEIGHT / size)
            sides = np.maximum(np.round(np.multiply(mask.shape[::-1], (SQUEEZE * scale, scale))), 1)
            small = cv2.resize(mask, sides.astype(int).tolist(), interpolation=cv2.INTER_AREA)
            top, left = (HEIGHT - len(small)) // 2, FRAME + at * SLOT + (SLOT - small.shape[1]) // 2
            strip[top : top + len(small), left : left + small.shape[1]] = small
        slots = _chances(strip)[1:-1, 1 : len(_names())].reshape(len(batch), SLOT // FRAME, -1)
        readings += [_likeliest(slot[1:].sum(0)) for slot in slots]
    return readings


def _chances(strip: Grey) -> Floats:
    """(frames, columns)"""
    planes = np.broadcast_to(1 - strip.astype(np.float32) / 127.5, (1, 3, *strip.shape))
    return recogniser().run(None, {"x": np.ascontiguousarray(planes)})[0][0]


def _likeliest(chances: Floats) -> dict[str, float]:
    """From the chances of all the characters, without the blank's."""
    top, total = np.argpartition(-chances, READINGS)[:READINGS], chances.sum() + 1e-12
    return {_names()[at + 1]: float(chances[at] / total) for at in top[np.argsort(-chances[top])]}
