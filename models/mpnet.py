"""MPNet (FontRL): a policy that bends a normalised stroke towards the writer's, step by step."""

from abc import ABC, abstractmethod

import torch
from torch import Tensor, nn

from models.batch import HINTS, StrokeBatch
from models.layers import mlp, zero_initialised
from models.optimise import Optimiser, TrainingConfig
from models.strokes import POINTS, masked_mean, stroke_order
from models.tps import ANCHORS, MAX_OFFSET, Spline, box_of, normalised

STEPS = 2  # more steps bend further, and each costs a pass over every stroke of the font
MEMORY = 40  # batches of states that the replay memory holds
EXPLORATION = 0.02  # noise on the offsets that lead to remembered states


class StrokeEncoder(nn.Module, ABC):
    """Turns a state (a stroke's shape so far, its character and the step) into `width` numbers."""

    width: int
    chunk: int  # strokes to predict at once

    @abstractmethod
    def context(self, batch: StrokeBatch) -> Tensor:
        """(T, ...): whatever it needs of each stroke that no step changes."""

    @abstractmethod
    def forward(self, batch: StrokeBatch, context: Tensor, shapes: Tensor, clock: Tensor) -> Tensor:
        """context: (N, ...) rows of the above; shapes: (N, POINTS, 2); clock: (N, 1), from 0 to 1."""


class PointEncoder(StrokeEncoder):
    width, chunk = 192, 4096

    def __init__(self) -> None:
        super().__init__()
        inputs = (HINTS + 3) * 2 * POINTS + (HINTS + 1) + 3 + 4 + 1
        self.layers = nn.Sequential(mlp(inputs, self.width, self.width), nn.GELU())

    def context(self, batch: StrokeBatch) -> Tensor:
        present, start = batch.characters.present, normalised(batch.start)
        others = torch.cat([batch.start[:, None] + batch.hints, batch.characters.points[present][:, None]], 1)
        departures = (normalised(others) - start[:, None]).flatten(1) * 8
        return torch.cat(
            [
                start.flatten(1),
                departures,
                batch.trust,
                3 * box_of(batch.start),
                stroke_order(present)[present],
            ],
            1,
        )

    def forward(self, batch: StrokeBatch, context: Tensor, shapes: Tensor, clock: Tensor) -> Tensor:
        start, rest = context[:, : 2 * POINTS], context[:, 2 * POINTS :]
        return self.layers(torch.cat([2 * start, 8 * (shapes.flatten(1) - start), rest, clock], 1))


class MPNet(nn.Module):
    def __init__(self, encoder: StrokeEncoder | None = None, steps: int = STEPS, bends: bool = True) -> None:
        super().__init__()
        self.encoder, self.steps, self.spline = encoder or PointEncoder(), steps, Spline(bends)
        self.policy = zero_initialised(self.encoder.width, 2 * ANCHORS)

    def forward(self, batch: StrokeBatch, context: Tensor, shapes: Tensor, step: Tensor) -> Tensor:
        """The action: (N, ANCHORS, 2) offsets within ±MAX_OFFSET."""
        features = self.encoder(batch, context, shapes, step[:, None] / self.steps)
        return MAX_OFFSET * (0.3 * self.policy(features)).tanh().unflatten(1, (ANCHORS, 2))

    @torch.no_grad()
    def shapes(self, batch: StrokeBatch) -> Tensor:
        """(T, POINTS, 2): every stroke of the batch, normalised, after the last step."""
        done, chunk = [], self.encoder.chunk
        for context, start in zip(
            self.encoder.context(batch).split(chunk), batch.start.split(chunk), strict=True
        ):
            shapes = normalised(start)
            for step in range(self.steps):
                offsets = self(batch, context, shapes, shapes.new_full((len(shapes),), step))
                shapes = normalised(self.spline(shapes, offsets))
            done.append(shapes)
        return torch.cat(done)


def distance(shapes: Tensor, targets: Tensor) -> Tensor:
    return ((shapes - targets).square().sum(-1) + 1e-6).sqrt().mean(-1)


def train_mpnet(network: MPNet, batch: StrokeBatch, config: TrainingConfig) -> list[float]:
    """Returns each batch's mean reward. As in the paper there is no critic: the reward's gradient reaches
    the policy through the spline.
    """
    device, rewards = batch.start.device, []
    context, starts, targets = (
        network.encoder.context(batch),
        normalised(batch.start),
        normalised(batch.target),
    )
    weights = (
        batch.weight * box_of(batch.target)[:, 2].sqrt()
    )  # a dot's shape is mostly noise, and hardly shows
    # The replay memory holds episodes in progress: which stroke, its shape so far, and the step.
    strokes = torch.randint(len(starts), (MEMORY * config.batch,), device=device)
    states, steps = starts[strokes], torch.zeros_like(strokes)

    optimiser = Optimiser(network, config)
    for _ in optimiser:
        slots = torch.randperm(len(strokes), device=device)[: config.batch]
        stroke, before, step = strokes[slots], states[slots], steps[slots]
        offsets = network(batch, context[stroke], before, step)
        after = normalised(network.spline(before, offsets))
        reward = masked_mean(
            distance(before, targets[stroke]) - distance(after, targets[stroke]), weights[stroke]
        )
        optimiser.learn(-10 * reward)
        rewards.append(reward.detach())

        tried = (offsets.detach() + EXPLORATION * torch.randn_like(offsets)).clamp(-MAX_OFFSET, MAX_OFFSET)
        ended, fresh = step + 1 == network.steps, torch.randint_like(stroke, len(starts))
        strokes[slots], steps[slots] = torch.where(ended, fresh, stroke), torch.where(ended, 0, step + 1)
        states[slots] = torch.where(
            ended[:, None, None], starts[fresh], normalised(network.spline(before, tried))
        )
    return [float(reward) for reward in rewards]
