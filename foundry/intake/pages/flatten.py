"""Undoes a photo's turn, perspective and curl, so that lines run level and the paper's sides upright."""

from dataclasses import dataclass

import cv2
import numpy as np

from foundry.core.polylines import Floats
from foundry.intake.ink import Grey
from foundry.intake.pages.layout import Layout, mapped, shrunk

SIZE = 96  # pixels of a character on the flat page; more keeps finer gaps, and is slower
MOST_PIXELS = 14_000_000  # of the flat page; a denser page gets smaller characters
MARGIN = 2.0  # characters around the text
GRID = 16  # pixels between the points at which the warp is computed
# The powers of x and y in the lines' bend: slope, curl, and how both change down the page.
BEND = np.array([(1, 0), (2, 0), (3, 0), (4, 0), (1, 1), (2, 1), (3, 1), (1, 2), (2, 2)])
STIFFNESS = 0.4  # more keeps the bend nearer to a plain turn where there are few lines
FOCAL_LENGTH = 0.76  # of a phone's main camera, in longer sides of its photo
MOST_STRETCH = 1.35  # which undoes a view from 42 degrees
SQUARENESS = 0.6  # characters of edge that count as much as the guess that the sides are square to the lines


@dataclass(frozen=True)
class Warp:
    """Between the layout's frame, taken from `centre` in units of `reach`, and the flat page's pixels."""

    layout: Layout
    centre: Floats
    reach: float
    bend: Floats
    lean: Floats
    stretch: Floats  # along the lines and across them, against foreshortening
    corner: Floats  # of the flat page, in characters
    scale: float  # pixels to a character
    shape: tuple[int, int]

    def to_flat(self, points: Floats) -> Floats:
        """From the layout's frame."""
        unit = (points - self.centre) / self.reach
        return (
            (unit + _shift(unit, self.bend, self.lean)) * self.reach * self.stretch - self.corner
        ) * self.scale

    def to_photo(self, points: Floats) -> Floats:
        goal = unit = (points / self.scale + self.corner) / self.reach / self.stretch
        for _ in range(8):
            unit = goal - _shift(unit, self.bend, self.lean)
        return mapped(unit * self.reach + self.centre, self.layout.to_photo)

    def apply(self, rgb: Grey, channels: tuple[int, ...]) -> list[Grey]:
        """Those channels of the photo, flat."""
        down, across = ((np.arange(side // GRID) + 0.5) * GRID - 0.5 for side in self.shape)
        factor = self.scale / self.layout.size
        planes = [cv2.extractChannel(rgb, channel) for channel in channels]
        planes = [shrunk(plane, 1.3 * factor) if factor < 0.6 else plane for plane in planes]
        ratio = np.divide(planes[0].shape[::-1], rgb.shape[1::-1])
        coarse = (self.to_photo(np.stack(np.meshgrid(across, down), -1)) + 0.5) * ratio - 0.5
        x, y = (cv2.resize(coarse[..., axis].astype(np.float32), self.shape[::-1]) for axis in (0, 1))
        return [cv2.remap(plane, x, y, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REPLICATE) for plane in planes]


def fit_warp(layout: Layout, longer_side: int) -> Warp:
    """`longer_side` is the photo's, in pixels."""
    points = np.concatenate(layout.lines)
    centre, reach = (points.min(0) + points.max(0)) / 2, max(float(np.ptp(points, axis=0).max()) / 2, 6.0)
    bend = _fit_bend([(line - centre) / reach for line in layout.lines], reach)
    lean = _fit_lean((layout.edges - centre) / reach, -bend[0], reach)
    unit = (points - centre) / reach
    # Lines and sides converge as fast as the paper slopes away, and that slope also shortens the writing.
    slopes = np.array([bend[4], lean[1]]) * FOCAL_LENGTH * longer_side / layout.size / reach
    stretch = np.minimum(np.hypot(1, slopes), MOST_STRETCH)
    stretch /= np.sqrt(stretch.prod())
    flat = (unit + _shift(unit, bend, lean)) * reach * stretch
    corner, extent = flat.min(0) - MARGIN, np.ptp(flat, axis=0) + 2 * MARGIN
    scale = min(SIZE, float(np.sqrt(MOST_PIXELS / extent.prod())))
    width, height = np.ceil(extent * scale / GRID).astype(int) * GRID
    return Warp(layout, centre, reach, bend, lean, stretch, corner, scale, (int(height), int(width)))


def _terms(unit: Floats) -> Floats:
    held = np.clip(unit, -1.25, 1.25)  # a polynomial runs wild beyond what it was fitted to
    x, y = (np.vander(held[..., axis].ravel(), BEND.max() + 1, increasing=True) for axis in (0, 1))
    return (x[:, BEND[:, 0]] * y[:, BEND[:, 1]]).reshape(*unit.shape[:-1], len(BEND))


def _shift(unit: Floats, bend: Floats, lean: Floats) -> Floats:
    return np.stack([unit[..., 1] * (lean[0] + lean[1] * unit[..., 0]), _terms(unit) @ bend], -1)


def _fit_bend(lines: list[Floats], reach: float) -> Floats:
    """What to add to y so that each line keeps one height."""
    terms = np.concatenate([(own := _terms(line)) - own.mean(0) for line in lines])
    drop = np.concatenate([line[:, 1].mean() - line[:, 1] for line in lines])
    stiffness = STIFFNESS * np.where(BEND.sum(1) == 1, 0.1, np.where(BEND.sum(1) == 2, 0.3, 1))
    return _robust_fit(terms, drop, np.ones(len(drop)), stiffness, 0.12 / reach)


def _fit_lean(edges: Floats, square: float, reach: float) -> Floats:
    """The sides' lean in the middle of the page, and its change along the lines. `square` is the guess."""
    run, (x, y) = edges[:, 1] - edges[:, 0], edges.mean(1).T
    slope = run[:, 0] / run[:, 1]
    terms = np.column_stack([np.ones(len(x)), x + slope * y])
    change = _robust_fit(terms, -slope - square, np.abs(run[:, 1]) * reach, np.full(2, SQUARENESS / 4), 0.02)
    return np.clip(change, -0.25, 0.25) + np.array([square, 0])


def _robust_fit(terms: Floats, goal: Floats, weights: Floats, ridge: Floats, tolerance: float) -> Floats:
    """Ridge regression in which a point further off than `tolerance` counts less and less."""
    trust = weights
    for _ in range(6):
        answer = np.linalg.solve((terms.T * trust) @ terms + np.diag(ridge), (terms.T * trust) @ goal)
        trust = weights / (1 + ((terms @ answer - goal) / tolerance) ** 2)
    return answer
