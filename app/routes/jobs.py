"""Starting, watching and cancelling a job, and fetching what it made."""

import logging
from contextlib import suppress
from dataclasses import asdict
from functools import partial
from typing import Annotated, Any

from anyio import to_thread
from fastapi import APIRouter, Depends, Query, Response

from app.answers import JobOut, Reason, moment
from app.downloads import attachment, documented_file
from app.schemas import JobIn
from app.service import VERSION, MyHand, MyJob, Service, TheService, watched_job
from foundry.core.errors import InputError
from foundry.core.options import Options
from foundry.intake.readiness import require_enough
from foundry.reference import bundled
from store import jobs
from store.errors import NotFound
from store.jobs import Watched
from store.reserve import despite_full_disk
from store.store import OUTAGES
from worker import decoding

RESULTS = {
    "font.ttf": "font/ttf",
    "font.woff2": "font/woff2",
    "specimen.png": "image/png",
    "report.json": "application/json",
}

router = APIRouter(tags=["jobs"])
log = logging.getLogger(__name__)


def describe_job(watched: Watched) -> JobOut:
    job, eta = watched.job, watched.eta_seconds
    return JobOut(
        id=job.id,
        hand=job.hand_id,
        state=job.state,
        stage=job.stage,
        progress=round(job.progress, 4),
        eta_seconds=None if eta is None else round(eta, 1),
        queue_position=watched.queue_position,
        attempts=job.attempts,
        has_preview=job.has_preview,
        notices=job.notices,
        error=Reason(code=job.error_code, message=job.error_message or "") if job.error_code else None,
        options=asdict(Options()) | job.options,  # an earlier release had fewer
        earlier=job.earlier,
        created_at=moment(job.created_at),
        finished_at=moment(job.finished_at) if job.finished_at else None,
    )


@router.post("/v1/hands/{hand_id}/jobs", status_code=202)
def start_job(service: TheService, hand: MyHand, response: Response, body: JobIn | None = None) -> JobOut:
    """Builds from the usable samples as they are now. The same samples, choices and options give one job."""
    body = body or JobIn()
    given: dict[str, Any] = {"name": hand.name, "script": hand.script}
    options = Options(**given | body.model_dump(exclude={"rename", "fresh"}, exclude_none=True))
    _require_runnable(service, options)
    job = jobs.start(
        service.store,
        hand.id,
        asdict(options),
        VERSION,
        partial(require_enough, reference=bundled()),
        body.rename,
        body.fresh,
    )
    if job.state == "queued":
        log.info("job queued", extra={"job": job.id})
        service.dispatcher.announce(job.id, options.device)
    response.headers["Location"] = f"/v1/jobs/{job.id}"
    for watched in jobs.watch(service.store, {job.id}).values():
        return describe_job(watched)
    raise NotFound("hand")  # erased this instant


def _require_runnable(service: Service, options: Options) -> None:
    if options.method == "paper" and not service.store.settings.allow_paper:
        raise InputError(
            "paper_not_allowed",
            "This server does not run the method paper, which can take hours; "
            "choose default, or ask its operator to set HANDFONT_ALLOW_PAPER.",
        )
    if options.device == "cuda" and not service.dispatcher.has_cuda():
        raise InputError(
            "no_cuda", "No worker of this server has a CUDA device; choose the device auto or cpu."
        )


@router.get("/v1/jobs/{job_id}")
async def read_job(watched: Annotated[Watched, Depends(watched_job)]) -> JobOut:
    return describe_job(watched)


@router.delete("/v1/jobs/{job_id}", status_code=204)
def cancel_job(
    service: TheService,
    job: MyJob,
    erase: Annotated[bool, Query(description="Also erase the job and its font.")] = False,
) -> None:
    """Cancels the job. A finished one stays as it is, unless `erase` is true."""
    store = service.store
    despite_full_disk(store, lambda: jobs.erase(store, job) if erase else jobs.cancel(store, job.id))
    log.info("job erased" if erase else "job cancelled", extra={"job": job.id})


@router.get("/v1/jobs/{job_id}/preview.png", **documented_file("image/png"))
def read_preview(service: TheService, job: MyJob) -> Response:
    """One sentence in the hand, there long before the font."""
    return Response(jobs.preview(service.store, job), media_type="image/png")


@router.get("/v1/jobs/{job_id}/web.zip", **documented_file("application/zip"))
async def read_web_font(service: TheService, job: MyJob) -> Response:
    """The font in slices, with its CSS, for a website. It is made when it is first asked for."""
    store = service.store

    def make() -> bytes:
        if archive := jobs.later_result(store, job, "web.zip"):  # another request had its turn first
            return archive
        archive = service.readers.call(decoding.web_font, jobs.result(store, job, "font.ttf"))
        with suppress(*OUTAGES):  # it can be made again
            jobs.add_result(store, job, "web.zip", archive)
        return archive

    archive = await to_thread.run_sync(jobs.later_result, store, job, "web.zip") or await service.in_turn(
        job.hand_id, make
    )
    return Response(
        archive, media_type="application/zip", headers=attachment(job.options["name"], "-web.zip")
    )


def _add_result_route(name: str, media_type: str) -> None:
    stem, dot, suffix = name.partition(".")

    @router.get(f"/v1/jobs/{{job_id}}/{name}", name=f"read_{stem}_{suffix}", **documented_file(media_type))
    def read_result(service: TheService, job: MyJob) -> Response:
        headers = attachment(job.options["name"], dot + suffix) if stem == "font" else None
        return Response(jobs.result(service.store, job, name), media_type=media_type, headers=headers)


for _name, _media_type in RESULTS.items():
    _add_result_route(_name, _media_type)
