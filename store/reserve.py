"""Room that is held back, because on a full disk even deleting rows needs some."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from store.files import is_disk_full
from store.settings import MEGABYTE
from store.store import OUTAGES, Store

RESERVE_BYTES = 8 * MEGABYTE  # twice what SQLite's log holds between checkpoints
MOST_SHARE = 1 / 8  # of a small disk

T = TypeVar("T")


def _path(store: Store) -> Path:
    return store.settings.data / "reserve"


def keep(store: Store) -> None:
    """Sets the room aside, once there is plenty besides."""
    if store.database.is_sqlite and not _path(store).exists():
        disk = shutil.disk_usage(store.settings.data)
        size = min(RESERVE_BYTES, round(MOST_SHARE * disk.total))
        if disk.free > 3 * size:
            _path(store).write_bytes(os.urandom(size))  # which no file system can compress


def despite_full_disk(store: Store, step: Callable[[], T], make_room: Callable[[], None] = lambda: None) -> T:
    """Runs a step that frees space. If it fails for want of any, runs it again after making some."""
    try:
        return step()
    except OUTAGES as error:
        if not is_disk_full(error):
            raise
    _path(store).unlink(missing_ok=True)
    make_room()
    return step()
