"""The bodies of answers."""

from datetime import UTC, datetime
from typing import Any, Literal

from pydantic import BaseModel, Field

from foundry.core.options import Method, Script
from foundry.core.sample import Doubt, Source
from foundry.intake.limits import MAX_FILE_BYTES
from store.additions import LeftOut
from store.settings import MEGABYTE
from store.tables import SetAside, State
from worker.decoding import Kind

SheetState = Literal["complete", "partial", "missing"]


def moment(seconds: float) -> datetime:
    return datetime.fromtimestamp(seconds, UTC)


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
    earlier: str | None = Field(description="Once it has succeeded, the job whose font it went on from.")
    created_at: datetime
    finished_at: datetime | None


class SampleOut(BaseModel):
    id: str
    char: str
    source: Source
    page: str | None = Field(description="The id of the free page that it was taken from.")
    doubt: Doubt | None
    confirmed: bool
    others: list[str] = Field(description="Other characters that it may be, the likeliest first.")
    set_aside: SetAside | None = Field(description="Why it is kept but not used. Choosing it takes it back.")
    usable: bool = Field(description="Undoubted or confirmed, and not set aside, so it goes into a font.")
    chosen: bool = Field(description="The character's main glyph; other usable samples are its variants.")
    created_at: datetime


class SamplesOut(BaseModel):
    samples: list[SampleOut]
    set_aside: list[SampleOut]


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


class FontOut(BaseModel):
    job: str = Field(description="Of the jobs that have succeeded, the one that was last asked for.")
    out_of_date: bool = Field(description="Whether the usable samples or the choices differ from that job's.")
    changed: list[str] = Field(description="The characters whose samples differ.")
    written_since: list[str] = Field(description="Those of them that have a new sample.")
    mended: list[str] = Field(description="The characters whose choices it does not show yet.")


class TallyOut(BaseModel):
    written: int
    total: int


class HandOut(BaseModel):
    id: str
    name: str
    script: Script
    revision: int = Field(description="Rises whenever the hand or any of its samples is changed.")
    written: list[str] = Field(description="Characters with a usable sample.")
    missing: list[str] = Field(description="The standard sheets' hanzi that have no sample, in sheet order.")
    doubtful: list[str] = Field(description="Characters whose only samples wait to be confirmed.")
    needed: int = Field(description="How many more hanzi a font needs; 0 when a job can start.")
    pages: list[SheetStateOut]
    sheet_hanzi: TallyOut = Field(description="Counts only the hanzi of the standard sheets.")
    font: FontOut | None = Field(description="The current font.")
    last_job: str | None = Field(description="The job that was last asked for, in any state.")
    usual_seconds: float = Field(description="How long its next build should take.")
    jobs: list[JobOut] = Field(description="Newest first.")
    created_at: datetime


class DoubtOut(BaseModel):
    char: str
    reason: Doubt
    sample: str


class LeftOutOut(BaseModel):
    char: str
    sample: str = Field(description="Choose this sample to use it after all.")
    reason: LeftOut
    message: str


class MarkOut(BaseModel):
    sample: str
    char: str
    doubt: Doubt | None
    others: list[str]
    quad: list[tuple[float, float]] = Field(
        description="Its corners on the upright picture, clockwise from its top left, each 0 to 1."
    )


class PageOut(BaseModel):
    name: str
    kind: Kind | None = Field(
        description="`list` is a sheet of one's own list; null if nothing was recognised."
    )
    page: int | None = Field(description="The sheet's printed number; null for any other picture.")
    read: list[str] = Field(description="The characters whose cells were read and can be used.")
    empty: list[str]
    doubtful: list[DoubtOut]
    replaced: list[str] = Field(description="The characters of which it replaces another photo's reading.")
    left_out: list[LeftOutOut]
    id: str | None = Field(description="Of a free page.")
    other_hand: bool = Field(description="Whether a free page seems to be someone else's writing.")
    seen: int = Field(description="The characters on a free page, taken or not.")
    marks: list[MarkOut] = Field(description="Where on a free page each sample was taken from.")
    problem: Reason | None


class FileOut(BaseModel):
    name: str
    pages: list[PageOut] = Field(description="One for each page or picture in the file.")


class UploadOut(BaseModel):
    id: str
    created_at: datetime
    files: list[FileOut]


class UploadsOut(BaseModel):
    uploads: list[UploadOut]


class FreePageOut(BaseModel):
    id: str
    samples: int
    other_hand: bool = Field(description="Whether it seems to be in another hand than most of the pages.")
    created_at: datetime


class FreePagesOut(BaseModel):
    pages: list[FreePageOut]


class PhraseOut(BaseModel):
    text: str
    new: str = Field(description="Its characters that neither the hand nor an earlier phrase has.")


class PhrasesOut(BaseModel):
    phrases: list[PhraseOut]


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
    usual_seconds: float = Field(description="How long recent first builds took here.")
    defaults: dict[str, Any] = Field(description="Each option of a job.")
    methods: list[Method] = Field(description="Those that the operator allows.")
    sheets: list[SheetOut] = Field(description="The standard sheets, with their characters in order.")
    limits: LimitsOut


class HealthOut(BaseModel):
    status: Literal["ok"] = "ok"
