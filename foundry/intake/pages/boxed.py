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
PALE = 0.7  # of the pen's darkness, that it may have in a tight crop, where it must also be half as heavy
END = 0.1  # of the picture on each side, where a rule is seen without the character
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
            erase(view, rule, size, _ends(view.shape[1]))


def _ends(width: int) -> Grey:
    return np.r_[: int(END * width), width - int(END * width) : width]


def _crossing_rule(dark: Grey, size: float) -> Rule | None:
    height, width = dark.shape
    across = np.ones((int(THICKEST * size) | 1, 1), np.uint8)
    mean = cv2.resize(dark, (STEPS, height), interpolation=cv2.INTER_AREA)
    ridge = cv2.morphologyEx(mean, cv2.MORPH_TOPHAT, across)
    if min(ridge[:, 0].max(), ridge[:, -1].max()) < FAINTEST:
        return None
    rises = np.arange(-round(STEEPEST * width), round(STEEPEST * width) + 1)
    offsets = np.round(rises[:, None] * ((np.arange(STEPS) + 0.5) / STEPS - 0.5)).astype(int)
    margin = int(offsets.max())
    padded = np.pad(ridge, ((margin, margin), (0, 0)))
    level = np.arange(height)[:, None] + margin
    ends = np.minimum(padded[level + offsets[:, 0], 0], padded[level + offsets[:, -1], -1])
    row, rise = np.nonzero(ends >= FAINTEST)
    seen = padded[level[row] + offsets[rise], np.arange(STEPS)].astype(int)
    faintest = np.sort(seen)[:, 1]  # one step may be hidden under a blot
    if not (faintest >= FAINTEST).any():
        return None
    best = np.where(faintest >= FAINTEST, seen[:, 0] + seen[:, -1] + faintest, 0).argmax()
    rule = Rule(
        0, row[best] + rises[rise[best]] * ((np.arange(width) + 0.5) / width - 0.5), float(faintest[best])
    )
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
    ends = weight[_ends(len(weight))].reshape(2, -1)
    # A dotted rule fades and comes back at both ends; a stroke only swells and tapers.
    middle = dark[rows[reach], columns][_ends(len(weight))].reshape(2, -1)
    dotted = np.abs(np.diff(middle > 0.5 * middle.max(1, keepdims=True))).sum(1).min() >= 2
    # The sides of 国 fade and come back too, but they and the stroke between them are the pen's.
    dotted &= np.median(middle) <= PALE * pen or np.median(weight) < HEAVIEST * stroke / 2
    runs_out = band[reach - 1 : reach + 2, [0, -1]].max(0).min() > EVEN * np.quantile(middle, 0.3)
    runs_out &= ends.min(1).max() > 0.3 * ends.mean()
    # In a picture that is cropped to its character, a fine stroke may well run from edge to edge.
    tight = all((edge > pen / 4).any() for edge in (dark[:2], dark[-2:], dark[:, :2], dark[:, -2:]))
    if tight and (np.median(middle) > PALE * pen or not reach < rule.y.mean() < len(dark) - reach):
        return False
    return bool(
        (dotted or runs_out) and ends.mean() < HEAVIEST * stroke * (0.5 if tight or not runs_out else 1)
    )
