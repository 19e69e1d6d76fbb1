"""The one training loop that every network here runs: its schedule, optimisers and checkpoints."""

import math
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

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

    `torch.optim` takes 1.6 s to import its compiler, and its Muon cannot be `replayed` under a schedule.
    """

    def __init__(self, network: nn.Module, config: TrainingConfig) -> None:
        self.network, self.config = network, config
        groups = defaultdict(list)  # Muon's matrices by shape, with a row for each output; () for AdamW's
        for p in network.parameters():
            wide = config.muon and p.ndim > 1 and min(len(p), p[0].numel()) >= 16
            groups[(len(p), p[0].numel()) if wide else ()].append(p)
        self.parameters: list[Tensor] = [p for group in groups.values() for p in group]
        self.shapes = list(groups)
        self.sizes = [sum(p.numel() for p in group) for group in groups.values()]
        self.moments = self.parameters[0].new_zeros(2, sum(self.sizes))
        self.rate, self.count = self.moments.new_zeros(()), self.moments.new_zeros(())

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
        gradients = torch.autograd.grad(loss, self.parameters, materialize_grads=True)
        with torch.no_grad():
            flat = torch.cat([gradient.flatten() for gradient in gradients])
            flat = (flat / flat.norm().clamp(min=1)).nan_to_num()
            self.count += 1
            groups = zip(self.shapes, flat.split(self.sizes), self.moments.split(self.sizes, 1), strict=True)
            steps = torch.cat([self.direction(*group) for group in groups])
            weights = torch.cat([p.flatten() for p in self.parameters])
            weights -= self.rate * steps.add_(weights, alpha=WEIGHT_DECAY)
            pieces = zip(weights.split([p.numel() for p in self.parameters]), self.parameters, strict=True)
            torch._foreach_copy_(self.parameters, [piece.view_as(p) for piece, p in pieces])

    def direction(self, shape: tuple[int, ...], gradient: Tensor, moments: Tensor) -> Tensor:
        mean, square = moments
        if shape:
            ahead = gradient.lerp(mean.lerp_(gradient, 1 - MOMENTUM), MOMENTUM)
            return orthogonalised(ahead.view(-1, *shape)).flatten() * (0.2 * max(shape) ** 0.5)
        mean.lerp_(gradient, 1 - BETAS[0])
        square.lerp_(gradient.square(), 1 - BETAS[1])
        first, second = (1 - (math.log(beta) * self.count).exp() for beta in BETAS)
        return mean / first / ((square / second).sqrt() + 1e-8)

    def save(self, steps: int) -> None:
        if path := self.config.checkpoint:
            partial, state = path.with_name(f".{path.name}.part"), self.network.state_dict()
            torch.save(
                {"steps": steps, "network": state, "moments": self.moments, "count": self.count}, partial
            )
            partial.replace(path)

    def resume(self) -> int:
        if (state := self.config.saved()) is None:
            return 0
        self.network.load_state_dict(state["network"])
        self.moments.copy_(state["moments"])
        self.count.copy_(state["count"])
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
