"""What a quick pen does to separate strokes: it stays down between them, and rounds its path into loops."""

import torch
import torch.nn.functional as F
from torch import Tensor

from models.strokes import POINTS, Characters, evened, uniform

JOIN_POINTS = 4  # of the pen's path between two strokes
BLUR = 0.2  # the most by which a path is smoothed in time; a stroke takes the square root of its length
HOOK = 0.35  # the most of a join that is left where the pen lifts late, or lands early


def join_curves(points: Tensor, t: Tensor) -> Tensor:
    """(N, S, K, 2): the way from each of (N, S, POINTS, 2) strokes to the next, at (N, S, K) shares of it."""
    start, end = points[:, :, -1], points[:, :, 0].roll(-1, 1)
    leave = F.normalize(start - points[:, :, -2], dim=-1)
    arrive = F.normalize(points[:, :, 1].roll(-1, 1) - end, dim=-1)
    gap = (end - start).norm(dim=-1, keepdim=True)
    swing = uniform(points, 0, 1, 2, *points.shape[:2], 1) ** 2 * 0.5 * gap
    controls = torch.stack([start, start + swing[0] * leave, end - swing[1] * arrive, end], 2)
    return torch.stack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3], -1) @ controls


def which_joined(points: Tensor, characters: Characters) -> Tensor:
    """(N, S): whether the pen stays down after each stroke. Near strokes of one part join most."""
    gap = (points[:, :, 0].roll(-1, 1) - points[:, :, -1]).norm(dim=-1)
    same_part = (characters.groups == characters.groups.roll(-1, 1))[..., :2].sum(-1)
    chance = (uniform(points, -4, 4.5, len(points), 1) + 0.8 * same_part - 5 * gap).sigmoid()
    return torch.rand_like(chance) < chance


def smoothed(path: Tensor, joined: Tensor) -> Tensor:
    """The (N, S, POINTS + JOIN_POINTS, 2) path, blurred in time within each run that the pen stays down for.

    One coordinate lags behind the other, which opens sharp turns into loops. The ends of a run stay.
    """
    count, strokes, each = path.shape[:3]
    stroke, join = (
        x.diff(dim=2).norm(dim=-1).sum(2, True) for x in (path[:, :, :POINTS], path[:, :, POINTS - 1 :])
    )
    ticks = torch.cat(
        [(stroke.sqrt() / POINTS).expand(-1, -1, POINTS), (join.sqrt() / 6).expand(-1, -1, JOIN_POINTS)], 2
    )
    lifted = ~joined[..., None] & (torch.arange(each, device=path.device) >= POINTS)
    time = (ticks + 2 * (lifted | lifted.flatten(1).roll(1, 1).view_as(lifted))).flatten(1).cumsum(1)
    blur = 0.01 + BLUR * uniform(path, 0, 1, count, 1, 1) * (
        0.4 + joined.float().mean(1)[:, None, None]
    ).clamp(max=1)
    apart, flat = (time[:, None] - time[:, :, None]) / blur, path.flatten(1, 2)
    weights = (-0.5 * apart**2).softmax(-1)
    inside = (1 - (weights * apart).sum(-1, True).abs() / 0.6).clamp(min=0)
    shifted = (-0.5 * (apart - uniform(path, -0.8, 0.8, count, 1, 1)) ** 2).softmax(-1)
    blurred = torch.cat([weights @ flat[..., :1], shifted @ flat[..., 1:]], -1)
    return torch.lerp(flat, blurred, inside).view(count, strokes, each, 2)


def cursive(points: Tensor, characters: Characters) -> tuple[Tensor, Tensor, Tensor]:
    """The (N, S, POINTS, 2) strokes as a quick pen writes them, the trail after each, and which are inked."""
    count, strokes = characters.present.shape
    followed = F.pad(characters.present[:, 1:], (0, 1))
    joined = which_joined(points, characters) & followed
    t = torch.linspace(0, 1, JOIN_POINTS + 2, device=points.device)[1:-1].expand(count, strokes, -1)
    path = smoothed(torch.cat([points, join_curves(points, t)], 2), joined)
    points = evened(path[:, :, :POINTS])
    joins = torch.cat([path[:, :, POINTS - 1 :], path[:, :, :1].roll(-1, 1)], 2)

    t = torch.linspace(0, 1, POINTS, device=points.device) * uniform(points, 0, HOOK, count, strokes, 1)
    hooks = join_curves(points, torch.where(uniform(points, 0, 1, count, strokes, 1) < 0.3, 1 - t, t))
    hooked = (uniform(points, 0, 1, count, strokes) < uniform(points, -0.3, 0.5, count, 1)) & followed
    return points, torch.where(joined[..., None, None], evened(joins), hooks), joined | hooked
