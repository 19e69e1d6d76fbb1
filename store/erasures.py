"""Erasing files for certain: the order is committed with the deleted rows, and repeated for a while."""

import logging

from sqlalchemy import delete, select
from sqlalchemy.orm import Session

from store.store import OUTAGES, Store
from store.tables import Erasure, Now

log = logging.getLogger(__name__)


def order(store: Store, session: Session, folder: str) -> None:
    """A worker may write to the folder for as long as it believes in its lease."""
    session.add(Erasure(folder=folder, until=Now() + 2 * store.settings.lease_seconds))


def carry_out(store: Store, folder: str) -> None:
    try:
        store.files.erase(folder)
        store.database.scrub()
    except OUTAGES as error:
        log.warning("erasure put off until the next sweep", extra={"reason": str(error)})


def repeat(store: Store) -> None:
    with store.database.read() as session:
        orders = session.execute(select(Erasure.id, Erasure.folder, Erasure.until < Now())).all()
    for order_id, folder, last_time in orders:
        store.files.erase(folder)
        if last_time:
            with store.database.write() as session:
                session.execute(delete(Erasure).where(Erasure.id == order_id))
            store.database.scrub()
