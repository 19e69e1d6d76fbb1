"""What every request passes first: its host, origin, rate and size. Every answer gets the same headers."""

import math
import time
from collections import Counter
from contextlib import closing, suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app.access import Access
from app.bodies import Body, Room, too_large
from app.problems import problem
from store.hands import DAY
from store.settings import MEGABYTE, Settings

JSON_MEGABYTES = 2  # for any body but an upload
WINDOW_SECONDS = 60
COSTLY = ("/v1/hands", "/template.pdf", "/export.zip", "/jobs")  # how those paths end
# Likewise, of a POST. Other methods' paths can end in any word, and their bodies are read before the token.
UPLOADS = ("/sheets", "/samples", "/writing")

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' blob:; font-src 'self' blob:; object-src 'none'; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}


class Rate:
    """Counts each address's requests of one kind in fixed windows, in this process."""

    def __init__(self, most: int, seconds: int, span: str) -> None:
        self._most, self._seconds, self._span = most, seconds, span
        self._counts: Counter[str] = Counter()
        self._ends = 0.0

    def refusal(self, scope: Scope) -> Response | None:
        now = time.monotonic()
        if now >= self._ends:
            self._counts, self._ends = Counter(), now + self._seconds
        address = (scope.get("client") or [""])[0]
        self._counts[address] += 1
        if self._counts[address] <= self._most:
            return None
        wait = math.ceil(self._ends - now)
        detail = f"The limit is {self._most} such requests a {self._span}; try again in {wait} seconds."
        return problem("rate_limited", detail, {"Retry-After": str(wait)})


class Rates:
    def __init__(self, settings: Settings) -> None:
        self._reads, self._writes, self._costly = (
            Rate(most, WINDOW_SECONDS, "minute")
            for most in (settings.reads_per_minute, settings.writes_per_minute, settings.costly_per_minute)
        )
        self._hands = Rate(settings.hands_per_day, DAY, "day") if settings.open else None

    def refusal(self, scope: Scope) -> Response | None:
        path, reading = scope["path"], scope["method"] == "GET"
        rate = self._costly if path.endswith(COSTLY) else self._reads if reading else self._writes
        refusal = rate.refusal(scope)
        if refusal is None and self._hands and (scope["method"], path) == ("POST", "/v1/hands"):
            return self._hands.refusal(scope)
        return refusal


class Guard:
    def __init__(self, app: ASGIApp, settings: Settings, access: Access) -> None:
        self._app, self._settings, self._access = app, settings, access
        self._rates, self._room = Rates(settings), Room(settings.upload_megabytes * MEGABYTE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        headers = Headers(scope=scope)
        megabytes = self._megabytes(scope, headers)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                keep = "no-store" if scope["path"].startswith("/v1/") else "no-cache"
                MutableHeaders(scope=message).update(HEADERS | {"Cache-Control": keep})
            await send(message)

        refusal = self._stranger(scope, headers) or self._rates.refusal(scope)
        if refusal is None and int(headers.get("content-length", 0)) > megabytes * MEGABYTE:
            error = too_large(megabytes)
            refusal = problem(error.code, error.message)
        with closing(Body(receive, megabytes, self._settings.stall_seconds, self._room)) as body:
            await (refusal or self._app)(scope, body.receive, send_with_headers)

    def _megabytes(self, scope: Scope, headers: Headers) -> float:
        upload = scope["method"] == "POST" and scope["path"].endswith(UPLOADS) and not is_json(headers)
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
