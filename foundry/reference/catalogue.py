"""What handfont knows about characters before it sees a hand."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple, TypeVar, get_args

import numpy as np

from foundry.core.characters import is_hanzi
from foundry.core.options import Charset, Options, Script
from foundry.reference import charsets
from foundry.reference.composed import Move, Plans, carry
from foundry.reference.packed import DATA, Points
from foundry.reference.parts import Part
from foundry.reference.strokes import resample
from foundry.reference.traced import Tracings

T = TypeVar("T")


class Repertoire(NamedTuple):
    """The hanzi that a font gets, and those that were asked for but cannot be made."""

    characters: str
    left_out: str


class Reference:
    """Each character's strokes in writing order, as a Kai typeface draws them, with its parts and frequency.

    x runs right and y runs down; the typeface's em box is 0..1. A character without strokes raises KeyError.
    A character is traced, or else composed from traced ones on demand; callers need not know which.
    Each file in `folder` is read on first use. `plans` names another file of composed characters.
    """

    def __init__(self, folder: Path = DATA, plans: Path | None = None) -> None:
        self.folder, self._plans_file = folder, plans or folder / "composed.npz"
        self._tracings = Tracings(folder)
        self._skeletons: dict[str, Points] = {}
        self._parts: dict[str, Part] = {}
        self._ranked: dict[Script, str] = {}

    def __reduce__(self) -> tuple[type["Reference"], tuple[Path, Path]]:
        return Reference, (self.folder, self._plans_file)

    def __repr__(self) -> str:
        return f"Reference({self.folder.name!r})"

    def has_strokes(self, char: str) -> bool:
        return char in self._traced or char in self._plans.index

    def stroke_count(self, char: str) -> int:
        return (self._tracings.medians if char in self._traced else self._plans).count(char)

    def medians(self, char: str) -> list[Points]:
        """Each stroke's centre line, (k, 2), from where the pen lands to where it lifts."""

        def moved(move: Move) -> list[Points]:
            lines, skeleton = self._tracings.medians.lines(move.source), self._tracings.skeleton(move.source)
            return [move.apply(lines[stroke], skeleton) for stroke in move.strokes]

        return self._tracings.medians.lines(char) if char in self._traced else self._by_stroke(char, moved)

    def outlines(self, char: str) -> list[Points]:
        """Each stroke's edge as one polygon, (k, 2), whose last point joins its first."""

        def moved(move: Move) -> list[Points]:
            edges, skeleton = self._tracings.outlines.lines(move.source), self._tracings.skeleton(move.source)
            return [carry(edges[s], skeleton[s], move.apply(skeleton[s], skeleton)) for s in move.strokes]

        return self._tracings.outlines.lines(char) if char in self._traced else self._by_stroke(char, moved)

    def skeleton(self, char: str) -> Points:
        """The centre lines as (strokes, POINTS, 2), evenly spaced. The array is the caller's own."""

        def moved(move: Move) -> Points:
            skeleton = self._tracings.skeleton(move.source)
            return move.apply(skeleton[move.strokes], skeleton)

        if char in self._traced:
            return self._tracings.skeleton(char).copy()
        if char not in self._skeletons:
            lines = self._by_stroke(char, moved)
            self._skeletons[char] = resample(np.concatenate(lines), np.array([len(line) for line in lines]))
        return self._skeletons[char].copy()

    def parts(self, char: str) -> Part:
        """The whole character as a part. A composed one's parts keep the names of their sources."""
        if char not in self._parts:
            self._parts[char] = (
                self._tracings.parts(char) if char in self._traced else self._composed_parts(char)
            )
        return self._parts[char]

    def origins(self, char: str) -> list[tuple[str, int]]:
        """For each stroke, the character of `traced` that it was taken from, and its index there."""
        if char in self._traced:
            return [(char, stroke) for stroke in range(self.stroke_count(char))]
        return self._by_stroke(char, lambda move: [(move.source, stroke) for stroke in move.strokes])

    @cached_property
    def traced(self) -> str:
        """The characters whose strokes were traced from a typeface: GB2312, then the others by code point."""
        return _united(charsets.GB2312, sorted(self._traced))

    @cached_property
    def composed(self) -> str:
        """All the other characters that have strokes, by code point."""
        return "".join(self._plans.index)

    def frequency(self, char: str, script: Script = "simplified") -> float:
        """The share of the hanzi in running text that are `char`; 0 for one that was never counted."""
        return self._frequencies[script].get(char, 0.0)

    def by_frequency(self, script: Script = "simplified") -> str:
        """The script's standard characters and the traced ones, commonest first."""
        if script not in self._ranked:
            chars = _united(self.charset("standard", script), self.traced)
            self._ranked[script] = "".join(sorted(chars, key=lambda char: -self.frequency(char, script)))
        return self._ranked[script]

    def sheet_characters(self, script: Script = "simplified") -> str:
        """The 775 hanzi of the standard sheets, most useful first."""
        return self._list(f"sheet-{script}")

    def charset(self, charset: Charset, script: Script = "simplified") -> str:
        """The hanzi that a character set asks for. Only `standard` depends on the script."""
        if charset == "gb2312":
            return charsets.GB2312
        if charset == "full":
            standards = (self.charset("standard", each) for each in get_args(Script))
            return _united(*standards, self.traced, charsets.MISTRACED, charsets.GBK)
        if script == "traditional":
            return _united(charsets.BIG5_COMMON, charsets.TRADITIONAL_NAMES, charsets.CANTONESE)
        return _united(charsets.GB2312, self._list("general-standard"), charsets.NAMES)

    def repertoire(self, options: Options) -> Repertoire:
        """The hanzi of the options' charset and script, then those of `also`, whose signs are ignored."""
        asked = _united(self.charset(options.charset, options.script), filter(is_hanzi, options.also))
        return Repertoire(
            "".join(filter(self.has_strokes, asked)), "".join(c for c in asked if not self.has_strokes(c))
        )

    def _by_stroke(self, char: str, of_move: Callable[[Move], Iterable[T]]) -> list[T]:
        """What `of_move` gives for the strokes of a composed character's moves, in writing order."""
        found = {
            at: it
            for move in self._plans.moves(char)
            for at, it in zip(move.places, of_move(move), strict=True)
        }
        return [found[at] for at in sorted(found)]

    def _composed_parts(self, char: str) -> Part:
        pieces: dict[tuple[int, str], dict[int, int]] = defaultdict(dict)
        for move in self._plans.moves(char):
            pieces[move.piece, move.source].update(zip(move.strokes, move.places, strict=True))
        children = [
            part for (_, source), places in pieces.items() for part in self.parts(source).carried(places)
        ]
        strokes = tuple(range(self.stroke_count(char)))
        if children and len(children[0].strokes) == len(strokes):
            return children[0]
        # One name is one shape, stroke by stroke, and a traced character's part may have this name already.
        name = f"{char}.0" if char in self._tracings.part_table.names else char
        return Part(name, strokes, tuple(sorted(children, key=lambda part: min(part.strokes))))

    def _list(self, name: str) -> str:
        return "".join((self.folder / f"{name}.txt").read_text("utf-8").split())

    @cached_property
    def _traced(self) -> frozenset[str]:
        return frozenset(self._tracings.medians.index).difference(charsets.MISTRACED)

    @cached_property
    def _plans(self) -> Plans:
        return Plans(self._plans_file)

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


def _united(*sets: Iterable[str]) -> str:
    return "".join(dict.fromkeys(char for chars in sets for char in chars))


@cache
def bundled() -> Reference:
    """The reference that handfont ships."""
    return Reference()
