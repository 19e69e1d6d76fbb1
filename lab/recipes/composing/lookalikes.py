"""Finds the parts and runs of strokes that look most like a patch of printed ink."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.typing import NDArray

from foundry.core.kernels import compiled
from lab.recipes.composing.drafts import Draft, box_of, lift
from lab.recipes.composing.fitting import ink_at, sample
from lab.recipes.composing.library import Library
from lab.recipes.composing.printed import Ink

CELLS = 5  # each way, in the grid that directions are summed in
LONGEST_RUN = 3  # of strokes that are offered without being a part
EVERY = 25  # Runs come from one character in so many.
SIZE = 0.08  # What a difference of size counts against one of shape.


@compiled
def _describe(ink: Ink) -> NDArray:
    """How much line runs each way in each cell of the ink's box."""
    left, right, top, bottom = ink[0].min(), ink[0].max(), ink[1].min(), ink[1].max()
    least = 0.3 * max(right - left, bottom - top) + 0.02
    grid = np.zeros((CELLS + 1, CELLS + 1, 3), np.float32)
    for i in range(ink.shape[1]):
        x = (CELLS - 1) * (0.5 + (ink[0, i] - (left + right) / 2) / max(right - left, least) * 0.999)
        y = (CELLS - 1) * (0.5 + (ink[1, i] - (top + bottom) / 2) / max(bottom - top, least) * 0.999)
        for row in (int(y), int(y) + 1):
            for column in (int(x), int(x) + 1):
                weight = (1 - abs(x - column)) * (1 - abs(y - row))
                grid[row, column, 0] += weight
                grid[row, column, 1] += weight * ink[2, i]
                grid[row, column, 2] += weight * ink[3, i]
    return grid.ravel()


def _key(ink: Ink) -> tuple[NDArray, NDArray]:
    shape = _describe(ink)
    return shape / np.linalg.norm(shape), np.log(ink[:2].max(1) - ink[:2].min(1) + 0.08)


class Lookalikes:
    def __init__(self, library: Library) -> None:
        reference = library.reference
        makers: list[Callable[[], Draft]] = [
            found[0].draft for forms in library.forms.values() for found in forms.values()
        ]
        for char in library.characters[::EVERY]:
            count = reference.stroke_count(char)
            runs = [range(k, k + n) for n in range(1, LONGEST_RUN + 1) for k in range(count - n + 1)]
            makers += [partial(lift, reference, char, run) for run in runs]
        self._drafts: dict[int, list[Draft]] = defaultdict(list)
        for make in makers:
            self._drafts[len(draft := make())].append(draft)
        self._keys = {}
        for count, drafts in self._drafts.items():
            keys = [_key(ink_at(draft.strokes, *sample(draft.strokes, 0.015))) for draft in drafts]
            self._keys[count] = tuple(map(np.array, zip(*keys, strict=True)))

    def of(self, ink: Ink, count: int, best: int) -> Iterator[Draft]:
        """The `best` few with `count` strokes, laid over the ink."""
        if count in self._keys:
            (shapes, sizes), (shape, size) = self._keys[count], _key(np.ascontiguousarray(ink))
            unlike = SIZE * np.abs(sizes - size).sum(1) - shapes @ shape
            left, top, right, bottom = box_of(ink[:2].T)
            for index in unlike.argsort()[:best]:
                yield self._drafts[count][index].into((left - 0.01, top - 0.01, right + 0.01, bottom + 0.01))
