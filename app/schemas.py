"""The bodies of requests. Every list stops at its first error, so that a refusal costs little."""

from typing import Annotated, Any, Literal

from fastapi.exceptions import RequestValidationError
from pydantic import (
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    StringConstraints,
    ValidationError,
    field_validator,
    model_validator,
)

from app.service import ID_PATTERN
from foundry.core.errors import InputError
from foundry.core.options import (
    MAX_ALSO,
    MAX_SEED,
    MAX_SLANT,
    MAX_VARIANTS,
    MAX_WEIGHT,
    MIN_WEIGHT,
    Charset,
    Device,
    Method,
    Options,
    Script,
    Spacing,
)
from foundry.intake.limits import MAX_PEN_POINTS, MAX_PEN_STROKES
from foundry.intake.sheets.geometry import Paper

MOST_IDS = 300
MOST_SPOTS = 5000
MOST_KEYS = 50  # of one object, that are looked at

Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=100, pattern=r"^[^\x00-\x1f\x7f]+$"),
]
Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]
Share = Annotated[Number, Field(ge=0, le=1)]
Point = Annotated[
    list[Annotated[Number, Field(ge=-1, le=2)]], Field(min_length=2, max_length=3, fail_fast=True)
]
Stroke = Annotated[list[Point], Field(min_length=1, max_length=MAX_PEN_POINTS, fail_fast=True)]
Ids = Annotated[list[Annotated[str, Field(pattern=ID_PATTERN)]], Field(max_length=MOST_IDS, fail_fast=True)]


def few_keys(body: Any) -> Any:
    """Each unknown key would be an error of its own."""
    if isinstance(body, dict) and len(body) > MOST_KEYS:
        raise ValueError("it has keys that this request does not take")
    return body


def invalid_body(error: ValidationError) -> RequestValidationError:
    """For a route that parses its body itself."""
    return RequestValidationError([each | {"loc": ("body", *each["loc"])} for each in error.errors()])


class Input(BaseModel):
    model_config = ConfigDict(extra="forbid")

    _few_keys = model_validator(mode="before")(staticmethod(few_keys))


class HandIn(Input):
    name: Name = Options.name
    script: Script = Field(default=Options.script, description="Of its standard sheets and its fonts.")
    demo: StrictBool = Field(default=False, description="Fill it with the bundled demo hand.")


class HandChangeIn(Input):
    name: Name | None = None
    script: Script | None = None


class TemplateIn(Input):
    characters: str = Field(default="", description="Sheets for these, in place of the standard ones.")
    paper: Paper = "a4"
    script: Script = Options.script


class StrokesIn(Input):
    strokes: list[Stroke] = Field(
        min_length=1,
        max_length=MAX_PEN_STROKES,
        fail_fast=True,
        description="A point is [x, y] or [x, y, pressure], each 0 to 1, from the box's top left corner.",
    )
    replaces: Ids = Field(default=[], description="Samples to set aside, if this one can be used.")

    @field_validator("strokes", mode="before")
    @classmethod
    def _few_points(cls, strokes: Any) -> Any:
        """Counted before they are checked one by one, and sent to a reader."""
        if isinstance(strokes, list) and sum(len(s) for s in strokes if isinstance(s, list)) > MAX_PEN_POINTS:
            raise InputError(
                "too_many_points",
                f"Write the character in at most {MAX_PEN_STROKES} strokes and {MAX_PEN_POINTS} points.",
            )
        return strokes


class SampleChangeIn(Input):
    confirmed: StrictBool | None = Field(
        default=None, description="True lets a doubtful sample into the font."
    )
    chosen: Literal[True] | None = Field(
        default=None, description="Make it its character's sample, even if it was set aside, and confirm it."
    )
    char: str | None = Field(
        default=None, min_length=1, max_length=1, description="The character that it really is. Confirms it."
    )


class EraseIn(Input):
    spots: list[tuple[Share, Share, Annotated[Number, Field(gt=0, le=0.25)]]] = Field(
        min_length=1,
        max_length=MOST_SPOTS,
        fail_fast=True,
        description="A spot is [x, y, radius], as shares of the picture's side, from its top left corner.",
    )


class PicturesIn(Input):
    ids: Ids


class JobIn(Input):
    name: Name | None = Field(default=None, description="The font's name; the hand's if left out.")
    rename: StrictBool = Field(
        default=False, description="The hand takes the font's name, if the job succeeds."
    )
    fresh: StrictBool = Field(
        default=False,
        description="Make every glyph anew, but for those that were passed, picked or touched up.",
    )
    device: Device = Options.device
    seed: int = Field(default=Options.seed, ge=0, le=MAX_SEED, strict=True)
    method: Method = Options.method
    charset: Charset = Options.charset
    also: str = Field(default=Options.also, max_length=MAX_ALSO, pattern=r"^[^\x00]*$")
    script: Script | None = Field(default=None, description="The hand's if left out.")
    variants: int = Field(default=Options.variants, ge=1, le=MAX_VARIANTS, strict=True)
    weight: Number = Field(default=Options.weight, ge=MIN_WEIGHT, le=MAX_WEIGHT)
    spacing: Spacing = Options.spacing
    slant: Number = Field(default=Options.slant, ge=-MAX_SLANT, le=MAX_SLANT)
    tidy: Number = Field(default=Options.tidy, ge=0, le=1)
