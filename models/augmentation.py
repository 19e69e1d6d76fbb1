"""Made-up handwriting with known strokes, for the stroke finder to learn from."""

import torch
import torch.nn.functional as F
from torch import Tensor

from models.cursive import cursive
from models.strokes import FILL, POINTS, Characters, along, bounds, frame, normal, uniform

# Standard deviations of (scale, turn and shear, shift) for a part at each depth, in an untidy hand.
PART_NOISE = ((0.14, 0.07, 0.025), (0.10, 0.05, 0.014), (0.07, 0.04, 0.008))
STRAY_SHARE = 0.06  # of pictures have a line that belongs to no stroke
SCRIBBLES = 6  # the most lines that cross a character out


def bent(points: Tensor, centre: Tensor, matrix: Tensor) -> Tensor:
    """(N, S, P, 2) points, each stroke changed about its (N, S, 2) centre by its (N, S, 2, 2) matrix."""
    return points + ((points - centre[:, :, None])[..., None] * matrix[:, :, None]).sum(-2)


def rippled(points: Tensor, strength: Tensor) -> Tensor:
    """A smooth random warp of each whole character; points are (N, ..., 2)."""
    flat, count = points.flatten(1, -2), len(points)
    ripples = (flat @ (5 * normal(points, count, 2, 8)) + uniform(points, 0, 6.3, count, 1, 8)).sin()
    return points + (ripples @ normal(points, count, 8, 2) * strength.view(-1, 1, 1)).view_as(points)


def softened(points: Tensor, amount: Tensor) -> Tensor:
    """Corners rounded off; the ends stay."""
    inner = torch.lerp(points[:, :, 1:-1], (points[:, :, :-2] + points[:, :, 2:]) / 2, amount)
    return torch.cat([points[:, :, :1], inner, points[:, :, -1:]], 2)


def distorted(points: Tensor, characters: Characters) -> Tensor:
    """(N, S, POINTS, 2) skeletons as some careless writer might have them."""
    count, strokes = characters.present.shape
    untidy = uniform(points, 0.1, 1.5, count, 1, 1)
    eye, kinship = torch.eye(2, device=points.device), characters.kinship()
    for depth, (scale, turn, shift) in enumerate(PART_NOISE):
        members = kinship[..., depth] * characters.present[:, None]
        centre = members @ points.mean(2) / members.sum(2, keepdim=True).clamp(min=1)
        noise = normal(points, count, strokes, 6).gather(
            1, characters.groups[..., depth, None].expand(-1, -1, 6)
        )
        noise = noise * untidy
        matrix = noise[..., :4].unflatten(-1, (2, 2)) * (eye * scale + (1 - eye) * turn)
        points = bent(points, centre, matrix) + shift * noise[:, :, None, 4:]

    length = points.diff(dim=2).norm(dim=-1).sum(2, keepdim=True)
    matrix = (
        normal(points, count, strokes, 2, 2) * (untidy * (0.06 + 0.16 * (-length / 0.2).exp()))[..., None]
    )
    points = (
        bent(points, points.mean(2), matrix)
        + 0.009 * (normal(points, count, strokes, 2) * untidy)[:, :, None]
    )

    t = torch.linspace(0, 1, POINTS, device=points.device)
    tail = (uniform(points, 0, 1, count, strokes, 1) < 0.14) * uniform(points, 0, 0.6, count, strokes, 1)
    points = points + (points[:, :, -1:] - points[:, :, 4:5]) * (tail * untidy * t**3)[..., None]
    bows = torch.stack([(torch.pi * t).sin(), 0.5 * (2 * torch.pi * t).sin()], 1)
    points = (
        points
        + bows @ normal(points, count, strokes, 2, 2) * (0.03 * untidy * length.clamp(max=0.5))[..., None]
    )
    roundness = uniform(points, 0, 1, count, 1, 1, 1) * uniform(points, 0, 0.7, count, strokes, 1, 1)
    points = softened(softened(points, roundness), roundness)
    start, end = (uniform(points, 0, 1, 2, count, strokes, 1) ** 4 * 0.2 * untidy).unbind()
    overshoot = uniform(points, 0, 1, 2, count, strokes, 1) ** 6 * 0.04 * untidy / (length + 0.1)
    start, end = start - overshoot[0], end - overshoot[1]
    points = along(points, start + (1 - start - end) * t)

    reach = (points - 0.5).norm(dim=-1, keepdim=True)  # some hands write the middle small, and sweep out
    points = points + (points - 0.5) * reach * uniform(points, -0.3, 0.9, count, 1, 1, 1) * untidy[..., None]

    slant = normal(points, count, 1, 2, 2) * (0.07 + 0.03 * eye)
    slant[:, :, 0, 1] -= uniform(points, -0.08, 0.36, count, 1)  # level strokes rise to the right
    return rippled(bent(points, torch.full_like(points[:, :, 0], 0.5), slant), 0.008 * untidy)


def scribbles(like: Tensor) -> tuple[Tensor, Tensor]:
    """Lines, zigzags and loops across the unit box, (N, SCRIBBLES, POINTS, 2), and which to draw."""
    count, t = len(like), torch.linspace(-1, 1, POINTS, device=like.device)
    shape = (count, SCRIBBLES, 1)
    style = torch.randint(4, (count, 1, 1), device=like.device)
    swing = uniform(like, 0.2, 0.5, *shape) * (style > 0)
    phase = (
        t * torch.where(style == 1, 5.5 * torch.pi, uniform(like, 4, 8, *shape)) + (style == 1) * torch.pi / 2
    )
    run = torch.where(style == 2, 0.2 * t + swing * phase.cos(), t * uniform(like, 0.35, 0.6, *shape))
    lines = torch.stack([run, swing * phase.sin() + 0.03 * t**2 * normal(like, *shape)], -1)
    lines = torch.where(style[..., None] == 3, uniform(like, -0.45, 0.45, count, SCRIBBLES, POINTS, 2), lines)
    crossing = (torch.arange(SCRIBBLES, device=like.device) % 2)[:, None] * (
        uniform(like, 0, 1, count, 1, 1) < 0.5
    )
    level = torch.randint(4, (count, 1, 1), device=like.device) * torch.pi / 4  # people favour these
    heading = level + 0.15 * normal(like, count, 1, 1)
    angle = heading + 0.15 * normal(like, *shape) + crossing * torch.pi / 2
    turn = torch.stack([angle.cos(), angle.sin(), -angle.sin(), angle.cos()], -1).view(count, SCRIBBLES, 2, 2)
    drawn = torch.where(style == 0, uniform(like, 2, 6, count, 1, 1), uniform(like, 1, 2.6, count, 1, 1))
    return (
        lines @ turn + 0.5 + 0.08 * normal(like, count, SCRIBBLES, 1, 2),
        torch.arange(SCRIBBLES, device=like.device) < drawn[:, 0].floor(),
    )


def strays(like: Tensor) -> Tensor:
    """(N, 1, POINTS, 2): a short line near the edge of the unit box, as a neighbour's stroke leaves one."""
    place = 0.5 + F.normalize(normal(like, len(like), 1, 1, 2), dim=-1) * uniform(
        like, 0.45, 0.65, len(like), 1, 1, 1
    )
    t = torch.linspace(-1, 1, POINTS, device=like.device)[:, None]
    return place + 0.05 * t * normal(like, len(like), 1, 1, 2)


def painted(lines: Tensor, radii: Tensor, drawn: Tensor, side: int) -> Tensor:
    """(N, side, side) pictures of (N, L, P, 2) lines in the unit box, with (N, L, P) radii in pixels."""
    row = torch.arange(len(lines), device=lines.device)[:, None].expand_as(drawn).flatten()
    path = (
        torch.cat([lines * side - 0.5, radii.masked_fill(~drawn[..., None], -1)[..., None]], -1)
        .flatten(0, 1)
        .mT
    )
    x, y, radius = F.interpolate(path, 2 * lines.shape[2] - 1, mode="linear", align_corners=True)[
        ..., None, None
    ].unbind(1)
    dx, dy, steps = (
        x.diff(dim=1),
        y.diff(dim=1),
        torch.arange(-(side // 20), side // 20 + 1, device=lines.device),
    )
    columns = ((x[:, :-1] + dx / 2).round() + steps).clamp(0, side - 1)  # of a patch around each segment
    rows = ((y[:, :-1] + dy / 2).round() + steps[:, None]).clamp(0, side - 1)
    across, down, square = columns - x[:, :-1], rows - y[:, :-1], dx * dx + dy * dy + 1e-9
    share = (across * (dx / square) + down * (dy / square)).clamp(0, 1)
    cover = (radius[:, 1:] + 0.5 - ((across - share * dx) ** 2 + (down - share * dy) ** 2).sqrt()).clamp(0, 1)
    index = (row.view(-1, 1, 1, 1) * side + rows.long()) * side + columns.long()
    pictures = torch.zeros(len(lines) * side * side, device=lines.device)
    return pictures.scatter_reduce_(0, index.flatten(), cover.flatten(), "amax").view(-1, side, side)


def pen_radii(lines: Tensor, present: Tensor, side: int) -> Tensor:
    """(N, L, P) radii in pixels, from ballpoint to brush; crowded characters get thinner lines."""
    count, total = lines.shape[:2]
    crowding = (present.sum(1) / 9.0).clamp(min=0.5).view(-1, 1, 1) ** -0.3
    base = (0.009 + 0.028 * uniform(lines, 0, 1, count, 1, 1) ** 2) * side * crowding
    swell = F.interpolate(normal(lines, count, total, 4), POINTS, mode="linear", align_corners=True)
    t = torch.linspace(0, 1, POINTS, device=lines.device)
    taper = 1 - uniform(lines, 0, 0.7, count, total, 1) * uniform(lines, 0, 1, count, 1, 1) * t**3
    return (base * (swell * uniform(lines, 0.03, 0.3, count, 1, 1)).exp() * taper).clamp(0.3, 0.042 * side)


def synthesised(points: Tensor, characters: Characters, side: int) -> tuple[Tensor, Tensor]:
    """Pictures, (N, side, side), of distorted skeletons, and those skeletons in the pictures' frames."""
    present, strokes = characters.present, points.shape[1]
    points = distorted(points, characters)
    short = points.diff(dim=2).norm(dim=-1).sum(2) < 0.22
    skipped = short & (torch.rand_like(short, dtype=torch.float) < 0.03) & (present.sum(1, keepdim=True) > 5)
    points, trails, trailing = cursive(points, characters)
    lines = torch.cat([points, trails, strays(points)], 1)
    drawn = torch.cat([present & ~skipped, trailing, uniform(points, 0, 1, len(points), 1) < STRAY_SHARE], 1)
    radii = pen_radii(lines, present, side)
    radii[:, strokes:] *= uniform(points, 0.35, 1.8, len(points), strokes + 1, 1).clamp(max=1)
    low, high = bounds(lines, drawn)
    pen = radii[:, 0].mean(1, keepdim=True) / side
    corner, size = frame(low - pen, high + pen)
    lines = (lines - corner[:, None, None]) / size[:, None, None]
    return painted(lines, radii, drawn, side), lines[:, :strokes]


def crossed_out(pictures: Tensor) -> Tensor:
    """The (N, side, side) pictures scribbled over with about their own pen, and framed again."""
    count, side = len(pictures), pictures.shape[-1]
    marks, marked = scribbles(pictures)
    low, high = bounds(marks, marked)
    corner, size = frame(low.clamp(max=(1 - FILL) / 2), high.clamp(min=(1 + FILL) / 2))
    matrix = torch.cat([torch.diag_embed(size), (2 * corner + size - 1)[..., None]], 2)
    grid = F.affine_grid(matrix, [count, 1, side, side], align_corners=False)
    marks = (marks - corner[:, None, None]) / size[:, None, None]
    marks = F.interpolate(marks, (8 * POINTS, 2), mode="bilinear", align_corners=True)
    edges = sum(pictures.diff(dim=axis).abs().sum((1, 2)) for axis in (1, 2))
    pen = (pictures.sum((1, 2)) / (edges + 1) / size.mean(1)) * uniform(pictures, 0.8, 1.5, count)
    radii = pen.clamp(0.4, 0.03 * side).view(-1, 1, 1).expand_as(marks[..., 0])
    under = F.grid_sample(pictures[:, None], grid, align_corners=False)[:, 0]
    return torch.maximum(under, painted(marks, radii, marked, side))


def roughened(pictures: Tensor) -> Tensor:
    """Ragged edges, bleeding, gaps and dust, as paper and a camera leave them."""
    count, side = len(pictures), pictures.shape[-1]
    soft = F.avg_pool2d(pictures[:, None], 3, 1, 1)[:, 0]
    ink = torch.lerp(pictures, soft, uniform(pictures, 0, 0.4, count, 1, 1))
    ink = ink + normal(pictures, count, side, side) * uniform(pictures, 0, 0.1, count, 1, 1) * (soft > 0.05)
    gaps = F.interpolate(normal(pictures, count, 1, 20, 20), side, mode="bilinear")[:, 0]
    ink = ink * (3 * (gaps + uniform(pictures, 1, 5, count, 1, 1))).clamp(0, 1)
    dust = torch.rand_like(ink) < uniform(pictures, -4e-4, 3e-4, count, 1, 1)
    edge = uniform(pictures, 0.4, 0.55, count, 1, 1)
    return ((ink + dust - edge) * uniform(pictures, 1.1, 1.5, count, 1, 1) + 0.5).clamp(0, 1) * (
        (soft > 0) | dust
    )
