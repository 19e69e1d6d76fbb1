"""Prometheus metrics and the request log. Neither holds a query, a header or a body."""

import logging
import time

from prometheus_client import CollectorRegistry, Counter, Gauge, Histogram, ProcessCollector, generate_latest
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from store import jobs
from store.store import Store
from store.tables import STATES

METHODS = ("GET", "POST", "PATCH", "DELETE")

log = logging.getLogger(__name__)


class Metrics:
    def __init__(self) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self.requests = Counter(
            "handfont_requests", "Requests answered.", ["method", "route", "status"], registry=registry
        )
        self.seconds = Histogram("handfont_request_seconds", "Time to answer.", ["route"], registry=registry)
        self.pages = Counter("handfont_pages", "Uploaded pages and pictures.", ["outcome"], registry=registry)
        self._jobs = Gauge(
            "handfont_jobs", "Jobs in the table, of all workers.", ["state"], registry=registry
        )
        self._wait = Gauge("handfont_queue_wait_seconds", "Age of the oldest queued job.", registry=registry)
        self._usual = Gauge("handfont_build_seconds", "Median time of recent builds.", registry=registry)

    def render(self, store: Store) -> bytes:
        census = jobs.census(store)
        for state in STATES:
            self._jobs.labels(state).set(census.by_state.get(state, 0))
        self._wait.set(census.longest_wait)
        self._usual.set(census.usual_seconds)
        return generate_latest(self._registry)


class Observer:
    """Counts every request, and logs those that change something or fail."""

    def __init__(self, app: ASGIApp, metrics: Metrics) -> None:
        self._app, self._metrics = app, metrics

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        began, status = time.perf_counter(), 500

        async def note_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, note_status)
        finally:
            seconds = time.perf_counter() - began
            method = scope["method"] if scope["method"] in METHODS else "other"
            route = getattr(scope.get("route"), "path", "other")
            self._metrics.requests.labels(method, route, status).inc()
            self._metrics.seconds.labels(route).observe(seconds)
            if method != "GET" or status >= 500:
                fields = {"method": method, "route": route, "status": status, "ms": round(1000 * seconds)}
                log.info("request", extra=fields)
