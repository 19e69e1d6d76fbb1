"""Finds a paper's rules and grids, and takes them out without breaking the strokes that cross them.

Everything here works on darkness and on level lines; upright ones are done on the transposed picture.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from foundry.intake.ink import Grey

if TYPE_CHECKING:  # it loads Numba, which reading a single picture does without
    from foundry.core.polylines import Floats

STEP = 0.25  # characters along a rule over which it is averaged; the dots of a dotted one must be closer
THICKEST = 0.13  # of a character; a wider band is no rule
FAINTEST = 0.055  # of the pen's darkness, averaged over a step
# A trace gains 1 for each step that shows a line, and loses these for a step without and for a pixel's bend.
GAP_COST, BEND_COST = 1.3, 0.45
SHORTEST = 15  # the least gain of a rule; less finds short blanks to fill in, and strokes that line up
STRETCH = 6.0  # characters over which a rule is taken to look the same


@dataclass(frozen=True)
class Rule:
    """y: (L,), its middle at each x from `left` on. `darkness` is that of its middle, gaps and all."""

    left: int
    y: Floats
    darkness: float


def trace_rules(dark: Grey, size: float, pen: float) -> list[Rule]:
    """The thin lines that run on, nearly level, for several characters of `size` pixels."""
    step = max(2, round(STEP * size))
    steps = dark.shape[1] // step
    if steps < SHORTEST:
        return []
    mean = cv2.resize(dark[:, : steps * step], (steps, len(dark)), interpolation=cv2.INTER_AREA)
    ridge = cv2.morphologyEx(mean, cv2.MORPH_TOPHAT, np.ones((int(THICKEST * size) | 1, 1), np.uint8))
    ridge = cv2.GaussianBlur(ridge.astype(np.float32), (1, 5), 0.8)
    peak = (ridge > FAINTEST * pen) & (ridge >= cv2.dilate(ridge, np.ones((5, 1), np.uint8)))
    beside = cv2.dilate(peak.view(np.uint8), np.ones((3, 1), np.uint8)) > 0
    gain = np.where(peak, 1, np.where(beside, 0.7, -GAP_COST)).astype(np.float32)
    rules = []
    for x, y in _best_paths(gain.T, int(THICKEST * size / 2)):
        level = ridge[y, x]
        low, usual = np.quantile(level, [0.3, 0.5])
        if len(x) > 3 * SHORTEST or low > 0.7 * usual:  # strokes that happen to line up are uneven
            rules.append(_refined(ridge, x, y, step, float(usual)))
    return rules


def _best_paths(gain: Floats, apart: int) -> list[tuple[Grey, Grey]]:
    """The x and y of paths through (X, Y) that gain enough, best first: local alignment, as of sequences."""
    moves = np.array([0, -1, 1, -2, 2])
    total, came = np.zeros_like(gain), np.zeros(gain.shape, np.int8)
    before = np.zeros(gain.shape[1] + 4, np.float32)
    for x in range(len(gain)):
        options = np.stack([before[2 + m : len(before) - 2 + m] - BEND_COST * m * m for m in moves])
        came[x] = moves[options.argmax(0)]
        before[2:-2] = total[x] = np.maximum(gain[x] + options.max(0), 0)
    free, paths = np.ones(gain.shape, bool), []
    ends = np.argwhere((total >= SHORTEST) & (gain == 1))
    for x, y in ends[np.argsort(-total[tuple(ends.T)], kind="stable")].tolist():
        path, end = [], total[x, y]
        while x >= 0 and total[x, y] > 0 and free[x, y]:
            path.append((x, y))
            x, y = x - 1, y + int(came[x, y])
        if path and end - (total[x, y] if x >= 0 else 0) >= SHORTEST:
            across, down = np.array(path[::-1]).T
            paths.append((across, down))
            for x, y in path:
                free[x, max(0, y - apart) : y + apart + 1] = False
    return paths


def _refined(ridge: Grey, x: Grey, y: Grey, step: int, darkness: float) -> Rule:
    """A path as a smooth line, to a part of a pixel, and a step longer at each end."""
    offsets = np.arange(-2, 3)[:, None]
    weights = ridge[np.clip(y + offsets, 0, len(ridge) - 1), x] ** 2 + 1e-3
    middle = y + (weights * offsets).sum(0) / weights.sum(0)
    trend = np.polynomial.Polynomial.fit(x, middle, 1)(x)
    steady = np.median(sliding_window_view(np.pad(middle - trend, 3, mode="reflect"), 7), axis=1)
    middle = trend + cv2.GaussianBlur(steady[None], (0, 0), 1.2, borderType=cv2.BORDER_REPLICATE)[0]
    left, right = max(0, (x[0] - 1) * step), min(x[-1] + 2, ridge.shape[1]) * step
    return Rule(int(left), np.interp(np.arange(left, right), (x + 0.5) * step - 0.5, middle), darkness)


def erase(dark: Grey, rule: Rule, size: float, bare: Grey | None = None) -> None:
    """Takes the rule out of `dark`, in place.

    Ink over a rule is darker than the rule alone, so dividing by the rule's own profile leaves the ink.
    Where the rule is too dark for that, ink that arrives on one side and leaves on the other is kept.
    `bare` are the columns in which to look at the rule, where most have writing in them.
    """
    reach = int(THICKEST * size / 2) + 2
    x, offsets = rule.left + np.arange(len(rule.y)), np.arange(-reach, reach + 1)[:, None]
    rows = np.round(rule.y).astype(int) + offsets
    inside = np.clip(rows, 0, len(dark) - 1)
    band = dark[inside, x].astype(np.float32)
    phase = (np.round(rule.y) - rule.y).astype(np.float32)
    centred = _shifted(band, -phase)
    stretches = np.array_split(np.arange(len(x)), max(1, round(len(x) / (STRETCH * size))))
    profiles = np.stack([_profile(centred[:, stretch if bare is None else bare]) for stretch in stretches], 1)
    usual = np.median(profiles, axis=1)
    profiles = np.minimum(profiles, 1.3 * usual[:, None] + 8)
    profile = _shifted(np.repeat(profiles, list(map(len, stretches)), axis=1), phase)
    divided = (band - profile) * 255 / np.maximum(255 - profile, 90)
    core = np.flatnonzero(usual > 0.25 * usual.max())
    bridge = _bridge(divided, max(0, core[0] - 1), min(2 * reach, core[-1] + 1)) if len(core) else 0
    dark[inside, x] = np.minimum(band, np.maximum(divided, bridge)).clip(0)


def _shifted(band: Floats, by: Floats) -> Floats:
    """Each column read `by` of a pixel further down."""
    padded = np.pad(band, ((1, 1), (0, 0)), mode="edge")
    return band + np.abs(by) * (np.where(by > 0, padded[2:], padded[:-2]) - band)


def _profile(band: Floats) -> Floats:
    """The darkness across a rule where it is printed, from the columns that no stroke comes near."""
    rim = np.maximum(band[:2].max(0), band[-2:].max(0))
    rim = cv2.dilate(rim[None], np.ones((1, len(band) | 1), np.uint8))[0]
    clear = band[:, rim <= np.quantile(rim, 0.3) + 6]
    middle = clear[len(band) // 2]
    low, high = np.quantile(middle, [0.25, 0.75])
    if low < 0.5 * high:  # dotted or dashed
        return np.quantile(clear[:, middle >= high], 0.7, axis=1)
    return 1.08 * np.median(clear, axis=1)


def _bridge(band: Floats, top: int, bottom: int) -> Floats:
    """What lies on a straight way from ink in the row `top` to ink in the row `bottom`."""
    span, columns = bottom - top, np.arange(band.shape[1])
    bridge, share = np.zeros_like(band), np.linspace(0, 1, span + 1)[:, None]
    for run in np.round(np.array([0, -0.5, 0.5, -1, 1, -1.6, 1.6]) * span).astype(int):
        both = np.minimum(band[top], band[bottom].take(columns + run, mode="clip"))
        way = both.take(columns - np.round(share * run).astype(int), mode="clip")
        np.maximum(bridge[top : bottom + 1], way, out=bridge[top : bottom + 1])
    return bridge
