"""Jobs as their owners see them: starting, watching and cancelling. Workers use `store.leases`."""

import hashlib
import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median
from typing import Any

from sqlalchemy import bindparam, delete, func, select, update
from sqlalchemy.orm import Session

from store import erasures, hands, samples
from store.errors import StoreError
from store.files import attempt_folder, job_folder
from store.store import Store
from store.tables import ACTIVE, Hand, Job, Now

FIRST_GUESS_SECONDS = 120.0  # for a build, until one has been timed
TIMED_JOBS = 9  # how many recent builds say how long the next will take

# Built once, because polls run them.
_WITH_OWNER = select(Job, Hand.token_hash).join(Hand)
_BY_IDS = _WITH_OWNER.where(Job.id.in_(bindparam("ids", expanding=True)))
_UNFINISHED = select(Job.id, Job.state, Job.eta_seconds).where(Job.state.in_(ACTIVE)).order_by(Job.created_at)
_RECENT_TIMES = (
    select(Job.finished_at - Job.started_at)
    .where(Job.state == "succeeded")
    .order_by(Job.created_at.desc())
    .limit(TIMED_JOBS)
)


@dataclass(frozen=True)
class Watched:
    """A job with its owner and its prospects."""

    job: Job
    token_hash: str
    queue_position: int | None  # 1 is next
    eta_seconds: float | None


@dataclass(frozen=True)
class Census:
    by_state: dict[str, int]
    longest_wait: float
    usual_seconds: float


def start(
    store: Store, hand_id: str, options: dict[str, Any], release: str, check: Callable[[set[str]], None]
) -> Job:
    """Queues a build from the usable samples as they are now, or returns the job that is the same build.

    `check` gets the characters, and raises if they cannot make a font. Another `release` builds afresh.
    """
    with store.database.write() as session:
        hands.lock(session, hand_id)
        usable = [row for row in samples.current(session, hand_id) if row.usable]
        check({row.char for row in usable})
        ids = [row.id for row in usable]
        fingerprint = hashlib.sha256(json.dumps([release, options, ids], sort_keys=True).encode()).hexdigest()
        same = select(Job).where(Job.hand_id == hand_id, Job.fingerprint == fingerprint)
        if job := session.scalar(same.where(Job.state.in_([*ACTIVE, "succeeded"]))):
            return job
        _require_place(store, session, hand_id)
        hands.require_room(store, session, hand_id)
        job = Job(hand_id=hand_id, fingerprint=fingerprint, options=options, sample_ids=ids)
        session.add(job)
    return job


def _require_place(store: Store, session: Session, hand_id: str) -> None:
    states = list(session.scalars(select(Job.state).where(Job.hand_id == hand_id)))
    if sum(state in ACTIVE for state in states) >= (most := store.settings.hand_jobs):
        raise StoreError("too_many_jobs", f"A hand can have {most} unfinished jobs; wait, or cancel one.")
    if (session.scalar(select(func.count()).where(Job.state == "queued")) or 0) >= store.settings.queued_jobs:
        raise StoreError("queue_full", "The queue is full; try again in a few minutes.")


def watch(store: Store, ids: set[str]) -> dict[str, Watched]:
    """Those of the jobs that exist, by id. The caller checks whose they are."""
    with store.database.read() as session:
        rows = session.execute(_BY_IDS, {"ids": list(ids)}).all()
        return {watched.job.id: watched for watched in _with_prospects(session, rows)}


def of_hand(store: Store, hand_id: str) -> list[Watched]:
    """Newest first."""
    with store.database.read() as session:
        query = _WITH_OWNER.where(Job.hand_id == hand_id).order_by(Job.created_at.desc())
        return _with_prospects(session, session.execute(query).all())


def _with_prospects(session: Session, rows: Sequence[Any]) -> list[Watched]:
    line = _line(session) if any(job.state == "queued" for job, _ in rows) else {}
    return [
        Watched(job, owner, *line.get(job.id, (1, None)))  # a worker may just have taken it
        if job.state == "queued"
        else Watched(job, owner, None, job.eta_seconds)
        for job, owner in rows
    ]


def _line(session: Session) -> dict[str, tuple[int, float]]:
    """Each queued job's position and time to go, taking the jobs that run now as the number of workers."""
    unfinished, usual = session.execute(_UNFINISHED).all(), usual_seconds(session)
    free_in = sorted(eta or 0.0 for _, state, eta in unfinished if state == "running") or [0.0]
    queued = [job_id for job_id, state, _ in unfinished if state == "queued"]
    return {
        job_id: (ahead + 1, free_in[ahead % len(free_in)] + (ahead // len(free_in) + 1) * usual)
        for ahead, job_id in enumerate(queued)
    }


def usual_seconds(session: Session) -> float:
    times = session.scalars(_RECENT_TIMES)
    return median([seconds for seconds in times if seconds is not None] or [FIRST_GUESS_SECONDS])


def census(store: Store) -> Census:
    with store.database.read() as session:
        counts = session.execute(select(Job.state, func.count()).group_by(Job.state))
        wait = session.scalar(select(Now() - func.min(Job.created_at)).where(Job.state == "queued"))
        return Census(dict(counts.all()), wait or 0.0, usual_seconds(session))


def cancel(store: Store, job_id: str) -> None:
    """The worker learns of it at its next heartbeat. A finished job stays as it is."""
    with store.database.write() as session:
        session.execute(
            update(Job)
            .where(Job.id == job_id, Job.state.in_(ACTIVE))
            .values(state="cancelled", lease=None, eta_seconds=None, finished_at=Now())
        )


def erase(store: Store, job: Job) -> None:
    folder = job_folder(job.hand_id, job.id)
    with store.database.write() as session:
        session.execute(delete(Job).where(Job.id == job.id))
        erasures.order(store, session, folder)
    erasures.carry_out(store, folder)


def preview(store: Store, job: Job) -> bytes:
    with store.database.read() as session:
        png = session.scalar(select(Job.preview).where(Job.id == job.id))
    if png is None:
        raise StoreError("not_ready", "This job has no preview; ask again when `has_preview` is true.")
    return png


def result(store: Store, job: Job, name: str) -> bytes:
    if job.state != "succeeded":
        raise StoreError("not_ready", f"This job is {job.state}; only a job that has succeeded has {name}.")
    try:
        return store.files.get(f"{attempt_folder(job.hand_id, job.id, job.lease)}/{name}")
    except FileNotFoundError:
        raise StoreError(
            "file_lost", f"Storage no longer has {name}; erase this job and start it again."
        ) from None
