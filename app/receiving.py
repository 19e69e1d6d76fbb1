"""From an upload's body to stored samples: what every way in shares."""

from collections import Counter
from collections.abc import AsyncIterator, Callable, Collection, Sequence
from contextlib import asynccontextmanager, suppress
from typing import TypeVar

from anyio import to_thread
from fastapi import Request
from starlette.datastructures import FormData, UploadFile

from app.service import Service
from foundry.core.errors import InputError
from foundry.intake.limits import MAX_FILE_BYTES
from foundry.intake.problems import Refusal, printable
from store import additions, samples
from store.additions import Added, Comparison, Outdated
from store.incoming import NewPage, NewSample
from store.store import Store
from worker import decoding
from worker.readers import ReaderFailed

FILE = {"type": "string", "format": "binary"}
MOST_FIELDS = 100  # of a form, besides its files
COMPARISONS = 5  # of one upload with a hand that other uploads keep changing

T = TypeVar("T")


@asynccontextmanager
async def received_form(
    service: Service, hand_id: str, request: Request, field: str, most: int
) -> AsyncIterator[tuple[list[UploadFile], FormData]]:
    """Parsed here because FastAPI would take in the whole body before it looked at the token."""
    async with (
        service.admissions.admit(hand_id, int(request.headers.get("content-length", 0))),
        request.form(max_files=most, max_fields=MOST_FIELDS) as form,
    ):
        files = [
            value for name, value in form.multi_items() if isinstance(value, UploadFile) and name != "text"
        ]
        if not files:
            raise InputError("no_files", f"Send multipart/form-data with a file in the field `{field}`.")
        yield files, form


def name_of(upload: UploadFile) -> str:
    return upload.filename or "upload"


def decode(service: Service, read: Callable[..., T], label: str, upload: UploadFile, *more: object) -> T:
    """Call it in turn: that also bounds how many files are in memory."""
    if (upload.size or 0) > MAX_FILE_BYTES:
        raise Refusal("file_too_large").about(name_of(upload))
    try:
        return service.readers.call(read, label, upload.file.read(), *more)
    except ReaderFailed as error:
        raise InputError(error.code, f"{printable(name_of(upload))}: {error}") from None


async def store_pages(
    service: Service, hand_id: str, pages: Sequence[NewPage], turn: int | None, replaces: Collection[str] = ()
) -> list[list[Added]]:
    """Pictures are compared outside the transaction, and again if another upload got in between."""

    def add(comparison: Comparison) -> list[list[Added]]:
        return additions.add(service.store, hand_id, pages, turn, comparison, replaces)

    for _ in range(COMPARISONS):
        comparison = await _compare(service, hand_id, pages)
        with suppress(Outdated):
            return await to_thread.run_sync(add, comparison)
    return await to_thread.run_sync(add, Comparison(comparison.twins))


async def _compare(service: Service, hand_id: str, pages: Sequence[NewPage]) -> Comparison:
    photos = [[sample for sample in page.samples if sample.photographed] for page in pages]
    new = {sample.digest: sample.char for page in photos for sample in page}
    if not new:
        return Comparison()
    stored = await to_thread.run_sync(_photographed, service.store, hand_id, set(new.values()))
    known = {sample.digest: sample.char for sample in stored}
    counts, twins = Counter((known | new).values()), {}
    if any(counts[char] > 1 for digest, char in new.items() if digest not in known):
        with suppress(ReaderFailed):  # then a second reading stays as a variant, and nothing is lost
            twins = await service.in_reader(hand_id, decoding.find_twins, photos, stored)
    return Comparison(twins, set(new.values()), known)


def _photographed(store: Store, hand_id: str, chars: set[str]) -> list[NewSample]:
    """Earliest first."""
    with store.database.read() as session:
        rows = additions.photographed(samples.current(session, hand_id, chars), chars)
    ids = [row.id for row in sorted(rows, key=lambda row: row.sent)]
    return [
        NewSample(row.read_as, row.source, row.doubt, row.digest, png)
        for row, png in samples.pictures(store, hand_id, ids)
    ]
