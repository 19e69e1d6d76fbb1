"""A sample from strokes drawn on a screen."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.core.errors import InputError
from foundry.core.sample import BOX, SIDE, Sample
from foundry.intake.characters import require_writable
from foundry.intake.limits import MAX_PEN_POINTS, MAX_PEN_STROKES

Stroke = Sequence[Sequence[float | None]]

WIDTH = 8.0  # in sample pixels, at the usual pressure: a 0.55 mm pen in a printed box
USUAL_PRESSURE = 0.5  # what browsers report for a mouse or a finger
PRESSURE_SHARE = 0.55  # of the width that follows pressure; more gives finer tails, which break sooner
FINE = 4  # times as many pixels to draw on, for smooth edges
ROUNDING = 3.0  # in sample pixels: more hides a slow device's polygon better, and blunts real corners


def draw_strokes(char: str, strokes: Sequence[Stroke]) -> Sample:
    """Each point is (x, y) or (x, y, pressure), all from 0 to 1, with y down and the box as the unit."""
    require_writable(char)
    if len(strokes) > MAX_PEN_STROKES or sum(map(len, strokes)) > MAX_PEN_POINTS:
        raise InputError(
            "too_many_points",
            f"Write the character in at most {MAX_PEN_STROKES} strokes and {MAX_PEN_POINTS} points.",
        )
    canvas = np.zeros((SIDE * FINE, SIDE * FINE), np.uint8)
    for stroke in filter(len, strokes):
        _draw(canvas, _rounded(_points(stroke)))
    ink = cv2.resize(canvas, (SIDE, SIDE), interpolation=cv2.INTER_AREA).astype(np.uint8)
    if ink.max() < 128:
        raise InputError("no_strokes", f"Nothing was written for {char}; write it inside the box.")
    return Sample(char, ink, "pen")


def _points(stroke: Stroke) -> NDArray[np.float64]:
    """(n, 3): x, y and the pen's radius, in sample pixels."""
    bad = InputError("bad_strokes", "Give each point as x, y and an optional pressure, each from 0 to 1.")
    if any(len(point) not in (2, 3) for point in stroke):
        raise bad
    rows = [
        (*point[:2], USUAL_PRESSURE if len(point) == 2 or point[2] is None else point[2]) for point in stroke
    ]
    points = np.array(rows, np.float64)
    if not np.isfinite(points).all() or np.abs(points - 0.5).max() > 2:
        raise bad
    # Some devices report 0 throughout for a touch without pressure.
    pressure = points[:, 2].clip(0, 1) if points[:, 2].any() else np.full(len(points), USUAL_PRESSURE)
    radius = WIDTH / 2 * (1 + PRESSURE_SHARE * (pressure / USUAL_PRESSURE - 1))
    return np.column_stack([(points[:, :2] - 0.5) * BOX + SIDE / 2, radius])


def _rounded(points: NDArray[np.float64]) -> NDArray[np.float64]:
    """The stroke with each corner cut, twice over, by at most ROUNDING."""
    for _ in range(2):
        steps = np.diff(points, axis=0)
        share = np.minimum(0.25, ROUNDING / np.hypot(steps[:, 0], steps[:, 1]).clip(1e-6))[:, None]
        cuts = np.stack([points[:-1] + share * steps, points[1:] - share * steps], axis=1)
        points = np.concatenate([points[:1], cuts.reshape(-1, 3), points[-1:]])
    return points


def _draw(canvas: NDArray[np.uint8], points: NDArray[np.float64]) -> None:
    places = [(x, y) for x, y in np.round(points[:, :2] * FINE - 0.5).astype(int).tolist()]
    widths = np.round((points[1:, 2] + points[:-1, 2]) * FINE - 1).astype(int).tolist()
    for start, end, width in zip(places, places[1:], widths, strict=False):
        cv2.line(canvas, start, end, 255, width)
