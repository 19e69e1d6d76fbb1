"""Puts the web application together."""

import mimetypes
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from starlette.staticfiles import StaticFiles

from app.access import Access
from app.guard import Guard
from app.metrics import Metrics, Observer
from app.polls import Polls
from app.problems import Problem, documented, handle_errors
from app.routes import glyphs, hands, jobs, links, pages, samples, service, sheets, words, writing
from app.service import VERSION, Service
from store.store import Store
from worker.dispatch import open_dispatcher
from worker.readers import Readers

PAGE = Path(__file__).with_name("web")
# Windows takes these from its registry, where they are often wrong, and browsers refuse a wrong type.
PAGE_TYPES = {".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml", ".woff2": "font/woff2"}


class Api(FastAPI):
    def openapi(self) -> dict[str, Any]:
        document = super().openapi()
        document["components"]["schemas"].setdefault("Problem", Problem.model_json_schema())
        return document


def create_app(store: Store, lan: bool = False) -> FastAPI:
    """With `lan`, private links name this machine by its address on the home network."""
    access, metrics = Access.of(store.settings), Metrics()

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        with (
            closing(open_dispatcher(store)) as dispatcher,
            closing(Readers(store.settings)) as readers,
            closing(Readers(store.settings)) as makers,
        ):
            app.state.service = Service(store, access, metrics, dispatcher, readers, Polls(store), makers)
            yield

    app = Api(
        title="handfont",
        version=VERSION,
        summary="A font of your own Chinese handwriting.",
        lifespan=lifespan,
        responses=documented(),
        generate_unique_id_function=lambda route: route.name,
        redirect_slashes=False,
        docs_url=None,  # both viewers load their code from another site
        redoc_url=None,
    )
    app.state.lan = lan
    for resource in (jobs, hands, links, sheets, pages, samples, glyphs, writing, words, service):
        app.include_router(resource.router)
    for suffix, media_type in PAGE_TYPES.items():
        mimetypes.add_type(media_type, suffix)
    app.router.default = StaticFiles(directory=PAGE, html=True)
    handle_errors(app)
    app.add_middleware(Guard, settings=store.settings, access=access)
    app.add_middleware(Observer, metrics=metrics)
    return app
