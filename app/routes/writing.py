"""Pages written in a job's font. Nothing of the text, the photo or the pages is kept."""

from dataclasses import fields
from functools import partial
from typing import Any
from urllib.parse import quote

from fastapi import APIRouter, Request, Response
from pydantic import ConfigDict, Field, ValidationError
from starlette.datastructures import UploadFile

from app.downloads import attachment
from app.guard import is_json
from app.schemas import Input, invalid_body
from app.service import MyJob, Service, TheService
from foundry.core.errors import InputError
from foundry.core.options import MAX_SEED
from foundry.intake.limits import MAX_FILE_BYTES
from foundry.intake.problems import Refusal, printable
from foundry.writing.options import (
    DPI,
    INKS,
    MAX_CHARACTERS,
    MAX_PAGES,
    MAX_SIZE,
    MIN_SIZE,
    Format,
    PageSize,
    Ruling,
    WritingOptions,
)
from store import jobs
from store.tables import Job
from worker.writing import Order, Upload, Written, write_pages

MOST_NAMED = 200  # missing characters in a header; proxies refuse more than about 4 KB of headers
MEDIA_TYPES = {
    ".pdf": "application/pdf",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".zip": "application/zip",
}
FILES = {
    "document": "A .txt or .docx file, in place of `text`.",
    "photo": "A photo or scan of the user's own paper, in place of `paper`.",
}
HEADERS = {
    "Handfont-Pages": "How many pages the whole text fills.",
    "Handfont-Missing": f"The first {MOST_NAMED} characters that the font lacks, percent-encoded.",
    "Handfont-Missing-Count": "How many different ones it lacks. Each leaves a gap.",
    "Handfont-Lines": "`followed`, or `none` on plain paper and where a photo shows no lines.",
}


class WritingIn(Input):
    model_config = ConfigDict(allow_inf_nan=False)

    text: str = Field("", description=f"A line is a paragraph. At most {MAX_CHARACTERS:,} characters.")
    format: Format = "pdf"
    page: int | None = Field(
        None, ge=1, le=MAX_PAGES, description="Only this page. Without it, PNG and SVG come as a ZIP."
    )
    dpi: int = Field(DPI, ge=30, le=DPI, description="Of a PNG.")
    paper: Ruling = WritingOptions.paper
    page_size: PageSize = WritingOptions.page_size
    ink: str = Field(WritingOptions.ink, max_length=40, description=f"{', '.join(INKS)}, or a CSS colour.")
    size: float | None = Field(
        None,
        ge=MIN_SIZE,
        le=MAX_SIZE,
        description="Of a typical hanzi, in mm. Without it, to suit the paper.",
    )
    neatness: float = Field(WritingOptions.neatness, ge=0, le=1)
    vertical: bool = WritingOptions.vertical
    indent: bool = Field(WritingOptions.indent, description="Indent paragraphs if the text has no indents.")
    seed: int = Field(WritingOptions.seed, ge=0, le=MAX_SEED)


def _documented() -> dict[str, Any]:
    schema = WritingIn.model_json_schema()
    files = {
        name: {"type": "string", "format": "binary", "description": text} for name, text in FILES.items()
    }
    content = {
        "application/json": {"schema": schema},
        "multipart/form-data": {"schema": schema | {"properties": schema["properties"] | files}},
    }
    headers = {name: {"description": text, "schema": {"type": "string"}} for name, text in HEADERS.items()}
    return {
        "response_class": Response,
        "responses": {200: {"content": {kind: {} for kind in MEDIA_TYPES.values()}, "headers": headers}},
        "openapi_extra": {"requestBody": {"required": True, "content": content}},
    }


router = APIRouter(tags=["writing"])


@router.post("/v1/jobs/{job_id}/writing", **_documented())
async def write_text(service: TheService, job: MyJob, request: Request) -> Response:
    """Writes a text on paper in the job's font, as a hand would. The same request gives the same pages."""
    owner = f"writing of {job.hand_id}"  # so that writing goes on while the hand's photos are read
    turn = partial(service.in_turn, owner, _write, service, job)
    # Parsed here because FastAPI would take in the whole body before it looked at the token.
    async with service.admissions.admit(owner, int(request.headers.get("content-length", 0))):
        if is_json(request.headers):
            written = await turn(_validated(await request.body()), {})
        else:
            async with request.form(max_files=len(FILES), max_fields=2 * len(WritingIn.model_fields)) as form:
                files = {name: file for name in FILES if isinstance(file := form.get(name), UploadFile)}
                given = {name: value for name, value in form.items() if name not in files}
                written = await turn(_validated(given), files)
    missing, lines = written.missing, "followed" if written.guided else "none"
    facts = (written.pages, quote(missing[:MOST_NAMED], safe=""), len(missing), lines)
    headers = dict(zip(HEADERS, map(str, facts), strict=True)) | attachment(
        job.options["name"], written.suffix
    )
    return Response(written.data, media_type=MEDIA_TYPES[written.suffix], headers=headers)


def _validated(body: bytes | dict[str, Any]) -> WritingIn:
    try:
        if isinstance(body, bytes):
            return WritingIn.model_validate_json(body, strict=True)
        return WritingIn.model_validate(body)
    except ValidationError as error:
        raise invalid_body(error) from None


def _write(service: Service, job: Job, body: WritingIn, files: dict[str, UploadFile]) -> Written:
    """Call it in turn: that also bounds how many files are in memory."""
    if body.text and "document" in files:
        raise InputError("invalid_request", "Send `text` or `document`, not both.")
    options = WritingOptions(**{field.name: getattr(body, field.name) for field in fields(WritingOptions)})
    font = jobs.result(service.store, job, "font.ttf")
    document, photo = (_read(files[name]) if name in files else None for name in FILES)
    order = Order(document or body.text, photo, options, body.format, body.page, body.dpi)
    return service.readers.call(write_pages, font, order)


def _read(file: UploadFile) -> Upload:
    name = printable(file.filename or "upload")[:200]
    if (file.size or 0) > MAX_FILE_BYTES:
        raise Refusal("file_too_large").about(name)
    return file.file.read(), name
