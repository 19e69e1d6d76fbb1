"""What each character is made of, and which strokes belong to each part."""

import gzip
import json
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import starmap
from pathlib import Path
from typing import NamedTuple


class Part(NamedTuple):
    """`strokes` index the whole character's skeleton, and are listed in the part's own stroke order.

    Two parts of one name have one shape and correspond stroke by stroke. A name is a character, or the
    number of a nameless component, with ".2", ".3"... added for a form that is drawn differently.
    Children have two strokes or more and share none; strokes may be left over.
    """

    name: str
    strokes: tuple[int, ...]
    children: tuple["Part", ...] = ()

    def walk(self) -> Iterator["Part"]:
        """This part and all below it, parents first."""
        yield self
        for child in self.children:
            yield from child.walk()

    def carried(self, places: Mapping[int, int]) -> Iterator["Part"]:
        """The largest parts whose strokes all have `places` in another character, as parts of that one."""
        children = tuple(part for child in self.children for part in child.carried(places))
        if len(self.strokes) > 1 and all(stroke in places for stroke in self.strokes):
            yield Part(self.name, tuple(places[stroke] for stroke in self.strokes), children)
        else:
            yield from children


class PartTable:
    """One line a traced character: itself, then its children as JSON, each [name, strokes, *children]."""

    def __init__(self, path: Path) -> None:
        self._text = gzip.decompress(path.read_bytes()).decode()
        self._rows = {line[0]: line[1:] for line in self._text.splitlines()}

    def whole(self, char: str, count: int) -> Part:
        return _part(char, list(range(count)), *json.loads(self._rows[char]))

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(self._text.split('"')[1::2])


def _part(name: str, strokes: list[int], *children: list) -> Part:
    return Part(name, tuple(strokes), tuple(starmap(_part, children)))
