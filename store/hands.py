"""Hands, their tokens and their allowance."""

import hashlib
import secrets

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from store import erasures
from store.errors import NotFound, StoreError
from store.files import cache_folder, hand_folder
from store.reserve import despite_full_disk
from store.settings import MEGABYTE
from store.store import Store
from store.tables import ACTIVE, Hand, Job, Now, Removal, StoredChoice, StoredSample, Upload

DAY = 86_400
RANKS_PER_TURN = 2**32  # what one upload, or one batch of them, may use
KEPT_BATCHES = 50
ROWS_AT_ONCE = 25  # that are deleted on a full disk


def hash_token(token: str) -> str:
    """A token is 256 random bits, so it needs no salt and no slow hash."""
    return hashlib.sha256(token.encode()).hexdigest()


def create(store: Store, name: str, script: str = "simplified") -> tuple[Hand, str]:
    """The new hand and its token, which cannot be had again."""
    token = secrets.token_urlsafe(32)
    hand = Hand(name=name, script=script, token_hash=hash_token(token))
    with store.database.write() as session:
        most = store.settings.most_hands
        if most and (session.scalar(select(func.count(Hand.id))) or 0) >= most:
            raise StoreError("server_full", "This server has no room for another hand; tell its operator.")
        _require_total_room(store, session)
        session.add(hand)
    return hand, token


def find(store: Store, hand_id: str, token: str) -> Hand:
    with store.database.read() as session:
        hand = session.scalar(select(Hand).where(Hand.id == hand_id, Hand.token_hash == hash_token(token)))
    if hand is None:
        raise NotFound("hand")
    return hand


def lock(session: Session, hand_id: str) -> Hand:
    """Every change to a hand starts here, so its changes happen one at a time and never after its erasure."""
    touch = update(Hand).where(Hand.id == hand_id).values(changed_at=Now(), revision=Hand.revision + 1)
    hand = session.scalar(touch.returning(Hand))
    if hand is None:
        raise NotFound("hand")
    return hand


def next_rank(hand: Hand) -> int:
    hand.last_rank += 1
    return hand.last_rank


def take_turn(store: Store, hand_id: str, batch: str | None = None) -> int:
    """The first of RANKS_PER_TURN ranks, above all that the user has done so far. A `batch` has one turn."""
    with store.database.write() as session:
        hand = lock(session, hand_id)
        if batch in hand.batches:
            return hand.batches[batch]
        first = next_rank(hand)
        hand.last_rank += RANKS_PER_TURN
        if batch:
            hand.batches = dict([*hand.batches.items(), (batch, first)][-KEPT_BATCHES:])
    return first


def change(store: Store, hand_id: str, name: str | None, script: str | None) -> Hand:
    with store.database.write() as session:
        hand = lock(session, hand_id)
        hand.name, hand.script = name or hand.name, script or hand.script
        if name:  # it is newer than the name that any unfinished job would give
            session.execute(update(Job).where(Job.hand_id == hand_id, Job.renames).values(renames=False))
    return hand


def measure(session: Session, hand_id: str) -> int:
    """Brings the hand's `size` up to date, and returns it."""
    pictures, choices, fonts = (
        select(func.coalesce(func.sum(table.size), 0)).where(table.hand_id == hand_id).scalar_subquery()
        for table in (StoredSample, StoredChoice, Job)
    )
    measured = (
        update(Hand).where(Hand.id == hand_id).values(size=pictures + choices + fonts).returning(Hand.size)
    )
    return session.scalar(measured) or 0


def require_room(store: Store, session: Session, hand_id: str) -> None:
    """Raises if the hand or the server, with what the session has added, is past its allowance."""
    count = session.scalar(select(func.count()).where(StoredSample.hand_id == hand_id)) or 0
    most, megabytes = store.settings.hand_samples, store.settings.hand_megabytes
    if count > most or measure(session, hand_id) > megabytes * MEGABYTE:
        raise StoreError(
            "hand_full",
            f"A hand holds at most {most} samples and {megabytes:g} MB; remove samples or old fonts first.",
        )
    _require_total_room(store, session)


def _require_total_room(store: Store, session: Session) -> None:
    most = store.settings.most_megabytes
    if most and (session.scalar(select(func.sum(Hand.size + Hand.cache_size))) or 0) > most * MEGABYTE:
        raise StoreError(
            "server_full", "This server has stored all that it may; erase old fonts, or tell its operator."
        )


def abandon_cache(store: Store, session: Session, hand: Hand) -> str | None:
    """Later jobs start afresh. Returns the folder to erase once the session has committed.

    A folder that an unfinished job works in is left to `leftovers`, which clears it when the job ends.
    """
    number, hand.cache, hand.cache_size = hand.cache, hand.cache + 1, 0
    if session.scalar(
        select(func.count()).where(Job.hand_id == hand.id, Job.cache == number, Job.state.in_(ACTIVE))
    ):
        return None
    erasures.order(store, session, cache_folder(hand.id, number))
    return cache_folder(hand.id, number)


def erase(store: Store, hand_id: str) -> None:
    """Its samples and jobs go with it, so a running job loses its lease."""

    def delete_rows() -> None:
        with store.database.write() as session:
            session.execute(delete(Hand).where(Hand.id == hand_id))
            erasures.order(store, session, hand_folder(hand_id))

    despite_full_disk(store, delete_rows, lambda: _erase_piecemeal(store, hand_id))
    erasures.carry_out(store, hand_folder(hand_id))


def _erase_piecemeal(store: Store, hand_id: str) -> None:
    """SQLite overwrites what it deletes, by way of its log, so all at once takes as much room as it frees."""
    store.files.erase(hand_folder(hand_id))
    keys = Job.id, Upload.id, StoredSample.id, Removal.id, StoredChoice.char
    for key, table in ((key, key.class_) for key in keys):
        some = delete(table).where(
            table.hand_id == hand_id, key.in_(select(key).where(table.hand_id == hand_id).limit(ROWS_AT_ONCE))
        )
        while True:
            store.database.scrub()
            with store.database.write() as session:
                if not session.scalars(some.returning(key)).all():
                    break


def past_retention(store: Store) -> list[str]:
    """The hands that have not changed for longer than the operator keeps them."""
    days = store.settings.retention_days
    if days is None:
        return []
    with store.database.read() as session:
        return list(session.scalars(select(Hand.id).where(Hand.changed_at < Now() - days * DAY)))
