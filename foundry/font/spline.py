"""Fits closed quadratic B-splines, TrueType's cheapest curves, to traced polygons.

Such a spline costs one point a span and has no kinks. A least-squares fit evens out a scan's ragged
edge and leaves the area inside it as it was. Points are complex numbers, x + yj, in pixels.
"""

from math import sqrt

import numpy as np
from numpy.typing import NDArray

from foundry.core.kernels import inner, repeatable
from foundry.font.crossings import point_at, rounded, untangle
from foundry.font.shapes import Indices, Points, Values, bounds_of

Places = NDArray[np.float64]  # along a spline: span i runs from i to i + 1

STEP = 1.25  # pixels between the samples of an edge: time against the finest detail
BLUR = 5  # passes for each pixel of tolerance: a calm edge against fine detail
RIPPLE = 0.8  # times the tolerance: what the blur moves further is a tip or a notch, and stays where it is
REACH = 2  # samples each way over which an edge's direction is taken, so that noise is no bend
SPANS_PER_PIXEL = 0.03  # the first guess on a straight edge
SPANS_PER_BEND = 0.3  # and what a bend adds, for each root of its curvature
ROUNDS = 8  # of splitting the spans that stray
ATTEMPTS = 12  # at fits that do not cross, after which a crossing stays


@repeatable
def _samples(corners: Points, ranges: Indices, lengths: Values, starts: Indices, samples: Points) -> None:
    """Fills each polygon's share of `samples` with evenly spaced points. It ends where it began."""
    for polygon in range(len(ranges)):
        count = starts[polygon + 1] - starts[polygon]
        done, walked, length = 0, 0.0, lengths[polygon]
        for i in range(ranges[polygon, 0], ranges[polygon, 1] - 1):
            side = corners[i + 1] - corners[i]
            size = sqrt(_norm(side))
            while done < count and done * length / count < walked + size:
                samples[starts[polygon] + done] = corners[i] + side * (
                    (done * length / count - walked) / size
                )
                done += 1
            walked += size


@repeatable
def _measure(corners: Points, ranges: Indices, lengths: Values) -> None:
    for polygon in range(len(ranges)):
        for i in range(ranges[polygon, 0], ranges[polygon, 1] - 1):
            lengths[polygon] += sqrt(_norm(corners[i + 1] - corners[i]))


@inner
def _blurred(samples: Points, passes: int) -> Points:
    result = np.empty(len(samples), np.complex128)
    for i in range(len(samples)):
        result[i] = samples[i]
    for _ in range(passes):
        before, first = result[-1], result[0]
        for i in range(len(result)):
            here, after = result[i], result[i + 1] if i + 1 < len(result) else first
            result[i] = (before + here + after) * (1 / 3)
            before = here
    return result


@inner
def _smoothed(samples: Points, tolerance: float) -> Points:
    """Without the edge's fine ripple. Putting back what a blur takes off bends keeps dots and joins whole."""
    passes = min(int(BLUR * tolerance), len(samples) * len(samples) // 200)
    once = _blurred(samples, passes)
    twice = _blurred(once, passes)
    thrice = _blurred(twice, passes)
    for i in range(len(once)):
        calm = 3 * (once[i] - twice[i]) + thrice[i]
        once[i] = calm + (samples[i] - calm) * min(_norm(samples[i] - calm) / (RIPPLE * tolerance) ** 2, 1.0)
    return once


@inner
def _norm(point: complex) -> float:
    return point.real * point.real + point.imag * point.imag


@inner
def _first_places(samples: Points, tolerance: float) -> tuple[Places, int]:
    """Each sample's place, and the number of spans: short ones in bends, long ones elsewhere."""
    count = len(samples)
    places = np.empty(count)
    total = 0.0
    for i in range(count):
        bow = samples[i - REACH] + samples[i + REACH - count] - 2 * samples[i]
        curvature = sqrt(_norm(bow)) / (REACH * STEP) ** 2
        places[i] = total
        total += STEP * (SPANS_PER_PIXEL + SPANS_PER_BEND * sqrt(curvature))
    spans = min(max(5, int(total / sqrt(tolerance) + 0.5)), count)
    for i in range(count):
        places[i] *= spans / total
    return places, spans


@inner
def _solve(samples: Points, places: Places, spans: int) -> Points:
    """The control points nearest the samples, by Gauss-Seidel sweeps over the normal equations."""
    own, next_, second = np.zeros(spans), np.zeros(spans), np.zeros(spans)
    pull, controls = np.zeros(spans, np.complex128), np.zeros(spans, np.complex128)
    for j in range(len(samples)):
        i = int(places[j])
        t = places[j] - i
        a, c = 0.5 * (1 - t) * (1 - t), 0.5 * t * t
        b = 1 - a - c
        for k, share in ((i - 1, a), (i, b), (i + 1 - spans, c)):
            own[k] += share * share
            pull[k] += share * samples[j]
        next_[i - 1] += a * b
        next_[i] += b * c
        second[i - 1] += a * c
    for i in range(spans):
        weight = own[i] + next_[i] + next_[i - 1] + second[i] + second[i - 2]
        controls[i] = pull[i] * (1 / weight) if weight > 0 else controls[i - 1]
        own[i] += 0.02  # a slight tie to this first guess holds a point that few samples reach
        pull[i] += 0.02 * controls[i]
    for _ in range(8):
        for i in range(spans):
            others = next_[i] * controls[i + 1 - spans] + next_[i - 1] * controls[i - 1]
            others += second[i] * controls[i + 2 - spans] + second[i - 2] * controls[i - 2]
            controls[i] = (pull[i] - others) * (1 / own[i])
    return controls


@inner
def _project(samples: Points, places: Places, controls: Points) -> Places:
    """Slide `places` towards the feet of the samples. Gives each span's worst squared miss."""
    spans = len(controls)
    misses = np.zeros(spans)
    for j in range(len(samples)):
        i = int(places[j])
        t = places[j] - i
        before, control, after = controls[i - 1], controls[i], controls[i + 1 - spans]
        miss = samples[j] - point_at(before, control, after, t)
        speed = (control - before) * (1 - t) + (after - control) * t
        slide = (miss * speed.conjugate()).real / (_norm(speed) + 1e-9)
        slide = min(0.25, max(-0.25, slide))
        misses[i] = max(misses[i], _norm(miss - speed * (0.7 * slide)))
        place = places[j] + slide
        place += spans if place < 0 else 0
        places[j] = place - spans if place >= spans else place
    return misses


@inner
def _fit(samples: Points, tolerance: float) -> Points:
    """Control points of a spline that passes within about `tolerance` of every sample."""
    places, spans = _first_places(samples, tolerance)
    for _ in range(ROUNDS):
        controls = _solve(samples, places, spans)
        misses = _project(samples, places, controls)
        starts = np.zeros(spans + 1)
        for i in range(spans):
            split = misses[i] > tolerance**2 and misses[i] >= max(misses[i - 1], misses[i + 1 - spans])
            starts[i + 1] = starts[i] + (2 if split else 1)
        if starts[spans] == spans or starts[spans] > 0.6 * len(samples):
            break
        for j in range(len(places)):
            i = int(places[j])
            place = starts[i] + (places[j] - i) * (starts[i + 1] - starts[i])
            places[j] = min(place, starts[spans] - 1e-9)
        spans = int(starts[spans])
    _unhook(controls)
    return controls


@inner
def _unhook(controls: Points) -> None:
    """Two points close together make a corner; lay them along the curve, or they make a barb."""
    count = len(controls)
    for i in range(count):
        step = controls[i] - controls[i - 1]
        before, after = controls[i - 1] - controls[i - 2], controls[i + 1 - count] - controls[i]
        if _norm(step) > STEP**2 or min(_norm(before), _norm(after)) < 1e-6:
            continue
        along = before * (1 / sqrt(_norm(before))) + after * (1 / sqrt(_norm(after)))
        if _norm(along) > 0.1:
            half = along * (0.5 * STEP / sqrt(_norm(along)))
            middle = controls[i] - 0.5 * step
            controls[i - 1], controls[i] = middle - half, middle + half


@repeatable
def _fit_glyphs(
    samples: Points,
    starts: Indices,
    glyphs: Indices,
    loosest: float,
    grid: float,
    points: Points,
    bounds: Indices,
) -> None:
    """Fills `points` and `bounds`. Where two edges run so close that their splines cross, both are fitted
    again, more tightly. A fit is kept where its polygon's samples start, as it has no more points than they.
    """
    fits, sizes = np.empty(len(samples), np.complex128), np.empty(len(starts), np.int64)
    crossing = np.empty(len(starts), np.bool_)
    for glyph in range(len(glyphs) - 1):
        first, end, tolerance = glyphs[glyph], glyphs[glyph + 1], loosest
        for attempt in range(ATTEMPTS):
            for i in range(first, end):
                if crossing[i] or not attempt:
                    fit = _fit(_smoothed(samples[starts[i] : starts[i + 1]], tolerance), tolerance)
                    sizes[i] = len(fit)
                    for j in range(len(fit)):
                        fits[starts[i] + j] = rounded(fit[j] * grid)
                bounds[i + 1] = bounds[i] + sizes[i]
                for j in range(sizes[i]):
                    points[bounds[i] + j] = fits[starts[i] + j]
            if not untangle(points, bounds[first : end + 1], crossing[first:end]):
                break
            tolerance *= 0.87


def splines(
    corners: Points, ranges: Indices, glyphs: Indices, tolerance: float, grid: float
) -> tuple[Points, Indices]:
    """A spline for each polygon `corners[start:end]`, in whole numbers of 1 / `grid` pixels.

    Glyph i has the polygons from `glyphs[i]` up to `glyphs[i + 1]`. Spline i is
    `points[bounds[i] : bounds[i + 1]]`.
    """
    lengths = np.zeros(len(ranges))
    _measure(corners, ranges, lengths)
    starts = bounds_of(np.maximum(16, (lengths / STEP).astype(int)))
    samples, points = np.empty((2, starts[-1]), np.complex128)
    bounds = np.zeros(len(ranges) + 1, np.int64)
    _samples(corners, ranges, lengths, starts, samples)
    _fit_glyphs(samples, starts, glyphs, tolerance, grid, points, bounds)
    return points[: bounds[-1]], bounds
