"""The one interface of every way to make a hanzi."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Literal, NamedTuple

from foundry.core.glyph import Glyph, Pen

Origin = Literal["written", "assembled", "drawn"]  # "drawn": the renderer inked at least one stroke


class Loan(NamedTuple):
    """Some strokes of a written character, by their numbers in its reference."""

    char: str
    strokes: tuple[int, ...]


@dataclass(frozen=True)
class Made:
    """A glyph and its history. `loans` are the ink that it has."""

    glyph: Glyph
    origin: Origin
    loans: tuple[Loan, ...]
    confidence: float

    @property
    def donors(self) -> str:
        return "".join(dict.fromkeys(loan.char for loan in self.loans))


class Way(ABC):
    @abstractmethod
    def makings(self, char: str) -> Iterator[Made]:
        """Different glyphs for the character, as forms 0, 1 and so on, each made when it is asked for."""

    def borrowers(self, lenders: Collection[str]) -> set[str]:
        """The characters that would now take ink from one of these written ones."""
        return set()


@dataclass(frozen=True)
class Ways:
    """How a hand's written characters get their glyphs, and how all others do.

    `identity` stays the same for as long as what the ways have learned of the hand does.
    """

    written: Way
    unwritten: Way
    pen: Pen
    identity: str
