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
from typing import Any
from urllib.parse import urlsplit

from obstore.exceptions import BaseError
from obstore.store import LocalStore, S3Store

# How a folder, Windows, SeaweedFS and MinIO say that they are full. obstore passes on only their words.
FULL = ("no space left", "not enough space", "quota exceeded", "no free volumes", "storagefull")
TRANSFER_SECONDS = 900  # for one file; 50 MB then need half a megabit a second
SILENT_SECONDS = 30
# obstore reads these from AWS_ variables only if it is given none of them.
CLIENT_OPTIONS = (
    *(
        "allow_http",
        "allow_invalid_certificates",
        "root_certificate",
        "http1_only",
        "http2_only",
        "user_agent",
    ),
    *("timeout", "connect_timeout", "read_timeout", "proxy_url", "proxy_ca_certificate", "proxy_excludes"),
)
# Alibaba OSS and Tencent COS, which refuse a bucket that is named in the path.
BUCKET_IN_HOST = (".aliyuncs.com", ".myqcloud.com")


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


def flush(path: Path) -> None:
    with path.open("rb+") as file:
        os.fsync(file.fileno())


def addressing(bucket: str, endpoint: str) -> dict[str, Any]:
    """What the provider at `endpoint` needs besides the operator's own settings."""
    parts = urlsplit(endpoint)
    if not (parts.hostname or "").endswith(BUCKET_IN_HOST):
        return {}
    host = f"{bucket}.{parts.netloc.removeprefix(f'{bucket}.')}"
    return {"endpoint": f"{parts.scheme}://{host}", "virtual_hosted_style_request": True}


def _bucket(url: str, **timeouts: str) -> S3Store:
    given = {name: os.environ.get(f"AWS_{name.upper()}") for name in CLIENT_OPTIONS}
    client: Any = {"timeout": f"{TRANSFER_SECONDS}s"} | timeouts | {k: v for k, v in given.items() if v}
    endpoint = os.environ.get("AWS_ENDPOINT_URL") or os.environ.get("AWS_ENDPOINT", "")
    return S3Store.from_url(
        url,
        client_options=client,
        retry_config={"max_retries": 4, "retry_timeout": timedelta(seconds=20), "backoff": {}},
        disable_bulk_delete=True,  # OSS lacks it, and files are deleted one by one anyway
        **addressing(urlsplit(url).netloc, endpoint),
    )


class Files:
    """Every failure is an OSError."""

    def __init__(self, place: str | Path) -> None:
        self._root: Path | None = None
        self._store: LocalStore | S3Store
        self._writer: LocalStore | S3Store
        if str(place).startswith("s3://"):
            # A wait for the answer includes the time to send, so only reading can notice a silence.
            self._store = _bucket(str(place), read_timeout=f"{SILENT_SECONDS}s")
            self._writer = _bucket(str(place))
        else:
            self._root = Path(str(place).removeprefix("file://")).expanduser()
            self._root.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._store = self._writer = LocalStore(self._root)

    def put(self, key: str, data: bytes) -> None:
        with _as_os_error():
            # One request: the parts of an abandoned multipart upload would outlive their hand.
            self._writer.put(key, data, use_multipart=False)
        if self._root:  # a row is about to point at it, and must not survive a power cut alone
            flush(self._root / key)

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
