"""Results of finished stages, kept in a flat folder so that a retry or a rebuild can skip work."""

import hashlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

import models

DIGITS = 20  # of a digest

Arrays = dict[str, NDArray[Any]]


def digest(*things: object) -> str:
    return hashlib.sha256(repr(things).encode()).hexdigest()[:DIGITS]


@cache
def engine() -> str:
    """Changes with the engine's code, data and weights: results of another release are never used."""
    roots = Path(__file__).parents[1], Path(models.__file__).parent
    files = sorted(path for root in roots for path in root.rglob("*.*") if "__pycache__" not in path.parts)
    return digest([hashlib.sha256(path.read_bytes()).digest() for path in files])


class Cache:
    """Holds each stage's latest result. With no folder, it holds nothing."""

    def __init__(self, folder: Path | None) -> None:
        self.folder = folder
        if folder:
            folder.mkdir(parents=True, exist_ok=True)

    def load(self, stage: str, settings: object) -> Arrays | None:
        """What the stage last saved under these settings."""
        if self.folder:
            for path in self.folder.glob(f"{stage}-{digest(engine(), settings)}-*.npz"):
                with np.load(path) as file:
                    return dict(file)
        return None

    def save(self, stage: str, settings: object, inputs: object, arrays: Arrays) -> None:
        """The file's name changes with `inputs`, so that a copy elsewhere can be told from it by name."""
        if self.folder:
            path = self.folder / f"{stage}-{digest(engine(), settings)}-{digest(inputs)}.npz"
            partial = path.with_name(f".{path.name}")
            np.savez(partial, allow_pickle=False, **arrays)
            partial.replace(path)
            for other in set(self.folder.glob(f"{stage}-*")) - {path}:
                other.unlink()

    def checkpoint(self, stage: str, name: str, inputs: object) -> Path | None:
        """Where a long training run may save itself. Saving the stage's result removes it."""
        return self.folder and self.folder / f"{stage}-{digest(engine(), inputs)}-{name}.checkpoint"

    def remove(self) -> None:
        """Deletes what the stages saved, and the folder if nothing else is in it."""
        if self.folder:
            for path in self.folder.glob(f"*-{'[0-9a-f]' * DIGITS}-*"):
                path.unlink()
            with suppress(OSError):
                self.folder.rmdir()
