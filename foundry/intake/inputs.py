"""Files and folders from the command line, and which of a character's samples is chosen."""

import math
import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from foundry.core.parallel import cores
from foundry.core.sample import Sample
from foundry.intake import limits
from foundry.intake.archives import is_clutter, reading_order
from foundry.intake.problems import Refusal
from foundry.intake.reading import Reading, read_files
from foundry.intake.repeats import earlier_readings

MAX_THREADS = 10  # each holds a page, about 200 MB


def read_paths(paths: Iterable[Path], threads: int | None = None, text: str = "") -> list[Reading]:
    """Reads files, folders and ZIPs in the order given, on all cores. Bad input is never raised."""
    return read_files(_files(paths), threads or min(MAX_THREADS, cores()), text)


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

    Of those without a doubt, the latest that was written for the font is chosen, or else the best from a
    free page. `accept` confirms the first in that order, doubtful or not, of each of its characters.
    """
    found: dict[str, list[Sample]] = {}
    for reading in readings:
        _add(reading, found)
    ranked = {}
    for char, samples in found.items():
        latest, *others = sorted(samples, key=lambda sample: sample.score or math.inf)[::-1]
        latest = replace(latest, doubt=None) if char in accept else latest
        ranked[char] = sorted([latest, *others], key=lambda sample: sample.doubt is not None)
    return ranked


def _add(reading: Reading, found: dict[str, list[Sample]]) -> None:
    """A second reading of the same writing replaces the first, unless it alone is doubtful.

    A finished sample's file is no new reading: it replaces only its own copy.
    """
    page = reading.samples
    chars = dict.fromkeys("" if reading.finished else (sample.char for sample in page))
    stored = [sample for char in chars for sample in found.get(char, [])]
    for sample, same in zip(page, earlier_readings(page, stored), strict=True):
        earlier = [stored[at] for at in same]
        if sample.doubt is None or all(other.doubt for other in earlier):
            forms = found.get(sample.char, [])
            kept = [s for s in forms if s not in earlier and not np.array_equal(s.ink, sample.ink)]
            found[sample.char] = [*kept, sample]


def usable_samples(readings: Iterable[Reading], accept: str = "") -> list[Sample]:
    """What goes into a font, as the pipeline takes it: no doubtful sample, and the chosen ones first."""
    ranked = by_character(readings, accept).values()
    return [sample for samples in ranked for sample in samples if sample.doubt is None]
