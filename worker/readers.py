"""A bounded pool of reader processes. A file that hangs or kills one costs that file alone."""

import logging
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from foundry.core.errors import HandfontError
from foundry.core.process import ONE_THREAD
from store.settings import MEGABYTE, Settings
from worker.process import Child, Gone

T = TypeVar("T")
log = logging.getLogger(__name__)


class ReaderFailed(HandfontError):
    """The reader hung or died, so the message cannot name the file."""


class Readers:
    """Processes start on demand and are reused. The caller bounds how many calls run at once."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._idle: list[Child] = []
        self._all: set[Child] = set()

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """Runs a module-level function in a reader, and raises any HandfontError that it raised."""
        try:
            child = self._idle.pop()
        except IndexError:
            pass
        else:
            with suppress(Gone):  # it may have ended while idle, which is no fault of this file
                return self._ask(child, function, arguments)
        child = Child("worker.decoding", **ONE_THREAD)
        self._all.add(child)
        with suppress(Gone):
            child.send(self._settings.reader_megabytes * MEGABYTE)
        try:
            return self._ask(child, function, arguments)
        except Gone:
            raise self._crash(f"exit code {child.exit_code}") from None

    def any_alive(self) -> bool:
        return any(child.exit_code is None for child in list(self._all))

    def _ask(self, child: Child, function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
        seconds, kind = self._settings.read_seconds, None
        try:
            child.send((function, arguments))
            kind, content = child.receive(seconds)
        except TimeoutError:
            message = f"This took over {seconds:g} seconds; send fewer pages, or less text, at once."
            raise ReaderFailed("too_slow", message) from None
        finally:
            if kind in ("done", "refused"):
                self._idle.append(child)
            else:
                self._discard(child)
        if kind == "done":
            return content
        raise content if kind == "refused" else self._crash(content)

    def _crash(self, cause: str) -> ReaderFailed:
        log.error("reader crashed", extra={"reason": cause})
        return ReaderFailed(
            "unreadable", "This could not be read; if it is a picture, save it as a JPEG and send it again."
        )

    def _discard(self, child: Child) -> None:
        child.kill()
        self._all.discard(child)

    def close(self) -> None:
        for child in list(self._all):
            self._discard(child)
