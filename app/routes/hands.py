"""Creating, reading, renaming, exporting and erasing a hand."""

from collections.abc import Iterator
from tempfile import TemporaryFile
from typing import cast

from anyio import to_thread
from fastapi import APIRouter, Depends, Response
from fastapi.responses import StreamingResponse

from app.answers import FontOut, HandOut, NewHandOut, SheetState, SheetStateOut, TallyOut, moment
from app.downloads import attachment, documented_file
from app.export import write_export
from app.routes.jobs import describe_job
from app.routes.service import standard_sheets
from app.schemas import HandChangeIn, HandIn
from app.service import MyHand, TheService, require_invitation
from foundry.core.options import Script
from foundry.intake.readiness import still_needed
from foundry.reference import bundled
from store import additions, hands, jobs, samples
from store.incoming import NewPage, NewSample
from store.settings import MEGABYTE
from store.store import Store
from store.tables import Hand
from worker import decoding

router = APIRouter(tags=["hands"])


@router.post("/v1/hands", status_code=201, dependencies=[Depends(require_invitation)])
async def create_hand(service: TheService, response: Response, body: HandIn | None = None) -> NewHandOut:
    body = body or HandIn()
    demo = await service.made_once(decoding.demo_samples) if body.demo else []
    hand, token = await to_thread.run_sync(_create, service.store, body, demo)
    response.headers["Location"] = f"/v1/hands/{hand.id}"
    return NewHandOut(id=hand.id, name=hand.name, token=token)


def _create(store: Store, body: HandIn, demo: list[NewSample]) -> tuple[Hand, str]:
    hand, token = hands.create(store, body.name, body.script)
    try:
        if demo:
            additions.add(store, hand.id, [NewPage(demo)])
    except Exception:  # nobody gets its token, so it would hold its place for ever
        hands.erase(store, hand.id)
        raise
    return hand, token


@router.get("/v1/hands/{hand_id}")
def read_hand(service: TheService, hand: MyHand) -> HandOut:
    return _describe(service.store, hand)


@router.patch("/v1/hands/{hand_id}")
def change_hand(service: TheService, hand: MyHand, body: HandChangeIn) -> HandOut:
    return _describe(service.store, hands.change(service.store, hand.id, body.name, body.script))


@router.delete("/v1/hands/{hand_id}", status_code=204)
def erase_hand(service: TheService, hand: MyHand) -> None:
    """Erases its samples, jobs and fonts, and stops a running job."""
    hands.erase(service.store, hand.id)


@router.get("/v1/hands/{hand_id}/export.zip", **documented_file("application/zip"))
def export_hand(service: TheService, hand: MyHand) -> Response:
    """Every sample and choice, as a ZIP that `handfont make` and the upload accept."""
    archive = TemporaryFile()  # noqa: SIM115 - `chunks` closes it
    write_export(service.store, hand.id, archive)
    headers = attachment(hand.name, ".zip") | {"Content-Length": str(archive.tell())}

    def chunks() -> Iterator[bytes]:
        with archive:
            archive.seek(0)
            yield from iter(lambda: archive.read(MEGABYTE), b"")

    return StreamingResponse(chunks(), media_type="application/zip", headers=headers)


def _describe(store: Store, hand: Hand) -> HandOut:
    rows = samples.of_hand(store, hand.id)
    written = set(samples.chosen(rows))
    seen = {row.char for row in rows if not row.set_aside}
    script = cast(Script, hand.script)
    hanzi, sheets = bundled().sheet_characters(script), standard_sheets(script)
    watched = jobs.of_hand(store, hand.id)
    started = [entry.job for entry in watched]
    last = jobs.last_asked(started)
    return HandOut(
        id=hand.id,
        name=hand.name,
        script=script,
        revision=hand.revision,
        written=sorted(written),
        missing=[char for char in hanzi if char not in seen],
        doubtful=sorted(seen - written),
        needed=still_needed(written, bundled()),
        pages=[_sheet_state(sheet.page, sheet.characters, written, seen) for sheet in sheets],
        sheet_hanzi=TallyOut(written=len(written.intersection(hanzi)), total=len(hanzi)),
        font=_describe_font(jobs.current_font(store, started, rows)),
        last_job=last.id if last else None,
        usual_seconds=round(jobs.next_build_seconds(store, hand, started), 1),
        jobs=[describe_job(entry) for entry in watched],
        created_at=moment(hand.created_at),
    )


def _describe_font(font: jobs.CurrentFont | None) -> FontOut | None:
    if font is None:
        return None
    return FontOut(
        job=font.job_id,
        out_of_date=font.out_of_date,
        changed=font.changed,
        written_since=font.written,
        mended=font.mended,
    )


def _sheet_state(page: int, characters: list[str], written: set[str], seen: set[str]) -> SheetStateOut:
    missing = [char for char in characters if char not in written]
    state: SheetState = "missing" if seen.isdisjoint(characters) else "partial" if missing else "complete"
    return SheetStateOut(page=page, state=state, cells=len(characters), missing=missing)
