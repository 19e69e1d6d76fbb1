"""The one training loop that every network here runs: its schedule, optimisers and checkpoints."""

import math
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import compress
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

CHECKPOINT_SECONDS = 120
WEIGHT_DECAY = 0.03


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


class Optimiser:
    """AdamW, and Muon, with clipped gradients. Iterate over it, and call `learn` once in each round."""

    def __init__(self, network: nn.Module, config: TrainingConfig) -> None:
        self.network, self.config, self.parameters = network, config, list(network.parameters())
        wide = [config.muon and p.ndim > 1 and min(len(p), p[0].numel()) >= 16 for p in self.parameters]
        others = [p for p, is_wide in zip(self.parameters, wide, strict=True) if not is_wide]
        # Muon takes only matrices, so it gets views: a convolution's kernel has a row for each output.
        self.matrices = {p.detach().view(len(p), -1): p for p in compress(self.parameters, wide)}
        self.optimisers: list[torch.optim.Optimizer] = [
            torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=WEIGHT_DECAY, fused=True)
        ]
        if self.matrices:
            self.optimisers.append(
                torch.optim.Muon(
                    list(self.matrices), weight_decay=WEIGHT_DECAY, adjust_lr_fn="match_rms_adamw"
                )
            )

    def __iter__(self) -> Iterator[int]:
        config, saved_at = self.config, time.monotonic()
        self.network.train()
        for step in range(self.resume(), config.steps):
            for optimiser in self.optimisers:
                optimiser.param_groups[0]["lr"] = config.rate * config.schedule(step / config.steps)
            yield step
            config.advance((step + 1) / config.steps)
            if step + 1 == config.steps or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                self.save(step + 1)
                saved_at = time.monotonic()
        self.network.eval()

    def learn(self, loss: Tensor) -> None:
        self.network.zero_grad()
        loss.backward(inputs=self.parameters)
        nn.utils.clip_grad_norm_(self.parameters, 1, foreach=True)
        for matrix, parameter in self.matrices.items():
            matrix.grad = None if parameter.grad is None else parameter.grad.reshape_as(matrix)
        for optimiser in self.optimisers:
            optimiser.step()

    def save(self, steps: int) -> None:
        if path := self.config.checkpoint:
            partial = path.with_name(f".{path.name}.part")
            states = [optimiser.state_dict() for optimiser in self.optimisers]
            torch.save({"steps": steps, "network": self.network.state_dict(), "optimisers": states}, partial)
            partial.replace(path)

    def resume(self) -> int:
        if (state := self.config.saved()) is None:
            return 0
        self.network.load_state_dict(state["network"])
        for optimiser, saved in zip(self.optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(saved)
        return int(state["steps"])
