"""Where a photo's lines of writing run, whichever way it is turned. Rows and columns are both lines."""

from dataclasses import dataclass

import cv2
import numpy as np

from foundry.core.polylines import Floats
from foundry.intake.ink import Grey, blobs, close, darkness
from foundry.intake.pages.detector import text_map

SURVEY_SIDES = (832, 416)  # pixels of the photo's longer side at a first look, and a second for a close-up
SIZE_PER_BAND = 2.1  # a character's size, in widths of the band that the detector draws through it
LINE_HEIGHT = (
    26  # pixels of a character when lines are traced; more parts crowded lines better, and is slower
)
SQUEEZE = 0.62  # along the lines, so that widely spaced characters still read as a row
MOST_PIXELS = 1_200_000  # of the picture in which lines are traced
LEAST_TEXT = 1.5  # characters; the detector sees less than this in many a blank picture
EDGE_LENGTH = 2.5  # characters; a shorter straight edge says nothing of the paper's sides
EDGE_SLOPE = 0.35  # how far from square to the lines a side of the paper may seem


@dataclass(frozen=True)
class Layout:
    """Its frame has x along the lines, and is measured in rough character sizes.

    to_photo: (2, 3), from the frame to the photo's pixels. lines: (K, 2) each, their middles, by x.
    edges: (N, 2, 2), the ends of straight things that run across the lines, such as the paper's sides.
    """

    to_photo: Floats
    lines: list[Floats]
    edges: Floats
    light_ink: bool
    red_ink: bool

    @property
    def size(self) -> float:
        """Of a character, roughly, in the photo's pixels."""
        return float(np.hypot(*self.to_photo[:, 0]))


def mapped(points: Floats, matrix: Floats) -> Floats:
    return points @ matrix[:, :2].T + matrix[:, 2]


def find_layout(rgb: Grey) -> Layout | None:
    """None where the detector sees no text."""
    for side in SURVEY_SIDES:
        small = shrunk(rgb, side / max(rgb.shape))
        chance = text_map(small)
        if np.count_nonzero(chance > 0.5) >= 50:
            break
    else:
        return None
    size = SIZE_PER_BAND * _band_width(chance > 0.5)
    near = cv2.dilate((chance > 0.3).view(np.uint8), np.ones((int(size) | 1,) * 2, np.uint8)) > 0
    light_ink = _is_light_ink(small, chance > 0.5, size)
    small = 255 - small if light_ink else small
    dark = darkness(small, close(small, int(size / 2) + 3))
    angle = _line_angle(chance, dark[..., 1] * near, size)
    turn = np.array([[np.cos(angle), -np.sin(angle), 0], [np.sin(angle), np.cos(angle), 0]])
    to_small = turn * size
    to_photo = to_small * max(rgb.shape) / max(small.shape)
    spots = mapped(np.argwhere(near)[::7, ::-1], cv2.invertAffineTransform(to_small))
    lines = _trace_lines(rgb, to_photo, spots.min(0) - 1.5, spots.max(0) + 1.5, light_ink)
    if sum(np.ptp(line[:, 0]) for line in lines) < LEAST_TEXT:
        return None
    edges = _cross_edges(small, to_small, np.concatenate(lines))
    return Layout(to_photo, lines, edges, light_ink, _is_red_ink(dark[chance > 0.5]))


def shrunk(picture: Grey, factor: float) -> Grey:
    """At `factor` of its size, without aliasing. It may also be enlarged."""
    size = [max(1, round(side * factor)) for side in picture.shape[1::-1]]
    while picture.shape[1] >= 2 * size[0] and picture.shape[0] >= 2 * size[1]:  # halving has a quick path
        even = picture[: picture.shape[0] & ~1, : picture.shape[1] & ~1]
        picture = cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return np.asarray(
        cv2.resize(picture, size, interpolation=cv2.INTER_AREA if factor < 1 else cv2.INTER_CUBIC)
    )


def _band_width(bands: Grey) -> float:
    depth = cv2.distanceTransform(np.pad(bands, 1).view(np.uint8), cv2.DIST_L2, 5)
    ridge = (depth > 0) & (depth >= cv2.dilate(depth, np.ones((3, 3), np.uint8)) - 0.3)
    return max(2 * float(np.mean(np.quantile(depth[ridge], [0.4, 0.5, 0.6, 0.7]))), 3.0)


def _is_light_ink(small: Grey, bands: Grey, size: float) -> bool:
    """Chalk on a board, or a note in a dark theme."""
    grey = cv2.cvtColor(small, cv2.COLOR_RGB2GRAY)
    detail = (grey.astype(np.int16) - cv2.medianBlur(grey, min(int(2 * size) | 1, 99)))[bands]
    darkest, lightest = np.quantile(detail, [0.02, 0.98])
    return bool(lightest > -1.5 * darkest)


def _is_red_ink(dark: Grey) -> bool:
    """Whether most of the writing is red, by its (N, 3) darkness. Otherwise red is rules and marking."""
    red, green, _ = dark[dark[:, 1] >= np.quantile(dark[:, 1], 0.85)].T
    return bool(np.mean(red < 0.65 * green) > 0.7)


def _line_angle(chance: Grey, ink: Grey, size: float) -> float:
    """In radians. The detector gives it but for a quarter turn, since it takes spaced rows for columns."""
    soft = cv2.GaussianBlur(chance, (0, 0), size / 5)
    slope = cv2.Scharr(soft, -1, 1, 0) + 1j * cv2.Scharr(soft, -1, 0, 1)
    angle = float(np.angle((slope**4 / (np.abs(slope) ** 2 + 1e-6)).sum())) / 4
    coarse = shrunk(ink, min(1, 6 / size)).astype(np.float32)
    return max((angle, angle + np.pi / 2), key=lambda way: _banding(coarse, way, min(size, 6)))


def _banding(ink: Grey, angle: float, size: float) -> float:
    """How sharply the ink falls into bands that run at `angle`."""
    side = int(np.hypot(*ink.shape)) + 1
    turn = cv2.getRotationMatrix2D((ink.shape[1] / 2, ink.shape[0] / 2), np.degrees(angle), 1)
    turn[:, 2] += (side - np.array(ink.shape[::-1])) / 2
    along = cv2.GaussianBlur(cv2.warpAffine(ink, turn, (side, side)), (0, 0), 2.2 * size, sigmaY=0.2 * size)
    return float(np.square(np.diff(along, axis=0)).sum())


def _trace_lines(rgb: Grey, to_photo: Floats, low: Floats, high: Floats, light_ink: bool) -> list[Floats]:
    """The middles of the lines between two corners of the frame."""
    height = min(LINE_HEIGHT, float(np.sqrt(MOST_PIXELS / SQUEEZE / np.prod(high - low))))
    scale = np.array([SQUEEZE * height, height])
    source = shrunk(rgb, min(1, height / np.hypot(*to_photo[:, 0])))
    to_frame = np.column_stack([np.diag(1 / scale), low])
    to_source = to_photo @ np.vstack([to_frame, [0, 0, 1]]) * max(source.shape) / max(rgb.shape)
    width, depth = np.ceil((high - low) * scale).astype(int)
    ground = np.median(source[::8, ::8], axis=(0, 1)).tolist()
    view = cv2.warpAffine(
        source, to_source, (width, depth), flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderValue=ground
    )
    chance = text_map(255 - view if light_ink else view)
    return [mapped(line, to_frame) for line in _middles(chance, height)]


def _middles(chance: Grey, height: float) -> list[Floats]:
    """The ridges of the detector's bands. Where two bands have run together there are still two ridges."""
    soft = cv2.GaussianBlur(chance, (0, 0), 0.45 * height, sigmaY=0.2 * height)
    highest = cv2.dilate(soft, np.ones((int(0.7 * height) | 1, 1), np.uint8))
    ridge = (soft >= highest) & (soft > 0.22)
    count, labels, stats, _ = blobs(cv2.dilate(ridge.view(np.uint8), np.ones((3, 3), np.uint8)))
    lines = []
    for label in range(1, count):
        left, top, width, depth = stats[label, :4]
        window = np.s_[top : top + depth, left : left + width]
        own = ridge[window] & (labels[window] == label)
        x = np.flatnonzero(own.any(0))
        if len(x) >= 0.25 * height:
            y = np.arange(depth) @ own[:, x] / own[:, x].sum(0)
            lines.append(np.column_stack([x + left, y + top])[:: max(1, int(height / 6))])
    return lines


def _cross_edges(small: Grey, to_small: Floats, text: Floats) -> Floats:
    """Long straight edges across the lines: those among the text, and the nearest on either side of it."""
    found = cv2.createLineSegmentDetector().detect(cv2.cvtColor(small, cv2.COLOR_RGB2GRAY))[0]
    ends = np.zeros((0, 2, 2)) if found is None else found.reshape(-1, 2, 2)
    ends = mapped(ends, cv2.invertAffineTransform(to_small))
    across, down = np.abs(ends[:, 1] - ends[:, 0]).T
    (left, top), (right, bottom) = text.min(0), text.max(0)
    beside = (ends[..., 1].max(1) > top - 2) & (ends[..., 1].min(1) < bottom + 2)
    ends = ends[(down > EDGE_LENGTH) & (across < EDGE_SLOPE * down) & beside]
    (x0, y0), (x1, y1) = ends.transpose(1, 2, 0)
    x = x0 + (x1 - x0) * ((top + bottom) / 2 - y0) / (y1 - y0)
    first, last = max(x[x < left], default=left), min(x[x > right], default=right)
    return ends[(x > first - 0.5) & (x < last + 0.5)]
