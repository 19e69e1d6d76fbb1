"""A hand's samples, and which of them count."""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from itertools import islice

from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session

from store import hands
from store.errors import NotFound
from store.store import Store
from store.tables import ACTIVE, Job, StoredSample

IDS_PER_QUERY = 500  # far below either database's limit on parameters


@dataclass(frozen=True)
class NewSample:
    char: str
    source: str
    doubt: str | None
    digest: str
    png: bytes


def add(store: Store, hand_id: str, samples: Sequence[NewSample]) -> list[StoredSample]:
    """Stores all or none, later ones outranking earlier. The same ink sent again is the same sample."""
    with store.database.write() as session:
        hand = hands.lock(session, hand_id)
        chars = {sample.char for sample in samples}
        known = {row.digest: row for row in current(session, hand_id, chars)}
        for sample in samples:
            if sample.digest not in known:
                known[sample.digest] = StoredSample(hand_id=hand_id, size=len(sample.png), **asdict(sample))
                session.add(known[sample.digest])
            hand.last_rank += 1
            known[sample.digest].rank = hand.last_rank
        hands.require_room(store, session, hand_id)
    return [known[sample.digest] for sample in samples]


def current(session: Session, hand_id: str, chars: set[str] | None = None) -> list[StoredSample]:
    """By character, and within one the highest rank first."""
    query = select(StoredSample).where(StoredSample.hand_id == hand_id, ~StoredSample.removed)
    if chars is not None and len(chars) <= IDS_PER_QUERY:
        query = query.where(StoredSample.char.in_(chars))
    rows = [row for row in session.scalars(query) if chars is None or row.char in chars]
    return sorted(rows, key=lambda row: (row.char, -row.rank))


def of_hand(store: Store, hand_id: str, char: str | None = None) -> list[StoredSample]:
    with store.database.read() as session:
        return current(session, hand_id, None if char is None else {char})


def chosen(rows: Iterable[StoredSample]) -> dict[str, StoredSample]:
    """The chosen sample of each character that has a usable one."""
    return {row.char: row for row in sorted(rows, key=lambda row: row.rank) if row.usable}


def find(store: Store, hand_id: str, sample_id: str) -> StoredSample:
    with store.database.read() as session:
        return _one(session, hand_id, sample_id)


def pictures(store: Store, hand_id: str, ids: Iterable[str]) -> list[tuple[StoredSample, bytes]]:
    """Those of `ids` that the hand has, in that order, each with its PNG. Removed ones count, for jobs."""
    wanted = list(ids)
    rest = iter(wanted)
    found = {}
    with store.database.read() as session:
        while batch := list(islice(rest, IDS_PER_QUERY)):
            for row, png in session.execute(
                select(StoredSample, StoredSample.png).where(StoredSample.id.in_(batch))
            ):
                if row.hand_id == hand_id:
                    found[row.id] = row, png
    return [found[sample_id] for sample_id in wanted if sample_id in found]


def change(store: Store, hand_id: str, sample_id: str, confirmed: bool | None, choose: bool) -> StoredSample:
    """Choosing a sample confirms it."""
    with store.database.write() as session:
        hand = hands.lock(session, hand_id)
        row = _one(session, hand_id, sample_id)
        if confirmed is not None:
            row.confirmed = confirmed
        if choose:
            hand.last_rank += 1
            row.rank, row.confirmed = hand.last_rank, True
    return row


def remove(store: Store, hand_id: str, sample_id: str) -> None:
    with store.database.write() as session:
        hands.lock(session, hand_id)
        _one(session, hand_id, sample_id).removed = True
    purge(store)


def purge(store: Store) -> None:
    """Deletes removed samples, unless their hand has a job that may still need them."""
    busy = exists().where(Job.hand_id == StoredSample.hand_id, Job.state.in_(ACTIVE))
    with store.database.write() as session:
        session.execute(delete(StoredSample).where(StoredSample.removed, ~busy))


def _one(session: Session, hand_id: str, sample_id: str) -> StoredSample:
    row = session.get(StoredSample, sample_id)
    if row is None or row.hand_id != hand_id or row.removed:
        raise NotFound("sample")
    return row
