"""A hand's choices about glyphs. To the store each is a JSON document, with the earlier ones for undo."""

import json
import zlib
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session, undefer

from store import hands
from store.errors import StoreError
from store.settings import MEGABYTE
from store.store import Store
from store.tables import ACTIVE, Job, StoredChoice

MOST_UNDOS = 20  # of one character; past that, the last one goes straight back to the beginning
CHARS_PER_QUERY = 500
MOST_MEGABYTES = 160  # of one hand's; above 200, its export could not be read back

Document = dict[str, Any]


@dataclass(frozen=True)
class Revised:
    """`history` ends with the choice that holds. `effect` is empty unless it takes a build to show."""

    history: list[Document]
    summary: Document
    effect: str


def _history(row: StoredChoice) -> list[Document]:
    return json.loads(zlib.decompress(row.history))


def _whole(session: Session, hand_id: str, chars: Collection[str] | None) -> list[StoredChoice]:
    query = select(StoredChoice).where(StoredChoice.hand_id == hand_id).options(undefer(StoredChoice.history))
    if chars is not None and len(chars) <= CHARS_PER_QUERY:
        query = query.where(StoredChoice.char.in_(chars))
    return [row for row in session.scalars(query) if chars is None or row.char in chars]


def of_hand(store: Store, hand_id: str) -> list[StoredChoice]:
    """Without their histories."""
    with store.database.read() as session:
        return list(session.scalars(select(StoredChoice).where(StoredChoice.hand_id == hand_id)))


def current(
    store: Store, hand_id: str, chars: Collection[str] | None = None
) -> tuple[dict[str, Document], dict[str, str]]:
    """The choices that hold, and their effects as `effects` gives them, at one moment."""
    with store.database.read() as session:
        rows = _whole(session, hand_id, chars)
    return {row.char: _history(row)[-1] for row in rows}, {row.char: row.effect for row in rows if row.effect}


def effects(session: Session, hand_id: str) -> dict[str, str]:
    """A font shows all the hand's choices if its job has the same."""
    query = select(StoredChoice.char, StoredChoice.effect).where(StoredChoice.hand_id == hand_id)
    return dict(session.execute(query.where(StoredChoice.effect != "")).all())


def exist(session: Session, hand_id: str) -> bool:
    return (
        session.scalar(select(StoredChoice.char).where(StoredChoice.hand_id == hand_id).limit(1)) is not None
    )


def pending(store: Store, job: Job) -> list[str]:
    """The characters whose choices the job's font does not show."""
    with store.database.read() as session:
        then = session.scalar(select(Job.effects).where(Job.id == job.id)) or {}
        return sorted({char for char, _ in then.items() ^ effects(session, job.hand_id).items()})


def revise(
    store: Store,
    hand_id: str,
    chars: Collection[str],
    seen: Job | None,
    edit: Callable[[str, list[Document], bool], Revised | None],
) -> None:
    """Changes all or none. `edit` gets each character with its history, and returns None to leave it.

    It is also told whether a later font than the one `seen` exists or is on its way.
    """
    with store.database.write() as session:
        hands.lock(session, hand_id)
        later = Job.state.in_(ACTIVE) | (
            (Job.state == "succeeded") & (Job.asked > (seen.asked if seen else -1))
        )
        overtaken = not seen or bool(
            session.scalar(select(Job.id).where(Job.hand_id == hand_id, later).limit(1))
        )
        rows = {row.char: row for row in _whole(session, hand_id, chars)}
        growth = 0
        for char in chars:
            row = rows.get(char)
            if revised := edit(char, _history(row) if row else [], overtaken):
                row = row or StoredChoice(hand_id=hand_id, char=char, size=0)
                growth -= row.size
                _fill(row, revised)
                growth += row.size
                session.add(row)
        if growth > 0:
            _require_exportable(session, hand_id)
            hands.require_room(store, session, hand_id)
        else:
            hands.measure(session, hand_id)


def _fill(row: StoredChoice, revised: Revised) -> None:
    """The choice that holds counts at its full length, as every build and export unpacks it."""
    first, *rest = revised.history
    texts = [json.dumps(each, separators=(",", ":")) for each in (first, *rest[-MOST_UNDOS:])]
    row.history = zlib.compress(f"[{','.join(texts)}]".encode(), 3)
    row.size, row.summary, row.effect = len(row.history) + len(texts[-1]), revised.summary, revised.effect


def _require_exportable(session: Session, hand_id: str) -> None:
    size = session.scalar(select(func.sum(StoredChoice.size)).where(StoredChoice.hand_id == hand_id)) or 0
    if size > MOST_MEGABYTES * MEGABYTE:
        raise StoreError(
            "hand_full", f"A hand holds at most {MOST_MEGABYTES} MB of choices about glyphs; send fewer."
        )
