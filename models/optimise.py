"""The one training loop that every network here runs: its schedule, optimisers and checkpoints."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn
from torch.optim.adamw import adamw

CHECKPOINT_SECONDS = 120
WEIGHT_DECAY = 0.03
BETAS = 0.9, 0.98  # AdamW's
MOMENTUM = 0.95  # Muon's
NEWTON_SCHULZ = 3.4445, -4.775, 2.0315  # Muon's coefficients, which raise small singular values fastest


def warm_up_and_cosine(done: float) -> float:
    """The share of the full learning rate: a short warm-up, then a cosine down to nearly nothing."""
    return min(1, 0.05 + done / 0.04) * (0.505 + 0.495 * math.cos(math.pi * done))


@dataclass(frozen=True)
class TrainingConfig:
    """One run of training. `schedule` maps the share of it that is done to a share of `rate`.

    With `muon`, that optimiser trains the matrices: a new network learns in fewer steps, which cost more.
    With a `checkpoint`, the run saves itself there now and then, and goes on from there when it starts again.
    """

    steps: int
    batch: int
    rate: float
    schedule: Callable[[float], float] = warm_up_and_cosine
    muon: bool = False
    checkpoint: Path | None = None
    advance: Callable[[float], None] = lambda done: None

    def saved(self) -> dict[str, Any] | None:
        """What the checkpoint holds, if there is one."""
        if self.checkpoint is None or not self.checkpoint.exists():
            return None
        return torch.load(self.checkpoint, map_location="cpu", weights_only=True)

    def steps_left(self) -> int:
        return self.steps - (state["steps"] if (state := self.saved()) else 0)


def orthogonalised(matrices: Tensor) -> Tensor:
    """(N, A, B) matrices with their singular values brought near to one."""
    if matrices.shape[1] > matrices.shape[2]:
        return orthogonalised(matrices.mT).mT
    (a, b, c), x = NEWTON_SCHULZ, matrices / (matrices.norm(dim=(1, 2), keepdim=True) + 1e-7)
    for _ in range(5):
        gram = x @ x.mT
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x


class Optimiser:
    """AdamW, and Muon, with clipped gradients. Iterate over it, and call `learn` once in each round.

    `torch.optim`'s classes import its compiler (1.6 s), and its Muon cannot be `replayed` under a schedule.
    """

    def __init__(self, network: nn.Module, config: TrainingConfig) -> None:
        self.network, self.config = network, config
        self.plain: list[Tensor] = []
        self.matrices: dict[tuple[int, int], list[Tensor]] = defaultdict(list)  # with a row for each output
        for p in network.parameters():
            wide = config.muon and p.ndim > 1 and min(len(p), p[0].numel()) >= 16
            (self.matrices[len(p), p[0].numel()] if wide else self.plain).append(p)
        self.parameters = [*self.plain, *chain(*self.matrices.values())]
        like = self.parameters[0]
        self.rate, self.counts = like.new_zeros(()), [like.new_zeros(()) for _ in self.plain]
        self.means, self.squares = ([torch.zeros_like(p) for p in self.plain] for _ in range(2))
        self.momenta = [like.new_zeros(len(group), *shape) for shape, group in self.matrices.items()]
        self.state = [*self.counts, *self.means, *self.squares, *self.momenta]

    def __iter__(self) -> Iterator[int]:
        config, saved_at = self.config, time.monotonic()
        self.network.train()
        for step in range(self.resume(), config.steps):
            self.rate.fill_(config.rate * config.schedule(step / config.steps))
            yield step
            config.advance((step + 1) / config.steps)
            if step + 1 == config.steps or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                self.save(step + 1)
                saved_at = time.monotonic()
        self.network.eval()

    def learn(self, loss: Tensor) -> None:
        found = torch.autograd.grad(loss, self.parameters, materialize_grads=True)
        with torch.no_grad():
            shrink = 1 / nn.utils.get_total_norm(found, foreach=True).clamp(min=1)
            gradients = iter(torch._foreach_mul([gradient.contiguous() for gradient in found], shrink))
            if self.plain:
                self.adamw(list(islice(gradients, len(self.plain))))
            for group, momentum in zip(self.matrices.values(), self.momenta, strict=True):
                self.muon(group, torch.stack([next(gradients) for _ in group]).view_as(momentum), momentum)

    def adamw(self, gradients: list[Tensor]) -> None:
        adamw(
            self.plain,
            gradients,
            self.means,
            self.squares,
            [],
            self.counts,
            fused=True,
            lr=self.rate,
            beta1=BETAS[0],
            beta2=BETAS[1],
            weight_decay=WEIGHT_DECAY,
            eps=1e-8,
            amsgrad=False,
            maximize=False,
        )

    def muon(self, group: list[Tensor], gradients: Tensor, momentum: Tensor) -> None:
        """Its steps are scaled to the size of AdamW's."""
        ahead = gradients.lerp(momentum.lerp_(gradients, 1 - MOMENTUM), MOMENTUM)
        steps = orthogonalised(ahead) * (0.2 * max(ahead.shape[1:]) ** 0.5 * self.rate)
        torch._foreach_mul_(group, 1 - WEIGHT_DECAY * self.rate)
        torch._foreach_sub_(group, [step.reshape_as(p) for step, p in zip(steps, group, strict=True)])

    def save(self, steps: int) -> None:
        if path := self.config.checkpoint:
            partial = path.with_name(f".{path.name}.part")
            torch.save(
                {"steps": steps, "network": self.network.state_dict(), "optimiser": self.state}, partial
            )
            partial.replace(path)

    def resume(self) -> int:
        if (state := self.config.saved()) is None:
            return 0
        self.network.load_state_dict(state["network"])
        for ours, saved in zip(self.state, state["optimiser"], strict=True):
            ours.copy_(saved)
        return int(state["steps"])


def replayed(step: Callable[[], Tensor], device: torch.device) -> Callable[[], Tensor]:
    """A training step that a GPU records after two runs and then replays, which saves launching each kernel.

    Its shapes must not vary, and it must not read a tensor's value.
    """
    if device.type != "cuda":
        return step

    def runs() -> Iterator[Tensor]:
        stream, graph = torch.cuda.Stream(), torch.cuda.CUDAGraph()
        for _ in range(2):
            torch.cuda.synchronize()
            with torch.cuda.stream(stream):
                result = step()
            torch.cuda.synchronize()
            yield result
        with torch.cuda.graph(graph, stream=stream):
            result = step()
        while True:
            graph.replay()
            yield result.clone()

    return runs().__next__
