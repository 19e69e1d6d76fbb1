"""Weights on disk: safetensors in half precision, named for their network."""

from pathlib import Path
from typing import TypeVar

import safetensors.torch
from torch import nn

WEIGHTS = Path(__file__).parent / "weights"
Network = TypeVar("Network", bound=nn.Module)


def weights_file(network: nn.Module, folder: Path) -> Path:
    return folder / f"{type(network).__name__.lower()}.safetensors"


def pretrained(network: Network, folder: Path = WEIGHTS) -> Network:
    network.load_state_dict(safetensors.torch.load_file(weights_file(network, folder)))
    return network.eval()


def save(network: nn.Module, folder: Path) -> None:
    state = {name: x.half() if x.is_floating_point() else x for name, x in network.state_dict().items()}
    state = {name: x.contiguous().cpu() for name, x in state.items()}
    data = safetensors.torch.save(state, {"architecture": type(network).__name__})
    weights_file(network, folder).write_bytes(data)  # `save_file` would let only its owner read it
