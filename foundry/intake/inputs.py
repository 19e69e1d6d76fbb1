"""Files and folders from the command line, and which of a character's samples is chosen."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from foundry.core.parallel import cores
from foundry.core.sample import Sample
from foundry.intake import limits
from foundry.intake.archives import is_clutter, reading_order
from foundry.intake.problems import Refusal
from foundry.intake.reading import Reading, read_files

MAX_THREADS = 4  # each holds a page, about 200 MB


def read_paths(paths: Iterable[Path], threads: int | None = None) -> list[Reading]:
    """Reads files, folders and ZIPs in the order given, on all cores. Bad input is never raised."""
    return read_files(_files(paths), threads or min(MAX_THREADS, cores()))


def _files(paths: Iterable[Path]) -> Iterator[tuple[str, bytes | Refusal]]:
    for path in paths:
        try:
            files = _in_folder(path) if os.path.isdir(path) else [path]  # noqa: PTH112 (it never raises)
        except Refusal as refusal:
            yield str(path), refusal
        else:
            yield from ((str(file), _content(file)) for file in files)


def _in_folder(folder: Path) -> list[Path]:
    names: list[str] = []
    for parent, folders, files in os.walk(folder):
        folders[:] = [name for name in folders if not is_clutter(f"{name}/_")]
        names += [Path(parent, name).relative_to(folder).as_posix() for name in files if not is_clutter(name)]
        if len(names) > limits.MAX_FILES:
            raise Refusal("too_many_files")
    if not names:
        raise Refusal("nothing_inside" if os.access(folder, os.R_OK) else "unreadable_file")
    return [folder / name for name in sorted(names, key=lambda name: (reading_order(name), name))]


def _content(file: Path) -> bytes | Refusal:
    try:
        if file.stat().st_size > limits.MAX_FILE_BYTES:
            return Refusal("file_too_large")
        return file.read_bytes() if file.is_file() else Refusal("unknown_format")
    except (FileNotFoundError, NotADirectoryError):
        return Refusal("missing_file")
    except OSError:
        return Refusal("unreadable_file")


def by_character(readings: Iterable[Reading], accept: str = "") -> dict[str, list[Sample]]:
    """Each character's different samples: the chosen one first, and the doubtful ones last.

    The latest sample without a doubt is chosen. `accept` confirms the latest sample of its characters.
    """
    found: dict[str, dict[str, Sample]] = {}
    for reading in readings:
        for sample in reading.samples:
            earlier = found.setdefault(sample.char, {})
            earlier.pop(sample.digest, None)  # the same file twice is one sample
            earlier[sample.digest] = sample
    ranked = {}
    for char, samples in found.items():
        latest, *others = reversed(samples.values())
        latest = replace(latest, doubt=None) if char in accept else latest
        ranked[char] = sorted([latest, *others], key=lambda sample: sample.doubt is not None)
    return ranked


def usable_samples(readings: Iterable[Reading], accept: str = "") -> list[Sample]:
    """What goes into a font, as the pipeline takes it: no doubtful sample, and the chosen ones first."""
    ranked = by_character(readings, accept).values()
    return [sample for samples in ranked for sample in samples if sample.doubt is None]
