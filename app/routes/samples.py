"""A hand's samples: listing, showing, adding, confirming, choosing and removing them."""

import re
import sys
from base64 import b64encode
from typing import Annotated

from anyio import to_thread
from fastapi import APIRouter, Depends, Path, Request, Response
from pydantic import ValidationError

from app.answers import PicturesOut, SampleOut, SamplesOut
from app.downloads import documented_file
from app.guard import is_json
from app.receiving import FILE, decode, received_form, store_pages
from app.schemas import EraseIn, PicturesIn, SampleChangeIn, StrokesIn, invalid_body
from app.service import Id, MyHand, Service, TheService
from foundry.intake.characters import require_writable
from store import samples
from store.errors import NotFound
from store.incoming import NewPage, NewSample
from store.reserve import despite_full_disk
from store.store import Store
from store.tables import StoredSample
from worker import decoding, mending

NEW_SAMPLE_BODY = {
    "required": True,
    "content": {
        "application/json": {"schema": StrokesIn.model_json_schema()},
        "multipart/form-data": {
            "schema": {
                "type": "object",
                "properties": {
                    "file": FILE,
                    "replaces": {"description": "The id of a sample. It may repeat."},
                },
                "required": ["file"],
            }
        },
    },
}

router = APIRouter(tags=["samples"])


async def _character(code: Annotated[str, Path(description="U+6C38, or the character itself.")]) -> str:
    char = code
    if match := re.fullmatch(r"[Uu]\+([0-9A-Fa-f]{4,6})", code):
        char = chr(min(int(match[1], 16), sys.maxunicode))
    require_writable(char)
    return char


Character = Annotated[str, Depends(_character)]


def _describe(rows: list[StoredSample]) -> list[SampleOut]:
    """`rows` holds all the samples of each of its characters."""
    chosen = samples.chosen(rows)
    return [
        SampleOut.model_validate(
            vars(row)
            | {
                "page": row.page_id if row.source == "page" else None,
                "others": list(row.others),
                "usable": row.usable,
                "chosen": chosen.get(row.char) is row,
            }
        )
        for row in rows
    ]


def _listing(rows: list[StoredSample]) -> SamplesOut:
    described = _describe(rows)
    return SamplesOut(
        samples=[sample for sample in described if not sample.set_aside],
        set_aside=[sample for sample in described if sample.set_aside],
    )


def _describe_one(store: Store, row: StoredSample) -> SampleOut:
    for sample in _describe(samples.of_hand(store, row.hand_id, row.char)):
        if sample.id == row.id:
            return sample
    raise NotFound("sample")


@router.get("/v1/hands/{hand_id}/samples")
def list_samples(service: TheService, hand: MyHand) -> SamplesOut:
    """All of them, by code point; of one character's, the latest or last chosen is first."""
    return _listing(samples.of_hand(service.store, hand.id))


@router.post("/v1/hands/{hand_id}/pictures")
def read_pictures(service: TheService, hand: MyHand, body: PicturesIn) -> PicturesOut:
    """Many samples' pictures in one answer. Ids that the hand does not have are left out."""
    found = samples.pictures(service.store, hand.id, body.ids)
    return PicturesOut(pictures={row.id: b64encode(png).decode() for row, png in found if not row.removed})


@router.get("/v1/hands/{hand_id}/characters/{code}/samples")
def list_character_samples(service: TheService, hand: MyHand, char: Character) -> SamplesOut:
    return _listing(samples.of_hand(service.store, hand.id, char))


@router.post(
    "/v1/hands/{hand_id}/characters/{code}/samples",
    status_code=201,
    openapi_extra={"requestBody": NEW_SAMPLE_BODY},
)
async def add_sample(
    service: TheService, hand: MyHand, char: Character, request: Request, response: Response
) -> SampleOut:
    """Adds a picture of the character, or pen strokes. It becomes the chosen sample unless it is doubtful."""
    read = _read_strokes if is_json(request.headers) else _read_picture
    new, replaces = await read(service, hand.id, char, request)
    row = (await store_pages(service, hand.id, [NewPage([new])], None, replaces))[0][0].row
    response.headers["Location"] = f"/v1/hands/{hand.id}/samples/{row.id}"
    return await to_thread.run_sync(_describe_one, service.store, row)


async def _read_strokes(
    service: Service, hand_id: str, char: str, request: Request
) -> tuple[NewSample, list[str]]:
    try:
        body = StrokesIn.model_validate_json(await request.body())
    except ValidationError as error:
        raise invalid_body(error) from None
    # An owner of its own, so that writing goes on while the hand's photos are read.
    return await service.in_reader(
        f"pad of {hand_id}", decoding.read_strokes, char, body.strokes
    ), body.replaces


async def _read_picture(
    service: Service, hand_id: str, char: str, request: Request
) -> tuple[NewSample, list[str]]:
    async with received_form(service, hand_id, request, "file", most=1) as ((upload,), form):
        new = await service.in_turn(hand_id, decode, service, decoding.read_picture, char, upload)
        return new, list(map(str, form.getlist("replaces")))


@router.get("/v1/hands/{hand_id}/samples/{sample_id}")
def read_sample(service: TheService, hand: MyHand, sample_id: Id) -> SampleOut:
    return _describe_one(service.store, samples.find(service.store, hand.id, sample_id))


@router.get("/v1/hands/{hand_id}/samples/{sample_id}/picture.png", **documented_file("image/png"))
def read_picture(service: TheService, hand: MyHand, sample_id: Id) -> Response:
    for row, png in samples.pictures(service.store, hand.id, [sample_id]):
        if not row.removed:
            return Response(png, media_type="image/png")
    raise NotFound("sample")


@router.patch("/v1/hands/{hand_id}/samples/{sample_id}")
def change_sample(service: TheService, hand: MyHand, sample_id: Id, body: SampleChangeIn) -> SampleOut:
    if body.char:
        require_writable(body.char)
    row = samples.change(service.store, hand.id, sample_id, body.confirmed, bool(body.chosen), body.char)
    return _describe_one(service.store, row)


@router.post("/v1/hands/{hand_id}/samples/{sample_id}/erase", status_code=201)
async def erase_specks(service: TheService, hand: MyHand, sample_id: Id, body: EraseIn) -> SampleOut:
    """Answers with the cleaned sample. The old one is set aside, and choosing it undoes this."""

    def erase() -> SampleOut:
        for row, png in samples.pictures(service.store, hand.id, [sample_id]):
            new = service.readers.call(mending.erased, row.read_as, png, row.source, body.spots)
            return _describe_one(
                service.store, samples.retouch(service.store, hand.id, row.id, new.digest, new.png)
            )
        raise NotFound("sample")

    return await service.in_turn(f"pad of {hand.id}", erase)


@router.delete("/v1/hands/{hand_id}/samples/{sample_id}", status_code=204)
def remove_sample(service: TheService, hand: MyHand, sample_id: Id) -> None:
    """Erases its ink, which later uploads then leave out. A job that has already started still uses it."""
    despite_full_disk(service.store, lambda: samples.remove(service.store, hand.id, sample_id))
