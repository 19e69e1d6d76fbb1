"""Keeps a lease alive from its own thread, however long storage or the engine take."""

import logging
import threading
import time
from typing import Any

from foundry.core.progress import overall
from store import leases
from store.leases import Lease
from store.store import OUTAGES, Store
from worker.process import Child, Gone

BEAT_SECONDS = 0.5  # also how soon progress shows and a cancel is noticed

log = logging.getLogger(__name__)


def seconds_left(elapsed: float, progress: float, usual: float) -> float:
    """Starts from how long builds usually take, and trusts this build's own pace as it goes on."""
    at_own_pace = elapsed / progress if progress else usual
    trust = min(1.0, 2 * progress)
    return (1 - progress) * (trust * at_own_pace + (1 - trust) * usual)


class Heartbeat(threading.Thread):
    """Carries the build's news to the job's row. When the lease is lost, kills the child and sets `lost`."""

    def __init__(self, store: Store, lease: Lease, child: Child) -> None:
        super().__init__(daemon=True)
        self.lost = threading.Event()
        self._store, self._lease, self._child = store, lease, child
        self._done = threading.Event()
        self._began = time.monotonic()
        self._stage: str | None = None
        self._progress = 0.0
        self._notices: list[str] = []
        self._preview: bytes | None = None
        self._saved_preview: bytes | None = None

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self._began

    def advance(self, stage: str, done: float) -> None:
        self._stage, self._progress = stage, max(self._progress, min(overall(stage, done), 0.99))

    def preview(self, png: bytes) -> None:
        self._preview = png

    def notice(self, message: str) -> None:
        self._notices = [*self._notices, message]

    def news(self) -> dict[str, Any]:
        """The columns to write."""
        eta = seconds_left(self.elapsed, self._progress, self._lease.usual_seconds)
        news: dict[str, Any] = {
            "stage": self._stage,
            "progress": self._progress,
            "eta_seconds": eta,
            "notices": self._notices,
        }
        if self._preview is not self._saved_preview:
            news |= {"preview": self._preview, "has_preview": True}
        return news

    def run(self) -> None:
        renewed = time.monotonic()
        while not self._done.wait(BEAT_SECONDS):
            news = self.news()
            try:
                if not leases.renew(self._store, self._lease, **news):
                    break
                renewed, self._saved_preview = time.monotonic(), news.get("preview", self._saved_preview)
                self._child.send("alive")
            except Gone:
                pass  # the attempt deals with that, and needs the lease to do so
            except OUTAGES as error:
                log.warning("heartbeat failed", extra={"job": self._lease.job_id, "reason": str(error)})
                if time.monotonic() - renewed > self._store.settings.lease_seconds:
                    break
        else:
            return
        self.lost.set()
        self._child.kill()

    def stop(self) -> None:
        self._done.set()
