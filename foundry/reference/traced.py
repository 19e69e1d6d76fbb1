"""The characters whose strokes were traced from a typeface."""

from functools import cached_property
from pathlib import Path

from foundry.reference.packed import PackedLines, Points
from foundry.reference.parts import Part, PartTable
from foundry.reference.strokes import resample


class Tracings:
    """Each file in `folder` is read on first use."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def __contains__(self, char: str) -> bool:
        return char in self.medians.index

    def skeleton(self, char: str) -> Points:
        """A view, which must not be changed."""
        return self._skeletons[self.medians.span(char)]

    def parts(self, char: str) -> Part:
        return self.part_table.whole(char, self.medians.count(char))

    @cached_property
    def medians(self) -> PackedLines:
        return PackedLines(self.folder / "medians.npz")

    @cached_property
    def outlines(self) -> PackedLines:
        return PackedLines(self.folder / "outlines.npz")

    @cached_property
    def part_table(self) -> PartTable:
        return PartTable(self.folder / "parts.txt.gz")

    @cached_property
    def _skeletons(self) -> Points:
        return resample(*self.medians.everything())
