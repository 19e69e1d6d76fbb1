"""Inks strokes with the rendering network."""

from collections.abc import Sequence
from functools import cache

import cv2
import numpy as np
import torch
from numpy.typing import NDArray

from foundry.core.polylines import Floats, at_places, lengths, nearest
from foundry.core.sample import SIDE, Sample
from foundry.strokes.ownership import Donor
from models.optimise import TrainingConfig
from models.renderer import CHANNELS, Renderer, train_renderer

CONFIG = TrainingConfig(steps=30, batch=8, rate=2e-3)
EXAMPLES = 32  # of the best-fitted samples, to fine-tune on
UNIT = 3.0  # pixels in one unit of the distances that the network sees
REACH = 12  # pixels beyond a round pen's edge in which it may put ink
GRID = 8  # the network sees only the strokes' surroundings, in squares of this many of its pixels
CORE = 0.4  # share of the pen's radius that is always inked, so that no stroke can vanish


@cache
def pixel_centres(side: int) -> Floats:
    steps = (np.arange(side, dtype=np.float32) + 0.5) * SIDE / side - 0.5
    return np.stack(np.meshgrid(steps, steps), -1).reshape(-1, 2)


def rounded(skeleton: Floats) -> Floats:
    """Three times the points, on curves that keep a stroke's corners: a dozen points show as a polygon."""
    steps = np.diff(skeleton, axis=1)
    around = np.pad(steps, ((0, 0), (2, 2), (0, 0)), "reflect", reflect_type="odd")
    # Modified Akima slopes. SciPy's take longer to import than all of these do to work out.
    change = np.abs(np.diff(around, axis=1)) + np.abs(around[:, 1:] + around[:, :-1]) / 2 + 1e-6
    slopes = (change[:, 2:] * around[:, 1:-2] + change[:, :-2] * around[:, 2:-1]) / (
        change[:, 2:] + change[:, :-2]
    )
    thirds = np.array([[0, 0, 0], [7, 4, -2], [20, 2, -4]], np.float32) / 27  # of Hermite's cubics
    curves = skeleton[:, :-1, None] + thirds @ np.stack([steps, slopes[:, :-1], slopes[:, 1:]], 2)
    return np.concatenate([curves.reshape(len(skeleton), -1, 2), skeleton[:, -1:]], 1, dtype=np.float32)


def polylines(skeleton: Floats, width: float, side: int = SIDE) -> NDArray[np.bool_]:
    scale = side / SIDE
    lines = list((((skeleton + 0.5) * scale - 0.5) * 16).round().astype(np.int32))
    return (
        cv2.polylines(
            np.zeros((side, side), np.uint8), lines, False, (1,), max(1, int(width * scale)), shift=4
        )
        > 0
    )


def skeleton_picture(skeleton: Floats, radius: float, side: int) -> Floats:
    """(CHANNELS, side, side) for strokes in glyph pixels.

    For the nearest stroke: the depth in a round pen's line, the direction, how near the start and the end
    are, and then the pen's radius.
    """
    near = polylines(skeleton, 2 * (radius + REACH), side).ravel()
    gaps, places = nearest(pixel_centres(side)[near], skeleton)
    stroke, rows = gaps.argmin(1), np.arange(len(gaps))
    share, length = places[rows, stroke] / (skeleton.shape[1] - 1), lengths(skeleton)[stroke]
    picture = np.zeros((CHANNELS, side * side), np.float32)
    picture[0], picture[-1] = -REACH / UNIT, radius / UNIT - 1
    picture[0, near] = np.maximum(radius - gaps[rows, stroke], -REACH) / UNIT
    picture[1:3, near] = at_places(skeleton, stroke, places[rows, stroke])[1].T
    picture[3:5, near] = np.exp(-np.stack([share, 1 - share]) * length / 20)
    return picture.reshape(CHANNELS, side, side)


def examples(
    samples: Sequence[Sample], donors: Sequence[Donor], side: int, count: int
) -> tuple[torch.Tensor, torch.Tensor]:
    """Pictures of the `count` best-fitted skeletons, and of their ink."""
    best = sorted(range(len(donors)), key=lambda at: -donors[at].confidence.min())[:count]
    pictures = [skeleton_picture(rounded(donors[at].skeleton), donors[at].radius, side) for at in best]
    inks = [cv2.resize(samples[at].ink, (side, side), interpolation=cv2.INTER_AREA) / 255 for at in best]
    return torch.from_numpy(np.stack(pictures, dtype=np.float16)), torch.from_numpy(
        np.stack(inks, dtype=np.float16)
    )


def fine_tune(
    renderer: Renderer,
    samples: Sequence[Sample],
    donors: Sequence[Donor],
    config: TrainingConfig = CONFIG,
    count: int = EXAMPLES,
) -> None:
    device = next(renderer.parameters()).device
    pictures, inks = examples(samples, donors, renderer.side, count)
    train_renderer(renderer, pictures.to(device), inks.to(device), config)


@torch.no_grad()
def rendered(renderer: Renderer, skeleton: Floats, radius: float) -> NDArray[np.bool_]:
    """(SIDE, SIDE) ink for strokes in glyph pixels."""
    skeleton = rounded(skeleton)
    picture = skeleton_picture(skeleton, radius, renderer.side)
    x, y, width, height = cv2.boundingRect((picture[0] > -REACH / UNIT).view(np.uint8))
    near = np.s_[
        y - y % GRID : y + height + -(y + height) % GRID, x - x % GRID : x + width + -(x + width) % GRID
    ]
    logits = np.full(picture.shape[1:], -9, np.float32)
    seen = torch.from_numpy(picture[None, :, *near]).to(next(renderer.parameters()).device)
    logits[near] = renderer(seen)[0].cpu().numpy()
    ink = cv2.resize(logits, (SIDE, SIDE), interpolation=cv2.INTER_LINEAR) > 0
    return ink | polylines(skeleton, 2 * CORE * radius)
