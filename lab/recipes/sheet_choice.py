"""Chooses the characters that the sheets ask for, and their order.

Each round takes the character that adds most to the font for the effort of writing it. So every prefix of the
list is a good list of its length, and someone who stops after two pages has written the most useful ones.
`python -m lab.recipes.sheet_choice` prints what the shipped lists cover.
"""

import textwrap
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import get_args

import numpy as np
from numpy.typing import NDArray

from foundry.core.options import Script
from foundry.reference import BIG5_COMMON, GB2312, Part, Reference, bundled

COUNT = 775
SIMPLE = 11  # A character of more strokes hides a poor seam among its other ink.
APART = 0.11  # Centre lines nearer than this, in ems, touch in a handwritten character.
OVERLAP = 0.6  # Parts stand side by side while they share less than this of the narrower one's width.


@dataclass(frozen=True)
class Worth:
    """What writing a character gains, as a share of the font, and what it costs, in strokes."""

    written: float = 0.3  # For its own share of text. More covers more text and fewer parts.
    fused: float = 0.001  # For a fused character at the list's end. It rises from 0, so parts come first.
    fused_rank: float = 1150  # The rank in frequency at which a fused character is worth half of that.
    whole: float = 1.0  # For a character whose every top-level part is written.
    placed: float = 0.35  # For each part that is written in the same position too.
    pieced: float = 0.6  # For strokes that have a donor at any depth.
    deeper: float = 0.5  # What is left of that for each level further down.
    again: float = 0.4  # What is left of a part's worth for each donor that it has. More repeats radicals.
    common: float = 0.25  # The share of all worth that goes by frequency. The rest goes evenly.
    each_box: float = 14  # The effort of any character. Less prefers simple ones, which hold fewer parts.
    unfamiliar: float = 25  # The added effort of the rarest character, which people copy rather than write.


@dataclass(frozen=True)
class Slot:
    """A part where it occurs. The character itself is at depth 0."""

    char: int
    name: str
    position: str
    depth: int
    share: float  # of the character's strokes
    parent: int


def charset(reference: Reference, script: Script) -> str:
    """The characters that the sheets are chosen for, and from."""
    return "".join(filter(reference.has_strokes, GB2312 if script == "simplified" else BIG5_COMMON))


def position(reference: Reference, char: str, part: Part) -> str:
    """left, right, top, bottom, enclosing or inside, by which sides of the character the part reaches."""
    whole = reference.skeleton(char)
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


def is_fused(reference: Reference, char: str) -> bool:
    """Whether the character is simple, and its parts leave strokes over or touch without being side by side.

    Such a character cannot be put together from parts that were written elsewhere without a seam that shows.
    """
    skeleton, children = reference.skeleton(char), reference.parts(char).children
    if len(skeleton) > SIMPLE:
        return False
    if sum(len(child.strokes) for child in children) < len(skeleton):
        return True
    first, second = (skeleton[list(child.strokes)].reshape(-1, 2) for child in children[:2])
    shared = min(first[:, 0].max(), second[:, 0].max()) - max(first[:, 0].min(), second[:, 0].min())
    beside = shared < OVERLAP * min(np.ptp(first[:, 0]), np.ptp(second[:, 0]))
    return bool(not beside and np.linalg.norm(first[:, None] - second, axis=2).min() < APART)


def whole_share(reference: Reference, written: str, script: Script = "simplified") -> float:
    """The share of the other characters whose every stroke lies in a top-level part that is written."""
    have = {part.name for whole in map(reference.parts, written) for part in (whole, *whole.children)}
    others = [reference.parts(char) for char in charset(reference, script) if char not in written]
    lent = [sum(len(part.strokes) for part in other.children if part.name in have) for other in others]
    return float(np.mean([o.name in have or n == len(o.strokes) for o, n in zip(others, lent, strict=True)]))


def _slots(reference: Reference, chars: str) -> list[Slot]:
    slots: list[Slot] = []

    def add(number: int, char: str, part: Part, depth: int, parent: int) -> None:
        here, where = len(slots), position(reference, char, part) if depth == 1 else ""
        share = len(part.strokes) / reference.stroke_count(char)
        slots.append(Slot(number, part.name, where, depth, share, parent))
        for child in part.children:
            add(number, char, child, depth + 1, here)

    for number, char in enumerate(chars):
        add(number, char, reference.parts(char), 0, len(slots))
    return slots


def _numbered(keys: list[Hashable]) -> NDArray[np.intp]:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys])


def choose(reference: Reference, script: Script, worth: Worth = Worth()) -> Iterator[str]:
    chars = charset(reference, script)
    slots = _slots(reference, chars)
    char, depth, share, parent = (
        np.array([getattr(slot, field) for slot in slots]) for field in ("char", "depth", "share", "parent")
    )
    name = _numbered([slot.name for slot in slots])
    placed = _numbered([(slot.name, slot.position) for slot in slots])
    first = np.zeros(len(slots), bool)  # a character with a part twice offers it once
    first[np.unique(_numbered([(slot.char, slot.name) for slot in slots]), return_index=True)[1]] = True
    top, shallow = depth == 1, depth <= 1
    text = np.array([reference.frequency(c, script) for c in chars])
    rank = (-text).argsort(kind="stable").argsort()
    fused = np.array([is_fused(reference, c) for c in chars]) / (1 + (rank / worth.fused_rank) ** 4)
    weight = (worth.common * text + (1 - worth.common) / len(chars))[char]
    strokes = np.array([reference.stroke_count(c) for c in chars])
    effort = worth.each_box + strokes + worth.unfamiliar * rank / len(chars)
    all_in_parts = np.isclose(np.bincount(char, share * top), 1)[char]
    written = np.zeros(len(chars), bool)

    def donors(key: NDArray, among: NDArray) -> NDArray:
        return np.bincount(key, among & first & written[char])[key]

    def offered(key: NDArray, wanted: NDArray, among: NDArray) -> NDArray:
        return np.bincount(char, np.bincount(key, wanted * weight)[key] * (among & first))

    while not written.all():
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
            worth.written * text
            + worth.fused * fused * (written.sum() / COUNT) ** 2
            + worth.whole * offered(name, completes, shallow)
            + worth.placed * offered(placed, top * unmade * share * worth.again ** donors(placed, top), top)
            + worth.pieced * offered(name, bare * share * worth.deeper**depth, depth >= 0)
        )
        best = int(np.where(written, -1, gain / effort).argmax())
        written[best] = True
        yield chars[best]


def coverage(reference: Reference, written: str, script: Script) -> dict[str, float]:
    """Strokes to write; `whole_share`; the share of text that is written; and that is fused but unwritten."""
    unwritten = [c for c in charset(reference, script) if c not in written and is_fused(reference, c)]
    return {
        "strokes": sum(map(reference.stroke_count, written)),
        "whole": whole_share(reference, written, script),
        "text": sum(reference.frequency(char, script) for char in written),
        "fused": sum(reference.frequency(char, script) for char in unwritten),
    }


def build() -> None:
    reference = Reference()
    for script in get_args(Script):
        lines = textwrap.wrap("".join(islice(choose(reference, script), COUNT)), 25)
        (reference.folder / f"sheet-{script}.txt").write_text("\n".join(lines) + "\n", "utf-8", newline="\n")


if __name__ == "__main__":
    for script in get_args(Script):
        for count in (90, 200, 450, COUNT):
            figures = coverage(bundled(), bundled().sheet_characters(script)[:count], script)
            print(script, count, *(f"{name} {value:.4g}" for name, value in figures.items()))
