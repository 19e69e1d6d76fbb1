"""The strokes of many characters in one flat table, with an index of their parts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from foundry.core.polylines import Floats, lengths
from foundry.reference import Reference

REFERENCE_EXTENT = 0.82  # a typical reference character's longer side, in its em

Rows = NDArray[np.intp]


@dataclass(frozen=True)
class Occurrences:
    """Where one part occurs. characters and depths: (O,). strokes: (O, n), rows of the flat table."""

    characters: Rows
    depths: Rows
    strokes: Rows


class Table:
    """`text` may repeat a character. Character c has the rows from `starts[c]` up to `starts[c + 1]`.

    `reference`, (T, POINTS, 2), has their strokes in the `source`, scaled so that a character is 1 long.
    """

    def __init__(self, text: Sequence[str], source: Reference) -> None:
        self.text, self.source = "".join(text), source
        self.index = {char: character for character, char in enumerate(self.text)}
        skeletons = [source.skeleton(char) for char in self.text]
        self.counts = np.array([len(strokes) for strokes in skeletons])
        self.starts = np.concatenate([[0], self.counts.cumsum()])
        self.character = np.repeat(np.arange(len(self.text)), self.counts)
        self.codes = np.array([ord(char) for char in self.text])
        self.reference = self.centred(np.concatenate(skeletons)) / np.float32(REFERENCE_EXTENT)

    def rows(self, character: int) -> slice:
        return slice(self.starts[character], self.starts[character + 1])

    def over_characters(self, values: Floats, weights: Floats) -> Floats:
        """For each stroke, the weighted mean of (T, V) values over its character."""
        sums = np.add.reduceat(np.column_stack([values * weights[:, None], weights]), self.starts[:-1])
        return (sums[:, :-1] / sums[:, -1:])[self.character]

    def centred(self, strokes: Floats) -> Floats:
        """(T, POINTS, 2) strokes, with each character balanced on the origin as if it were wire."""
        return strokes - self.over_characters(strokes.mean(1), lengths(strokes) + np.float32(1e-6))[:, None]

    @cached_property
    def parts(self) -> dict[str, Occurrences]:
        found = defaultdict(list)
        for character, char in enumerate(self.text):
            level, depth = [self.source.parts(char)], 0
            while level:
                for part in level:
                    found[part.name].append((character, depth, *part.strokes))
                level, depth = [child for part in level for child in part.children], depth + 1
        tables = {name: np.array(rows) for name, rows in found.items()}
        return {
            name: Occurrences(t[:, 0], t[:, 1], t[:, 2:] + self.starts[t[:, :1]])
            for name, t in tables.items()
        }
