"""Chooses the characters that the sheets ask for, and their order.

Each round takes the character that adds most to the font for the effort of writing it. So every prefix of the
list is a good list of its length, and someone who stops after two pages has written the most useful ones.
"""

import textwrap
from collections.abc import Hashable, Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from foundry.reference.charsets import GB2312, by_frequency, frequency
from foundry.reference.packed import DATA
from foundry.reference.parts import Part, parts
from foundry.reference.strokes import skeleton, stroke_count

COUNT = 775
# What a character is worth, as a part of the font, when...
WRITTEN = 0.3  # it is written itself, times its frequency; more covers more text and fewer parts
WHOLE = 1.0  # each of its top-level parts is written
PLACED = 0.35  # each is written in the same position too
PIECED = 0.6  # its strokes have a donor at any depth
DEEPER = 0.5  # what is left of that for each level further down
AGAIN = 0.3  # what is left of a part's worth for each donor that it has; more repeats radicals more
COMMON = 0.3  # the share of all worth that goes by frequency; the rest goes evenly
# Effort is counted in strokes.
EACH_BOX = 14  # for any character; less prefers simple characters, which hold fewer parts
UNFAMILIAR = 25  # for the rarest character, which people copy rather than write


@dataclass(frozen=True)
class Slot:
    """A part where it occurs. The character itself is at depth 0."""

    char: int
    name: str
    position: str
    depth: int
    share: float  # of the character's strokes
    parent: int


def position(char: str, part: Part) -> str:
    """left, right, top, bottom, enclosing or inside, by which sides of the character the part reaches."""
    whole = skeleton(char)
    low, high = whole.min(axis=(0, 1)), whole.max(axis=(0, 1))
    own = (whole[list(part.strokes)] - low) / np.maximum(high - low, 1e-6)
    start, end = own.min(axis=(0, 1)), own.max(axis=(0, 1))
    if (end - start).min() > 0.8:
        return "enclosing"
    off_centre = (start + end) / 2 - 0.5
    axis = int(np.abs(off_centre).argmax())
    if abs(off_centre[axis]) < 0.08:
        return "inside"
    return (("left", "right"), ("top", "bottom"))[axis][int(off_centre[axis] > 0)]


def whole_share(written: str) -> float:
    """The share of GB2312's other characters whose every stroke lies in a top-level part that is written."""
    have = {part.name for char in written for part in (parts(char), *parts(char).children)}
    others = [parts(char) for char in GB2312 if char not in written]
    lent = [sum(len(part.strokes) for part in other.children if part.name in have) for other in others]
    return float(np.mean([o.name in have or n == len(o.strokes) for o, n in zip(others, lent, strict=True)]))


def _slots() -> list[Slot]:
    slots: list[Slot] = []

    def add(number: int, char: str, part: Part, depth: int, parent: int) -> None:
        here, where = len(slots), position(char, part) if depth == 1 else ""
        slots.append(Slot(number, part.name, where, depth, len(part.strokes) / stroke_count(char), parent))
        for child in part.children:
            add(number, char, child, depth + 1, here)

    for number, char in enumerate(GB2312):
        add(number, char, parts(char), 0, len(slots))
    return slots


def _numbered(keys: list[Hashable]) -> NDArray[np.intp]:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def choose() -> Iterator[str]:
    slots = _slots()
    char, depth, share, parent = (
        np.array([getattr(slot, field) for slot in slots]) for field in ("char", "depth", "share", "parent")
    )
    name = _numbered([slot.name for slot in slots])
    placed = _numbered([(slot.name, slot.position) for slot in slots])
    first = np.zeros(len(slots), bool)  # a character with a part twice offers it once
    first[np.unique(_numbered([(slot.char, slot.name) for slot in slots]), return_index=True)[1]] = True
    top, shallow = depth == 1, depth <= 1
    text = np.array([frequency(c) for c in GB2312])
    worth = (COMMON * text + (1 - COMMON) / len(GB2312))[char]
    rank = {c: i / len(GB2312) for i, c in enumerate(by_frequency())}
    effort = np.array([EACH_BOX + stroke_count(c) + UNFAMILIAR * rank[c] for c in GB2312])
    all_in_parts = np.isclose(np.bincount(char, share * top), 1)[char]
    written = np.zeros(len(GB2312), bool)

    def donors(key: NDArray, among: NDArray) -> NDArray:
        return np.bincount(key, among & first & written[char])[key]

    def offered(key: NDArray, wanted: NDArray, among: NDArray) -> NDArray:
        return np.bincount(char, np.bincount(key, wanted * worth)[key] * (among & first))

    for _ in range(COUNT):
        lacking = donors(name, shallow) == 0
        unmade = lacking[depth == 0][char]
        missing = np.bincount(char, lacking & top)[char]
        unmade_yet = unmade & ((missing > 0) | ~all_in_parts)
        completes = (
            np.where(top, all_in_parts / np.maximum(missing, 1) ** 2, depth == 0) * lacking * unmade_yet
        )
        bare = donors(name, depth >= 0) == 0
        for level in range(1, depth.max() + 1):
            bare &= (depth != level) | bare[parent]
        gain = (
            WRITTEN * text
            + WHOLE * offered(name, completes, shallow)
            + PLACED * offered(placed, top * unmade * share * AGAIN ** donors(placed, top), top)
            + PIECED * offered(name, bare * share * DEEPER**depth, depth >= 0)
        )
        best = int(np.where(written, -1, gain / effort).argmax())
        written[best] = True
        yield GB2312[best]


def build() -> None:
    lines = textwrap.wrap("".join(choose()), 25)
    (DATA / "sheet.txt").write_text("\n".join(lines) + "\n", "utf-8", newline="\n")
