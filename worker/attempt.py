"""One attempt at one job: claim it, watch a child process build it, and commit under the lease.

The embedded loop and the Celery task both call `run_job`.
"""

import logging
import shutil
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import TypeVar

from foundry.core.errors import HandfontError
from foundry.core.progress import STAGES
from store import choices, jobs, leases, leftovers, samples
from store.errors import StoreError
from store.files import attempt_folder, cache_folder, is_disk_full
from store.leases import Lease
from store.store import OUTAGES, Store
from worker.cache import CacheMirror
from worker.heartbeat import Heartbeat
from worker.process import Child, Gone
from worker.standby import Standby

WATCH_SECONDS = 0.25  # between looks at the cache, the clock and the order to stop
RETRY_SECONDS = 0.5  # between tries at a database or storage that is away
LAST_STAGE = list(STAGES)[-1]

T = TypeVar("T")
log = logging.getLogger(__name__)


class Interrupted(Exception):
    """The lease is lost, or the worker was told to stop. Neither is the job's fault."""


class Crashed(Exception):
    """Another attempt may do better. The argument names the cause in a few words."""


def scratch_root(store: Store) -> Path:
    """Holds one folder for each attempt on this machine, named by its lease."""
    return store.settings.data / "scratch"


def run_job(store: Store, job_id: str, stop: threading.Event, standby: Standby) -> None:
    """Does nothing if the job is finished, gone or held by another worker."""
    if not stop.is_set() and (lease := leases.claim(store, job_id)):
        Attempt(store, lease, stop, standby).run()
        if not stop.is_set():
            standby.prepare()


class Attempt:
    def __init__(self, store: Store, lease: Lease, stop: threading.Event, standby: Standby) -> None:
        self.store, self.lease, self.stop, self.standby = store, lease, stop, standby
        self.folder = attempt_folder(lease.hand_id, lease.job_id, lease.token)
        self.scratch = scratch_root(store) / lease.token
        self.stages = cache_folder(lease.hand_id, lease.cache)
        self.cache = CacheMirror(store.files, self.stages, self.scratch / "cache")
        self.about = {"job": lease.job_id, "attempt": lease.attempt}
        self.inputs: dict[str, object] = {}  # columns of the job that say what the build was given

    def run(self) -> None:
        log.info("job started", extra=self.about)
        try:
            self._build()
        except Interrupted:
            self._record("handed back", lambda: leases.hand_back(self.store, self.lease, crashed=False))
        except StoreError as error:  # no refusal of the input, so another attempt may do better
            self._after_crash(error)
        except HandfontError as error:
            self._fail(error.code, error.message)
        except Exception as error:
            self._after_crash(error)
        self._persist(self._tidy)

    def _build(self) -> None:
        scratch, cache = self.scratch, self.cache
        with ExitStack() as leaving:
            leaving.callback(shutil.rmtree, scratch, ignore_errors=True)
            scratch.mkdir(parents=True)
            child = self.standby.take()
            leaving.callback(child.kill)
            heartbeat = Heartbeat(self.store, self.lease, child)
            heartbeat.start()
            leaving.callback(heartbeat.stop)
            try:
                self._persist(cache.fetch)
                child.send(self._order(scratch, cache.folder))
                results = self._watch(child, heartbeat, cache)
            except Gone:
                if heartbeat.lost.is_set() or self.stop.is_set():
                    raise Interrupted from None
                self._persist(cache.save)
                child.kill()
                raise Crashed(f"exit code {child.exit_code}") from None
            for name, data in results.items():
                self._persist(partial(self.store.files.put, f"{self.folder}/{name}", data))
            size = sum(map(len, results.values()))
            self._record(
                "succeeded",
                lambda: leases.succeed(self.store, self.lease, size, **heartbeat.news(), **self.inputs),
            )

    def _order(self, scratch: Path, cache: Path) -> dict[str, object]:
        pictures = self._persist(
            lambda: samples.pictures(self.store, self.lease.hand_id, self.lease.sample_ids)
        )
        labels = dict(zip(self.lease.sample_ids, self.lease.characters or "", strict=False))
        chosen, self.inputs["effects"] = self._persist(
            lambda: choices.current(self.store, self.lease.hand_id)
        )
        return {
            "earlier": None if self.lease.fresh else self._persist(self._earlier_font),
            "choices": chosen,
            "samples": [(labels.get(row.id, row.read_as), png, row.source) for row, png in pictures],
            "options": self.lease.options,
            "scratch": str(scratch),
            "lease_seconds": self.store.settings.lease_seconds,
            "cache": str(cache),
        }

    def _earlier_font(self) -> tuple[bytes, bytes] | None:
        if font := jobs.font(self.store, self.lease.hand_id):
            with suppress(StoreError):  # its files are lost, and this build is the cure
                files = (
                    jobs.result(self.store, font, "font.ttf"),
                    jobs.result(self.store, font, "report.json"),
                )
                self.inputs["earlier"] = font.id
                return files
        return None

    def _watch(self, child: Child, heartbeat: Heartbeat, cache: CacheMirror) -> dict[str, bytes]:
        """Passes on the child's news and saves its stages, until it has the results."""
        saved = time.monotonic()
        while True:
            try:
                kind, content = child.receive(WATCH_SECONDS)
            except TimeoutError:
                kind = content = None
            if heartbeat.lost.is_set():
                raise Interrupted
            ending = kind in ("done", "crashed") or self.stop.is_set()
            if ending or time.monotonic() - saved >= WATCH_SECONDS:
                self._persist(cache.save)
                saved = time.monotonic()
            match kind:
                case "done":
                    return dict(content)
                case "refused":
                    raise HandfontError(*content)
                case "crashed":
                    name, words, trace = content
                    log.error("engine crashed", extra=self.about | {"traceback": trace})
                    raise Crashed(name) from RuntimeError(words)
                case "advance":
                    heartbeat.advance(*content)
                    if content == (LAST_STAGE, 0):  # it leaves a core idle, and a rebuild may follow at once
                        self.standby.prepare()
                case "preview":
                    heartbeat.preview(content)
                case "notice":
                    heartbeat.notice(content)
            if self.stop.is_set():
                raise Interrupted
            if heartbeat.elapsed > (most := self.store.settings.job_seconds):
                raise HandfontError(
                    "timed_out", f"The build passed its limit of {most:g} seconds; start it again to go on."
                )

    def _after_crash(self, error: Exception) -> None:
        cause = str(error) if isinstance(error, Crashed) else type(error).__name__
        log.error("attempt failed", extra=self.about | {"reason": str(error)})
        crashes = self.lease.crashes + 1
        if is_disk_full(error.__cause__ or error):
            self._drop_stages()  # recording the failure needs room too
            self._fail("disk_full", "The server's disk is full; free some space, then start the job again.")
        elif crashes < self.store.settings.crashes and self.lease.attempt < self.store.settings.attempts:
            self._record("queued again", lambda: leases.hand_back(self.store, self.lease, crashed=True))
        else:
            self._drop_stages()  # a damaged one would doom every later job of this hand
            self._fail(
                "crashed",
                f"The build crashed in {crashes} of {self.lease.attempt} attempts ({cause}); "
                "your samples are safe, so give the operator this job's id.",
            )

    def _drop_stages(self) -> None:
        with suppress(*OUTAGES):
            self.store.files.erase(self.stages)
            self.store.files.erase(self.folder)

    def _fail(self, code: str, message: str) -> None:
        self._record(f"failed: {code}", lambda: leases.fail(self.store, self.lease, code, message))

    def _record(self, outcome: str, write: Callable[[], bool]) -> None:
        held = self._persist(write)
        log.info(f"job {outcome}" if held else "lease lost", extra=self.about)

    def _tidy(self) -> None:
        """Goes by the rows, not by this attempt's outcome: a commit can hold though its answer was lost."""
        leftovers.clear(self.store, self.lease.hand_id)
        leases.note_cache_size(self.store, self.lease, self.cache.size)

    def _persist(self, step: Callable[[], T]) -> T:
        """Rides out an outage for as long as a lease lasts."""
        deadline = time.monotonic() + self.store.settings.lease_seconds
        while True:
            try:
                return step()
            except OUTAGES as error:
                hopeless = isinstance(error, FileNotFoundError) or is_disk_full(error)
                if hopeless or self.stop.is_set() or time.monotonic() > deadline:
                    raise
                time.sleep(RETRY_SECONDS)
