"""What each character is made of, and which strokes belong to each part."""

import gzip
import json
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from foundry.reference.packed import DATA
from foundry.reference.strokes import stroke_count


@dataclass(frozen=True)
class Part:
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


@cache
def _table() -> dict[str, str]:
    """One line a character: itself, then its children as JSON, each [name, strokes, *children]."""
    lines = gzip.decompress((DATA / "parts.txt.gz").read_bytes()).decode().splitlines()
    return {line[0]: line[1:] for line in lines}


def _part(name: str, strokes: list[int], *children: list) -> Part:
    return Part(name, tuple(strokes), tuple(_part(*child) for child in children))


@cache
def parts(char: str) -> Part:
    """The whole character as a part. Raises KeyError for a character without strokes."""
    return _part(char, list(range(stroke_count(char))), *json.loads(_table().get(char, "[]")))
