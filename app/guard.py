"""What every request passes first: its host, origin, rate and size. Every answer gets the same headers."""

import math
import time
from collections import Counter
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.access import Access
from app.problems import problem
from foundry.core.errors import InputError
from store.settings import MEGABYTE, Settings

JSON_MEGABYTES = 2  # for any body but an upload
WINDOW_SECONDS = 60
COSTLY = ("/v1/hands", "/template.pdf", "/export.zip", "/jobs")  # how those paths end

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob:; font-src 'self' blob:; object-src 'none'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Rates:
    """Counts each address's requests in windows of a minute, in this process."""

    def __init__(self, settings: Settings) -> None:
        self._most = {
            "read": settings.reads_per_minute,
            "write": settings.writes_per_minute,
            "costly": settings.costly_per_minute,
        }
        self._counts: Counter[tuple[str, str]] = Counter()
        self._ends = 0.0

    def refusal(self, scope: Scope) -> Response | None:
        now = time.monotonic()
        if now >= self._ends:
            self._counts, self._ends = Counter(), now + WINDOW_SECONDS
        kind = "costly" if scope["path"].endswith(COSTLY) else "read" if scope["method"] == "GET" else "write"
        key = kind, (scope.get("client") or [""])[0]
        self._counts[key] += 1
        if self._counts[key] <= self._most[kind]:
            return None
        wait = math.ceil(self._ends - now)
        detail = f"The limit is {self._most[kind]} such requests a minute; try again in {wait} seconds."
        return problem("rate_limited", detail, {"Retry-After": str(wait)})


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings, access: Access) -> None:
        self._app, self._settings, self._access = app, settings, access
        self._rates = Rates(settings)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        megabytes = self._megabytes(scope, headers)
        too_large = InputError(
            "request_too_large",
            f"This request may carry {megabytes:g} MB; send fewer or smaller files at once.",
        )
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > megabytes * MEGABYTE:
                raise too_large
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                keep = "no-store" if scope["path"].startswith("/v1/") else "no-cache"
                MutableHeaders(scope=message).update(HEADERS | {"Cache-Control": keep})
            await send(message)

        refusal = self._stranger(scope, headers) or self._rates.refusal(scope)
        if refusal is None and int(headers.get("content-length", 0)) > megabytes * MEGABYTE:
            refusal = problem(too_large.code, too_large.message)
        await (refusal or self._app)(scope, receive_within_limit, send_with_headers)

    def _megabytes(self, scope: Scope, headers: Headers) -> float:
        upload = scope["path"].endswith(("/sheets", "/samples", "/writing")) and not is_json(headers)
        return self._settings.upload_megabytes if upload else JSON_MEGABYTES

    def _stranger(self, scope: Scope, headers: Headers) -> Response | None:
        host, origin = headers.get("host", "").lower(), headers.get("origin")
        name = ""
        with suppress(ValueError):
            name = urlsplit(f"//{host}").hostname or ""
        if not self._access.answers_to(name):
            return problem(
                "unknown_host", "Open this server as localhost, or add its name to HANDFONT_PUBLIC_HOSTS."
            )
        # A link from another site may open the page, and nothing more.
        sent_by_other_site = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        if (origin is not None and origin.lower().partition("://")[2] != host) or (
            sent_by_other_site and scope["path"].startswith("/v1/")
        ):
            return problem(
                "other_origin", "A page from another site cannot use this server; open its own page."
            )
        return None


def is_json(headers: Headers) -> bool:
    return headers.get("content-type", "").lower().startswith("application/json")
