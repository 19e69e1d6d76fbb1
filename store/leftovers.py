"""Clears storage of what no row points to: the files of lost attempts, and abandoned stages."""

from sqlalchemy import select

from store.files import attempt_folder, cache_folder, hand_folder
from store.store import Store
from store.tables import ACTIVE, Hand, Job, Now

HANDS_AT_ONCE = 50  # in one step of the round of all hands
RECENT_LEASES = 3  # for this many leases' time after a job's end, a worker may not have heard of it


def clear(store: Store, hand_id: str) -> None:
    """Only for a hand that this database has, or once had: storage may be shared with another."""
    root = hand_folder(hand_id)
    # Listed first, so that an attempt which begins meanwhile is in the rows or is not in the list.
    paths = [name.split("/") for name in store.files.names(root)]
    found = {"/".join([root, *path[: 3 if path[0] == "jobs" else 1]]) for path in paths}
    with store.database.read() as session:
        # The hand first: a job that starts after this has its number, or one that is not in the list.
        cache = session.scalar(select(Hand.cache).where(Hand.id == hand_id))
        jobs = session.execute(
            select(Job.id, Job.state, Job.lease, Job.cache).where(Job.hand_id == hand_id)
        ).all()
    if cache is None:
        return store.files.erase(root)
    wanted = {
        cache_folder(hand_id, number) for number in (cache, *(j.cache for j in jobs if j.state in ACTIVE))
    }
    wanted |= {attempt_folder(hand_id, job.id, job.lease) for job in jobs if job.lease}
    for folder in found - wanted:
        store.files.erase(folder)


def clear_recent(store: Store) -> None:
    """The hands whose jobs have just ended, perhaps after their worker died."""
    since = Now() - RECENT_LEASES * store.settings.lease_seconds
    with store.database.read() as session:
        ended = list(session.scalars(select(Job.hand_id).where(Job.finished_at > since).distinct()))
    for hand_id in ended:
        clear(store, hand_id)


def clear_after(store: Store, hand_id: str) -> str:
    """The next few hands by id. Returns the last of them, or "" if there are no more."""
    following = select(Hand.id).where(Hand.id > hand_id).order_by(Hand.id).limit(HANDS_AT_ONCE)
    with store.database.read() as session:
        ids = list(session.scalars(following))
    for next_id in ids:
        clear(store, next_id)
    return ids[-1] if len(ids) == HANDS_AT_ONCE else ""
