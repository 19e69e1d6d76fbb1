"""The bodies of requests (`...In`) and answers (`...Out`)."""

from datetime import UTC, datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StringConstraints

from app.service import ID_PATTERN
from foundry.core.options import (
    MAX_SEED,
    MAX_VARIANTS,
    MAX_WEIGHT,
    MIN_WEIGHT,
    Charset,
    Device,
    Method,
    Options,
)
from foundry.core.sample import Doubt, Source
from foundry.intake.limits import MAX_FILE_BYTES, MAX_PEN_POINTS, MAX_PEN_STROKES
from store.settings import MEGABYTE
from store.tables import State

MOST_PICTURES = 300

Name = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=1, max_length=100, pattern=r"^[^\x00-\x1f\x7f]+$"),
]
SheetState = Literal["complete", "partial", "missing"]
Number = Annotated[float, Field(strict=True, allow_inf_nan=False)]
Point = Annotated[list[Annotated[Number, Field(ge=-1, le=2)]], Field(min_length=2, max_length=3)]
Stroke = Annotated[list[Point], Field(min_length=1, max_length=MAX_PEN_POINTS)]


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


class Input(BaseModel):
    model_config = ConfigDict(extra="forbid")


class HandIn(Input):
    name: Name = Options.name
    demo: StrictBool = Field(default=False, description="Fill it with the bundled demo hand.")


class RenameIn(Input):
    name: Name


class StrokesIn(Input):
    strokes: list[Stroke] = Field(
        min_length=1,
        max_length=MAX_PEN_STROKES,
        description="A point is [x, y] or [x, y, pressure], each 0 to 1, from the box's top left corner.",
    )


class SampleChangeIn(Input):
    confirmed: StrictBool | None = Field(
        default=None, description="True lets a doubtful sample into the font."
    )
    chosen: Literal[True] | None = Field(
        default=None, description="Make it its character's sample, and confirm it."
    )


class PicturesIn(Input):
    ids: list[Annotated[str, Field(pattern=ID_PATTERN)]] = Field(max_length=MOST_PICTURES)


class JobIn(Input):
    name: Name | None = Field(default=None, description="The font's name; the hand's if left out.")
    device: Device = Options.device
    seed: int = Field(default=Options.seed, ge=0, le=MAX_SEED, strict=True)
    method: Method = Options.method
    charset: Charset = Options.charset
    variants: int = Field(default=Options.variants, ge=1, le=MAX_VARIANTS, strict=True)
    weight: Number = Field(default=Options.weight, ge=MIN_WEIGHT, le=MAX_WEIGHT)


class Reason(BaseModel):
    code: str
    message: str


class JobOut(BaseModel):
    id: str
    hand: str
    state: State
    stage: str | None
    progress: float = Field(description="Of the whole build, 0 to 1.")
    eta_seconds: float | None
    queue_position: int | None = Field(description="1 is next; null unless queued.")
    attempts: int
    has_preview: bool
    notices: list[str]
    error: Reason | None
    options: dict[str, Any]
    created_at: datetime
    finished_at: datetime | None


class SampleOut(BaseModel):
    id: str
    char: str
    source: Source
    doubt: Doubt | None
    confirmed: bool
    usable: bool = Field(description="Undoubted or confirmed, so it goes into a font.")
    chosen: bool = Field(description="The character's main glyph; other usable samples are its variants.")
    created_at: datetime


class SamplesOut(BaseModel):
    samples: list[SampleOut]


class PicturesOut(BaseModel):
    pictures: dict[str, str] = Field(description="Each sample's PNG in base64, by id.")


class NewHandOut(BaseModel):
    id: str
    name: str
    token: str = Field(description="Shown only this once.")


class LinkOut(BaseModel):
    url: str
    local: bool = Field(description="True if it works only on the server's own machine.")
    qr_svg: str = Field(description="The link as a QR code.")


class SheetStateOut(BaseModel):
    page: int
    state: SheetState
    cells: int
    missing: list[str] = Field(description="Its characters that have no usable sample.")


class HandOut(BaseModel):
    id: str
    name: str
    written: list[str] = Field(description="Characters with a usable sample.")
    missing: list[str] = Field(description="The standard sheets' hanzi that have no sample, in sheet order.")
    doubtful: list[str] = Field(description="Characters whose only samples wait to be confirmed.")
    needed: int = Field(description="How many more hanzi a font needs; 0 when a job can start.")
    pages: list[SheetStateOut]
    jobs: list[JobOut] = Field(description="Newest first.")
    created_at: datetime


class DoubtOut(BaseModel):
    char: str
    reason: Doubt
    sample: str


class PageOut(BaseModel):
    name: str
    page: int | None = Field(description="The sheet's printed number; null for any other picture.")
    read: list[str] = Field(description="The characters whose cells were read and can be used.")
    empty: list[str]
    doubtful: list[DoubtOut]
    problem: Reason | None


class FileOut(BaseModel):
    name: str
    pages: list[PageOut] = Field(description="One for each page or picture in the file.")


class UploadOut(BaseModel):
    files: list[FileOut]


class SheetOut(BaseModel):
    page: int
    characters: list[str]


class LimitsOut(BaseModel):
    upload_megabytes: float
    upload_files: int
    file_megabytes: float = MAX_FILE_BYTES / MEGABYTE
    hand_megabytes: float
    hand_samples: int
    hand_jobs: int


class ServiceOut(BaseModel):
    version: str
    key_needed: bool = Field(description="Whether creating a hand needs the operator's key.")
    retention_days: float | None = Field(description="A hand unchanged for this long is erased.")
    min_samples: int
    stages: list[str]
    usual_seconds: float = Field(description="How long recent builds took here.")
    sheets: list[SheetOut] = Field(description="The standard sheets, with their characters in order.")
    limits: LimitsOut


class HealthOut(BaseModel):
    status: Literal["ok"] = "ok"
