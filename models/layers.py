"""Building blocks that several networks use."""

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from models.strokes import DEPTHS, Characters

HEADS = 4


def mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    return nn.Sequential(nn.Linear(inputs, hidden), nn.GELU(), nn.Linear(hidden, outputs))


def zero_initialised(inputs: int, outputs: int) -> nn.Linear:
    """A layer that starts at zero, so that an untrained network changes nothing."""
    layer = nn.Linear(inputs, outputs)
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer


def convolution(inputs: int, outputs: int, stride: int = 1, kernel: int = 3) -> nn.Sequential:
    return nn.Sequential(
        nn.Conv2d(inputs, outputs, kernel, stride, kernel // 2, bias=False), nn.BatchNorm2d(outputs)
    )


class Residual(nn.Module):
    def __init__(self, inputs: int, outputs: int, stride: int = 1) -> None:
        super().__init__()
        self.first, self.second = convolution(inputs, outputs, stride), convolution(outputs, outputs)
        self.skip = nn.Identity() if inputs == outputs else convolution(inputs, outputs, stride, 1)

    def forward(self, x: Tensor) -> Tensor:
        return (self.skip(x) + self.second(self.first(x).relu())).relu()


def attend(queries: Tensor, keys: Tensor, values: Tensor, bias: Tensor | None = None) -> Tensor:
    """Multi-head attention on (N, tokens, width) tensors."""
    q, k, v = (x.unflatten(-1, (HEADS, -1)).transpose(1, 2) for x in (queries, keys, values))
    mask = None if bias is None else bias.to(q.dtype).contiguous()
    return F.scaled_dot_product_attention(q, k, v, attn_mask=mask).transpose(1, 2).flatten(2)


def relations(characters: Characters) -> Tensor:
    """(N, S, S, DEPTHS + 3): shared parts, then whether a stroke is the previous, the same or the next."""
    index = torch.arange(characters.present.shape[1], device=characters.present.device)
    steps = torch.stack([index[None] - index[:, None] == step for step in (-1, 0, 1)], -1).float()
    return torch.cat([characters.kinship(), steps.expand(len(characters), -1, -1, -1)], -1)


class StrokeLayer(nn.Module):
    """A transformer layer whose heads know how two strokes are related."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.before_attention, self.before_mlp = nn.LayerNorm(width), nn.LayerNorm(width)
        self.project, self.merge = nn.Linear(width, 3 * width), nn.Linear(width, width)
        self.relation = nn.Linear(DEPTHS + 3, HEADS, bias=False)
        self.mlp = mlp(width, 2 * width, width)

    def forward(self, tokens: Tensor, related: Tensor, present: Tensor) -> Tensor:
        """tokens: (N, S, width); related: from `relations`; present: (N, S)."""
        bias = (4 * self.relation(related)).permute(0, 3, 1, 2).masked_fill(~present[:, None, None], -1e4)
        queries, keys, values = self.project(self.before_attention(tokens)).chunk(3, -1)
        tokens = tokens + self.merge(attend(queries, keys, values, bias))
        return tokens + self.mlp(self.before_mlp(tokens))
