"""The jobs table as a queue. A worker holds a job by a lease, and every write of its needs that lease."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Update, and_, or_, select, update

from store import hands
from store.jobs import usual_seconds
from store.store import Store
from store.tables import Hand, Job, Now, new_id

_EXPIRED = and_(Job.state == "running", Job.lease_ends_at < Now())


@dataclass(frozen=True)
class Lease:
    token: str
    job_id: str
    usual_seconds: float
    hand_id: str
    attempt: int
    crashes: int  # so far
    options: dict[str, Any]
    sample_ids: list[str]
    characters: str | None
    cache: int
    fresh: bool


def _claimable(store: Store) -> Any:
    return or_(Job.state == "queued", and_(_EXPIRED, Job.attempts < store.settings.attempts))


def due(store: Store) -> dict[str, str | None]:
    """The jobs that wait for a worker, oldest first, each with the device that it asks for."""
    waiting = select(Job.id, Job.options["device"].as_string()).where(_claimable(store))
    with store.database.read() as session:
        return dict(session.execute(waiting.order_by(Job.created_at)).all())


def claim(store: Store, job_id: str) -> Lease | None:
    """None if the job is finished, gone or another worker's."""
    token = new_id()
    with store.database.write() as session:
        usual = usual_seconds(session, bool(session.scalar(select(Job.rebuild).where(Job.id == job_id))))
        row = session.execute(
            update(Job)
            .where(Job.id == job_id, _claimable(store))
            .values(
                state="running",
                lease=token,
                lease_ends_at=Now() + store.settings.lease_seconds,
                attempts=Job.attempts + 1,
                started_at=Now(),
                eta_seconds=usual,
            )
            .returning(
                Job.hand_id,
                Job.attempts,
                Job.crashes,
                Job.options,
                Job.sample_ids,
                Job.characters,
                Job.cache,
                Job.fresh,
            )
        ).first()
    return None if row is None else Lease(token, job_id, usual, *row)


def renew(store: Store, lease: Lease, **news: Any) -> bool:
    """The heartbeat, with any columns that have changed. False once the lease is lost."""
    return _write(store, lease, lease_ends_at=Now() + store.settings.lease_seconds, **news)


def succeed(store: Store, lease: Lease, size: int, **news: Any) -> bool:
    ending = {"state": "succeeded", "progress": 1.0, "stage": None, "eta_seconds": None}
    with store.database.write() as session:
        hand = session.get(Hand, lease.hand_id, with_for_update=True)  # before the job's row, as users lock
        done = _held(lease).values(size=size, finished_at=Now(), **news | ending)
        renames = session.scalar(done.returning(Job.renames))
        if hand is None or renames is None:
            return False
        if renames:
            hand.name = lease.options["name"]
        hands.measure(session, hand.id)
    return True


def fail(store: Store, lease: Lease, code: str, message: str) -> bool:
    return _write(store, lease, **_failure(code, message))


def hand_back(store: Store, lease: Lease, crashed: bool) -> bool:
    """Queues the job again, in its old place. A worker that was only told to stop uses up no attempt."""
    counts = {"crashes": lease.crashes + 1} if crashed else {"attempts": lease.attempt - 1}
    return _write(store, lease, state="queued", lease=None, eta_seconds=None, **counts)


def fail_abandoned(store: Store) -> list[tuple[str, str]]:
    """Ends the jobs whose last allowed attempt died with its worker, and returns each one's hand and id."""
    most = store.settings.attempts
    message = f"The job lost its worker in the last of {most} attempts; ask the operator to check why."
    with store.database.write() as session:
        ended = session.execute(
            update(Job)
            .where(_EXPIRED, Job.attempts >= most)
            .values(**_failure("worker_lost", message))
            .returning(Job.hand_id, Job.id)
        )
        return [(hand_id, job_id) for hand_id, job_id in ended]


def live(store: Store) -> set[str | None]:
    """The tokens of the running jobs. A lease that has run out counts until someone takes it over."""
    with store.database.read() as session:
        return set(session.scalars(select(Job.lease).where(Job.state == "running")))


def note_cache_size(store: Store, lease: Lease, size: int) -> None:
    with store.database.write() as session:
        session.execute(
            update(Hand).where(Hand.id == lease.hand_id, Hand.cache == lease.cache).values(cache_size=size)
        )


def _failure(code: str, message: str) -> dict[str, Any]:
    error = {"error_code": code, "error_message": message}
    return {"state": "failed", "lease": None, "eta_seconds": None, "finished_at": Now(), **error}


def _held(lease: Lease) -> Update:
    return update(Job).where(Job.id == lease.job_id, Job.lease == lease.token, Job.state == "running")


def _write(store: Store, holder: Lease, /, **values: Any) -> bool:
    with store.database.write() as session:
        return session.scalar(_held(holder).values(**values).returning(Job.id)) is not None
