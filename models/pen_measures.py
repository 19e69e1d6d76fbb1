"""The learned pen's measures: curvature at many scales, and maps of Q."""

import torch
from torch import Tensor

from models.pen import LENGTH, Pen

GIVEN = 20  # points of a test path that the actor is given
SCALES = range(1, 21)
BINS, SHARPEST = 40, 10.0  # the last bin also takes every sharper turn


def curvatures(paths: Tensor, delta: int) -> Tensor:
    """(N, K): 1/r of the circle through each point after GIVEN and those `delta` before and after it."""
    points = torch.view_as_complex(paths.contiguous())
    a, b, c = (points[:, GIVEN + shift : LENGTH - delta + shift] for shift in (-delta, 0, delta))
    sides = ((b - a) * (c - b) * (c - a)).abs()
    # A pen that stands still has drawn a point, not a straight line.
    return torch.where(sides > 0, 2 * ((b - a).conj() * (c - b)).imag.abs() / sides, torch.inf)


def histograms(paths: Tensor) -> Tensor:
    """(SCALES, BINS), each row summing to 1."""
    counts = torch.stack([curvatures(paths, d).clamp(max=SHARPEST).histc(BINS, 0, SHARPEST) for d in SCALES])
    return counts / counts.sum(1, keepdim=True)


def distance(paths: Tensor, real: Tensor) -> float:
    """The total variation between their histograms, averaged over the scales: 0 is alike, 1 is disjoint."""
    return (histograms(paths) - histograms(real)).abs().sum(1).mean().item() / 2


@torch.no_grad()
def quality_map(pen: Pen, path: Tensor, t: int, side: int) -> Tensor:
    """(side, side): Q of each next point after the first `t` of a (LENGTH, 2) path; rows run up."""
    places = (torch.arange(side, device=path.device) + 0.5) / side
    actions = torch.cartesian_prod(places, places).flip(1)
    clocks = torch.full((len(actions),), t, device=path.device)
    return pen.quality(path.expand(len(actions), -1, -1), clocks, actions).reshape(side, side)
