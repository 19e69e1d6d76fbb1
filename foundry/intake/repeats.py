"""Tells the same writing, photographed again, from the same character written again. It needs no torch."""

from collections import defaultdict
from collections.abc import Sequence

import cv2
import numpy as np

from foundry.core.sample import Sample
from foundry.intake.ink import Grey

FRAME = 96  # pixels at which two samples are compared
SPREAD = 0.24  # of the frame, to which ink's root mean square radius is brought, whatever its size
SOFTNESS = 0.8  # pixels of blur, so that a bolder or finer reading of one stroke still agrees
SAME = (
    0.975  # correlation of the aligned ink; higher keeps more second readings, and replaces less new writing
)
PAGE = 5  # matching cells that show that a page was read before, if they are a third of those compared
CONTAINED = 0.9  # on such a page, the share of one reading's ink that must lie on the other's
SLACK = 6  # pixels by which it may have moved in its box
MAX_SKEW = 0.15  # of a camera's view; a freer alignment would also fit one stroke to any other


def same_writing(a: Sample, b: Sample) -> bool:
    return _comparable(a, b) and _agreement(a, b) >= SAME


def earlier_readings(page: Sequence[Sample], stored: Sequence[Sample]) -> list[list[int]]:
    """For each sample of one page or picture, the indexes of the `stored` samples that are the same writing.

    Once a page is known again, a blurred, creased or cut-off cell need only have its ink in the same place.
    """
    by_char = defaultdict(list)
    for index, sample in enumerate(stored):
        by_char[sample.char].append(index)
    scores = [
        {at: _agreement(sample, stored[at]) for at in by_char[sample.char] if _comparable(sample, stored[at])}
        for sample in page
    ]
    found = [[at for at, score in row.items() if score >= SAME] for row in scores]
    if sum(map(bool, found)) >= max(PAGE, sum(map(bool, scores)) / 3):
        for sample, row, same in zip(page, scores, found, strict=True):
            same += [at for at in row if at not in same and _one_contains_the_other(sample, stored[at])]
    return found


def _comparable(a: Sample, b: Sample) -> bool:
    """What is written on a screen is never read twice."""
    return (
        a.char == b.char and "pen" not in (a.source, b.source) and bool(min(a.ink.max(), b.ink.max()) >= 128)
    )


def _one_contains_the_other(a: Sample, b: Sample) -> bool:
    less, more = sorted(((s.ink >= 128).view(np.uint8) for s in (a, b)), key=np.count_nonzero)
    near = np.pad(cv2.dilate(more, np.ones((3, 3), np.uint8)), SLACK)
    return bool(cv2.matchTemplate(near, less, cv2.TM_CCORR).max() >= CONTAINED * np.count_nonzero(less))


def _agreement(a: Sample, b: Sample) -> float:
    """Up to 1: the correlation of their ink, after the affine map that fits one to the other best."""
    first, second = _shape(a), _shape(b)
    stop = (cv2.TERM_CRITERIA_COUNT | cv2.TERM_CRITERIA_EPS, 12, 2e-3)
    try:
        score, move = cv2.findTransformECC(
            first, second, np.eye(2, 3, dtype=np.float32), cv2.MOTION_AFFINE, stop
        )
    except cv2.error:  # they have nothing in common
        return 0.0
    return float(score) if np.abs(move[:, :2] - np.eye(2)).max() <= MAX_SKEW else 0.0


def _shape(sample: Sample) -> Grey:
    """(FRAME, FRAME) floats: the ink, centred and scaled by its moments."""
    moments = cv2.moments(sample.ink)
    centre = np.array([moments["m10"], moments["m01"]]) / moments["m00"]
    scale = 2 * SPREAD * FRAME / max(np.sqrt((moments["mu20"] + moments["mu02"]) / moments["m00"]), 1)
    move = np.column_stack([np.eye(2) * scale, FRAME - scale * centre])
    large = cv2.warpAffine(sample.ink, move, (2 * FRAME, 2 * FRAME))
    small = cv2.resize(large, (FRAME, FRAME), interpolation=cv2.INTER_AREA).astype(np.float32)
    return np.asarray(cv2.GaussianBlur(small, (0, 0), SOFTNESS))
