"""Housekeeping that every API process and worker repeats. Each chore is safe to run in several at once."""

import logging
import shutil
import threading
import time
from collections.abc import Callable

from store import erasures, hands, leases, leftovers, reserve, samples
from store.store import Store
from worker.attempt import scratch_root

log = logging.getLogger(__name__)


def fail_abandoned_jobs(store: Store) -> None:
    for hand_id, job_id in leases.fail_abandoned(store):
        log.error("job failed: worker_lost", extra={"job": job_id})
        leftovers.clear(store, hand_id)


def erase_old_hands(store: Store) -> None:
    for hand_id in hands.past_retention(store):
        hands.erase(store, hand_id)
        log.info("hand erased after the retention period", extra={"hand": hand_id})


def clear_scratch(store: Store) -> None:
    """A killed worker leaves someone's handwriting in its scratch folder."""
    folders = list(scratch_root(store).glob("*"))  # first, so that a lease taken meanwhile is seen
    live = leases.live(store) if folders else set()
    for folder in folders:
        if folder.name not in live:
            shutil.rmtree(folder, ignore_errors=True)


CHORES = (
    clear_scratch,
    fail_abandoned_jobs,
    erase_old_hands,
    erasures.repeat,
    samples.purge,
    leftovers.clear_recent,
    reserve.keep,
)


def sweep(store: Store, *more: Callable[[Store], None]) -> None:
    for chore in (*CHORES, *more):
        try:
            chore(store)
        except Exception as error:  # the other chores, and the next sweep, must still run
            log.warning("sweep failed", extra={"chore": chore.__name__, "reason": str(error)})


def start_sweeping(store: Store, stop: threading.Event, *more: Callable[[Store], None]) -> threading.Thread:
    last_hand, next_round = "", 0.0

    def keep_sweeping() -> None:
        while not stop.is_set():
            sweep(store, *more, clear_next_hands)
            stop.wait(store.settings.sweep_seconds)

    def clear_next_hands(store: Store) -> None:
        """Goes round all hands once a day, a few in each sweep, for what no running process saw happen."""
        nonlocal last_hand, next_round
        if time.monotonic() >= next_round:
            last_hand = leftovers.clear_after(store, last_hand)
            if not last_hand:
                next_round = time.monotonic() + hands.DAY

    thread = threading.Thread(target=keep_sweeping, daemon=True)
    thread.start()
    return thread
