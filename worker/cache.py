"""Keeps a hand's finished stages in storage, so that any worker can resume or rebuild from them."""

from contextlib import suppress
from pathlib import Path

from store.files import Files


class CacheMirror:
    """`folder` is the pipeline's flat cache, in which a file is hidden by a leading dot until it is whole."""

    def __init__(self, files: Files, remote: str, folder: Path) -> None:
        self._files, self._remote, self.folder = files, remote, folder
        self._saved: dict[str, tuple[int, int]] = {}

    @property
    def size(self) -> int:
        return sum(size for _, size in self._saved.values())

    def fetch(self) -> None:
        self.folder.mkdir(exist_ok=True)
        for name in self._files.names(self._remote):
            with suppress(FileNotFoundError):  # another job of this hand has just pruned it
                (self.folder / name).write_bytes(self._files.get(f"{self._remote}/{name}"))
        self._saved = self._versions()

    def save(self) -> None:
        """Uploads what is new, then deletes what the pipeline has pruned."""
        versions = self._versions()
        for name, version in versions.items():
            if self._saved.get(name) != version:
                try:
                    data = (self.folder / name).read_bytes()
                except FileNotFoundError:
                    continue
                self._files.put(f"{self._remote}/{name}", data)
                self._saved[name] = version
        for name in self._saved.keys() - versions.keys():
            self._files.delete(f"{self._remote}/{name}")
            del self._saved[name]

    def _versions(self) -> dict[str, tuple[int, int]]:
        versions = {}
        for path in self.folder.iterdir():
            half_written = path.name.startswith(".")
            with suppress(FileNotFoundError):
                if not half_written:
                    status = path.stat()
                    versions[path.name] = status.st_mtime_ns, status.st_size
        return versions
