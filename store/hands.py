"""Hands, their tokens and their allowance."""

import hashlib
import secrets

from sqlalchemy import delete, func, select, update
from sqlalchemy.orm import Session

from store import erasures
from store.errors import NotFound, StoreError
from store.files import hand_folder
from store.settings import MEGABYTE
from store.store import Store
from store.tables import Hand, Job, Now, StoredSample

DAY = 86_400


def hash_token(token: str) -> str:
    """A token is 256 random bits, so it needs no salt and no slow hash."""
    return hashlib.sha256(token.encode()).hexdigest()


def create(store: Store, name: str) -> tuple[Hand, str]:
    """The new hand and its token, which cannot be had again."""
    token = secrets.token_urlsafe(32)
    hand = Hand(name=name, token_hash=hash_token(token))
    with store.database.write() as session:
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
    hand = session.scalar(update(Hand).where(Hand.id == hand_id).values(changed_at=Now()).returning(Hand))
    if hand is None:
        raise NotFound("hand")
    return hand


def rename(store: Store, hand_id: str, name: str) -> Hand:
    with store.database.write() as session:
        hand = lock(session, hand_id)
        hand.name = name
    return hand


def require_room(store: Store, session: Session, hand_id: str) -> None:
    """Raises if the hand, with what the session has added, is past its allowance."""
    count, pictures = session.execute(
        select(func.count(), func.sum(StoredSample.size)).where(StoredSample.hand_id == hand_id)
    ).one()
    fonts = session.scalar(select(func.sum(Job.size)).where(Job.hand_id == hand_id))
    most, megabytes = store.settings.hand_samples, store.settings.hand_megabytes
    if count > most or (pictures or 0) + (fonts or 0) > megabytes * MEGABYTE:
        raise StoreError(
            "hand_full",
            f"A hand holds at most {most} samples and {megabytes:g} MB; remove samples or old fonts first.",
        )


def erase(store: Store, hand_id: str) -> None:
    """Its samples and jobs go with it, so a running job loses its lease."""
    with store.database.write() as session:
        session.execute(delete(Hand).where(Hand.id == hand_id))
        erasures.order(store, session, hand_folder(hand_id))
    erasures.carry_out(store, hand_folder(hand_id))


def past_retention(store: Store) -> list[str]:
    """The hands that have not changed for longer than the operator keeps them."""
    days = store.settings.retention_days
    if days is None:
        return []
    with store.database.read() as session:
        return list(session.scalars(select(Hand.id).where(Hand.changed_at < Now() - days * DAY)))
