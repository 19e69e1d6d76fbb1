"""A bounded pool of reader processes. A file that hangs or kills one costs that file alone."""

import logging
import time
from collections.abc import Callable
from typing import Any, TypeVar

from foundry.errors import HandfontError
from store.settings import MEGABYTE, Settings
from worker.decoding import IDLE_SECONDS
from worker.process import Child, Gone

# The pool is the parallelism. On a big machine, a buffer for each core would also use up the memory cap.
ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "OPENCV_FOR_THREADS_NUM"), "1")

T = TypeVar("T")
log = logging.getLogger(__name__)


class ReaderFailed(HandfontError):
    """The reader hung or died, so the message cannot name the file."""


class Readers:
    """Processes start on demand and are reused. The caller runs at most `settings.readers` calls at once."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._idle: list[tuple[Child, float]] = []  # each with the time of its last answer
        self._all: set[Child] = set()

    def call(self, function: Callable[..., T], *arguments: Any) -> T:
        """Runs a module-level function in a reader, and raises any HandfontError that it raised."""
        child = self._take()
        try:
            child.send((function, arguments))
            kind, content = child.receive(self._settings.read_seconds)
        except TimeoutError:
            self._discard(child)
            raise ReaderFailed(
                "too_slow",
                f"Reading took over {self._settings.read_seconds:g} seconds; send fewer pages at once.",
            ) from None
        except Gone:
            kind, content = "crashed", "the process ended"
        if kind == "crashed":
            self._discard(child)
            log.error("reader crashed", extra={"exit_code": child.exit_code, "traceback": content})
            raise ReaderFailed("unreadable", "This could not be read; save it as a JPEG and send it again.")
        self._idle.append((child, time.monotonic()))
        if kind == "refused":
            raise content
        return content

    def _take(self) -> Child:
        while True:
            try:
                child, since = self._idle.pop()
            except IndexError:
                child = Child("worker.decoding", **ONE_THREAD)
                self._all.add(child)
                child.send(self._settings.reader_megabytes * MEGABYTE)
                return child
            about_to_end = time.monotonic() - since > 0.9 * IDLE_SECONDS
            if child.exit_code is None and not about_to_end:
                return child
            self._discard(child)

    def _discard(self, child: Child) -> None:
        child.kill()
        self._all.discard(child)

    def close(self) -> None:
        for child in list(self._all):
            self._discard(child)
