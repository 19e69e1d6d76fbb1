"""Files, in a folder or an S3 bucket. A file appears whole or not at all.

hands/HAND/cache[-N]/NAME          the finished stages of that hand's builds
hands/HAND/jobs/JOB/LEASE/NAME     the results of one attempt
"""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path

from obstore.exceptions import BaseError
from obstore.store import LocalStore, S3Store

# How a folder, Windows, SeaweedFS and MinIO say that they are full. obstore passes on only their words.
FULL = ("no space left", "not enough space", "quota exceeded", "no free volumes", "storagefull")


def hand_folder(hand_id: str) -> str:
    return f"hands/{hand_id}"


def cache_folder(hand_id: str, number: int) -> str:
    return f"{hand_folder(hand_id)}/cache" + (f"-{number}" if number else "")


def job_folder(hand_id: str, job_id: str) -> str:
    return f"{hand_folder(hand_id)}/jobs/{job_id}"


def attempt_folder(hand_id: str, job_id: str, lease: str | None) -> str:
    return f"{job_folder(hand_id, job_id)}/{lease}"


def is_disk_full(error: BaseException) -> bool:
    """Whether the error, from a file, storage or a database, means that there is no room."""
    if isinstance(error, OSError) and error.errno == errno.ENOSPC:
        return True
    return any(words in str(error).lower() for words in (*FULL, "disk is full"))


class Files:
    """Every failure is an OSError."""

    def __init__(self, place: str | Path) -> None:
        self._root: Path | None = None
        self._store: LocalStore | S3Store
        if str(place).startswith("s3://"):
            self._store = S3Store.from_url(
                str(place),
                retry_config={
                    "max_retries": 4,
                    "retry_timeout": timedelta(seconds=20),
                    "backoff": {},
                },
            )
        else:
            self._root = Path(str(place).removeprefix("file://")).expanduser()
            self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._store = LocalStore(self._root)

    def put(self, key: str, data: bytes) -> None:
        with _as_os_error():
            # One request: the parts of an abandoned multipart upload would outlive their hand.
            self._store.put(key, data, use_multipart=False)
        if self._root:  # a row is about to point at it, and must not survive a power cut alone
            with (self._root / key).open("rb+") as file:
                os.fsync(file.fileno())

    def get(self, key: str) -> bytes:
        with _as_os_error():
            return bytes(self._store.get(key).bytes())

    def delete(self, key: str) -> None:
        with suppress(FileNotFoundError), _as_os_error():
            self._store.delete(key)

    def names(self, folder: str) -> list[str]:
        """The paths of all files under `folder`, from there."""
        with _as_os_error():
            return [entry["path"].removeprefix(f"{folder}/") for entry in self._store.list(folder).collect()]

    def erase(self, folder: str) -> None:
        if self._root is None:
            for name in self.names(folder):
                self.delete(f"{folder}/{name}")
        else:  # this also takes half-written files, which a listing hides
            with suppress(FileNotFoundError):
                shutil.rmtree(self._root / folder)


@contextmanager
def _as_os_error() -> Iterator[None]:
    try:
        yield
    except BaseError as error:
        raise OSError(str(error)) from error
