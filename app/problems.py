"""Every error as an RFC 9457 problem, with a stable code and a sentence that says what to do."""

import logging
from collections.abc import Mapping
from http import HTTPStatus
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from foundry.core.errors import HandfontError
from store.errors import NotFound
from store.files import is_disk_full
from store.store import OUTAGES

MEDIA_TYPE = "application/problem+json"

# Any other code is about the input, and is a 422.
STATUS = {
    "bad_request": 400,
    "token_needed": 401,
    "key_needed": 401,
    "other_origin": 403,
    "unknown_host": 403,
    "not_found": 404,
    "method_not_allowed": 405,
    "upload_stalled": 408,
    "not_ready": 409,
    "too_few_samples": 409,
    "font_too_old": 409,
    "nothing_to_undo": 409,
    "file_lost": 410,
    "request_too_large": 413,
    "hand_full": 413,
    "rate_limited": 429,
    "too_many_jobs": 429,
    "queue_full": 429,
    "busy": 429,
    "head_too_large": 431,
    "internal": 500,
    "unavailable": 503,
    "disk_full": 507,
    "server_full": 507,
}
HEADERS = {
    408: {"Connection": "close"},
    401: {"WWW-Authenticate": "Bearer"},
    429: {"Retry-After": "10"},
    503: {"Retry-After": "2"},
}

log = logging.getLogger(__name__)


class Problem(BaseModel):
    type: str
    title: str
    status: int
    code: str = Field(description="Stable, for programs.")
    detail: str = Field(description="A sentence that says what to do.")


def problem(code: str, detail: str, headers: Mapping[str, str] | None = None) -> JSONResponse:
    status = STATUS.get(code, 422)
    body = Problem(
        type="about:blank", title=HTTPStatus(status).phrase, status=status, code=code, detail=detail
    )
    return JSONResponse(body.model_dump(), status, HEADERS.get(status, {}) | dict(headers or {}), MEDIA_TYPE)


def documented() -> dict[int | str, dict[str, Any]]:
    """For the OpenAPI document."""
    content = {MEDIA_TYPE: {"schema": {"$ref": "#/components/schemas/Problem"}}}
    return {
        "4XX": {"description": "The request cannot be met as it is.", "content": content},
        "5XX": {"description": "The database or storage is away or full.", "content": content},
    }


async def _refusal(_: Request, error: Any) -> JSONResponse:
    return problem(error.code, error.message)


async def _invalid(_: Request, error: Any) -> JSONResponse:
    first = error.errors()[0]
    if first["loc"][:1] == ("path",) and str(first["loc"][-1]).endswith("_id"):
        return problem("not_found", NotFound(first["loc"][-1].removesuffix("_id")).message)
    if first["type"] == "json_invalid" or isinstance(first.get("input"), bytes):
        return problem("invalid_request", "Send the body as JSON, with Content-Type: application/json.")
    place = ".".join(map(str, first["loc"][1:] or first["loc"])).encode(errors="replace").decode()
    return problem("invalid_request", f"Correct `{place[:100]}`: {first['msg']}.")


async def _http(request: Request, error: Any) -> JSONResponse:
    if isinstance(error.__cause__, HandfontError):  # FastAPI wraps what is raised while it reads a body
        return await _refusal(request, error.__cause__)
    path = getattr(request.scope.get("route"), "path", None)
    if error.status_code == 404 or (error.status_code == 405 and path is None):
        return problem("not_found", "There is nothing at this address; /openapi.json lists the requests.")
    if error.status_code == 405:
        # Starlette names only the methods of the first route that has this path.
        allowed = ", ".join(request.app.openapi()["paths"].get(path, ["get"])).upper()
        return problem("method_not_allowed", f"Use one of {allowed} at this address.", {"Allow": allowed})
    return problem("bad_request", f"Correct the request: {str(error.detail).rstrip('.')}.")


async def _outage(_: Request, error: Exception) -> JSONResponse:
    log.error("store unavailable", extra={"reason": str(error)})
    if is_disk_full(error):
        return problem("disk_full", "The server's disk is full; free some space, then try again.")
    return problem("unavailable", "The database or storage is not answering; try again in a moment.")


async def _left(_: Request, __: Exception) -> JSONResponse:
    return problem("bad_request", "The connection closed before the body ended; send it again.")


async def _bug(_: Request, __: Exception) -> JSONResponse:
    return problem("internal", "Something went wrong in the server; its log says what.")


def handle_errors(app: FastAPI) -> None:
    app.add_exception_handler(HandfontError, _refusal)
    for outage in OUTAGES:
        app.add_exception_handler(outage, _outage)
    app.add_exception_handler(RequestValidationError, _invalid)
    app.add_exception_handler(HTTPException, _http)
    app.add_exception_handler(ClientDisconnect, _left)
    app.add_exception_handler(Exception, _bug)
