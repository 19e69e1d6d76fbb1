"""What a hand's recent uploads gave, and the free pages that it has samples from."""

from collections import Counter
from typing import Any

from sqlalchemy import delete, select

from store import hands, samples
from store.store import Store
from store.tables import FreePage, Upload

KEPT_UPLOADS = 200


def record(store: Store, hand_id: str, files: list[Any]) -> Upload:
    upload = Upload(hand_id=hand_id, files=files)
    newest = select(Upload.id).where(Upload.hand_id == hand_id).order_by(Upload.created_at.desc())
    with store.database.write() as session:
        hands.lock(session, hand_id)
        session.execute(delete(Upload).where(Upload.id.in_(newest.offset(KEPT_UPLOADS - 1))))
        session.add(upload)
    return upload


def of_hand(store: Store, hand_id: str) -> list[Upload]:
    """Newest first."""
    with store.database.read() as session:
        return list(
            session.scalars(
                select(Upload).where(Upload.hand_id == hand_id).order_by(Upload.created_at.desc())
            )
        )


def forget(store: Store, hand_id: str) -> None:
    with store.database.write() as session:
        hands.lock(session, hand_id)
        session.execute(delete(Upload).where(Upload.hand_id == hand_id))


def free_pages(store: Store, hand_id: str) -> list[tuple[FreePage, int]]:
    """Those that have samples, each with their number, in the order in which they were sent."""
    with store.database.read() as session:
        pages = {
            page.id: page for page in session.scalars(select(FreePage).where(FreePage.hand_id == hand_id))
        }
        rows = samples.current(session, hand_id) if pages else []
    counts = Counter(row.page_id for row in sorted(rows, key=lambda row: row.sent) if not row.set_aside)
    return [(pages[page_id], count) for page_id, count in counts.items() if page_id in pages]
