"""What a quick pen does to separate strokes: it stays down between them, and rounds its path into loops."""

import torch
import torch.nn.functional as F
from torch import Tensor

from models.strokes import POINTS, Characters, evened, normal, uniform

JOIN_POINTS = 4  # of the pen's path between two strokes
BLUR = 0.2  # the most by which a path is smoothed in time; a stroke takes the square root of its length
HOOK = 0.35  # the most of a join that is left where the pen lifts late, or lands early
REORDERED = 0.14  # the most of a character's strokes that are written out of turn


def join_curves(points: Tensor, t: Tensor) -> Tensor:
    """(N, S, K, 2): the way from each of (N, S, POINTS, 2) strokes to the next, at (N, S, K) shares of it."""
    start, end = points[:, :, -1], points[:, :, 0].roll(-1, 1)
    leave = F.normalize(start - points[:, :, -2], dim=-1)
    arrive = F.normalize(points[:, :, 1].roll(-1, 1) - end, dim=-1)
    gap = (end - start).norm(dim=-1, keepdim=True)
    swing = uniform(points, 0, 1, 2, *points.shape[:2], 1) ** 2 * 0.5 * gap
    controls = torch.stack([start, start + swing[0] * leave, end - swing[1] * arrive, end], 2)
    return torch.stack([(1 - t) ** 3, 3 * t * (1 - t) ** 2, 3 * t**2 * (1 - t), t**3], -1) @ controls


def haste_of(characters: Characters) -> Tensor:
    """(N, S): the log odds that the pen stays down. A hand has its pace, and hurries some parts more."""
    like, (count, strokes) = characters.points, characters.present.shape
    parts = normal(like, count, strokes, 2).gather(1, characters.groups[..., :2]).sum(-1)
    return uniform(like, -3.5, 4, count, 1) + 0.8 * parts


def which_joined(points: Tensor, groups: Tensor, haste: Tensor) -> Tensor:
    """(N, S): whether the pen stays down after each stroke. Near strokes of one part join most."""
    gap = (points[:, :, 0].roll(-1, 1) - points[:, :, -1]).norm(dim=-1)
    same_part = (groups == groups.roll(-1, 1))[..., :2].sum(-1)
    return torch.rand_like(gap) < (haste + 0.8 * same_part - 5 * gap).sigmoid()


def writing_order(characters: Characters) -> Tensor:
    """(N, S): the strokes as they are written, with a few up to three places early or late."""
    like, (count, strokes) = characters.points, characters.present.shape
    moved = uniform(like, 0, 1, count, strokes) < uniform(like, -REORDERED / 2, REORDERED, count, 1)
    turn = torch.arange(strokes, device=like.device) + moved * uniform(like, -3.5, 3.5, count, strokes)
    return (turn + 9 * ~characters.present).argsort(1)


def abbreviated(points: Tensor, joined: Tensor, haste: Tensor) -> Tensor:
    """In haste a short stroke shrinks to a dot, or is only passed through on the way to the next."""
    count, strokes = joined.shape
    short = (1.4 - points.diff(dim=2).norm(dim=-1).sum(2) / 0.3).clamp(0, 1)
    shrunk, passed = (uniform(points, -1, 1, 2, count, strokes) + 0.1 * haste - 0.3).clamp(0, 0.8) * short
    points = torch.lerp(points, points.mean(2, keepdim=True), shrunk[..., None, None])
    t = torch.linspace(0.25, 0.75, POINTS, device=points.device)[:, None]
    way = torch.lerp(points[:, :, -1:].roll(1, 1), points[:, :, :1].roll(-1, 1), t)
    return torch.lerp(points, way, (passed * joined * joined.roll(1, 1))[..., None, None])


def smoothed(path: Tensor, joined: Tensor, haste: Tensor) -> Tensor:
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
    pace = (0.4 + 0.8 * (haste / 1.5).sigmoid())[..., None].expand(-1, -1, each).flatten(1)[..., None]
    blur = 0.01 + BLUR * uniform(path, 0, 1, count, 1, 1) * pace
    apart, flat = (time[:, None] - time[:, :, None]) / blur, path.flatten(1, 2)
    weights = (-0.5 * apart**2).softmax(-1)
    inside = (1 - (weights * apart).sum(-1, True).abs() / 0.6).clamp(min=0)
    shifted = (-0.5 * (apart - uniform(path, -0.8, 0.8, count, 1, 1)) ** 2).softmax(-1)
    blurred = torch.cat([weights @ flat[..., :1], shifted @ flat[..., 1:]], -1)
    return torch.lerp(flat, blurred, inside).view(count, strokes, each, 2)


def cursive(points: Tensor, characters: Characters) -> tuple[Tensor, Tensor, Tensor]:
    """The (N, S, POINTS, 2) strokes as a quick pen writes them, the trails between, and which are inked."""
    count, strokes = characters.present.shape
    followed = F.pad(characters.present[:, 1:], (0, 1))
    order = writing_order(characters)
    rows = torch.arange(count, device=points.device)[:, None]
    points, groups, haste = (x[rows, order] for x in (points, characters.groups, haste_of(characters)))
    joined = which_joined(points, groups, haste) & followed
    points = abbreviated(points, joined, haste)
    t = torch.linspace(0, 1, JOIN_POINTS + 2, device=points.device)[1:-1].expand(count, strokes, -1)
    path = smoothed(torch.cat([points, join_curves(points, t)], 2), joined, haste)
    points = evened(path[:, :, :POINTS])
    joins = torch.cat([path[:, :, POINTS - 1 :], path[:, :, :1].roll(-1, 1)], 2)

    t = torch.linspace(0, 1, POINTS, device=points.device) * uniform(points, 0, HOOK, count, strokes, 1)
    hooks = join_curves(points, torch.where(uniform(points, 0, 1, count, strokes, 1) < 0.3, 1 - t, t))
    hooked = (uniform(points, 0, 1, count, strokes) < uniform(points, -0.3, 0.5, count, 1)) & followed
    trails = torch.where(joined[..., None, None], evened(joins), hooks)
    return points[rows, order.argsort(1)], trails, joined | hooked
