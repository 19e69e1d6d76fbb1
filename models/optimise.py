"""The one optimiser that every network here trains with."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim.adamw import adamw

CHECKPOINT_SECONDS = 120
DECAY = 0.03


def rise_and_fall(done: float) -> float:
    """The share of the full learning rate: a short warm-up, then a cosine down to nearly nothing."""
    return min(1, 0.05 + done / 0.04) * (0.505 + 0.495 * math.cos(math.pi * done))


@dataclass(frozen=True)
class Lesson:
    """One run of training. `shape` maps the share of it that is done to a share of `rate`.

    `orthogonal` steps teach a new network from fewer examples, and cost more each.
    With a `checkpoint`, the run saves itself there now and then, and goes on from there when it starts again.
    """

    steps: int
    batch: int
    rate: float
    shape: Callable[[float], float] = rise_and_fall
    orthogonal: bool = False
    checkpoint: Path | None = None
    advance: Callable[[float], None] = lambda done: None

    def saved(self) -> dict[str, Any] | None:
        """What the checkpoint holds, if there is one."""
        if self.checkpoint is None or not self.checkpoint.exists():
            return None
        return torch.load(self.checkpoint, map_location="cpu", weights_only=True)

    def steps_left(self) -> int:
        return self.steps - (state["steps"] if (state := self.saved()) else 0)


def orthogonalised(update: Tensor) -> Tensor:
    """A matrix with its singular values brought near 1, by Newton-Schulz steps (the Muon optimiser's)."""
    x = update if len(update) <= update.shape[1] else update.T
    x = x / (x.norm() + 1e-12)
    for _ in range(5):
        square = x @ x.T
        x = 3.4445 * x + (2.0315 * square @ square - 4.775 * square) @ x
    return x if len(update) <= update.shape[1] else x.T


class Optimiser:
    """Adam, or Muon, with clipped gradients. Iterate over it, and call `learn` once in each round.

    It calls torch's Adam as a function: the optimiser classes import the compiler, which takes seconds.
    """

    def __init__(self, network: nn.Module, lesson: Lesson) -> None:
        self.network, self.lesson, self.rate = network, lesson, 0.0
        self.parameters = list(network.parameters())
        self.means, self.squares = ([torch.zeros_like(p) for p in self.parameters] for _ in range(2))
        self.counts = [p.new_zeros(()) for p in self.parameters]

    def __iter__(self) -> Iterator[int]:
        lesson, saved_at = self.lesson, time.monotonic()
        self.network.train()
        for step in range(self.resume(), lesson.steps):
            self.rate = lesson.rate * lesson.shape(step / lesson.steps)
            yield step
            lesson.advance((step + 1) / lesson.steps)
            if step + 1 == lesson.steps or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                self.save(step + 1)
                saved_at = time.monotonic()
        self.network.eval()

    def learn(self, loss: Tensor) -> None:
        gradients = [
            g.contiguous() for g in torch.autograd.grad(loss, self.parameters, materialize_grads=True)
        ]
        torch._foreach_div_(gradients, nn.utils.get_total_norm(gradients, foreach=True).clamp(min=1))
        plain = []
        for weight, gradient, mean, *rest in zip(
            self.parameters, gradients, self.means, self.squares, self.counts, strict=True
        ):
            if self.lesson.orthogonal and weight.ndim > 1 and min(len(weight), weight[0].numel()) >= 16:
                update = orthogonalised(gradient.lerp(mean.lerp_(gradient, 0.05), 0.95).flatten(1))
                weight.data.mul_(1 - DECAY * self.rate).sub_(
                    update.reshape(weight.shape), alpha=self.rate * 0.2 * max(update.shape) ** 0.5
                )
            else:
                plain.append((weight.data, gradient, mean, *rest))
        weights, gradients, means, squares, counts = map(list, zip(*plain, strict=True))
        adamw(
            weights,
            gradients,
            means,
            squares,
            [],
            counts,
            fused=True,
            amsgrad=False,
            beta1=0.9,
            beta2=0.98,
            lr=self.rate,
            weight_decay=DECAY,
            eps=1e-8,
            maximize=False,
        )

    def save(self, steps: int) -> None:
        if path := self.lesson.checkpoint:
            partial = path.with_name(f".{path.name}.part")
            torch.save(
                {
                    "steps": steps,
                    "network": self.network.state_dict(),
                    "moments": self.means + self.squares + self.counts,
                },
                partial,
            )
            partial.replace(path)

    def resume(self) -> int:
        if (state := self.lesson.saved()) is None:
            return 0
        self.network.load_state_dict(state["network"])
        for own, saved in zip(self.means + self.squares + self.counts, state["moments"], strict=True):
            own.copy_(saved)
        return int(state["steps"])
