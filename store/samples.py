"""A hand's samples, and which of them count."""

from collections.abc import Collection, Iterable
from contextlib import suppress
from itertools import islice

from sqlalchemy import delete, exists, or_, select
from sqlalchemy.orm import Session

from store import erasures, hands
from store.errors import NotFound
from store.store import OUTAGES, Store
from store.tables import ACTIVE, SUPERSEDED, FreePage, Hand, Job, Removal, StoredSample

IDS_PER_QUERY = 500  # far below either database's limit on parameters
PHOTO_DOUBTS = ("blurred", "cut_off")  # a better photo mends these
# What a retouched sample takes from its original.
INHERITED = ("hand_id", "char", "read_as", "others", "source", "doubt", "sent", "writing", "page_id")


def current(session: Session, hand_id: str, chars: Collection[str] | None = None) -> list[StoredSample]:
    """Those that are, or were read as, one of `chars`. By character, and within one the highest rank first.

    Samples that are set aside are among them.
    """
    query = select(StoredSample).where(StoredSample.hand_id == hand_id, ~StoredSample.removed)
    if chars is not None and len(chars) <= IDS_PER_QUERY:
        query = query.where(or_(StoredSample.char.in_(chars), StoredSample.read_as.in_(chars)))
    rows = [r for r in session.scalars(query) if chars is None or r.char in chars or r.read_as in chars]
    return sorted(rows, key=lambda row: (row.char, -row.rank, row.id))


def of_hand(store: Store, hand_id: str, char: str | None = None) -> list[StoredSample]:
    with store.database.read() as session:
        rows = current(session, hand_id, None if char is None else {char})
    return [row for row in rows if char in (None, row.char)]


def chosen(rows: Iterable[StoredSample]) -> dict[str, StoredSample]:
    """The chosen sample of each character that has a usable one."""
    return {row.char: row for row in sorted(rows, key=lambda row: (-row.rank, row.id))[::-1] if row.usable}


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


def change(
    store: Store, hand_id: str, sample_id: str, confirmed: bool | None, choose: bool, char: str | None = None
) -> StoredSample:
    """Choosing or relabelling a sample confirms it. Choosing also takes back one that was set aside."""
    with store.database.write() as session:
        hand = hands.lock(session, hand_id)
        row = _one(session, hand_id, sample_id)
        if confirmed is not None:
            row.confirmed = confirmed
        if char:
            for reading in _readings(session, row):
                reading.char = char
            row.confirmed = True
        if choose:
            for reading in _readings(session, row):
                reading.set_aside = reading.set_aside or "rejected"
            row.rank, row.confirmed, row.set_aside = hands.next_rank(hand), True, None
    return row


def retouch(store: Store, hand_id: str, sample_id: str, digest: str, png: bytes) -> StoredSample:
    """A sample with this ink takes its place and rank. The old one is set aside, and can be chosen again."""
    with store.database.write() as session:
        hands.lock(session, hand_id)
        old = _one(session, hand_id, sample_id)
        readings = _readings(session, old)
        new = next((row for row in readings if row.digest == digest), None)
        if new is None:
            same = {name: getattr(old, name) for name in INHERITED}
            session.add(new := StoredSample(digest=digest, png=png, size=len(png), **same))
        for row in readings:
            row.set_aside = row.set_aside or "retouched"
        new.set_aside, new.rank, new.confirmed = None, old.rank, old.confirmed
        hands.require_room(store, session, hand_id)
    return new


def remove(store: Store, hand_id: str, sample_id: str) -> None:
    """With a sample that is in use go its readings from other photos."""
    with store.database.write() as session:
        hand = hands.lock(session, hand_id)
        row = _one(session, hand_id, sample_id)
        readings = _readings(session, row)
        # Only its very ink is left out of later uploads where the writing stays, or the photo was at fault.
        whole = row.set_aside is None or len(readings) == 1
        lasting = whole and row.doubt not in PHOTO_DOUBTS
        stages = _discard(store, session, hand, readings if whole else [row], lasting)
    _erase_ink(store, stages)


def remove_page(store: Store, hand_id: str, page_id: str) -> None:
    """The page is forgotten too, so its photo can be sent again. What it replaced comes back."""
    with store.database.write() as session:
        hand = hands.lock(session, hand_id)
        page = session.get(FreePage, page_id)
        if page is None or page.hand_id != hand_id:
            raise NotFound("page")
        session.delete(page)
        everything = current(session, hand_id)
        rows = [row for row in everything if row.page_id == page_id]
        vacant = {row.writing for row in rows if row.set_aside is None}
        for row in sorted(everything, key=lambda row: (not row.trusted, -row.sent)):
            if row.page_id != page_id and row.writing in vacant and row.set_aside in SUPERSEDED:
                row.set_aside = None
                vacant.remove(row.writing)
        stages = _discard(store, session, hand, rows, lasting=False, remember_ink=False)
    _erase_ink(store, stages)


def _discard(
    store: Store,
    session: Session,
    hand: Hand,
    rows: list[StoredSample],
    lasting: bool,
    remember_ink: bool = True,
) -> str | None:
    """Returns the folder of stages that hold the rows' ink, if there is one."""
    for row in rows:
        row.removed = True
        session.add(
            Removal(
                id=row.id,
                hand_id=hand.id,
                char=row.char,
                read_as=row.read_as,
                digest=row.digest if remember_ink else "",
                page_id=row.page_id if lasting else None,
            )
        )
    newest = select(Removal.id).where(Removal.hand_id == hand.id).order_by(Removal.created_at.desc())
    session.execute(delete(Removal).where(Removal.id.in_(newest.offset(store.settings.hand_samples))))
    return hands.abandon_cache(store, session, hand) if any(row.built for row in rows) else None


def _erase_ink(store: Store, stages: str | None) -> None:
    if stages:
        erasures.carry_out(store, stages)
    with suppress(*OUTAGES):  # the next sweep does it
        purge(store)


def purge(store: Store) -> None:
    """Deletes removed samples, unless their hand has a job that may still need them."""
    busy = exists().where(Job.hand_id == StoredSample.hand_id, Job.state.in_(ACTIVE))
    with store.database.read() as session:
        owners = list(
            session.scalars(select(StoredSample.hand_id).where(StoredSample.removed, ~busy).distinct())
        )
    for hand_id in owners:
        with store.database.write() as session:
            session.execute(select(Hand.id).where(Hand.id == hand_id).with_for_update())
            session.execute(
                delete(StoredSample).where(StoredSample.hand_id == hand_id, StoredSample.removed, ~busy)
            )
            hands.measure(session, hand_id)
    if owners:
        store.database.scrub()


def _readings(session: Session, row: StoredSample) -> list[StoredSample]:
    """It, and the same writing as other photos show it."""
    return [other for other in current(session, row.hand_id, {row.read_as}) if other.writing == row.writing]


def _one(session: Session, hand_id: str, sample_id: str) -> StoredSample:
    row = session.get(StoredSample, sample_id)
    if row is None or row.hand_id != hand_id or row.removed:
        raise NotFound("sample")
    return row
