"""Jobs as their owners see them: starting, watching and cancelling. Workers use `store.leases`."""

import hashlib
import heapq
import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from statistics import median
from typing import Any

from sqlalchemy import bindparam, delete, func, select, update
from sqlalchemy.orm import Session

from store import choices, erasures, hands, samples
from store.errors import StoreError
from store.files import attempt_folder, job_folder
from store.store import Store
from store.tables import ACTIVE, Hand, Job, Now, Removal, StoredSample

FIRST_GUESS_SECONDS = 120.0  # for a build, until one has been timed
REBUILD_SHARE = 0.25  # of a first build's time, until a rebuild has been timed
AFRESH = ("seed", "method", "charset", "script")  # options that no stage survives a change of
TIMED_JOBS = 9  # how many recent builds say how long the next will take

# Built once, because polls run them.
_WITH_OWNER = select(Job, Hand.token_hash).join(Hand)
_BY_IDS = _WITH_OWNER.where(Job.id.in_(bindparam("ids", expanding=True)))
_UNFINISHED = (
    select(Job.id, Job.state, Job.eta_seconds, Job.rebuild)
    .where(Job.state.in_(ACTIVE))
    .order_by(Job.created_at)
)
_RECENT_TIMES = (
    select(Job.finished_at - Job.started_at)
    .where(Job.state == "succeeded", Job.rebuild == bindparam("rebuild"), Job.attempts == 1)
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
class CurrentFont:
    """`changed` has the characters whose samples differ from the job's; `written`, those with a new one.

    `mended` has those whose choices the font does not show.
    """

    job_id: str
    out_of_date: bool
    changed: list[str]
    written: list[str]
    mended: list[str]


@dataclass(frozen=True)
class Census:
    by_state: dict[str, int]
    longest_wait: float
    usual_seconds: float


def start(
    store: Store,
    hand_id: str,
    options: dict[str, Any],
    release: str,
    check: Callable[[set[str]], None],
    rename: bool = False,
    fresh: bool = False,
) -> Job:
    """Queues a build from the usable samples as they are now, or returns the job that is the same build.

    `check` gets the characters, and raises if they cannot make a font. Another `release` builds afresh.
    With `rename`, the hand takes the font's name once there is a font. Unless it is `fresh`, the build goes
    on from the font that is current when it begins.
    """
    with store.database.write() as session:
        hand = hands.lock(session, hand_id)
        usable = [row for row in samples.current(session, hand_id) if row.usable]
        check({row.char for row in usable})
        ids, characters = [row.id for row in usable], "".join(row.char for row in usable)
        build = json.dumps([release, options, ids, characters], sort_keys=True)
        fingerprint = hashlib.sha256(build.encode()).hexdigest()
        earlier = list(session.scalars(select(Job).where(Job.hand_id == hand_id)))
        alive = [job for job in earlier if job.state in (*ACTIVE, "succeeded")]
        effects = choices.effects(session, hand_id)
        # An older font may lack glyphs that the user has passed since.
        reusable = filter(None, [last_asked(alive)]) if choices.exist(session, hand_id) else alive
        same = (job for job in reusable if job.fingerprint == fingerprint and job.effects == effects)
        job = last_asked([job for job in same if job.fresh or not fresh])
        if job is None:
            _require_place(store, session, hand_id)
            hands.require_room(store, session, hand_id)
            job = Job(hand_id=hand_id, fingerprint=fingerprint, options=options, cache=hand.cache)
            job.sample_ids, job.characters = ids, characters
            job.fresh, job.effects = fresh or not alive, effects
            job.rebuild = not fresh and _is_rebuild(hand, alive, options)
            session.add(job)
            for row in usable:
                row.built = True
        for other in earlier:
            other.renames = False
        job.asked, job.renames = hands.next_rank(hand), rename
        if rename and job.state == "succeeded":
            hand.name = options["name"]
    return job


def _is_rebuild(hand: Hand, jobs: Sequence[Job], options: dict[str, Any]) -> bool:
    """Whether the last of `jobs` to be built leaves stages that serve these options."""
    last = max(jobs, key=lambda job: job.created_at, default=None)
    return bool(
        last and last.cache == hand.cache and all(last.options.get(key) == options.get(key) for key in AFRESH)
    )


def last_asked(jobs: Sequence[Job]) -> Job | None:
    return max(jobs, key=lambda job: (job.asked, job.created_at), default=None)


def font(store: Store, hand_id: str, job_id: str | None = None) -> Job | None:
    """The job of the hand's current font, or the one named if that has succeeded."""
    with store.database.read() as session:
        done = session.scalars(select(Job).where(Job.hand_id == hand_id, Job.state == "succeeded"))
        return last_asked([job for job in done if job_id in (None, job.id)])


def current_font(store: Store, jobs: Sequence[Job], rows: Sequence[StoredSample]) -> CurrentFont | None:
    """Of a hand with these jobs and these samples, the latter in the order of `samples.current`."""
    font = last_asked([job for job in jobs if job.state == "succeeded"])
    if font is None:
        return None
    with store.database.read() as session:
        used = session.execute(select(Job.sample_ids, Job.characters).where(Job.id == font.id)).first()
        if used is None:  # erased this instant
            return None
        ids, characters = used
        if characters is None:
            gone = session.execute(select(Removal.id, Removal.char).where(Removal.hand_id == font.hand_id))
            known = dict(gone.all()) | {row.id: row.read_as for row in rows}
            labels = [known.get(sample_id, "") for sample_id in ids]
        else:
            labels = list(characters)
    then, now = defaultdict(list), defaultdict(list)
    for sample_id, char in zip(ids, labels, strict=True):
        then[char].append(sample_id)
    for row in rows:
        if row.usable:
            now[row.char].append(row.id)
    changed = sorted(char for char in then.keys() | now.keys() if char and then.get(char) != now.get(char))
    written = [char for char in changed if set(now.get(char, ())) - set(then.get(char, ()))]
    mended = choices.pending(store, font)
    return CurrentFont(font.id, then != now or bool(mended), changed, written, mended)


def next_build_seconds(store: Store, hand: Hand, jobs: Sequence[Job]) -> float:
    """For a build with the current font's options."""
    done = [job for job in jobs if job.state == "succeeded"]
    font = last_asked(done)
    with store.database.read() as session:
        return usual_seconds(session, font is not None and _is_rebuild(hand, done, font.options))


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
    unfinished = session.execute(_UNFINISHED).all()
    usual = {rebuild: usual_seconds(session, rebuild) for rebuild in {job.rebuild for job in unfinished}}
    free_in = sorted(job.eta_seconds or 0.0 for job in unfinished if job.state == "running") or [0.0]
    line: dict[str, tuple[int, float]] = {}
    for job in unfinished:
        if job.state == "queued":
            ends_in = free_in[0] + usual[job.rebuild]
            heapq.heapreplace(free_in, ends_in)
            line[job.id] = len(line) + 1, ends_in
    return line


def usual_seconds(session: Session, rebuild: bool = False) -> float:
    """First builds and rebuilds are timed apart. A resumed attempt did only part of the work, and is not."""
    times = [took for took in session.scalars(_RECENT_TIMES, {"rebuild": rebuild}) if took is not None]
    if times:
        return median(times)
    return REBUILD_SHARE * usual_seconds(session) if rebuild else FIRST_GUESS_SECONDS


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
        hands.lock(session, job.hand_id)
        session.execute(delete(Job).where(Job.id == job.id))
        hands.measure(session, job.hand_id)
        erasures.order(store, session, folder)
    erasures.carry_out(store, folder)


def preview(store: Store, job: Job) -> bytes:
    with store.database.read() as session:
        png = session.scalar(select(Job.preview).where(Job.id == job.id))
    if png is None:
        raise StoreError("not_ready", "This job has no preview; ask again when `has_preview` is true.")
    return png


def later_result(store: Store, job: Job, name: str) -> bytes | None:
    """What `add_result` has stored, if it has."""
    with suppress(FileNotFoundError):
        return store.files.get(f"{attempt_folder(job.hand_id, job.id, job.lease)}/{name}")
    return None


def add_result(store: Store, job: Job, name: str, data: bytes) -> None:
    """Keeps a file that was made from a finished job's others."""
    folder = attempt_folder(job.hand_id, job.id, job.lease)
    store.files.put(f"{folder}/{name}", data)
    with store.database.write() as session:
        session.get(Hand, job.hand_id, with_for_update=True)
        same = update(Job).where(Job.id == job.id, Job.size == job.size)  # so a second maker adds nothing
        session.execute(same.values(size=job.size + len(data)))
        hands.measure(session, job.hand_id)
        if session.get(Job, job.id) is None:
            erasures.order(store, session, job_folder(job.hand_id, job.id))


def result(store: Store, job: Job, name: str) -> bytes:
    if job.state != "succeeded":
        raise StoreError("not_ready", f"This job is {job.state}; only a job that has succeeded has {name}.")
    try:
        return store.files.get(f"{attempt_folder(job.hand_id, job.id, job.lease)}/{name}")
    except FileNotFoundError:
        raise StoreError(
            "file_lost", f"Storage no longer has {name}; erase this job and start it again."
        ) from None
