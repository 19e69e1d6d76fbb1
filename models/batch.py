"""What MPNet and BBoxNet are told about the characters that they predict."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import torch
import torch.nn.functional as F
from torch import Tensor

from models.strokes import Characters

HINTS = 6


@dataclass(frozen=True)
class StrokeBatch:
    """Strokes lie in flat tables of T rows, in the order of `characters.present`.

    A character's centre is at the origin, y is down, and a typical one is 1 long.
    start: (T, POINTS, 2), a first guess at each stroke. hints: (T, HINTS, POINTS, 2), how the writer
    departed from that guess in like parts. trust: (T, HINTS + 1), how much stands behind each hint, then how
    much the hand varies. target: (T, POINTS, 2), the stroke as written, which counts for `weight`, (T,).
    """

    characters: Characters
    start: Tensor
    hints: Tensor
    trust: Tensor
    target: Tensor
    weight: Tensor

    def tables(self) -> list[Tensor]:
        return [getattr(self, field.name) for field in fields(self)[1:]]

    def to(self, device: torch.device) -> Self:
        return type(self)(self.characters.to(device), *(table.to(device) for table in self.tables()))

    def part(self, start: int, stop: int) -> Self:
        """The characters from `start` up to `stop`."""
        first, last = (int(self.characters.present[:end].sum()) for end in (start, stop))
        return type(self)(self.characters[start:stop], *(table[first:last] for table in self.tables()))

    def index(self) -> Tensor:
        """(N, S): each stroke's row in the flat tables. Padding repeats the last real stroke."""
        present = self.characters.present
        return present.flatten().cumsum(0).view_as(present) - 1


def joined(batches: Sequence[StrokeBatch]) -> StrokeBatch:
    most = max(batch.characters.present.shape[1] for batch in batches)

    def stacked(name: str) -> Tensor:
        tables = (getattr(batch.characters, name).transpose(1, -1) for batch in batches)
        return torch.cat([F.pad(table, (0, most - table.shape[-1])).transpose(1, -1) for table in tables])

    characters = Characters(stacked("points"), stacked("present"), stacked("groups"))
    return StrokeBatch(characters, *map(torch.cat, zip(*(batch.tables() for batch in batches), strict=True)))
