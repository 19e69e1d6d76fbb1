"""Results of finished stages, kept in a flat folder so that a retry or a rebuild can skip work."""

import hashlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

import models

DIGITS = 20  # of a digest

Arrays = dict[str, NDArray[Any]]


def digest(*things: object) -> str:
    return hashlib.sha256(repr(things).encode()).hexdigest()[:DIGITS]


def digest_of_files(*roots: Path) -> str:
    files = sorted(path for root in roots for path in root.rglob("*.*") if "__pycache__" not in path.parts)
    return digest([hashlib.sha256(path.read_bytes()).digest() for path in files])


@cache
def engine() -> str:
    """Changes with the engine's code, data and weights: results of another release are never used."""
    return digest_of_files(Path(__file__).parents[1], Path(models.__file__).parent)


class Cache:
    """Holds each stage's latest result. With no folder, it holds nothing.

    What was saved under another `version` is not used.
    """

    def __init__(self, folder: Path | None, version: Callable[[], str] = engine) -> None:
        self.folder, self.version = folder, version
        if folder:
            folder.mkdir(parents=True, exist_ok=True)

    def load(self, stage: str, settings: object) -> Arrays | None:
        """What the stage last saved under these settings. A file that is cut short or garbled is dropped."""
        if self.folder:
            for path in self.folder.glob(f"{stage}-{digest(self.version(), settings)}-*.npz"):
                try:
                    with path.open("rb") as stream, np.load(stream) as file:
                        return dict(file)
                except (BadZipFile, EOFError, ValueError):
                    path.unlink()
        return None

    def save(self, stage: str, settings: object, inputs: object, arrays: Arrays) -> None:
        """The file's name changes with `inputs`, so that a copy elsewhere can be told from it by name."""
        if self.folder:
            path = self.folder / f"{stage}-{digest(self.version(), settings)}-{digest(inputs)}.npz"
            partial = path.with_name(f".{path.name}")
            np.savez(partial, allow_pickle=False, **arrays)
            partial.replace(path)
            for other in set(self.folder.glob(f"{stage}-*")) - {path}:
                other.unlink()

    def checkpoint(self, stage: str, name: str, inputs: object) -> Path | None:
        """Where a long training run may save itself. Saving the stage's result removes it."""
        return self.folder and self.folder / f"{stage}-{digest(self.version(), inputs)}-{name}.checkpoint"

    def remove(self) -> None:
        """Deletes what the stages saved, and the folder if nothing else is in it."""
        if self.folder:
            for path in self.folder.glob(f"*-{'[0-9a-f]' * DIGITS}-*"):
                path.unlink()
            with suppress(OSError):
                self.folder.rmdir()
