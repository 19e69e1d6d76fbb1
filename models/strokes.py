"""Batches of characters as tensors of strokes, and the geometry that every network shares."""

from dataclasses import dataclass
from typing import Self

import torch
import torch.nn.functional as F
from torch import Tensor

POINTS = 12  # to a stroke
DEPTHS = 3  # levels of parts that the networks are told about
FILL = 0.88  # share of the unit frame that a framed character spans
MAX_STRETCH = 1.6  # framing stretches a flat character by at most this, so that 一 stays a line


@dataclass(frozen=True)
class Characters:
    """Reference characters, padded to one stroke count.

    points: (N, S, POINTS, 2), x right and y down, in the unit box. present: (N, S), False for padding.
    groups: (N, S, DEPTHS), for each depth of the tree of parts, the first stroke of a stroke's part.
    """

    points: Tensor
    present: Tensor
    groups: Tensor

    def __len__(self) -> int:
        return len(self.points)

    def __getitem__(self, rows: Tensor | slice) -> Self:
        return type(self)(self.points[rows], self.present[rows], self.groups[rows])

    def to(self, device: torch.device) -> Self:
        return type(self)(self.points.to(device), self.present.to(device), self.groups.to(device))

    def trimmed(self) -> Self:
        """Without the padding that no character here needs."""
        most = int(self.present.sum(1).max())
        return type(self)(self.points[:, :most], self.present[:, :most], self.groups[:, :most])

    def kinship(self) -> Tensor:
        """(N, S, S, DEPTHS): 1 where two strokes lie in one part."""
        return (self.groups[:, :, None] == self.groups[:, None]).float()

    def by_length(self, size: int) -> list[Tensor]:
        """Rows in batches of like stroke count, which waste little on padding."""
        return list(self.present.sum(1).argsort(stable=True).split(size))


def uniform(like: Tensor, low: float, high: float, *shape: int) -> Tensor:
    return torch.rand(shape, device=like.device) * (high - low) + low


def normal(like: Tensor, *shape: int) -> Tensor:
    return torch.randn(shape, device=like.device)


def masked_mean(values: Tensor, weights: Tensor) -> Tensor:
    return (values * weights).sum() / weights.sum().clamp(min=1e-6)


def bounds(points: Tensor, present: Tensor) -> tuple[Tensor, Tensor]:
    """The low and high corners, (N, 2) each, of (N, S, P, 2) points."""
    absent = ~present[:, :, None, None]
    return points.masked_fill(absent, 9e9).amin((1, 2)), points.masked_fill(absent, -9e9).amax((1, 2))


def frame(low: Tensor, high: Tensor) -> tuple[Tensor, Tensor]:
    """The corner and the size, (N, 2) each, of the frame in which a box of ink is shown to a network."""
    size = high - low
    size = torch.maximum(size, size.amax(-1, keepdim=True).clamp(min=1e-3) / MAX_STRETCH) / FILL
    return (low + high - size) / 2, size


def framed(points: Tensor, present: Tensor) -> Tensor:
    corner, size = frame(*bounds(points, present))
    return (points - corner[:, None, None]) / size[:, None, None]


def along(points: Tensor, places: Tensor) -> Tensor:
    """Points at `places`, (..., K) from 0 to 1 by length, on (..., P, 2) polylines."""
    run = F.pad(points.diff(dim=-2).norm(dim=-1).add(1e-7).cumsum(-1), (1, 0))
    wanted = (places * run[..., -1:]).contiguous()
    after = torch.searchsorted(run, wanted).clamp(1, points.shape[-2] - 1)
    start, end = run.gather(-1, after - 1), run.gather(-1, after)
    index = after[..., None].expand(*after.shape, 2)
    share = ((wanted - start) / (end - start).clamp(min=1e-9))[..., None]
    return torch.lerp(points.gather(-2, index - 1), points.gather(-2, index), share)


def evened(points: Tensor) -> Tensor:
    """The same polylines, with their points evenly spaced again."""
    return along(points, torch.linspace(0, 1, POINTS, device=points.device))


def stroke_order(present: Tensor) -> Tensor:
    """(N, S, 4): each stroke's place counted from either end, and the length of its character."""
    count = present.sum(1, keepdim=True).float()
    index = torch.arange(present.shape[1], device=present.device).expand_as(present).float()
    last = (index == count - 1).float()
    return torch.stack([index / count, (index == 0).float(), last, count.expand_as(index).log() - 2], -1)
