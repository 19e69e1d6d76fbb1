"""Shares the readers and the room for uploads, so that one visitor cannot keep the others waiting."""

import asyncio
from collections import Counter, deque
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

from foundry.core.errors import HandfontError

MOST_WAITING = 200  # of one owner's requests, before more are turned away
UPLOADS_AT_ONCE = 4  # of one hand; the bodies of the others wait in their senders


def busy() -> HandfontError:
    return HandfontError("busy", "Too many uploads are waiting to be read; try again in a moment.")


class Turns:
    """Lets in `places` callers at a time, owner by owner. One more is kept for an owner who has none."""

    def __init__(self, places: int) -> None:
        self._places = places
        self._holding: Counter[Hashable] = Counter()
        self._waiting: dict[Hashable, deque[asyncio.Future[None]]] = {}  # the next owner first

    @asynccontextmanager
    async def take(self, owner: Hashable) -> AsyncIterator[None]:
        if len(self._waiting.get(owner, ())) >= MOST_WAITING:
            raise busy()
        turn = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(owner, deque()).append(turn)
        self._admit()
        try:
            await turn
            yield
        finally:
            if not turn.cancelled():
                self._holding -= Counter([owner])
                if owner in self._waiting:
                    self._waiting[owner] = self._waiting.pop(owner)
                self._admit()

    def _admit(self) -> None:
        while self._waiting:
            owner = min(self._waiting, key=self._holding.__getitem__)
            spare = len(self._holding) == 1 and owner not in self._holding
            if self._holding.total() >= self._places + spare:
                return
            line = self._waiting.pop(owner)
            turn = line.popleft()
            if line:
                self._waiting[owner] = line
            if not turn.cancelled():
                self._holding[owner] += 1
                turn.set_result(None)


@dataclass
class _Line:
    """One hand's uploads."""

    changed: asyncio.Condition = field(default_factory=asyncio.Condition)
    admitted: list[float] = field(default_factory=list)  # their sizes
    present: int = 0


class Admissions:
    """A hand's uploads come in a few at a time, and together hold no more than one upload may."""

    def __init__(self, most_bytes: float) -> None:
        self._most_bytes = most_bytes
        self._lines: dict[str, _Line] = {}

    @asynccontextmanager
    async def admit(self, hand_id: str, stated_bytes: int | None) -> AsyncIterator[None]:
        size = min(self._most_bytes, stated_bytes or self._most_bytes)
        line = self._lines.setdefault(hand_id, _Line())
        if line.present >= MOST_WAITING:
            raise busy()

        def has_room() -> bool:
            return len(line.admitted) < UPLOADS_AT_ONCE and sum(line.admitted) + size <= self._most_bytes

        line.present += 1
        try:
            async with line.changed:
                await line.changed.wait_for(has_room)
                line.admitted.append(size)
            try:
                yield
            finally:
                line.admitted.remove(size)
                async with line.changed:
                    line.changed.notify_all()
        finally:
            line.present -= 1
            if not line.present:
                del self._lines[hand_id]
