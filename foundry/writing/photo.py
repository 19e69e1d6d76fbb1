"""A photo or scan of the user's own paper, as a page to write on. The picture stays as it was taken."""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.core.errors import InputError
from foundry.intake.pictures import open_pictures
from foundry.intake.problems import Refusal, printable
from foundry.writing.options import DPI, PAGE_SIZES, WritingOptions
from foundry.writing.outlines import Points
from foundry.writing.paper import SIT, SQUARE, STATIONERY, Line, Paper
from foundry.writing.rules import SIDE, Row, find_rows, skew

Pixels = NDArray[np.uint8]

SMALLEST = 200  # pixels along the shorter side
LONGEST = 4  # times the shorter side
SHORTEST_LINE = 3  # characters
EDGE = 0.05  # the change in log brightness within a pixel, at 400 a side, at which the paper ends


class Photo:
    """Finds its lines once for rows and once for columns, however often it is written on."""

    def __init__(self, data: bytes, name: str) -> None:
        """Of a PDF, the first page is taken."""
        try:
            pixels = open_pictures(data)[0].load_colour()
        except Refusal as refusal:
            if refusal.code == "unknown_format":
                raise _unfit(name, "is not a picture; save it as JPEG, PNG or PDF") from None
            raise refusal.about(name) from None
        if min(pixels.shape[:2]) < max(SMALLEST, max(pixels.shape) / LONGEST):
            raise _unfit(name, "is too small or narrow to write on; photograph the whole sheet")
        most = round(PAGE_SIZES["a4"][1] * DPI / 25.4)
        self._pixels = _resized(pixels, most) if max(pixels.shape) > most else pixels
        self._name = name
        self._found: dict[bool, tuple[list[Row], complex, complex]] = {}

    def paper(self, options: WritingOptions) -> Paper:
        """The page is the picture, as large as fits the page size. Without rules, it is not `guided`."""
        rows, columns, _ = self._pixels.shape
        width, height = sorted(PAGE_SIZES[options.page_size], reverse=columns > rows)
        mm = min(width / columns, height / rows)
        width, height = columns * mm, rows * mm
        ruled = self._ruled_lines(options, max(width, height) / SIDE)
        lines = [line for line in ruled if _fits(line, width, height)]
        if guided := bool(lines):
            return Paper(width, height, lines, guided, photo=self._pixels)
        lines = _free_lines(_corners(self._pixels) * mm, options)
        if not (lines := [line for line in lines if _fits(line, width, height)]):
            raise _unfit(self._name, "has no room for writing of this size; choose a smaller size")
        return Paper(width, height, lines, guided, photo=self._pixels)

    def _rows(self, vertical: bool) -> tuple[list[Row], complex, complex]:
        """With the turn and the shift that take them back to the picture, at SIDE pixels."""
        if vertical not in self._found:
            grey = _resized(self._pixels, SIDE).min(axis=2).astype(np.float32)  # a rule of any colour is dark
            across = np.ascontiguousarray(np.rot90(grey)) if vertical else grey
            turn = np.exp(1j * np.radians(skew(across))) * (1j if vertical else 1)
            shift = complex(*grey.shape[::-1]) / 2 - turn * complex(*across.shape[::-1]) / 2
            back = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
            flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
            level = cv2.warpAffine(
                grey, back, across.shape[::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE
            )
            self._found[vertical] = find_rows(np.asarray(level, np.float32)), turn, shift + 0.5 + 0.5j
        return self._found[vertical]

    def _ruled_lines(self, options: WritingOptions, mm: float) -> list[Line]:
        rows, turn, shift = self._rows(options.vertical)
        if not rows:
            return []
        squared = rows[0].cells is not None
        usual = mm * float(np.median([row.bottom - row.top for row in rows]))
        share = (
            options.size / usual if options.size else 1 / (SQUARE if squared else STATIONERY["ruled"].pitch)
        )
        share = min(share, 1.15 / SQUARE) if squared else share
        step = math.ceil(share / 0.87)  # writing that is too large for one row skips the next
        lines = []
        for row in rows[step - 1 :: step]:
            heights = row.bottom - row.top
            lift = step / 2 if squared or options.vertical else min(step / 2, SIT * share)
            path = ((row.x + 1j * (row.bottom - lift * heights)) * turn + shift) * mm
            along = np.concatenate([[0], np.abs(np.diff(path)).cumsum()])
            cells = None if row.cells is None else np.interp(row.cells, row.x, along)
            lines.append(Line(path, share * mm * float(heights.mean()), cells))
        return lines


def _unfit(name: str, why: str) -> InputError:
    return InputError("bad_paper", f"{printable(name)} {why}.")


def _resized(pixels: Pixels, side: int) -> Pixels:
    scale = side / max(pixels.shape)
    way = cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC
    return np.asarray(cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=way), np.uint8)


def _fits(line: Line, width: float, height: float) -> bool:
    room, x, y = 0.4 * line.size, line.path.real, line.path.imag
    inside = min(x.min(), y.min(), width - x.max(), height - y.max()) > (room if line.cells is None else 0)
    return inside and line.length >= SHORTEST_LINE * line.size


def _corners(pixels: Pixels) -> Points:
    """Of the sheet in the middle, or else of the whole picture, clockwise from the top left."""
    small = cv2.morphologyEx(_resized(pixels, 400), cv2.MORPH_CLOSE, np.ones((5, 5)))
    light = np.log(cv2.GaussianBlur(small, (0, 0), 1).astype(np.float32) + 20)
    edges = (np.hypot(*np.gradient(light, axis=(0, 1))).max(axis=2) > EDGE / 2).astype(np.uint8)
    _, labels = cv2.connectedComponents(1 - cv2.dilate(edges, np.ones((3, 3))), connectivity=4)
    rows, columns = labels.shape
    votes = np.bincount(labels[rows // 4 : -rows // 4, columns // 4 : -columns // 4].ravel(), minlength=2)
    sheet = labels == 1 + votes[1:].argmax()
    y, x = np.nonzero(sheet if sheet.mean() > 0.2 else np.ones_like(sheet))
    farthest = [(-x - y).argmax(), (x - y).argmax(), (x + y).argmax(), (y - x).argmax()]
    return (x + 1j * y + 0.5 + 0.5j)[farthest] * pixels.shape[1] / columns


def _free_lines(corners: Points, options: WritingOptions) -> list[Line]:
    """Plain paper's lines, in the perspective of the sheet."""
    corners = np.roll(corners, -1) if options.vertical else corners
    sides = np.abs(corners - np.roll(corners, -1))
    long, deep = sides[::2].mean(), sides[1::2].mean()
    flat = np.array([[0, 0], [long, 0], [long, deep], [0, deep]], np.float32)
    warp = cv2.getPerspectiveTransform(flat, np.column_stack([corners.real, corners.imag]).astype(np.float32))
    plain, scale = STATIONERY["plain"], max(long, deep) / PAGE_SIZES["a4"][1]
    size, (side, head, foot) = options.size or plain.size * scale, np.multiply(plain.margins, scale)
    lines = []
    for middle in np.arange(head + size, deep - foot, plain.pitch * size):
        ends = cv2.perspectiveTransform(np.array([[[side, middle], [long - side, middle]]]), warp)[0] @ [
            1,
            1j,
        ]
        lines.append(Line(ends, size * abs(ends[1] - ends[0]) / max(long - 2 * side, 1)))
    return lines
