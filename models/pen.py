"""The learned pen (Kanda, Iwana and Uchida, "What is the Reward for Handwriting?"): its states and networks.

`paths` are (N, LENGTH, C) points, of which the first `t`, (N,), are written. An action is the next point.
"""

from collections.abc import Callable
from dataclasses import dataclass

import torch
import torch.nn.functional as F
from torch import Tensor, nn

LENGTH = 50
KERNEL = 7
WIDTH = 128  # the paper's channels in the first layer; the second has half
LEAK = 0.01  # with plain ReLUs, every unit of a narrow critic can die before the reward means anything
STEP = 0.05  # about how far the pen moves at once, in the unit square


def padded(paths: Tensor, t: Tensor) -> Tensor:
    """The paper's state: (x, y, l) for each point, and zeros from `t` on."""
    written = torch.arange(LENGTH, device=t.device) < t[:, None]
    return F.pad(paths, (0, 1), value=1) * written[..., None]


def around(values: Tensor, t: Tensor, before: int, after: int = 0) -> Tensor:
    """(N, before + after, C): the rows of (N, LENGTH, C) from `t - before` on, with zeros past either end."""
    index = t[:, None] + torch.arange(-before, after, device=t.device)
    within = index.clamp(0, LENGTH - 1)
    return values.gather(1, within[..., None].expand(-1, -1, values.shape[2])) * (index == within)[..., None]


def steps_of(points: Tensor) -> Tensor:
    """The move that led to each point."""
    return points.diff(dim=1, prepend=points[:, :1])


def from_tip(paths: Tensor, t: Tensor) -> Tensor:
    """The state shifted so that the newest point comes last, with each point's step and its turn."""
    steps = steps_of(paths) / STEP
    return around(torch.cat([F.pad(paths - 0.5, (0, 1), value=1), steps, 3 * steps_of(steps)], 2), t, LENGTH)


def put(paths: Tensor, t: Tensor, actions: Tensor) -> Tensor:
    """The environment: the paths with one more point. Channels beyond the action's stay as they are."""
    return paths.scatter(1, t[:, None, None].expand(-1, 1, actions.shape[1]), actions[:, None])


@dataclass(frozen=True)
class View:
    """What a network sees of a state: `of(paths, t)` is (N, length, channels)."""

    of: Callable[[Tensor, Tensor], Tensor]
    length: int
    channels: int


PAPER, TIP = View(padded, LENGTH, 3), View(from_tip, LENGTH, 7)


class Network(nn.Module):
    """Two 1-D convolutions and a full layer. With one output, it is a critic or a discriminator."""

    def __init__(self, view: View, width: int, outputs: int = 1) -> None:
        super().__init__()
        self.view, self.width = view, width
        self.layers = nn.Sequential(
            nn.Conv1d(view.channels, width, KERNEL, padding="same"),
            nn.LeakyReLU(LEAK, inplace=True),
            nn.Conv1d(width, width // 2, KERNEL, padding="same"),
            nn.LeakyReLU(LEAK, inplace=True),
            nn.Flatten(),
            nn.Linear(width // 2 * view.length, outputs),
        )

    def output(self, paths: Tensor, t: Tensor) -> Tensor:
        return self.layers(self.view.of(paths, t).transpose(1, 2))

    def forward(self, paths: Tensor, t: Tensor) -> Tensor:
        return self.output(paths, t)[:, 0]


class Actor(Network):
    """Chooses the next point in the unit square. Trained by `error` alone, it is the prediction model."""

    def __init__(self, view: View = PAPER, width: int = WIDTH, outputs: int = 2) -> None:
        super().__init__(view, width, outputs)

    def forward(self, paths: Tensor, t: Tensor) -> Tensor:
        output = self.output(paths, t)
        if self.view is PAPER:
            return output.sigmoid()
        return (around(paths, t, 1)[:, 0] + STEP * output).clamp(0, 1)

    def error(self, paths: Tensor, t: Tensor) -> Tensor:
        """How badly it foresees the real next point."""
        return (self(paths, t) - around(paths, t, 0, 1)[:, 0]).norm(dim=1).mean() / STEP

    @torch.no_grad()
    def write(self, paths: Tensor, start: int) -> Tensor:
        """The paths, with every point from `start` on chosen by the actor."""
        for step in range(start, LENGTH):
            t = torch.full((len(paths),), step, device=paths.device)
            paths = put(paths, t, self(paths, t))
        return paths


class Pen(nn.Module):
    """An actor with its critic, and with the discriminator whose logit is its reward."""

    def __init__(self, actor: Actor, discount: float = 0.9) -> None:
        super().__init__()
        self.actor, self.discount = actor, discount
        self.critic, self.discriminator = (Network(actor.view, actor.width) for _ in range(2))

    def quality(self, paths: Tensor, t: Tensor, actions: Tensor, critic: Network | None = None) -> Tensor:
        """Q = R + γV of the state that each action leads to. A finished path has no value left."""
        after = put(paths, t, actions)
        value = (critic or self.critic)(after, t + 1) * (t + 1 < LENGTH)
        return self.discriminator(after, t + 1) + self.discount * value
