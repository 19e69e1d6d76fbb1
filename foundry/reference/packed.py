"""The data folder, and the form in which lists of points are packed in it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

DATA = Path(__file__).with_name("data")

Points = NDArray[np.float32]


class PackedLines:
    """Some lines for each character, each kept as its first point and the steps between its points."""

    def __init__(self, path: Path) -> None:
        with np.load(path) as file:
            self._grid = int(file["grid"])
            self._firsts, self._steps = file["firsts"], file["steps"]
            self._line_at = [0, *np.cumsum(file["lines"], dtype=np.int64).tolist()]
            self._step_at = np.concatenate([[0], np.cumsum(file["lengths"], dtype=np.int64)])
            self.index = {chr(code): i for i, code in enumerate(file["codes"].tolist())}

    def count(self, char: str) -> int:
        i = self.index[char]
        return self._line_at[i + 1] - self._line_at[i]

    def lines(self, char: str) -> list[Points]:
        i = self.index[char]
        return [self._line(line) for line in range(self._line_at[i], self._line_at[i + 1])]

    def span(self, char: str) -> slice:
        """Where the character's lines lie among all lines."""
        i = self.index[char]
        return slice(self._line_at[i], self._line_at[i + 1])

    def everything(self) -> tuple[Points, NDArray[np.int64]]:
        """The points of all lines, one line after another, and how many each line has."""
        counts = np.diff(self._step_at) + 1
        walk = np.insert(self._steps, self._step_at[:-1], 0, axis=0).cumsum(0, dtype=np.int32)
        starts = np.repeat(self._firsts - walk[counts.cumsum() - counts], counts, axis=0)
        return ((walk + starts) / self._grid).astype(np.float32), counts

    def _line(self, line: int) -> Points:
        steps = self._steps[self._step_at[line] : self._step_at[line + 1]]
        return np.concatenate([self._firsts[line : line + 1], steps]).cumsum(0, dtype=np.float32) / self._grid


def pack_lines(path: Path, characters: Mapping[str, Sequence[NDArray]], grid: int) -> None:
    """Points, in 0..1, are rounded to multiples of 1 / `grid`."""
    lines = [np.rint(line * grid).astype(np.int16) for char in characters.values() for line in char]
    steps = np.concatenate([np.diff(line, axis=0) for line in lines])
    np.savez_compressed(
        path,
        grid=grid,
        codes=np.array([ord(char) for char in characters], np.uint32),
        lines=np.array([len(char) for char in characters.values()], np.uint8),
        lengths=np.array([len(line) - 1 for line in lines], np.uint16),
        firsts=np.array([line[0] for line in lines]),
        steps=steps.astype(np.int8) if np.abs(steps).max() <= np.iinfo(np.int8).max else steps,
    )
