"""What needs no hand: the blank sheets, the server's description, its health and its metrics."""

import logging
from collections.abc import Callable
from dataclasses import asdict
from functools import cache
from typing import Annotated

from fastapi import APIRouter, BackgroundTasks, Depends, Query, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from app.answers import HealthOut, LimitsOut, ServiceOut, SheetOut
from app.downloads import attachment, documented_file
from app.schemas import TemplateIn
from app.service import VERSION, TheService, require_operator
from foundry.core.errors import HandfontError
from foundry.core.options import MIN_SAMPLES, Options, Script
from foundry.core.progress import STAGES
from foundry.intake.sheets.geometry import Paper
from store import jobs

router = APIRouter(tags=["service"])
log = logging.getLogger(__name__)


@cache
def standard_sheets(script: Script) -> list[SheetOut]:
    # These take a while to import, and the server starts without.
    from foundry.intake.sheets.code import paginate
    from foundry.intake.sheets.editions import default_characters

    pages = paginate(default_characters(script))
    return [SheetOut(page=number, characters=list(page)) for number, page in enumerate(pages, 1)]


@router.get("/v1/template.pdf", **documented_file("application/pdf"))
async def read_template(
    service: TheService,
    paper: Paper = "a4",
    characters: Annotated[str, Query(description="Sheets for these, in place of the standard ones.")] = "",
    script: Script = Options.script,
) -> Response:
    pdf = await service.template(characters, paper, script)
    return Response(pdf, media_type="application/pdf", headers=attachment(f"handfont-sheets-{paper}", ".pdf"))


@router.post("/v1/template.pdf", **documented_file("application/pdf"))
async def make_template(service: TheService, body: TemplateIn) -> Response:
    """The same, for a list that a proxy would find too long for an address."""
    return await read_template(service, body.paper, body.characters, body.script)


@router.get("/v1/service")
def describe_service(
    service: TheService, later: BackgroundTasks, script: Script = Options.script
) -> ServiceOut:
    later.add_task(service.warm_up)  # the page asks this first
    settings = service.store.settings
    with service.store.database.read() as session:
        usual = jobs.usual_seconds(session)
    return ServiceOut(
        version=VERSION,
        key_needed=service.access.key_needed,
        retention_days=settings.retention_days,
        min_samples=MIN_SAMPLES,
        stages=list(STAGES),
        usual_seconds=round(usual, 1),
        defaults=asdict(Options()),
        methods=["default", "paper"] if settings.allow_paper else ["default"],
        sheets=standard_sheets(script),
        limits=LimitsOut.model_validate(settings, from_attributes=True),
    )


@router.get("/healthz")
async def check_liveness() -> HealthOut:
    return HealthOut()


@router.get("/readyz")
def check_readiness(service: TheService) -> HealthOut:
    """Whether the database, storage and the queue all answer."""
    checks: dict[str, Callable[[], object]] = {
        "database": service.store.database.check,
        "storage": lambda: service.store.files.names("nothing"),
        "queue": service.dispatcher.check,
    }
    for name, check in checks.items():
        try:
            check()
        except Exception as error:
            log.warning("not ready", extra={"part": name, "reason": str(error)})
            raise HandfontError(
                "unavailable", f"The {name} is not answering; see the server's log."
            ) from None
    return HealthOut()


@router.get("/metrics", dependencies=[Depends(require_operator)], **documented_file("text/plain"))
def read_metrics(service: TheService) -> Response:
    return Response(service.metrics.render(service.store), media_type=CONTENT_TYPE_PLAIN_0_0_4)
