"""How the API gets its jobs run: by a thread of its own, or by Celery workers."""

import logging
import threading
from concurrent.futures import Future
from typing import Protocol

from store import leases
from store.store import Store
from worker.attempt import run_job
from worker.standby import Standby
from worker.sweeper import start_sweeping

POLL_SECONDS = 1.0  # how soon an idle worker sees an expired lease, or a job from another process
STOP_SECONDS = 10

log = logging.getLogger(__name__)


class Dispatcher(Protocol):
    def announce(self, job_id: str, device: str | None) -> None:
        """The job's row exists, so a lost announcement only delays it."""

    def has_cuda(self) -> bool:
        """Whether any worker could run a job that insists on CUDA."""

    def check(self) -> None:
        """Raises if jobs cannot reach a worker."""

    def close(self) -> None: ...


class EmbeddedWorker:
    """Runs one job at a time, oldest first."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self._stop, self._wake = threading.Event(), threading.Event()
        self._cuda: Future[bool] = Future()
        self._sweeper = start_sweeping(store, self._stop)
        self._thread = threading.Thread(target=self._work, daemon=True)
        self._thread.start()

    def _work(self) -> None:
        standby = Standby(self._store.settings.engine)
        self._cuda.set_result(standby.has_cuda(self._stop))
        while not self._stop.is_set():
            self._wake.clear()
            try:
                if due := leases.due(self._store):
                    run_job(self._store, next(iter(due)), self._stop, standby)
                    continue
            except Exception:  # the lease runs out, and the job comes round again
                log.exception("worker could not reach the store")
            self._wake.wait(POLL_SECONDS)
        standby.close()

    def announce(self, job_id: str, device: str | None) -> None:
        self._wake.set()

    def has_cuda(self) -> bool:
        return self._cuda.result()

    def check(self) -> None:
        if not self._thread.is_alive():
            raise RuntimeError("the embedded worker has stopped")

    def close(self) -> None:
        """Hands a running job back to the queue."""
        self._stop.set()
        self._wake.set()
        for thread in (self._thread, self._sweeper):
            thread.join(STOP_SECONDS)


def open_dispatcher(store: Store) -> Dispatcher:
    if store.settings.broker_url is None:
        return EmbeddedWorker(store)
    from worker.cluster import Broker

    return Broker(store)
