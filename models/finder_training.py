"""Trains the stroke finder on made-up handwriting and on fonts."""

import logging
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor

from models import scrawl
from models.finder import PICTURE, Finder, Found
from models.optimise import Lesson, Optimiser
from models.strokes import Characters, evened, masked_mean


@dataclass(frozen=True)
class Mistakes:
    """Shares of a batch that show another character, or are crossed out; and the verdict's weight."""

    wrong: float
    crossed: float
    weight: float


# First mostly where strokes run; then, knowing that, mostly whether a sample is what was asked for.
COURSE = (
    (Lesson(steps=8000, batch=32, rate=2e-3, orthogonal=True), Mistakes(0.07, 0.04, 0.25)),
    (Lesson(steps=2500, batch=32, rate=7e-4, orthogonal=True), Mistakes(0.25, 0.15, 1.0)),
)
DRAWN_SHARE = (
    0.2  # of a batch is fonts as they are drawn; more suits real shapes, but their strokes are less sure
)
RESCRAWLED_SHARE = 0.3  # is scrawls of the fonts' skeletons, and the rest is scrawls of the reference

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
    field = F.interpolate(0.045 * scrawl.normal(points, count, 2, 4, 4), PICTURE, mode="bicubic")
    matrix = torch.eye(2, 3, device=points.device) * 1.04 + 0.05 * scrawl.normal(points, count, 2, 3)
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
    fonts: Specimens,
    lesson: Lesson,
    mistakes: Mistakes,
) -> list[float]:
    """Returns the mean error at each step. lookalikes: (N, K), rows that are easily written in error."""
    lengths, batch, history = characters.present.sum(1), lesson.batch, []
    drawn, from_fonts = round(batch * DRAWN_SHARE), round(batch * (DRAWN_SHARE + RESCRAWLED_SHARE))
    optimiser = Optimiser(finder, lesson)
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
        scrawls, truth = scrawl.scrawled(
            skeletons[drawn:, : seen.points.shape[1]], seen, crossed[drawn:], PICTURE
        )
        glyphs = fonts.pictures[picked[:drawn], torch.randint_like(picked[:drawn], 2)] / 255
        glyphs, skeletons[:drawn] = warped(glyphs, skeletons[:drawn])
        skeletons[drawn:, : truth.shape[1]] = truth

        found = finder(scrawl.roughened(torch.cat([glyphs, scrawls])), asked)
        weights = asked.present & ~(wrong | crossed)[:, None]
        loss, error = placing_loss(found, skeletons[:, : weights.shape[1]], weights)
        optimiser.learn(loss + mistakes.weight * F.cross_entropy(found.verdict, wrong + 2 * crossed))
        history.append(float(error))
        if step % 100 == 0:
            log.info("finder: step %d, error %.4f", step, sum(history[-100:]) / len(history[-100:]))
    return history
