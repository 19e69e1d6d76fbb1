"""Finds the printed rules in a photo of paper, and the rows and squares between them.

Everything is in the pixels of a grey picture whose rules run roughly across it. They may be faint, dotted,
bent by the paper and drawn together by perspective.
"""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from foundry.writing.outlines import Floats

Picture = NDArray[np.float32]

SIDE = 1600  # the longer side that the lengths below are for
THICKEST = 11  # rule
STRIP = 32  # rules are looked for in upright strips this wide; wider finds fainter but straighter ones
FAINTEST = 0.012  # share by which a rule darkens its paper; less takes noise for rules
STRAY = 3.5  # of a rule from where the last strips lead; more jumps to a neighbour
MOST_SKIPPED = 5  # strips in which a rule may be lost
FEWEST_ROWS = 3
EDGE_MARGIN = 0.045  # share of a rule that stays empty where it runs to the sheet's edge, and to its binding
MOST_SQUARES = 1000  # on a sheet that has one for each character; more make graph paper


@dataclass(frozen=True)
class Row:
    """The room between two rules, at each `x`. `cells` are the x of its squares' centres, if any."""

    x: Floats
    top: Floats
    bottom: Floats
    cells: Floats | None = None


@dataclass(frozen=True)
class _Rule:
    y: Floats  # at every x of the picture
    start: float
    end: float
    strength: float


def ridges(grey: Picture, upright: bool = False) -> Picture:
    """The share by which thin level lines, or upright ones, darken the paper beside them."""
    paper = cv2.morphologyEx(grey, cv2.MORPH_CLOSE, np.ones((1, THICKEST) if upright else (THICKEST, 1)))
    return (paper - grey) / np.maximum(paper, 0.3 * np.percentile(grey[::8, ::8], 90) + 1)


def skew(grey: Picture) -> float:
    """The degrees by which the picture must be turned anticlockwise to level its rules."""
    level = np.minimum(ridges(grey), 0.15)
    rows, columns = level.shape
    ys, xs = np.mgrid[rows // 5 : rows - rows // 5, columns // 3 : columns - columns // 3 : 4]
    weights = (level[ys, xs] - level[ys, xs].mean()).ravel()

    def sharpness(degrees: float) -> float:
        bins = (ys - (xs - columns / 2) * np.tan(np.radians(degrees))).astype(int).ravel()
        return float(np.square(np.bincount(bins - bins.min(), weights)).sum())

    return float(max(np.arange(-15, 15.1, 0.5), key=sharpness))


def find_rows(grey: Picture) -> list[Row]:
    """From the top down; none if the paper is not ruled."""
    rules = _rules(grey)
    middle = grey.shape[1] // 2
    places = np.array([rule.y[middle] for rule in rules])
    if len(rules) <= FEWEST_ROWS:
        return []
    # Weighted by their heights, the rows of squared paper outvote the strips between them.
    gaps = np.sort(np.diff(places))
    weights = np.minimum(gaps, gaps[len(gaps) * 3 // 4]).cumsum()
    spans = _spans(places, gaps[np.searchsorted(weights, weights[-1] / 2)])
    if len(spans) < max(FEWEST_ROWS, 0.3 * len(gaps)):
        return []
    curves = np.array([rule.y for rule in rules])

    def curve(place: float) -> Floats:
        above = min(int(place), len(rules) - 2)
        return curves[above] + (place - above) * (curves[above + 1] - curves[above])

    used = np.unique(spans.astype(int))
    starts, ends = (
        _trend(
            places[used], np.array([getattr(rules[at], side) for at in used]), places[spans[:, 0].astype(int)]
        )
        for side in ("start", "end")
    )
    rows = []
    for (top, bottom), start, end in zip(spans, starts, ends, strict=True):
        x = np.arange(max(0, int(start) - STRIP), min(grey.shape[1], int(end) + STRIP))
        rows.append(Row(x.astype(float), curve(top)[x], curve(bottom)[x]))
    if min(len(row.x) for row in rows) < 4 * STRIP:
        return []
    strength = float(np.median([rules[at].strength for at in used]))
    margin = EDGE_MARGIN * (ends - starts)
    starts = starts + margin * _sheet_ends(grey, rows, starts - 1.5 * STRIP)
    ends = ends - margin * _sheet_ends(grey, rows, ends + 1.5 * STRIP)
    return _with_uprights(rows, ridges(grey, upright=True), strength, starts, ends)


def _dim(grey: Picture) -> float:
    """What is darker is the desk, whose grain may be as straight as a rule."""
    return 0.45 * float(np.percentile(grey[::8, ::8], 90))


def _sheet_ends(grey: Picture, rows: list[Row], x: Floats) -> bool:
    """Whether most rows are off the sheet, or off the picture, at their `x`."""
    y = np.array([np.interp(at, row.x, row.top) for row, at in zip(rows, x, strict=True)])
    seen = grey[y.astype(int).clip(0, len(grey) - 1), x.astype(int).clip(0, grey.shape[1] - 1)]
    return bool(np.mean((x < 0) | (x >= grey.shape[1]) | (seen < _dim(grey))) > 0.5)


def _peaks(profile: Floats, least: float) -> tuple[Floats, Floats]:
    """The places, to a fraction of a pixel, and the heights of those that stand `least` above the noise."""
    smooth = cv2.GaussianBlur(profile[None], (0, 0), 1.0)[0]
    smooth -= np.median(smooth)
    least = max(least, 6 * float(np.median(np.abs(smooth))))
    highest = cv2.dilate(smooth[None], np.ones((1, 7)))[0]
    at = 1 + np.flatnonzero(((smooth == highest) & (smooth > least))[1:-1] & (smooth[1:-1] > smooth[:-2]))
    before, peak, after = smooth[at - 1], smooth[at], smooth[at + 1]
    return at + (before - after) / (2 * (before + after - 2 * peak)), peak


def _tracks(grey: Picture) -> list[Floats]:
    """Each is (n, 3): the x, y and strength of one line in the strips where it shows."""
    level, dim = ridges(grey), _dim(grey)
    open_tracks: list[list[tuple[float, float, float]]] = []
    tracks = []
    for left in range(0, grey.shape[1] - STRIP + 1, STRIP):
        x, strip = left + (STRIP - 1) / 2, np.s_[:, left : left + STRIP]
        ys, heights = _peaks(level[strip].mean(axis=1), FAINTEST)
        lit = grey[strip].max(axis=1)[(ys + THICKEST / 2).astype(int).clip(max=len(grey) - 1)] > dim
        ys, heights, free = ys[lit], heights[lit], np.ones(lit.sum(), bool)
        open_tracks = [track for track in open_tracks if x - track[-1][0] <= (MOST_SKIPPED + 1) * STRIP]
        for track in sorted(open_tracks, key=len, reverse=True) if len(ys) else ():
            (x0, y0, _), (x1, y1, _) = track[-4:][0], track[-1]
            misses = np.where(free, np.abs(ys - y1 - (x - x1) * (y1 - y0) / max(x1 - x0, 1)), np.inf)
            if misses[nearest := misses.argmin()] < STRAY + 1.5 * (len(track) == 1):
                track.append((x, ys[nearest], heights[nearest]))
                free[nearest] = False
        new = [[(x, y, height)] for y, height in zip(ys[free], heights[free], strict=True)]
        open_tracks += new
        tracks += new
    return [np.array(track) for track in tracks if len(track) >= 8]


def _rules(grey: Picture) -> list[_Rule]:
    """From the top down. Short lines, and those that show through from the back, are left out."""
    tracks = [track for track in _tracks(grey) if len(track) > 0.6 * np.ptp(track[:, 0]) / STRIP]
    if not tracks:
        return []
    usual = np.percentile([len(track) for track in tracks], 80)
    every = np.arange(grey.shape[1])
    rules: list[_Rule] = []
    for track in sorted((track for track in tracks if len(track) > 0.45 * usual), key=len, reverse=True):
        x, y, strengths = track.T
        fit = np.polynomial.Polynomial.fit(x, y, min(5, len(x) // 5))
        if np.median(np.abs(fit(x) - y)) > 1:
            continue
        within = every.clip(x[0], x[-1])
        curve = fit(within) + (every - within) * (y[-1] - y[0]) / (x[-1] - x[0])
        # A double rule, or two pieces of one, count once.
        if all(abs(curve[len(every) // 2] - rule.y[len(every) // 2]) > 4 for rule in rules):
            rules.append(_Rule(curve, x[0], x[-1], float(np.median(strengths))))
    strong = 0.35 * np.percentile([rule.strength for rule in rules] or [0], 70)
    return sorted(
        (rule for rule in rules if rule.strength > strong), key=lambda rule: rule.y[len(every) // 2]
    )


def _trend(x: Floats, y: Floats, at: Floats) -> Floats:
    """The straight line through most of the points (Theil and Sen's)."""
    first, second = np.triu_indices(len(x), 1)
    slope = np.median((y[second] - y[first]) / (x[second] - x[first])) if len(x) > 1 else 0.0
    return np.median(y - slope * x) + slope * at


def _spans(places: Floats, pitch: float) -> Floats:
    """(n, 2): pairs of indices that are about a pitch apart. A missed line gets a fractional one."""
    gaps = np.diff(places)
    near = np.abs(np.log(gaps / pitch)) < 0.35
    if not near.any():
        return np.zeros((0, 2))
    pitches = gaps / np.maximum(_trend(places[:-1][near], gaps[near], places[:-1]), 1)  # perspective
    counts = np.rint(pitches).astype(int)
    whole = (np.abs(pitches - counts) < 0.2) & (counts >= 1) & (counts <= 3)
    single = np.flatnonzero(whole & (counts == 1))
    inner = range(single[0], single[-1] + 1) if len(single) else ()
    spans = [pair for at in inner if whole[at] for pair in pairwise(np.linspace(at, at + 1, counts[at] + 1))]
    return np.array(spans).reshape(-1, 2)


def _with_uprights(
    rows: list[Row], upright: Picture, strength: float, starts: Floats, ends: Floats
) -> list[Row]:
    """Cuts each row to its squares or, on ruled paper, to where writing starts and ends."""
    squared, margins = [], {}
    heights = np.array([np.median(row.bottom - row.top) for row in rows])
    for place, (row, height) in enumerate(zip(rows, heights, strict=True)):
        y = row.top + np.linspace(0.25, 0.75, 9)[:, None] * (row.bottom - row.top)
        profile = upright[y.round().astype(int).clip(0, len(upright) - 1), row.x.astype(int)].mean(axis=0)
        lines = row.x[0] + _peaks(profile, max(FAINTEST, 0.4 * strength))[0]
        cells = (
            np.interp(_spans(lines, height), np.arange(len(lines)), lines)
            if len(lines) > 3
            else np.zeros((0, 2))
        )
        if len(cells) * height > 0.5 * len(row.x):
            squared.append(_cut(row, cells[0, 0], cells[-1, 1], cells.mean(axis=1)))
        elif len(early := lines[lines < row.x[0] + 0.25 * len(row.x)]):
            margins[place] = early[-1]
    if sum(len(row.cells) for row in squared if row.cells is not None) > MOST_SQUARES:
        # Graph paper is written on as if every second line were a rule.
        pairs = zip(rows[2:-2:2], rows[3:-1:2], strict=True)
        rows = [Row(low.x, np.interp(low.x, high.x, high.top), low.bottom) for high, low in pairs]
        heights, starts, ends, margins = 2 * heights[3:-1:2], starts[3:-1:2], ends[3:-1:2], {}
    elif len(squared) > len(rows) / 2:
        return squared
    starts = starts + 0.4 * heights
    if len(margins) > 0.6 * len(rows):
        margin = _trend(
            np.array([*margins], float), np.array([*margins.values()]), np.arange(len(rows), dtype=float)
        )
        starts = np.maximum(starts, margin + 0.15 * heights)
    return [_cut(*cut) for cut in zip(rows, starts, ends - 0.7 * heights, strict=True)]


def _cut(row: Row, start: float, end: float, cells: Floats | None = None) -> Row:
    x = np.linspace(start, max(end, start + 1), 48)
    return Row(x, np.interp(x, row.x, row.top), np.interp(x, row.x, row.bottom), cells)
