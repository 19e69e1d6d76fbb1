"""Fills the paper's lines, page after page, and gives every token its place."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from foundry.core.errors import InputError
from foundry.writing.breaking import CLOSERS, STOPS
from foundry.writing.drift import looseness, wander
from foundry.writing.options import MAX_PAGES, WritingOptions
from foundry.writing.outlines import Floats, Points
from foundry.writing.paper import Line, Paper
from foundry.writing.spacing import Run
from foundry.writing.text import Paragraph

INDENT_SIZE = 1.1  # hanzi sizes that one character of indent takes
SQUEEZE = 0.45  # hanzi sizes by which a line is cramped to fit one more token; more evens the margin
HANG = 0.6  # hanzi sizes by which closing punctuation may pass the end of a line
HANG_SQUARES, HUNG_SQUARE = 2, 0.5  # on squared paper: how many may, and how wide they then are


@dataclass(frozen=True)
class Course:
    """How whole lines stray, as standard deviations in hanzi sizes. Each line strays much as the last did."""

    start: float  # along the line
    lift: float  # across it, at its start
    slope: float  # across it, at its end
    bow: float  # across it, in its middle


FREE, GUIDED = Course(0.22, 0.07, 0.3, 0.11), Course(0.14, 0.015, 0.035, 0.025)


@dataclass(frozen=True)
class SetLine:
    """Tokens `first` to `last` of the run. `lead` is the spaces that were typed before them.

    `places` are their centres in mm, `directions` the line's own there, and `widths` how far each is cramped.
    """

    first: int
    last: int
    lead: str
    size: float
    places: Points
    directions: Points
    widths: Floats


def lay_out(
    run: Run, paragraphs: Sequence[Paragraph], paper: Paper, options: WritingOptions
) -> list[list[SetLine]]:
    """The lines of each page."""
    per_page = len(paper.lines)
    course, most = GUIDED if paper.guided else FREE, MAX_PAGES * per_page
    reaches = {"start": 3.0, "lift": 0.5, "slope": 7.0, "bow": 5.0}  # in lines
    strays = looseness(options.neatness) * np.column_stack(
        [
            getattr(course, name) * wander(most, reach, options.seed, 100 + place)
            for place, (name, reach) in enumerate(reaches.items())
        ]
    )
    pages: dict[int, list[SetLine]] = {}
    number = 0
    for paragraph, first, end in zip(paragraphs, run.bounds, run.bounds[1:], strict=False):
        number += -number % per_page if paragraph.new_page else 0
        number += first == end
        indent, lead = paragraph.indent or 0.0, paragraph.text.removesuffix(paragraph.text.lstrip())
        while first < end:
            if number >= most:
                raise InputError(
                    "text_too_long", f"The text fills over {MAX_PAGES} pages; split it, or write smaller."
                )
            line, stray = paper.lines[number % per_page], strays[number]
            fill = _in_squares if line.cells is not None else _in_line
            distances, widths = fill(run, first, end, line, indent, paragraph.align, stray[0])
            last = first + len(distances)
            places, directions = _on_line(line, distances, run.drift.across[first:last], stray)
            set_line = SetLine(first, last, lead, line.size, places, directions, widths)
            pages.setdefault(number // per_page, []).append(set_line)
            first, indent, lead, number = last, 0.0, "", number + 1
    return [pages.get(page, []) for page in range(max(pages) + 1)]


def _take(run: Run, first: int, end: int, room: float, hang: float) -> tuple[Floats, float]:
    """Where each token that fits ends, and where the last of their ink does."""
    ends: list[float] = []
    reach, inked, fitting = -run.gaps[first], 0.0, (0, 0.0)
    for place in range(first, end):
        token = run.tokens[place]
        if ends and run.breaks[place]:
            fitting = len(ends), inked
        reach += run.gaps[place] + run.lengths[place]
        if not token.isspace():
            if ends and reach > room + hang * (token[0] in STOPS + CLOSERS):
                count, inked = fitting if fitting[0] else (len(ends), inked)
                return np.array(ends[:count]), inked
            inked = reach
        ends.append(reach)
    return np.array(ends), inked


def _start(run: Run, first: int, end: int, room: float, indent: float) -> float:
    """A short line that spaces have pushed to the right stays whole."""
    if indent <= 0.3 * room:
        return indent
    whole = float((run.lengths[first:end] + run.gaps[first:end]).sum())
    return min(indent, max(room - whole, 0.3 * room))


def _in_line(
    run: Run, first: int, end: int, line: Line, indent: float, align: str, stray: float
) -> tuple[Floats, Floats]:
    """The tokens' centres in mm along the line, and how far each is cramped."""
    room = line.length / line.size
    start = _start(run, first, end, room, indent * INDENT_SIZE) + abs(stray + 0.15)
    room -= start
    ends, inked = _take(run, first, end, room + SQUEEZE, HANG)
    centres = ends - run.lengths[first : first + len(ends)] / 2
    # A writer sees the margin late, so the last characters give most.
    over, share = np.clip(inked - room, 0, min(SQUEEZE, 0.04 * inked)), (centres / max(inked, 1)).clip(0, 1)
    start += max(0.0, room - inked) * {"start": 0.0, "centre": 0.5, "end": 0.95}[align]
    return (start + centres - over * share**3) * line.size, 1 - 3 * over * share**2 / max(inked, 1)


def _in_squares(
    run: Run, first: int, end: int, line: Line, indent: float, align: str, _: float
) -> tuple[Floats, Floats]:
    assert line.cells is not None
    count = len(line.cells)
    start = int(_start(run, first, end, count, indent))
    ends, inked = _take(run, first, end, count - start, HANG_SQUARES)
    start += int(max(0.0, count - start - inked) * {"start": 0.0, "centre": 0.5, "end": 1.0}[align])
    taken = slice(first, first + len(ends))
    centres = start + ends - run.lengths[taken] / 2 + run.nudges[taken]
    side = line.length / count
    known = np.concatenate([[0], np.arange(count) + 0.5, [count, count + HANG_SQUARES]])
    beyond = line.cells[-1] + side * np.array([0.5, 0.6 + HANG_SQUARES * HUNG_SQUARE])
    distances = np.interp(centres, known, np.concatenate([[line.cells[0] - side / 2], line.cells, beyond]))
    return distances, np.ones(len(ends))


def _on_line(line: Line, distances: Floats, across: Floats, stray: Floats) -> tuple[Points, Points]:
    _, lift, slope, bow = stray
    # A short line has less room to stray in.
    span = max(line.length, 25 * line.size)
    share = distances / span
    aside = lift + slope * share + 4 * bow * share * (1 - share)
    turn = (slope + 4 * bow * (1 - 2 * share)) * line.size / span
    places, directions = line.at(distances)
    return places + 1j * directions * line.size * (aside + across), directions * np.exp(1j * turn)
