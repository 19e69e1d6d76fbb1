"""Starting, watching and cancelling a job, and fetching what it made."""

import logging
from dataclasses import asdict
from typing import Annotated

from fastapi import APIRouter, Depends, Query, Response

from app.downloads import attachment, documented_file
from app.schemas import JobIn, JobOut, Reason, moment
from app.service import VERSION, MyHand, MyJob, TheService, watched_job
from foundry.core.options import Options
from foundry.intake.readiness import require_enough
from store import jobs
from store.errors import NotFound
from store.jobs import Watched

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
        options=job.options,
        created_at=moment(job.created_at),
        finished_at=moment(job.finished_at) if job.finished_at else None,
    )


@router.post("/v1/hands/{hand_id}/jobs", status_code=202)
def start_job(service: TheService, hand: MyHand, response: Response, body: JobIn | None = None) -> JobOut:
    """Builds from the usable samples as they are now. The same samples and options give the same job."""
    body = body or JobIn()
    options = Options(name=body.name or hand.name, **body.model_dump(exclude={"name"}))
    job = jobs.start(service.store, hand.id, asdict(options), VERSION, require_enough)
    if job.state == "queued":
        log.info("job queued", extra={"job": job.id})
        service.dispatcher.announce(job.id)
    response.headers["Location"] = f"/v1/jobs/{job.id}"
    for watched in jobs.watch(service.store, {job.id}).values():
        return describe_job(watched)
    raise NotFound("hand")  # erased this instant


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
    if erase:
        jobs.erase(service.store, job)
    else:
        jobs.cancel(service.store, job.id)
    log.info("job erased" if erase else "job cancelled", extra={"job": job.id})


@router.get("/v1/jobs/{job_id}/preview.png", **documented_file("image/png"))
def read_preview(service: TheService, job: MyJob) -> Response:
    """One sentence in the hand, there long before the font."""
    return Response(jobs.preview(service.store, job), media_type="image/png")


def _add_result_route(name: str, media_type: str) -> None:
    stem, dot, suffix = name.partition(".")

    @router.get(f"/v1/jobs/{{job_id}}/{name}", name=f"read_{stem}_{suffix}", **documented_file(media_type))
    def read_result(service: TheService, job: MyJob) -> Response:
        headers = attachment(job.options["name"], dot + suffix) if stem == "font" else None
        return Response(jobs.result(service.store, job, name), media_type=media_type, headers=headers)


for _name, _media_type in RESULTS.items():
    _add_result_route(_name, _media_type)
