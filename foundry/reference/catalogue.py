"""What handfont knows about characters before it sees a hand."""

from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np

from foundry.core.characters import is_hanzi
from foundry.core.options import Options, Script
from foundry.reference.charsets import GB2312
from foundry.reference.packed import DATA, PackedLines, Points
from foundry.reference.parts import Part, parts
from foundry.reference.strokes import resample


class Repertoire(NamedTuple):
    """The hanzi that a font gets, and those that were asked for but cannot be made."""

    characters: str
    left_out: str


class Reference:
    """Each character's strokes in writing order, as a Kai typeface draws them, with its parts and frequency.

    x runs right and y runs down; the typeface's em box is 0..1. A character without strokes raises KeyError.
    Each file in `folder` is read on first use.
    """

    def __init__(self, folder: Path = DATA) -> None:
        self.folder = folder

    def __reduce__(self) -> tuple[type["Reference"], tuple[Path]]:
        return Reference, (self.folder,)

    def __repr__(self) -> str:
        return f"Reference({self.folder.name!r})"

    def has_strokes(self, char: str) -> bool:
        return char in self._medians.index

    def stroke_count(self, char: str) -> int:
        return self._medians.count(char)

    def medians(self, char: str) -> list[Points]:
        """Each stroke's centre line, (k, 2), from where the pen lands to where it lifts."""
        return self._medians.lines(char)

    def outlines(self, char: str) -> list[Points]:
        """Each stroke's edge as one polygon, (k, 2), whose last point joins its first."""
        return self._outlines.lines(char)

    def skeleton(self, char: str) -> Points:
        """The centre lines as (strokes, POINTS, 2), evenly spaced. The array is the caller's own."""
        return self._skeletons[self._medians.span(char)].copy()

    def parts(self, char: str) -> Part:
        """The whole character as a part."""
        return parts(char)

    def origins(self, char: str) -> list[tuple[str, int]]:
        """For each stroke, the character of `traced` that it was taken from, and its index there."""
        return [(char, stroke) for stroke in range(self.stroke_count(char))]

    @cached_property
    def traced(self) -> str:
        """The characters whose strokes were traced from a typeface: GB2312, then the others by code point."""
        return "".join(dict.fromkeys(GB2312 + "".join(self._medians.index)))

    def frequency(self, char: str, script: Script = "simplified") -> float:
        """The share of the hanzi in running text that are `char`; 0 for one that was never counted."""
        return self._frequencies[script].get(char, 0.0)

    def by_frequency(self, script: Script = "simplified") -> str:
        """All of `traced`, commonest first."""
        return "".join(sorted(self.traced, key=lambda char: -self.frequency(char, script)))

    def sheet_characters(self, script: Script = "simplified") -> str:
        """The 775 hanzi of the standard sheets, most useful first."""
        return "".join((self.folder / f"sheet-{script}.txt").read_text("utf-8").split())

    def repertoire(self, options: Options) -> Repertoire:
        """The hanzi of the options' charset and script, then those of `also`, whose signs are ignored."""
        charset = self.traced if options.charset == "full" else GB2312
        asked = dict.fromkeys(charset + "".join(filter(is_hanzi, options.also)))
        return Repertoire(
            "".join(filter(self.has_strokes, asked)), "".join(c for c in asked if not self.has_strokes(c))
        )

    @cached_property
    def _medians(self) -> PackedLines:
        return PackedLines(self.folder / "medians.npz")

    @cached_property
    def _outlines(self) -> PackedLines:
        return PackedLines(self.folder / "outlines.npz")

    @cached_property
    def _skeletons(self) -> Points:
        return resample(*self._medians.everything())

    @cached_property
    def _frequencies(self) -> dict[Script, dict[str, float]]:
        """Each line of the file is a character, and its count in each script."""
        words = (self.folder / "frequency.txt").read_text("utf-8").split()
        counts = np.array([words[1::3], words[2::3]], np.int64)
        shares = (counts / counts.sum(axis=1, keepdims=True)).tolist()
        return {
            s: dict(zip(words[::3], row, strict=True))
            for s, row in zip(get_args(Script), shares, strict=True)
        }


@cache
def bundled() -> Reference:
    """The reference that handfont ships."""
    return Reference()
