"""What every stage of one build is given."""

from dataclasses import dataclass
from pathlib import Path

import torch

from foundry.core.cache import Cache
from foundry.core.device import choose_device, one_thread_a_task
from foundry.core.options import Options
from foundry.core.progress import Progress


@dataclass(frozen=True)
class Context:
    options: Options
    device: torch.device
    cache: Cache
    progress: Progress


def start_build(options: Options, progress: Progress, cache: Path | None = None) -> Context:
    one_thread_a_task()
    return Context(options, choose_device(options.device), Cache(cache), progress)
