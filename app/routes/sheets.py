"""Uploads of filled sheets and named pictures."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import TypeVar, cast

from anyio import to_thread
from fastapi import APIRouter, Request
from starlette.datastructures import UploadFile

from app.schemas import DoubtOut, FileOut, PageOut, Reason, UploadOut
from app.service import MyHand, Service, TheService
from foundry.core.errors import HandfontError, InputError
from foundry.core.sample import Doubt
from foundry.intake.limits import MAX_FILE_BYTES
from foundry.intake.problems import Refusal, printable
from store import samples
from store.tables import StoredSample
from worker import decoding
from worker.decoding import Page
from worker.readers import ReaderFailed

FILE = {"type": "string", "format": "binary"}
FILES = {"type": "array", "items": FILE, "minItems": 1}
UPLOAD_BODY = {
    "required": True,
    "content": {
        "multipart/form-data": {
            "schema": {"type": "object", "properties": {"files": FILES}, "required": ["files"]}
        }
    },
}

T = TypeVar("T")
router = APIRouter(tags=["sheets"])


@asynccontextmanager
async def uploaded_files(
    service: Service, request: Request, field: str, most: int
) -> AsyncIterator[list[UploadFile]]:
    """Parsed here because FastAPI would take in the whole body before it looked at the token."""
    service.require_short_line()
    async with request.form(max_files=most, max_fields=10) as form:
        files = [value for _, value in form.multi_items() if isinstance(value, UploadFile)]
        if not files:
            raise InputError("no_files", f"Send multipart/form-data with a file in the field `{field}`.")
        yield files


def decode(service: Service, read: Callable[[str, bytes], T], label: str, upload: UploadFile) -> T:
    """Call it in turn: that also bounds how many files are in memory."""
    if (upload.size or 0) > MAX_FILE_BYTES:
        raise Refusal("file_too_large").about(_name(upload))
    try:
        return service.readers.call(read, label, upload.file.read())
    except ReaderFailed as error:
        raise InputError(error.code, f"{printable(_name(upload))}: {error}") from None


@router.post("/v1/hands/{hand_id}/sheets", openapi_extra={"requestBody": UPLOAD_BODY})
async def upload_sheets(service: TheService, hand: MyHand, request: Request) -> UploadOut:
    """Reads photos, scans, PDFs and ZIPs of sheets, and pictures named after their character.

    A bad file costs nothing else. A character's later sample is chosen unless it is doubtful.
    """
    settings = service.store.settings
    share = asyncio.Semaphore(settings.readers)  # so that other people's files get a turn in between
    room = 2 * settings.hand_samples  # samples and problems that one answer may hold, however small the ZIPs

    async def read(upload: UploadFile) -> list[Page]:
        nonlocal room
        async with share:
            if room <= 0:
                message = f"{printable(_name(upload))} came after too many pictures; send it on its own."
                return [Page(_name(upload), problem=InputError("upload_too_long", message))]
            pages = await service.in_turn(_read, service, upload)
            room -= sum(len(page.samples) or 1 for page in pages)
            return pages

    async with uploaded_files(service, request, "files", settings.upload_files) as uploads:
        files = await asyncio.gather(*map(read, uploads))
    new = [sample for pages in files for page in pages for sample in page.samples]
    rows = await to_thread.run_sync(samples.add, service.store, hand.id, new)
    stored = {row.digest: row for row in rows}
    return UploadOut(
        files=[
            FileOut(name=_name(upload), pages=[_describe(page, stored) for page in pages])
            for upload, pages in zip(uploads, files, strict=True)
        ]
    )


def _name(upload: UploadFile) -> str:
    return upload.filename or "upload"


def _read(service: Service, upload: UploadFile) -> list[Page]:
    name = _name(upload)
    try:
        pages = decode(service, decoding.read_pages, name, upload)
    except HandfontError as error:
        pages = [Page(name, problem=error)]
    for page in pages:
        service.metrics.pages.labels("refused" if page.problem else "read").inc()
    return pages


def _describe(page: Page, stored: dict[str, StoredSample]) -> PageOut:
    rows = [stored[sample.digest] for sample in page.samples]
    return PageOut(
        name=page.name,
        page=page.number,
        read=[row.char for row in rows if row.usable],
        empty=list(page.empty),
        doubtful=[
            DoubtOut(char=row.char, reason=cast(Doubt, row.doubt), sample=row.id)
            for row in rows
            if not row.usable
        ],
        problem=Reason(code=page.problem.code, message=page.problem.message) if page.problem else None,
    )
