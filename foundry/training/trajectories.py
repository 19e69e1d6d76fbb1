"""Reads recorded pen movements: UNIPEN files, and Omniglot's stroke files."""

import gzip
import io
import re
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import numpy as np
from numpy.typing import NDArray

from foundry.core.errors import InputError

MOST_MEGABYTES = 200  # of a file, unpacked
MOST_POINTS = 20_000  # of a character, counting each stroke as one more
LARGEST = 1e15  # of a number; milliseconds since 1970 are well within it
KEYWORD = re.compile(r"\.[A-Z][A-Z_0-9]*")
SPAN = re.compile(r"(\d{1,9})(?::(\d{1,9}))?(?:-(\d{1,9})(?::(\d{1,9}))?)?")

Points = NDArray[np.float64]  # (P, 3): x, y up, and time, in the file's own units
Trajectory = list[Points]  # the strokes of one character


def read_trajectories(paths: Iterable[Path]) -> list[Trajectory]:
    """Every character in these files, folders and ZIPs, but for those in which the pen never moves."""
    found = []
    for path in paths:
        try:
            own = [each for name, text in _texts(path) for each in _parsed(name, text)]
        except (OSError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error) as error:
            reason = getattr(error, "strerror", None) or "it is damaged or locked"
            raise InputError(
                "unreadable_pen_file", f"{path} cannot be read ({reason}); check the path, or copy it again."
            ) from error
        own = [strokes for strokes in own if any(np.ptp(stroke[:, :2], axis=0).any() for stroke in strokes)]
        if not own:
            raise InputError(
                "no_trajectories",
                f"{path} holds no pen movements; give UNIPEN files with .SEGMENT lines, or Omniglot's.",
            )
        found += own
    return found


def _texts(path: Path) -> Iterator[tuple[Path, str]]:
    if path.is_dir():
        for file in sorted(path.rglob("*")):
            if file.is_file():
                yield from _texts(file)
    elif path.suffix.lower() == ".zip":
        with zipfile.ZipFile(path) as archive:
            _require_small(path, sum(entry.file_size for entry in archive.infolist()))
            for name in sorted(archive.namelist()):
                yield path / name, _text(path / name, io.BytesIO(archive.read(name)))
    else:
        with path.open("rb") as opened:
            yield path, _text(path, opened)


def _text(name: Path, file: IO[bytes]) -> str:
    data = (gzip.open(file) if name.suffix.lower() == ".gz" else file).read((MOST_MEGABYTES << 20) + 1)  # noqa: SIM115
    _require_small(name, len(data))
    return data.decode("utf-8-sig", "replace")  # only comments and labels may be other than ASCII


def _require_small(name: Path, size: int) -> None:
    if size > MOST_MEGABYTES << 20:
        raise InputError("pen_file_too_large", f"{name} holds over {MOST_MEGABYTES} MB of text; split it.")


def _parsed(name: Path, text: str) -> list[Trajectory]:
    if re.match(r"\s*START[ \t]*[\r\n]", text):
        return [_omniglot(name, text)]
    if re.search(r"(?:^|\r)[ \t]*\.SEGMENT\s", text, re.MULTILINE):
        return _unipen(name, text)
    return []


def _fault(where: str, cause: str) -> InputError:
    return InputError("bad_pen_file", f"{where}: {cause}; mend the file, or leave it out.")


def _numbers(where: str, words: list[str], count: int) -> list[float]:
    try:
        numbers = list(map(float, words))
    except ValueError:
        numbers = []
    if len(numbers) != count or not all(abs(number) < LARGEST for number in numbers):
        raise _fault(where, f"a point should be {count} numbers")
    return numbers


def _lines(name: Path, text: str) -> Iterator[tuple[str, list[str]]]:
    """Where each line that is not blank is, and its words."""
    label = f"{name}, line"
    for number, line in enumerate(io.StringIO(text, newline=None), 1):
        if words := line.split():
            yield f"{label} {number}", words


def _omniglot(name: Path, text: str) -> Trajectory:
    strokes: list[list[list[float]]] = []
    for where, words in _lines(name, text.replace(",", " ")):
        if words in (["START"], ["BREAK"]):
            strokes.append([])
        else:
            strokes[-1].append(_numbers(where, words, 3))
    if sum(len(stroke) + 1 for stroke in strokes) > MOST_POINTS:
        raise _fault(str(name), f"a character has over {MOST_POINTS} points")
    return [np.array(stroke) for stroke in strokes if stroke]


@dataclass
class _Set:
    """UNIPEN numbers the runs of points in a set from 0, pen up or down, and passes over empty runs."""

    runs: list[tuple[bool, list[list[float]]]] = field(default_factory=list)
    segments: list[tuple[str, str, str, int]] = field(default_factory=list)  # place, level, spans, next run


def _unipen(name: Path, text: str) -> list[Trajectory]:
    sets, columns, keyword, fresh = [_Set()], ["X", "Y"], "", False
    levels: list[str] = []
    missing: list[str] = []
    for where, words in _with_includes(name, text, missing):
        if KEYWORD.fullmatch(words[0]):
            keyword, words, fresh = words[0], words[1:], True
            if keyword == ".START_SET":
                sets.append(_Set())
            elif keyword == ".HIERARCHY":
                levels = words
            elif keyword == ".COORD":
                columns = words
                if not {"X", "Y"} <= set(columns):
                    raise _fault(where, ".COORD should name X and Y")
            elif keyword == ".SEGMENT":
                level, spans = [*words, "?", "?"][:2]
                sets[-1].segments.append((where, level, spans, len(sets[-1].runs)))
        if words and keyword in (".PEN_DOWN", ".PEN_UP"):
            if fresh:
                sets[-1].runs.append((keyword == ".PEN_DOWN", []))
            point = dict(zip(columns, _numbers(where, words, len(columns)), strict=True))
            points, fresh = sets[-1].runs[-1][1], False
            points.append([point["X"], point["Y"], point.get("T", len(points))])

    used = {level for each in sets for _, level, _, _ in each.segments}
    finest = [level for level in levels if level in used][-1:] or used
    hint = f" ({missing[-1]}, which it includes, was not found)" if missing else ""
    found = []
    for each in sets:
        runs = [(down, np.array(points)) for down, points in each.runs]
        segments = [segment for segment in each.segments if segment[1] in finest]
        ends = [*(segment[3] for segment in segments), len(runs)][1:]
        for (where, _, spans, start), end in zip(segments, ends, strict=True):
            if spans != "?" or end > start:  # without spans, a segment is what follows it
                found.append(_segment(where, f"{start}-{end - 1}" if spans == "?" else spans, runs, hint))
    return found


def _with_includes(name: Path, text: str, missing: list[str]) -> Iterator[tuple[str, list[str]]]:
    """A file may keep its header or its points in another: beside it, or in an `include` folder above."""
    seen = set()
    for where, words in _lines(name, text):
        yield where, words
        if words[0] == ".INCLUDE" and len(words) > 1 and words[1] not in seen:
            seen.add(words[1])
            folders = [name.parent, *(folder / "include" for folder in name.resolve().parents)]
            if path := next((folder / words[1] for folder in folders if (folder / words[1]).is_file()), None):
                with path.open("rb") as file:
                    yield from _lines(path, _text(path, file))
            else:
                missing.append(words[1])


def _segment(where: str, spans: str, runs: list[tuple[bool, Points]], hint: str) -> Trajectory:
    """`spans` is like 3, 3-5 or 3:10-5:2,7, where the number after a colon is a point of that run."""
    strokes, size = [], 0
    for span in spans.split(","):
        if not (match := SPAN.fullmatch(span)):
            raise _fault(where, ".SEGMENT should name its strokes like 3 or 3-5")
        first, start, last, end = match.groups()
        low, high = int(first), int(last or first)
        if not low <= high < len(runs):
            raise _fault(where, f".SEGMENT names strokes {span}, and there are {len(runs)}{hint}")
        for at in range(low, high + 1):
            down, points = runs[at]
            points = points[: int(end) + 1] if end and at == high else points
            points = points[int(start) :] if start and at == low else points
            if (size := size + len(points) + 1) > MOST_POINTS:
                raise _fault(where, f"a character has over {MOST_POINTS} points")
            if down and len(points):
                strokes.append(points)
    return strokes
