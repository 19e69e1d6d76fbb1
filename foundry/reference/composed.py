"""Characters that are made of traced characters' strokes, as plans that lab/recipes/composing worked out."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foundry.reference.packed import Points

GRID = 200  # A warp's coefficients are stored in steps of one em over this.
NARROWEST = 0.05  # Strokes count as at least this far across from their middle, in ems.
WIDTHS = 0.72, 1.05  # A stroke's width follows its size, between these shares of what it was.


class Move(NamedTuple):
    """Some `strokes` of the traced character `source`, which become the strokes `places` under one warp.

    `warp` is (6, 2): the weights of `terms` in x and y, from the em's middle. Moves with one `piece` were
    lifted together, so the parts that they hold between them keep their names.
    """

    source: str
    strokes: list[int]
    places: list[int]
    piece: int
    warp: Points

    def apply(self, points: Points, skeleton: Points) -> Points:
        """Where (..., 2) points of the source go. `skeleton` is the source's."""
        return terms(points, skeleton[self.strokes]) @ self.warp + np.float32(0.5)


def terms(points: Points, strokes: Points) -> Points:
    """(..., 6): a quadratic's terms at each point, from the middle of `strokes`, in half their size."""
    low, high = strokes.min(axis=(0, 1)), strokes.max(axis=(0, 1))
    offset = (points - (low + high) / 2) / np.maximum((high - low) / 2, NARROWEST)
    return np.concatenate(
        [np.ones_like(offset[..., :1]), offset, offset.prod(-1, keepdims=True), offset**2], -1
    )


def carry(outline: Points, line: Points, moved: Points) -> Points:
    """The outline of a stroke whose centre `line` has `moved`. It is not squeezed with the line."""
    edge, old, new = (points.astype(np.float64) @ [1, 1j] for points in (outline, line, moved))
    before, after = np.gradient(old), np.gradient(new)
    width = np.clip((np.abs(after).sum() / np.abs(before).sum()) ** 0.5, *WIDTHS)
    local = (edge[:, None] - old) / before
    placed = new + after * (local.real + 1j * local.imag * width * np.abs(before / after))
    weights = (np.abs(edge[:, None] - old) + 1e-3) ** -4
    carried = (placed * weights).sum(1) / weights.sum(1)
    return np.stack([carried.real, carried.imag], axis=1).astype(np.float32)


class Plans:
    def __init__(self, path: Path) -> None:
        with np.load(path) as file:
            self.index = {chr(code): i for i, code in enumerate(file["codes"].cumsum().tolist())}
            self._move_at, self._stroke_at = (
                _starts(file[name]) for name in ("move_counts", "stroke_counts")
            )
            self._sources, self._pieces, self._warps = file["sources"], file["pieces"], file["warps"]
            self._move_of, self._strokes = file["move_of"], file["strokes"]

    def count(self, char: str) -> int:
        i = self.index[char]
        return int(self._stroke_at[i + 1] - self._stroke_at[i])

    def moves(self, char: str) -> list[Move]:
        i = self.index[char]
        moves = [
            Move(chr(self._sources[m]), [], [], int(self._pieces[m]), self._warps[..., m] / np.float32(GRID))
            for m in range(self._move_at[i], self._move_at[i + 1])
        ]
        for place, row in enumerate(range(self._stroke_at[i], self._stroke_at[i + 1])):
            move = moves[self._move_of[row]]
            move.strokes.append(int(self._strokes[row]))
            move.places.append(place)
        return moves


def _starts(counts: NDArray) -> NDArray[np.int64]:
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])


def pack_plans(path: Path, plans: Mapping[str, Sequence[Move]]) -> None:
    chars = sorted(plans)
    moves = [move for char in chars for move in plans[char]]
    rows = [
        sorted(
            (at, m, stroke)
            for m, move in enumerate(plans[char])
            for at, stroke in zip(move.places, move.strokes, strict=True)
        )
        for char in chars
    ]
    _, move_of, strokes = np.array([row for own in rows for row in own], np.uint8).T
    warps = np.rint(np.stack([move.warp for move in moves], axis=2) * GRID)
    np.savez_compressed(
        path,
        codes=np.diff([0, *map(ord, chars)]).astype(np.uint32),
        move_counts=np.array([len(plans[char]) for char in chars], np.uint8),
        stroke_counts=np.array([len(own) for own in rows], np.uint8),
        sources=np.array([ord(move.source) for move in moves], np.uint16),
        pieces=np.array([move.piece for move in moves], np.uint8),
        warps=warps.clip(-127, 127).astype(np.int8),
        move_of=move_of,
        strokes=strokes,
    )
