"""Uploads of filled sheets, free pages and named pictures, and what they gave."""

import asyncio
from collections.abc import Iterator
from typing import Annotated, Any, cast

from anyio import to_thread
from fastapi import APIRouter, Query, Request
from starlette.datastructures import UploadFile

from app import mending
from app.answers import DoubtOut, FileOut, LeftOutOut, MarkOut, PageOut, Reason, UploadOut, UploadsOut, moment
from app.receiving import FILE, decode, name_of, received_form, store_pages
from app.routes.pages import describe_pages
from app.service import ID_PATTERN, MyHand, Service, TheService
from foundry.core.errors import HandfontError, InputError
from foundry.core.sample import Doubt
from foundry.intake.pages.result import Quad
from foundry.intake.problems import printable
from foundry.intake.texts import decode_text
from store import hands, uploads
from store.additions import Added, LeftOut
from store.incoming import NewPage
from store.store import Store
from store.tables import StoredSample
from worker import decoding
from worker.decoding import Page

FILES = {"type": "array", "items": FILE, "minItems": 1}
MOST_TEXT = 200_000  # characters
TEXT = {"description": f"What the free pages say: up to {MOST_TEXT} characters, or a text file."}
UPLOAD_BODY = {
    "required": True,
    "content": {
        "multipart/form-data": {
            "schema": {"type": "object", "properties": {"files": FILES, "text": TEXT}, "required": ["files"]}
        }
    },
}
MOST_IN_BATCH = 2**15
SAMPLE_BYTES = 4000  # about; so much of an export's choices counts as a sample towards an upload's bound
KEPT_PAGES = 300  # of one upload's answer; those with something to say come first
WHY_LEFT_OUT: dict[LeftOut, str] = {
    "removed": "You removed this {char} earlier, so it was left out",
    "rewritten": "You wrote {char} again, so this one was left out",
    "retouched": "You erased a speck from this {char}, so it was left out",
    "rejected": "You preferred another photo's {char}, so this one was left out",
    "worse": "Another photo shows this {char} better, so this one was left out",
    "replaced": "A later photo shows this {char}, so this one was left out",
    "another_chosen": "Another {char} stays the chosen one, and this one is a variant",
}

router = APIRouter(tags=["sheets"])


@router.post("/v1/hands/{hand_id}/sheets", openapi_extra={"requestBody": UPLOAD_BODY})
async def upload_sheets(
    service: TheService,
    hand: MyHand,
    request: Request,
    batch: Annotated[
        str, Query(pattern=f"^$|{ID_PATTERN}", description="Random, for files chosen at once.")
    ] = "",
    index: Annotated[int, Query(ge=0, lt=MOST_IN_BATCH, description="This upload's place in its batch.")] = 0,
) -> UploadOut:
    """Reads photos, scans, PDFs and ZIPs of sheets or any handwriting, and pictures of single characters.

    A bad file costs nothing else. A character's later sample is chosen unless it is doubtful.
    """
    settings = service.store.settings
    turn = await to_thread.run_sync(hands.take_turn, service.store, hand.id, batch)
    turn += index * (hands.RANKS_PER_TURN // MOST_IN_BATCH)
    share = asyncio.Semaphore(settings.readers)  # so that the hand's other requests get a turn in between
    room = 2 * settings.hand_samples  # samples and problems that one answer may hold, however small the ZIPs

    async def read(upload: UploadFile) -> list[Page]:
        nonlocal room
        async with share:
            if room <= 0:
                message = f"{printable(name_of(upload))} came after too many pictures; send it on its own."
                return [Page(name_of(upload), problem=InputError("upload_too_long", message))]
            pages, weight = await service.in_turn(hand.id, _read, service, upload, text)
            room -= weight
            return pages

    async with received_form(service, hand.id, request, "files", settings.upload_files) as (received, form):
        text = await _text(form.get("text", ""))
        files = await asyncio.gather(*map(read, received))
        new = [NewPage(page.samples, page.signature) for pages in files for page in pages]
        added = await store_pages(service, hand.id, new, turn)
    return await to_thread.run_sync(_conclude, service.store, hand.id, received, files, iter(added))


def _conclude(
    store: Store,
    hand_id: str,
    received: list[UploadFile],
    files: list[list[Page]],
    added: Iterator[list[Added]],
) -> UploadOut:
    """Takes in any export's choices, and records the answer. A whole hand's ZIP makes that a long job."""
    exported = {
        char: each for pages in files for page in pages for char, each in (page.choices or {}).items()
    }
    mending.adopt(store, hand_id, exported)
    free = any(page.signature is not None for pages in files for page in pages)
    known = describe_pages(store, hand_id) if free else []
    strangers = {page.id for page in known if page.other_hand}
    answer = [
        FileOut(name=name_of(upload), pages=[_describe(page, next(added), strangers) for page in pages])
        for upload, pages in zip(received, files, strict=True)
    ]
    kept = uploads.record(store, hand_id, _nameless(answer))
    return UploadOut(id=kept.id, created_at=moment(kept.created_at), files=answer)


@router.get("/v1/hands/{hand_id}/uploads")
def list_uploads(service: TheService, hand: MyHand) -> UploadsOut:
    """What the latest uploads were answered, newest first, without the names of their files."""
    return UploadsOut(
        uploads=[
            UploadOut(id=upload.id, created_at=moment(upload.created_at), files=upload.files)
            for upload in uploads.of_hand(service.store, hand.id)
        ]
    )


@router.delete("/v1/hands/{hand_id}/uploads", status_code=204)
def forget_uploads(service: TheService, hand: MyHand) -> None:
    """Clears that list. The samples stay."""
    uploads.forget(service.store, hand.id)


async def _text(field: UploadFile | str) -> str:
    if isinstance(field, UploadFile):
        data = await field.read(4 * MOST_TEXT + 1)
        text = decode_text(data, name_of(field)) if len(data) <= 4 * MOST_TEXT else None
    else:
        text = field
    if text is None or len(text) > MOST_TEXT:
        raise InputError("text_too_long", f"Send at most {MOST_TEXT} characters of text with one upload.")
    return text


def _read(service: Service, upload: UploadFile, text: str) -> tuple[list[Page], int]:
    """The file's pages, and the memory that they take, counted in samples."""
    name = name_of(upload)
    try:
        pages = decode(service, decoding.read_pages, name, upload, text)
    except HandfontError as error:
        pages = [Page(name, problem=error)]
    for page in pages:
        service.metrics.pages.labels("refused" if page.problem else "read").inc()
    chosen = sum(len(each.model_dump_json()) for page in pages for each in (page.choices or {}).values())
    return pages, sum(len(page.samples) or 1 for page in pages) + chosen // SAMPLE_BYTES


def _describe(page: Page, added: list[Added], strangers: set[str]) -> PageOut:
    page_id = added[0].row.page_id if added and page.kind == "page" else None
    rows = [entry.row for entry in added if not entry.row.set_aside]
    return PageOut(
        name=page.name,
        kind=page.kind,
        page=page.number,
        read=[row.char for row in rows if row.usable],
        empty=list(page.empty),
        doubtful=[
            DoubtOut(char=row.char, reason=cast(Doubt, row.doubt), sample=row.id)
            for row in rows
            if not row.usable
        ],
        replaced=[entry.row.char for entry in added if entry.replaced and not entry.row.set_aside],
        left_out=[
            LeftOutOut(
                char=entry.row.char,
                sample=entry.row.id,
                reason=entry.left_out,
                message=WHY_LEFT_OUT[entry.left_out].format(char=entry.row.char) + "; choose it to use it.",
            )
            for entry in added
            if entry.left_out
        ],
        id=page_id,
        other_hand=page_id in strangers,
        seen=page.seen,
        marks=[
            _mark(entry.row, quad)
            for entry, quad in zip(added, page.places, strict=False)
            if not entry.row.set_aside
        ],
        problem=Reason(code=page.problem.code, message=page.problem.message) if page.problem else None,
    )


def _mark(row: StoredSample, quad: Quad) -> MarkOut:
    doubt = None if row.confirmed else cast(Doubt | None, row.doubt)
    corners = [(round(x, 4), round(y, 4)) for x, y in quad]
    return MarkOut(sample=row.id, char=row.char, doubt=doubt, others=list(row.others), quad=corners)


def _nameless(files: list[FileOut]) -> list[Any]:
    """A file's name may say more about its owner than their writing does, so none is kept. Nor are marks."""
    pages = [page for file in files for page in file.pages]
    pages.sort(key=lambda page: not (page.problem or page.doubtful or page.left_out))
    kept = {id(page) for page in pages[:KEPT_PAGES]}

    def nameless(page: PageOut) -> dict[str, Any]:
        fields: dict[str, Any] = page.model_dump(mode="json") | {"name": "", "marks": []}
        if page.problem:
            name, message = printable(page.name), page.problem.message
            said = message.removeprefix(name) if message.startswith(name) else " could not be read."
            fields["problem"]["message"] = f"The file{said}"
        return fields

    chosen = ([nameless(page) for page in file.pages if id(page) in kept] for file in files)
    return [{"name": "", "pages": pages} for pages in chosen if pages]
