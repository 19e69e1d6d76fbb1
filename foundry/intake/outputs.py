"""Writes sheets and samples to the files that a user named."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from foundry.core.errors import InputError, writing
from foundry.core.sample import Sample
from foundry.intake.characters import file_name
from foundry.intake.pictures import open_pictures
from foundry.intake.problems import Refusal
from foundry.intake.storage import to_png


def write_file(path: Path, data: bytes) -> None:
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)


def write_samples(folder: Path, samples: Mapping[str, Sequence[Sample]]) -> int:
    """One PNG for each, named so that a character's first sample stays chosen. Returns how many."""
    files = {
        folder / file_name(char, copy): sample
        for char, forms in samples.items()
        for copy, sample in enumerate(forms, 1)
    }
    for path in files:
        if _is_users_own(path):
            raise InputError("would_overwrite", f"{path} is a picture of your own; choose another folder.")
    for path, sample in files.items():
        write_file(path, to_png(sample))
    return len(files)


def _is_users_own(path: Path) -> bool:
    try:
        return open_pictures(path.read_bytes())[0].stored is None
    except OSError:
        return False
    except Refusal as refusal:
        return refusal.code != "empty_file"
