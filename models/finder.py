"""The stroke finder: moves a character's reference strokes onto a picture of it, in rounds."""

from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from models.layers import Residual, StrokeLayer, attend, convolution, mlp, relations, zero_initialised
from models.strokes import POINTS, Characters, framed, stroke_order

PICTURE = 64  # side of the picture that it sees, in pixels
WIDTH = 112
FINE, MIDDLE, COARSE = 12, 32, 72  # channels at a half, a quarter and an eighth of the picture's size
ROUNDS, PASSES = 3, 2  # rounds with weights of their own, and how often they are run through
VERDICTS = ("right", "another_character", "crossed_out")


@dataclass(frozen=True)
class Found:
    """rounds: (N, S, POINTS, 2) each, in the picture's unit frame; the last is the answer.

    log_error: (N, S), the log of the distance by which each stroke is expected to be off.
    verdict: (N, 3), logits of VERDICTS.
    """

    rounds: list[Tensor]
    log_error: Tensor
    verdict: Tensor


def waves(points: Tensor) -> Tensor:
    """(..., 2) places as (..., 16) sines and cosines."""
    angles = (points[..., None] * torch.pi * torch.arange(4, device=points.device).exp2()).flatten(-2)
    return torch.cat([angles.sin(), angles.cos()], -1)


def described(points: Tensor) -> Tensor:
    """(N, S, POINTS, 2) strokes as (N, S, 2 * POINTS + 48): their shape, start, middle and end."""
    shape = (points - points.mean(2, keepdim=True)).flatten(2) * 6
    return torch.cat([shape, waves(points[:, :, :: POINTS // 2]).flatten(2), waves(points[:, :, -1])], -1)


DESCRIPTION = 2 * POINTS + 48


class Round(nn.Module):
    """Each stroke looks at the ink under it, at the whole picture and at the other strokes, then moves."""

    def __init__(self) -> None:
        super().__init__()
        self.look = nn.Linear(POINTS * (FINE + MIDDLE) + DESCRIPTION, WIDTH)
        self.ask, self.hear = (
            nn.Sequential(nn.LayerNorm(WIDTH), nn.Linear(WIDTH, WIDTH)),
            zero_initialised(WIDTH, WIDTH),
        )
        self.confer = StrokeLayer(WIDTH)
        self.settle, self.move = nn.LayerNorm(WIDTH), zero_initialised(WIDTH, 2 * POINTS)

    def forward(
        self, tokens: Tensor, points: Tensor, seen: list[Tensor], related: Tensor, present: Tensor
    ) -> tuple[Tensor, Tensor]:
        fine, middle, keys, values = seen
        under = torch.cat([F.grid_sample(x, points * 2 - 1, align_corners=False) for x in (fine, middle)], 1)
        tokens = tokens + self.look(torch.cat([under.permute(0, 2, 3, 1).flatten(2), described(points)], -1))
        tokens = tokens + self.hear(attend(self.ask(tokens), keys, values))
        tokens = self.settle(self.confer(tokens, related, present))
        return tokens, points + 0.05 * self.move(tokens).unflatten(-1, (POINTS, 2))


class Finder(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.half_size = nn.Sequential(convolution(1, FINE, 2, 5), nn.ReLU())
        self.quarter_size = Residual(FINE, MIDDLE, 2)
        self.eighth_size = nn.Sequential(Residual(MIDDLE, COARSE, 2), Residual(COARSE, COARSE))
        self.up = convolution(COARSE, MIDDLE, kernel=1)
        self.middle = convolution(MIDDLE, MIDDLE)
        self.memory, self.place = nn.Linear(COARSE, 2 * WIDTH), mlp(16, 64, 2 * WIDTH)
        self.start = mlp(DESCRIPTION + 4, WIDTH, WIDTH)
        self.rounds = nn.ModuleList(Round() for _ in range(ROUNDS))
        self.error, self.verdict = mlp(WIDTH, 64, 1), mlp(2 * WIDTH + COARSE, 96, len(VERDICTS))

    def forward(self, pictures: Tensor, characters: Characters, passes: int = PASSES) -> Found:
        """pictures: (N, PICTURE, PICTURE), 1 for ink, framed as `models.strokes.frame` says."""
        half = self.half_size(pictures[:, None].contiguous(memory_format=torch.channels_last))
        quarter = self.quarter_size(half)
        eighth = self.eighth_size(quarter)
        middle = self.middle((quarter + F.interpolate(self.up(eighth), scale_factor=2)).relu())
        steps = (torch.arange(PICTURE // 8, device=pictures.device) + 0.5) / (PICTURE // 8)
        places = self.place(waves(torch.cartesian_prod(steps, steps).flip(-1)))
        keys, values = (self.memory(eighth.flatten(2).mT) + places).chunk(2, -1)
        seen = [half, middle, keys, values]

        present, related = characters.present, relations(characters)
        points = framed(characters.points, present)
        reference = self.start(torch.cat([described(points), stroke_order(present)], -1))
        tokens, rounds = torch.zeros_like(reference), []
        for step in list(self.rounds) * passes:
            tokens, points = step(tokens + reference, points.detach(), seen, related, present)
            rounds.append(points)

        mean = (tokens * present[..., None]).sum(1) / present.sum(1, keepdim=True)
        most = tokens.masked_fill(~present[..., None], -9).amax(1)
        verdict = self.verdict(torch.cat([mean, most, eighth.mean((2, 3))], -1))
        return Found(rounds, self.error(tokens)[..., 0] - 4, verdict)
