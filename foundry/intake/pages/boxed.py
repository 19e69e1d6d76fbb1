"""Takes the paper's rules out of a picture of one character, such as one boxed by hand on a page."""

import cv2
import numpy as np

from foundry.intake.ink import MIN_DARKNESS, Grey
from foundry.intake.pages.rules import THICKEST, Rule, erase

FILL = 0.75  # of the picture's longer side, that its character is taken to span
STEPS = 14  # along a rule, each of which must show it
STEEPEST = 0.16  # slope of a rule
FAINTEST = 9  # darkness of a rule, averaged over a step
EVEN = 0.6  # of its usual darkness, that a rule has at the picture's very edge, where a stroke would end
HEAVIEST = 0.85  # of the ink across a stroke, that a rule may have across it
MOST = 4  # rules each way


def clear_rules(dark: Grey) -> None:
    """In place. A rule is a straight, even line from edge to edge that is finer or paler than the pen."""
    size = FILL * max(dark.shape)
    if min(dark.shape) < 3 * STEPS:
        return
    for view in (dark, dark.T):
        for _ in range(MOST):
            if not (rule := _crossing_rule(np.ascontiguousarray(view), size)):
                break
            erase(view, rule, size)


def _crossing_rule(dark: Grey, size: float) -> Rule | None:
    height, width = dark.shape
    across = np.ones((int(THICKEST * size) | 1, 1), np.uint8)
    mean = cv2.resize(dark, (STEPS, height), interpolation=cv2.INTER_AREA)
    ridge = cv2.morphologyEx(mean, cv2.MORPH_TOPHAT, across)
    if min(ridge[:, 0].max(), ridge[:, -1].max()) < FAINTEST:
        return None
    rises = np.arange(-round(STEEPEST * width), round(STEEPEST * width) + 1)
    offsets = np.round(rises[:, None] * ((np.arange(STEPS) + 0.5) / STEPS - 0.5)).astype(int)
    rows = np.arange(height)[:, None, None] + offsets
    seen = np.where((rows >= 0) & (rows < height), ridge[rows.clip(0, height - 1), np.arange(STEPS)], 0)
    ordered = np.sort(seen)
    ends = np.minimum(seen[..., 0], seen[..., -1])
    support = np.where(np.minimum(ends, ordered[..., 1]) >= FAINTEST, ends + ordered[..., 1:7].mean(-1), 0)
    if not support.any():
        return None
    row, rise = np.unravel_index(support.argmax(), support.shape)
    y = row + rises[rise] * ((np.arange(width) + 0.5) / width - 0.5)
    rule = Rule(0, y, float(ordered[row, rise, STEPS // 3]))
    return rule if _is_printed(dark, rule, len(across) // 2) else None


def _is_printed(dark: Grey, rule: Rule, reach: int) -> bool:
    rows = (np.round(rule.y).astype(int) + np.arange(-reach, reach + 1)[:, None]).clip(0, len(dark) - 1)
    columns = np.arange(dark.shape[1])
    rest = dark.copy()
    rest[rows, columns] = 0
    if rest.max() < MIN_DARKNESS:
        return False
    pen = np.quantile(rest[rest > 0.5 * rest.max()], 0.7)
    solid = (rest > pen / 2).view(np.uint8)
    outlines = cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_TC89_L1)[0]
    stroke = pen * 2 * int(solid.sum()) / max(sum(cv2.arcLength(line, True) for line in outlines), 4)
    band = dark[rows, columns].astype(np.float32)
    weight = (band - np.quantile(band, 0.2, axis=0)).sum(0)
    low, usual = np.quantile(weight, [0.15, 0.4])
    dotted = low < 0.5 * usual or usual < 0.2 * stroke
    runs_out = min(weight[:2].mean(), weight[-2:].mean()) > EVEN * usual
    return bool((dotted or runs_out) and usual < HEAVIEST * stroke)
