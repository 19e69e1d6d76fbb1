"""Trains the stroke finder on made-up handwriting and on fonts."""

import logging
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

from models import augmentation
from models.finder import PICTURE, Finder, Found
from models.optimise import Optimiser, TrainingConfig
from models.strokes import Characters, evened, masked_mean, normal


@dataclass(frozen=True)
class Mistakes:
    """Shares of a batch that show another character, or are crossed out; and the verdict's weight."""

    wrong: float
    crossed: float
    weight: float


# First from the reference alone, mostly where strokes run. That finder labels the fonts, for the second.
COURSE = (
    (TrainingConfig(steps=10_000, batch=40, rate=2e-3, muon=True), Mistakes(0.07, 0.04, 0.25)),
    (TrainingConfig(steps=2800, batch=40, rate=1e-3, muon=True), Mistakes(0.12, 0.06, 0.6)),
)
# Of a batch is fonts as they are drawn; more suits real shapes, but their strokes are less sure.
DRAWN_SHARE = 0.12
REDRAWN_SHARE = (
    0.45  # is synthesised from the fonts' skeletons, and the rest is synthesised from the reference
)

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Specimens:
    """Glyphs of fonts, framed for the finder.

    pictures: (M, 2, PICTURE, PICTURE) bytes, as drawn and as if with a thin pen. skeletons: (M, S, POINTS, 2)
    in the unit frame. rows: (M,), each one's row among the reference characters.
    """

    pictures: Tensor
    skeletons: Tensor
    rows: Tensor


def warped(pictures: Tensor, points: Tensor) -> tuple[Tensor, Tensor]:
    """(N, side, side) pictures and their (N, S, POINTS, 2) strokes, under one smooth random warp each."""
    count = len(pictures)
    field = F.interpolate(0.045 * normal(points, count, 2, 4, 4), PICTURE, mode="bicubic")
    matrix = torch.eye(2, 3, device=points.device) * 1.04 + 0.05 * normal(points, count, 2, 3)
    matrix[:, :, 2] = 0
    grid = F.affine_grid(matrix, [count, 1, PICTURE, PICTURE], align_corners=False) + field.permute(
        0, 2, 3, 1
    )
    wanted = moved = points * 2 - 1
    for _ in range(6):  # the grid maps backwards, so points follow by fixed-point iteration
        reached = F.grid_sample(grid.permute(0, 3, 1, 2), moved, padding_mode="border", align_corners=False)
        moved = (moved + wanted - reached.permute(0, 2, 3, 1)).clamp(-1, 1)
    return F.grid_sample(pictures[:, None], grid, align_corners=False)[:, 0], evened((moved + 1) / 2)


def placing_loss(found: Found, truth: Tensor, weights: Tensor) -> tuple[Tensor, Tensor]:
    """The loss, and the last round's mean error; `weights`, (N, S), say which strokes count."""
    errors = ((torch.stack(found.rounds) - truth).square().sum(-1) + 1e-6).sqrt().mean(-1)
    emphasis = 0.7 ** torch.arange(len(errors) - 1, -1, -1, device=errors.device)
    placing = masked_mean((errors * emphasis[:, None, None]).sum(0) / emphasis.sum(), weights)
    last = errors[-1].detach()
    self_knowledge = masked_mean(last / found.log_error.exp() + found.log_error, weights)
    return 40 * placing + 0.1 * self_knowledge, masked_mean(last, weights)


def any_of(allowed: Tensor, count: int) -> Tensor:
    rows = allowed.nonzero()[:, 0]
    return rows[torch.randint(len(rows), (count,), device=rows.device)]


def train_finder(
    finder: Finder,
    characters: Characters,
    lookalikes: Tensor,
    fonts: Specimens | None,
    config: TrainingConfig,
    mistakes: Mistakes,
) -> list[float]:
    """Returns the mean error at each step. lookalikes: (N, K), rows that are easily written in error."""
    lengths, batch, history = characters.present.sum(1), config.batch, []
    drawn, from_fonts = round(batch * DRAWN_SHARE), round(batch * (DRAWN_SHARE + REDRAWN_SHARE))
    if fonts is None:
        drawn, fonts = 0, Specimens(torch.empty(0), characters.points, torch.arange(len(lengths)).to(lengths))
    optimiser = Optimiser(finder, config)
    for step in optimiser:
        length = lengths[fonts.rows[torch.randint(len(fonts.rows), ())]] + torch.randint(4, ())
        alike = (lengths >= length - 3) & (lengths <= length)  # characters of like length need little padding
        picked, plain = any_of(alike[fonts.rows], from_fonts), any_of(alike, batch - from_fonts)
        rows = torch.cat([fonts.rows[picked], plain])
        mistaken = lookalikes[rows, torch.randint_like(rows, lookalikes.shape[1])]
        chance = torch.rand(batch, device=rows.device)
        wrong = (chance < mistakes.wrong) & (mistaken != rows)
        crossed = (chance > 1 - mistakes.crossed) & (torch.arange(batch, device=rows.device) >= drawn)

        # A wrong sample is a picture of the lookalike, shown with the strokes that were asked for.
        asked, seen = (
            characters[rows].trimmed(),
            characters[torch.where(wrong, mistaken, rows)[drawn:]].trimmed(),
        )
        wrong[:drawn] = False
        skeletons = torch.cat([fonts.skeletons[picked], characters.points[plain]])
        skeletons[wrong] = characters.points[mistaken[wrong]]
        synthetic, truth = augmentation.synthesised(
            skeletons[drawn:, : seen.points.shape[1]], seen, crossed[drawn:], PICTURE
        )
        skeletons[drawn:, : truth.shape[1]] = truth
        if drawn:
            glyphs = fonts.pictures[picked[:drawn], torch.randint_like(picked[:drawn], 2)] / 255
            glyphs, skeletons[:drawn] = warped(glyphs, skeletons[:drawn])
            synthetic = torch.cat([glyphs, synthetic])

        found = finder(augmentation.roughened(synthetic), asked)
        weights = asked.present & ~(wrong | crossed)[:, None]
        loss, error = placing_loss(found, skeletons[:, : weights.shape[1]], weights)
        optimiser.learn(loss + mistakes.weight * F.cross_entropy(found.verdict, wrong + 2 * crossed))
        history.append(error)
        if step % 500 == 0:
            log.info("finder: step %d, error %.4f", step, sum(history[-100:]) / len(history[-100:]))
    return [float(error) for error in history]
