"""Holds a request's body, as it comes in, to a size, a pace and the room that all bodies share."""

import asyncio
import time
from dataclasses import dataclass

from starlette.types import Message, Receive

from app.turns import busy
from foundry.core.errors import InputError
from store.settings import MEGABYTE

LEAST_BYTES = 2**14  # in each spell of `stall_seconds`; more gives up on slower connections
LARGE_SHARE = 1 / 16  # of the most that an upload may carry; smaller ones are the last to be turned away


def too_large(megabytes: float) -> InputError:
    return InputError(
        "request_too_large", f"This request may carry {megabytes:g} MB; send fewer or smaller files at once."
    )


@dataclass
class Room:
    """Large bodies together may hold two uploads' worth, and small ones a third."""

    upload_bytes: float
    held: int = 0

    def allows(self, size: int) -> bool:
        return self.held <= (2 if size > LARGE_SHARE * self.upload_bytes else 3) * self.upload_bytes


class Body:
    """Close it when the request has been answered."""

    def __init__(self, receive: Receive, megabytes: float, stall_seconds: float, room: Room) -> None:
        self._receive, self._megabytes, self._stall_seconds, self._room = (
            receive,
            megabytes,
            stall_seconds,
            room,
        )
        self._size = self._size_at_spell = 0
        self._patience = stall_seconds  # it runs down only while the application waits for the client
        self._whole = False

    async def receive(self) -> Message:
        if self._whole:
            return await self._receive()
        began = time.monotonic()
        try:
            async with asyncio.timeout(self._patience):
                message = await self._receive()
        except TimeoutError:
            raise InputError("upload_stalled", "The request's body stopped coming; send it again.") from None
        size, self._whole = len(message.get("body", b"")), not message.get("more_body")
        self._size += size
        self._room.held += size
        self._patience -= time.monotonic() - began
        if self._size - self._size_at_spell >= LEAST_BYTES:
            self._size_at_spell, self._patience = self._size, self._stall_seconds
        if self._size > self._megabytes * MEGABYTE:
            raise too_large(self._megabytes)
        if not self._whole and not self._room.allows(self._size):
            raise busy()
        return message

    def close(self) -> None:
        self._room.held -= self._size
