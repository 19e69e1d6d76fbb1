"""What a user has decided about a font's glyphs. It holds outlines, so that no later engine can change them.

The API's bodies, the database and an export's `choices.json` all have this form: see docs/mending.md.
"""

from collections.abc import Mapping, Sequence
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, StringConstraints

from foundry.core.characters import is_hanzi
from foundry.core.options import MAX_SLANT, MAX_WEIGHT, MIN_WEIGHT

CHOICES_FILE = "choices.json"
MOST_POINTS = 4000  # of an outline; a traced one seldom has 500
MOST_STROKES = 64
MOST_REMEMBERED = 20  # flagged makings of one character
MOST_MOVE = 200  # font units
SMALLEST, LARGEST = 0.6, 1.4  # times a glyph's size, or the width of its line

Origin = Literal["written", "assembled", "drawn"]
Verdict = Literal["passed", "picked"]


def _hanzi(char: str) -> str:
    if not is_hanzi(char):
        raise ValueError("it is not a hanzi")
    return char


def _drawable(contours: list[list[int]]) -> list[list[int]]:
    if any(len(contour) % 2 for contour in contours) or sum(map(len, contours)) > 2 * MOST_POINTS:
        raise ValueError(f"an outline has at most {MOST_POINTS} points, each an x and a y")
    return contours


Hanzi = Annotated[str, StringConstraints(min_length=1, max_length=1), AfterValidator(_hanzi)]
Coordinate = Annotated[int, Field(ge=-1000, le=2000)]
Contour = Annotated[list[Coordinate], Field(min_length=2, max_length=2 * MOST_POINTS, fail_fast=True)]
Contours = Annotated[
    list[Contour],
    Field(min_length=1, max_length=MOST_POINTS // 3, fail_fast=True),
    AfterValidator(_drawable),
]
Strokes = Annotated[
    list[Annotated[int, Field(ge=0, lt=MOST_STROKES)]], Field(max_length=MOST_STROKES, fail_fast=True)
]


class Model(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Part(Model):
    """Strokes of a written character, numbered from 0 in the standard order."""

    char: Hanzi
    strokes: Strokes


Parts = Annotated[list[Part], Field(max_length=MOST_STROKES, fail_fast=True)]


class Form(Model):
    """Each contour is x, y, x, y…: the control points of a closed quadratic B-spline, in font units, y up."""

    contours: Contours
    parts: Parts = []


class Making(Model):
    """A character as a font of this `weight` and `slant` has it. The first form is its main glyph."""

    forms: list[Form] = Field(min_length=1, max_length=8, fail_fast=True)
    origin: Origin
    confidence: float = Field(ge=0, le=1)
    weight: float = Field(ge=MIN_WEIGHT, le=MAX_WEIGHT)
    slant: float = Field(ge=-MAX_SLANT, le=MAX_SLANT)


class Touch(Model):
    """`x` and `y` move a glyph, in font units with y up. `scale` leaves its line as wide as it was."""

    model_config = ConfigDict(extra="forbid")

    x: int = Field(default=0, ge=-MOST_MOVE, le=MOST_MOVE)
    y: int = Field(default=0, ge=-MOST_MOVE, le=MOST_MOVE)
    scale: float = Field(default=1, ge=SMALLEST, le=LARGEST)
    weight: float = Field(default=1, ge=SMALLEST, le=LARGEST)


class Shown(NamedTuple):
    """A character in one font: its glyph, its own samples, and whether a pick or a touch is in that glyph."""

    glyph: Making
    samples: list[str]
    altered: bool


class Choice(Model):
    """All that was decided about one character, while it had these `samples` of its own.

    A `glyph` with a verdict or a touch is held. With neither, it is what the font had before, to go back to.
    `flagged` has the parts of makings that the user turned down, and `shunned` the strokes of this
    character's own samples that no other may borrow.
    """

    samples: list[Annotated[str, Field(max_length=64)]] = Field(default=[], max_length=20_000, fail_fast=True)
    glyph: Making | None = None
    verdict: Verdict | None = None
    touch: Touch = Touch()
    flagged: list[Parts] = Field(default=[], max_length=MOST_REMEMBERED, fail_fast=True)
    shunned: list[Strokes] = Field(default=[], max_length=MOST_STROKES, fail_fast=True)

    @property
    def is_altered(self) -> bool:
        return self.glyph is not None and (self.verdict == "picked" or self.touch != Touch())

    @property
    def is_held(self) -> bool:
        return self.glyph is not None and (self.verdict is not None or self.is_altered)

    @property
    def is_flagged(self) -> bool:
        return not self.is_held and any(parts in self.flagged for parts in self._parts[:1])

    @property
    def _parts(self) -> list[list[Part]]:
        """Of each form that is more than a deformed copy."""
        forms = self.glyph.forms if self.glyph else []
        return [form.parts for at, form in enumerate(forms) if form.parts or not at]

    def but(self, **changes: object) -> Self:
        return self.model_copy(update=changes)

    def given(self, samples: Sequence[str]) -> "Choice":
        """What still holds. To write a character, or to remove its sample, is to ask for another glyph."""
        if list(samples) == self.samples:
            return self
        return Choice(samples=list(samples), shunned=self.shunned if set(samples) & set(self.samples) else [])

    def about(self, shown: Shown) -> "Choice":
        """What still holds, with the font's glyph unless it has its own."""
        choice = self.given(shown.samples)
        own = choice.glyph and (choice.is_held or shown.altered)
        return choice if own else choice.but(glyph=shown.glyph)

    def clearing(self) -> "Choice":
        """A pick stays: it is taken back by an undo, a flag or another pick."""
        flagged = [parts for parts in self.flagged if parts not in self._parts]
        return self.but(verdict="picked" if self.verdict == "picked" else None, flagged=flagged)

    def passing(self) -> "Choice":
        cleared = self.clearing()
        return cleared.but(verdict=cleared.verdict or "passed")

    def flagging(self) -> "Choice":
        flagged = [*self.clearing().flagged, *self._parts][-MOST_REMEMBERED:]
        return self.but(verdict=None, touch=Touch(), flagged=flagged)


class ChoicesFile(Model):
    version: Literal[1]
    characters: dict[Hanzi, Choice]


Choices = Mapping[str, Choice]
