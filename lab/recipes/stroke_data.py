"""Packs the centre lines and outlines of hanzi-writer-data."""

import json
import re
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.reference.packed import DATA, pack_lines
from foundry.training.sources import from_npm, member, members

EM, ASCENT = 1024, 900  # the source's box; its y runs up, to ASCENT at the top
OUTLINE_GRID = 512  # finer makes the file larger
TOLERANCE = 2.5  # how far, in the source's units, a polygon may leave its curve; less makes the file larger
LONGEST_EDGE = 250  # in the source's units, so that a step on the grid fits in a byte

_T = np.linspace(0, 1, 9)[1:, None]
_BEZIER = {
    "L": np.array([[0.0, 1.0]]),
    "Q": np.hstack([(1 - _T) ** 2, 2 * _T * (1 - _T), _T**2]),
    "C": np.hstack([(1 - _T) ** 3, 3 * _T * (1 - _T) ** 2, 3 * _T**2 * (1 - _T), _T**3]),
}


def build(cache: Path) -> None:
    archive = from_npm("hanzi-writer-data", "2.0.1", cache)
    source = {Path(name).stem: json.loads(data) for name, data in members(archive, "package/?.json")}
    chars = sorted(source)
    medians = {c: [_to_box(np.array(line)) for line in source[c]["medians"]] for c in chars}
    outlines = {c: [_to_box(_polygon(path)) for path in source[c]["strokes"]] for c in chars}
    pack_lines(DATA / "medians.npz", medians, EM)
    pack_lines(DATA / "outlines.npz", outlines, OUTLINE_GRID)
    (DATA / "ARPHICPL.TXT").write_bytes(member(archive, "package/ARPHICPL.TXT"))


def _to_box(points: NDArray) -> NDArray:
    return (points * [1, -1] + [0, ASCENT]) / EM


def _polygon(path: str) -> NDArray:
    """An SVG path of one contour and absolute M, L, Q, C and Z commands, flattened and simplified."""
    pieces: list[NDArray] = []
    for command, numbers in re.findall(r"([MLQC])([^A-Z]+)", path):
        points = np.array(numbers.replace(",", " ").split(), float).reshape(-1, 2)
        pieces.append(_BEZIER[command] @ np.concatenate([pieces[-1][-1:], points]) if pieces else points)
    corners = cv2.approxPolyDP(np.concatenate(pieces).astype(np.float32), TOLERANCE, closed=True)[:, 0]
    cuts = np.maximum(np.ceil(np.abs(np.diff(corners, axis=0)).max(axis=1) / LONGEST_EDGE), 1)
    at = np.concatenate([[0], cuts.cumsum()])
    return np.stack([np.interp(np.arange(at[-1] + 1), at, axis) for axis in corners.T], axis=1)
