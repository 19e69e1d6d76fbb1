"""Trains the stroke finder on made-up handwriting and on fonts."""

import logging
import math
from dataclasses import dataclass
from functools import partial

import torch
import torch.nn.functional as F
from torch import Tensor

from models import augmentation
from models.finder import PICTURE, Finder, Found
from models.optimise import Optimiser, TrainingConfig, replayed
from models.strokes import Characters, evened, masked_mean, normal

# First from the reference alone. Before each later stage, the finder so far labels the fonts.
COURSE = (
    TrainingConfig(steps=3000, batch=512, rate=2e-3, muon=True),
    TrainingConfig(steps=12_000, batch=512, rate=2e-3, muon=True),
    TrainingConfig(steps=12_000, batch=512, rate=1e-3, muon=True),
)
# Of a batch is fonts as they are drawn; more suits real shapes, but their strokes are less sure.
DRAWN_SHARE = 0.2
REDRAWN_SHARE = 0.45  # is synthesised from the fonts' skeletons, and the rest from the reference
WRONG_EVERY, CROSSED_EVERY = 12, 24  # one picture in so many is of another character, or is crossed out
VERDICT_WEIGHT = 0.5  # more suits doubting, and less suits placing
USUAL_STROKES = 16  # most batches have no longer character, which saves padding
LONG_EVERY = 8  # one batch in so many has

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
    field = F.interpolate(0.055 * normal(points, count, 2, 4, 4), PICTURE, mode="bicubic")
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
    emphasis = (0.36 * torch.arange(len(errors), device=errors.device)).exp()
    placing = masked_mean((errors * emphasis[:, None, None]).sum(0) / emphasis.sum(), weights)
    last = errors[-1].detach()
    self_knowledge = masked_mean(last / found.log_error.exp() + found.log_error, weights)
    return 40 * placing + 0.1 * self_knowledge, masked_mean(last, weights)


def any_of(rows: Tensor, count: int) -> Tensor:
    return rows[torch.randint(len(rows), (count,), device=rows.device)]


class Examples:
    """Draws batches of one shape. lookalikes: (N, K), rows that are easily written in error."""

    def __init__(
        self, characters: Characters, lookalikes: Tensor, fonts: Specimens | None, long: bool
    ) -> None:
        self.lengths, self.lookalikes, self.fonts = characters.present.sum(1), lookalikes, fonts
        self.most = int(self.lengths.max()) if long else USUAL_STROKES
        self.characters = Characters(*(x[:, : self.most] for x in vars(characters).values()))
        # Short characters are few, but much written.
        copies = 1 + (self.lengths < 9) + (self.lengths < 6).long()
        copies[self.lengths > USUAL_STROKES] = 6 * long
        self.plain = torch.repeat_interleave(copies)
        self.glyphs = torch.repeat_interleave(copies[fonts.rows]) if fonts else self.plain

    def pictures(self, count: int) -> tuple[Tensor, Tensor, Tensor]:
        """Pictures, their strokes, and their rows among the characters."""
        rows = any_of(self.plain, count)
        if not self.fonts:
            some = self.characters[rows]
            return *augmentation.synthesised(some.points, some, PICTURE), rows
        drawn = math.ceil(count * DRAWN_SHARE)
        picked = any_of(self.glyphs, drawn + round(count * REDRAWN_SHARE))
        rows[: len(picked)] = self.fonts.rows[picked]
        skeletons = self.characters.points[rows]
        skeletons[: len(picked)] = self.fonts.skeletons[picked, : self.most]
        glyphs = self.fonts.pictures[picked[:drawn], torch.randint_like(picked[:drawn], 2)] / 255
        first = warped(glyphs, skeletons[:drawn])
        rest = augmentation.synthesised(skeletons[drawn:], self.characters[rows[drawn:]], PICTURE)
        return torch.cat([first[0], rest[0]]), torch.cat([first[1], rest[1]]), rows

    def batch(self, count: int) -> tuple[Tensor, Characters, Tensor, Tensor]:
        """Pictures, the characters that were asked for, the strokes that were written, and the verdicts."""
        pictures, truth, rows = self.pictures(count)
        index = torch.arange(count, device=rows.device)
        alike = self.lookalikes[rows, torch.randint_like(rows, self.lookalikes.shape[1])]
        by_part = (torch.rand(count, device=rows.device) < 0.4) & (self.lengths[alike] <= self.most)
        asked = torch.where(index % WRONG_EVERY == 1, torch.where(by_part, alike, rows.roll(1)), rows)
        pictures[::CROSSED_EVERY] = augmentation.crossed_out(pictures[::CROSSED_EVERY])
        verdicts = (asked != rows) + 2 * (index % CROSSED_EVERY == 0)
        return augmentation.roughened(pictures), self.characters[asked], truth, verdicts


def learn_from(examples: Examples, finder: Finder, optimiser: Optimiser) -> Tensor:
    """One step. Returns the mean error."""
    pictures, asked, truth, verdicts = examples.batch(optimiser.config.batch)
    found = finder(pictures, asked)
    loss, error = placing_loss(found, truth, asked.present & (verdicts == 0)[:, None])
    optimiser.learn(loss + VERDICT_WEIGHT * F.cross_entropy(found.verdict, verdicts))
    return error


def train_finder(
    finder: Finder,
    characters: Characters,
    lookalikes: Tensor,
    fonts: Specimens | None,
    config: TrainingConfig,
) -> list[float]:
    """Returns the mean error at each step."""
    optimiser, history = Optimiser(finder, config), []
    kinds = (Examples(characters, lookalikes, fonts, long) for long in (False, True))
    usual, long = (
        replayed(partial(learn_from, kind, finder, optimiser), lookalikes.device) for kind in kinds
    )
    for step in optimiser:
        history.append(usual() if (step + 1) % LONG_EVERY else long())
        if step % 500 == 0:
            log.info("finder: step %d, error %.4f", step, sum(history[-100:]) / len(history[-100:]))
    return [float(error) for error in history]
